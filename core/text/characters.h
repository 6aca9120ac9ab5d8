#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace crosscap {

/// The classes of non-ASCII characters that the tokenizer's rules tell apart.
enum class CharacterClass : unsigned char {
    Letter = 0x80,
    Mark = 0x81, ///< belongs to the word before it
    Digit = 0x82,
    Apostrophe = 0x83,
    OpeningSingleQuote = 0x84,
    OtherQuote = 0x85,
    Hyphen = 0x86,
    Symbol = 0x87,
    Superscript = 0x88,
    Subscript = 0x89,
    Space = 0x8a,
    Separator = 0x8b, ///< ends a token and leaves none: dashes, emoji, control characters
};

/// A text with one byte for each character: itself if ASCII, else its CharacterClass.
class ClassifiedText {
public:
    explicit ClassifiedText(std::string_view text);

    const std::string& classes() const { return classes_; }

    /// Where a character, or the end, is in the original text.
    std::size_t byteOffset(std::size_t index) const { return offsets_.empty() ? index : offsets_[index]; }

private:
    std::string classes_;
    std::vector<std::size_t> offsets_; ///< empty for ASCII text
};

/// Decodes the character at `offset` and moves past it. A byte that is not UTF-8 gives U+FFFD.
char32_t nextCharacter(std::string_view text, std::size_t& offset);

void appendCharacter(std::string& text, char32_t character);

/// With U+FFFD for each byte that is not UTF-8.
std::string wellFormed(std::string_view bytes);

/// Lower case in any script, whatever the locale.
std::string lowerCase(std::string_view text);

} // namespace crosscap

#include "text/characters.h"

#include "support/strings.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace crosscap {
namespace {

using enum CharacterClass;

struct Range {
    char32_t first;
    char32_t last;
    CharacterClass kind;
};

// The reference tokenizer goes by code point for these, not by Unicode category. The first match counts.
constexpr auto ranges = std::to_array<Range>({
    {0x80, 0x80, Symbol},
    {0x91, 0x91, OpeningSingleQuote},
    {0x92, 0x92, Apostrophe},
    {0x93, 0x94, OtherQuote},
    {0xa0, 0xa0, Space},
    {0xab, 0xab, OtherQuote},
    {0xad, 0xad, Mark},
    {0xb2, 0xb3, Superscript},
    {0xb9, 0xb9, Superscript},
    {0xbb, 0xbb, OtherQuote},
    {0xa1, 0xf7, Symbol},
    {0x2c2, 0x2ff, Mark},
    {0x384, 0x385, Mark},
    {0x58a, 0x58a, Hyphen},
    {0x37e, 0x70d, Symbol},
    {0x964, 0x965, Symbol},
    {0xe3f, 0xe4f, Symbol},
    {0x2000, 0x200a, Space},
    {0x2010, 0x2011, Hyphen},
    {0x2016, 0x2017, Symbol},
    {0x2018, 0x2018, OpeningSingleQuote},
    {0x2019, 0x2019, Apostrophe},
    {0x201b, 0x201b, OpeningSingleQuote},
    {0x201a, 0x201f, OtherQuote},
    {0x2020, 0x2023, Symbol},
    {0x2039, 0x203a, OtherQuote},
    {0x2030, 0x203b, Symbol},
    {0x203e, 0x2042, Symbol},
    {0x2044, 0x2044, Symbol},
    {0x2070, 0x2079, Superscript},
    {0x2080, 0x2089, Subscript},
    {0x207a, 0x208e, Symbol},
    {0x20a0, 0x20a0, Symbol},
    {0x20a4, 0x20a4, Symbol},
    {0x20ac, 0x20ac, Symbol},
    {0x2100, 0x214f, Symbol},
    {0x2153, 0x215e, Symbol},
    {0x2190, 0x2bff, Symbol},
    {0x3000, 0x3000, Space},
    {0x3001, 0x3002, Symbol},
    {0x3012, 0x3012, Symbol},
    {0x30fb, 0x30fb, Symbol},
    {0xff01, 0xff65, Symbol},
    {0xffe0, 0xffe1, Symbol},
    {0xffe5, 0xffe6, Symbol},
});

CharacterClass classify(char32_t character) {
    // The reference tokenizer knows nothing beyond 16 bits.
    if (character > 0xffff) {
        return Separator;
    }
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
    if (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO) {
        return Letter;
    }
    if (category == UTF8PROC_CATEGORY_ND) {
        return Digit;
    }
    if ((category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC) && character < 0xf00) {
        return Mark;
    }
    const auto* range = std::ranges::find_if(
        ranges, [&](const Range& entry) { return entry.first <= character && character <= entry.last; });
    return range == ranges.end() ? Separator : range->kind;
}

bool isAscii(std::string_view text) {
    return std::ranges::none_of(text, [](unsigned char byte) { return byte >= 0x80; });
}

} // namespace

ClassifiedText::ClassifiedText(std::string_view text) {
    if (isAscii(text)) {
        classes_ = text;
    } else {
        for (std::size_t offset = 0; offset < text.size();) {
            offsets_.push_back(offset);
            const char32_t character = nextCharacter(text, offset);
            classes_ +=
                character < 0x80 ? static_cast<char>(character) : static_cast<char>(classify(character));
        }
        offsets_.push_back(text.size());
    }
    for (char& byte : classes_) {
        if (byte == '\t') {
            byte = static_cast<char>(Space);
        } else if (byte >= '\n' && byte <= '\r') {
            byte = ' ';
        }
    }
}

char32_t nextCharacter(std::string_view text, std::size_t& offset) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + offset),
                         static_cast<utf8proc_ssize_t>(text.size() - offset), &character);
    offset += length > 0 ? static_cast<std::size_t>(length) : 1;
    return length > 0 ? static_cast<char32_t>(character) : 0xfffd;
}

void appendCharacter(std::string& text, char32_t character) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    const utf8proc_ssize_t length =
        utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
    text.append(bytes.begin(), bytes.begin() + length);
}

std::string wellFormed(std::string_view bytes) {
    std::string text;
    for (std::size_t offset = 0; offset < bytes.size();) {
        appendCharacter(text, nextCharacter(bytes, offset));
    }
    return text;
}

std::string lowerCase(std::string_view text) {
    if (isAscii(text)) {
        return lowerAscii(text);
    }
    std::string lower;
    for (std::size_t offset = 0; offset < text.size();) {
        const char32_t character = nextCharacter(text, offset);
        // Unicode's two special cases, which a mapping of single characters lacks.
        if (character == U'İ') {
            lower += "i\u0307";
        } else if (character == U'Σ' && !lower.empty() && offset == text.size()) {
            lower += "ς";
        } else {
            appendCharacter(
                lower, static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(character))));
        }
    }
    return lower;
}

} // namespace crosscap

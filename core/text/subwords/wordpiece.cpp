#include "text/characters.h"
#include "text/subwords/piece_models.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <memory>
#include <span>

namespace crosscap {
namespace {

constexpr char32_t replacementCharacter = 0xFFFD;
constexpr std::size_t longestWord = 100;

utf8proc_category_t categoryOf(char32_t point) {
    return utf8proc_category(static_cast<utf8proc_int32_t>(point));
}

bool isDropped(char32_t point) {
    return point == replacementCharacter || categoryOf(point) >= UTF8PROC_CATEGORY_CC;
}

/// BERT counts every ASCII symbol as punctuation.
bool isPunctuation(char32_t point) {
    const utf8proc_category_t category = categoryOf(point);
    return point < 0x80 ? std::ispunct(static_cast<int>(point)) != 0
                        : category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

bool isIdeograph(char32_t point) {
    constexpr std::array<std::pair<char32_t, char32_t>, 7> blocks{{{0x3400, 0x4DBF},
                                                                   {0x4E00, 0x9FFF},
                                                                   {0xF900, 0xFAFF},
                                                                   {0x20000, 0x2A6DF},
                                                                   {0x2A700, 0x2B81F},
                                                                   {0x2B920, 0x2CEAF},
                                                                   {0x2F800, 0x2FA1F}}};
    return std::ranges::any_of(
        blocks, [&](const auto& block) { return point >= block.first && point <= block.second; });
}

void appendWithoutAccents(std::string& text, char32_t point) {
    std::array<utf8proc_int32_t, 8> parts{static_cast<utf8proc_int32_t>(point)};
    const utf8proc_ssize_t count =
        utf8proc_decompose_char(parts[0], parts.data(), parts.size(), UTF8PROC_DECOMPOSE, nullptr);
    for (const utf8proc_int32_t part :
         std::span(parts).first(std::clamp<utf8proc_ssize_t>(count, 1, parts.size()))) {
        if (utf8proc_category(part) != UTF8PROC_CATEGORY_MN) {
            appendCharacter(text, static_cast<char32_t>(part));
        }
    }
}

class WordPiece {
public:
    explicit WordPiece(WordPieceOptions options) : options_(std::move(options)) {}

    std::string normalize(std::string_view text) const {
        std::string plain;
        for (std::size_t offset = 0; offset < text.size();) {
            const char32_t point = nextCharacter(text, offset);
            if (isDropped(point) && point != '\t' && point != '\n' && point != '\r') {
                continue;
            }
            const std::string_view margin = options_.splitIdeographs && isIdeograph(point) ? " " : "";
            plain += margin;
            if (isWhiteSpace(point)) {
                plain += ' ';
            } else if (options_.stripAccents) {
                appendWithoutAccents(plain, point);
            } else {
                appendCharacter(plain, point);
            }
            plain += margin;
        }
        return options_.lowerCase ? lowerEachCharacter(plain) : plain;
    }

    void cut(std::string_view text, TokenIds& tokens) const {
        std::size_t wordStart = 0;
        std::size_t wordLength = 0;
        for (std::size_t offset = 0; offset < text.size();) {
            const std::size_t start = offset;
            const char32_t point = nextCharacter(text, offset);
            if (point != ' ' && !isPunctuation(point)) {
                ++wordLength;
                continue;
            }
            addWord(text.substr(wordStart, start - wordStart), wordLength, tokens);
            if (point != ' ') {
                addWord(text.substr(start, offset - start), 1, tokens);
            }
            wordStart = offset;
            wordLength = 0;
        }
        addWord(text.substr(wordStart), wordLength, tokens);
    }

private:
    /// Longest piece first. A word with any part that no piece covers is unknown as a whole.
    void addWord(std::string_view word, std::size_t characters, TokenIds& tokens) const {
        const std::size_t before = tokens.size();
        for (std::size_t start = 0; start < word.size();) {
            const std::string mark = start > 0 ? "##" : "";
            std::string piece = characters > longestWord ? mark : mark + std::string(word.substr(start));
            while (piece.size() > mark.size() && !options_.ids.contains(piece)) {
                piece.pop_back();
            }
            if (piece.size() == mark.size()) {
                tokens.resize(before);
                tokens.push_back(options_.unknown);
                return;
            }
            tokens.push_back(options_.ids.at(piece));
            start += piece.size() - mark.size();
        }
    }

    WordPieceOptions options_;
};

} // namespace

bool isWhiteSpace(char32_t character) {
    constexpr char32_t nextLine = 0x85;
    const utf8proc_category_t category = categoryOf(character);
    return (character >= '\t' && character <= '\r') || character == nextLine ||
           (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_ZP);
}

PieceModel wordPiece(WordPieceOptions options) {
    const auto model = std::make_shared<const WordPiece>(std::move(options));
    return {[model](std::string_view text) { return model->normalize(text); },
            [model](std::string_view text, TokenIds& tokens) { model->cut(text, tokens); }};
}

} // namespace crosscap

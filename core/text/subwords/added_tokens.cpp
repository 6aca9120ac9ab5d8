#include "text/subwords/added_tokens.h"

#include "text/characters.h"

#include <utf8proc.h>

#include <array>

namespace crosscap {
namespace {

/// As \w of Unicode regular expressions.
bool isWordCharacter(std::string_view text, std::size_t offset) {
    while (offset > 0 && (static_cast<unsigned char>(text[offset]) & 0xC0U) == 0x80U) {
        --offset;
    }
    const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(nextCharacter(text, offset)));
    return (category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_NL) ||
           category == UTF8PROC_CATEGORY_PC;
}

bool standsAlone(std::string_view text, std::size_t start, std::size_t end) {
    return (start == 0 || !isWordCharacter(text, start - 1)) &&
           (end == text.size() || !isWordCharacter(text, end));
}

class TokenFinder {
public:
    void add(AddedToken token) {
        if (!token.text.empty()) {
            byFirstByte_.at(static_cast<unsigned char>(token.text.front())).push_back(std::move(token));
        }
    }

    /// Adds the tokens of `text`, leftmost and longest first, and hands what lies between them to `rest`.
    template <class Rest>
    void split(std::string_view text, TokenIds& tokens, const Rest& rest) const {
        std::size_t done = 0;
        for (std::size_t start = 0; start < text.size();) {
            const AddedToken* token = longestAt(text.substr(start));
            const std::size_t end = start + (token != nullptr ? token->text.size() : 1);
            if (token != nullptr && (!token->wholeWord || standsAlone(text, start, end))) {
                rest(text.substr(done, start - done));
                tokens.push_back(token->id);
                done = end;
            }
            start = end;
        }
        rest(text.substr(done));
    }

private:
    const AddedToken* longestAt(std::string_view text) const {
        const AddedToken* longest = nullptr;
        for (const AddedToken& token : byFirstByte_.at(static_cast<unsigned char>(text.front()))) {
            if (text.starts_with(token.text) &&
                (longest == nullptr || token.text.size() > longest->text.size())) {
                longest = &token;
            }
        }
        return longest;
    }

    std::array<std::vector<AddedToken>, 256> byFirstByte_;
};

} // namespace

std::function<TokenIds(std::string_view)> splitterOf(PieceModel model, const std::vector<AddedToken>& added) {
    TokenFinder asWritten;
    TokenFinder asNormalized;
    for (AddedToken token : added) {
        if (token.normalized) {
            token.text = model.normalize(token.text);
            asNormalized.add(std::move(token));
        } else {
            asWritten.add(std::move(token));
        }
    }
    return [model = std::move(model), asWritten, asNormalized](std::string_view text) {
        TokenIds tokens;
        asWritten.split(text, tokens, [&](std::string_view written) {
            asNormalized.split(model.normalize(written), tokens,
                               [&](std::string_view plain) { model.cut(plain, tokens); });
        });
        return tokens;
    };
}

} // namespace crosscap

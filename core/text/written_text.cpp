#include "text/written_text.h"

#include "support/lists.h"
#include "support/strings.h"
#include "text/segmenter.h"

#include <array>

namespace crosscap {
namespace {

std::string withSigns(std::string token) {
    constexpr auto signs = std::to_array<std::pair<std::string_view, std::string_view>>({{"-lrb-", "("},
                                                                                         {"-rrb-", ")"},
                                                                                         {"-lsb-", "["},
                                                                                         {"-rsb-", "]"},
                                                                                         {"-lcb-", "{"},
                                                                                         {"-rcb-", "}"},
                                                                                         {"\u00a0", " "}});
    for (const auto& [name, sign] : signs) {
        for (std::size_t at = token.find(name); at != std::string::npos; at = token.find(name, at)) {
            token.replace(at, name.size(), sign);
        }
    }
    return token;
}

bool wantsNoSpace(std::string_view before, std::string_view after) {
    constexpr auto openers = std::to_array<std::string_view>({"(", "[", "{", "$"});
    constexpr auto closers =
        std::to_array<std::string_view>({")", "]", "}", "%", "'s", "n't", "'re", "'ve", "'ll", "'d", "'m"});
    return contains(openers, before) || contains(closers, after);
}

} // namespace

std::string writtenText(const Tokens& tokens) {
    Tokens words = mapped(tokens, withSigns);
    for (std::size_t place = 1; place < words.size();) {
        if (wantsNoSpace(words[place - 1], words[place])) {
            Tokens closer = words;
            closer[place - 1] += closer[place];
            closer.erase(closer.begin() + static_cast<std::ptrdiff_t>(place));
            // Some joins make another token, such as a telephone number.
            if (tokenize(joined(closer, " ")) == tokenize(joined(words, " "))) {
                words = std::move(closer);
                continue;
            }
        }
        ++place;
    }
    std::string text;
    for (std::size_t place = 0; place < words.size(); ++place) {
        const bool isSpaced =
            place > 0 && !(needsSegmenting(words[place - 1]) && needsSegmenting(words[place]));
        text.append(isSpaced ? " " : "").append(words[place]);
    }
    return text;
}

} // namespace crosscap

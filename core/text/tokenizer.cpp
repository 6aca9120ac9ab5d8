#include "text/tokenizer.h"

#include "support/lists.h"
#include "text/characters.h"
#include "text/segmenter.h"
#include "text/token_rules.h"

#include <algorithm>
#include <array>
#include <span>

namespace crosscap {
namespace {

struct Replacement {
    std::string_view from;
    std::string_view to;
};

constexpr auto everywhere = std::to_array<Replacement>({{" ", "\u00a0"},
                                                        {"\t", "\u00a0"},
                                                        {"\n", "\u00a0"},
                                                        {"\v", "\u00a0"},
                                                        {"\f", "\u00a0"},
                                                        {"\r", "\u00a0"},
                                                        {"\u00ad", ""},
                                                        {"&amp;", "&"},
                                                        {"&lt;", "<"},
                                                        {"&gt;", ">"}});

constexpr auto treebankMarks = std::to_array<Replacement>({{"(", "-lrb-"},
                                                           {")", "-rrb-"},
                                                           {"&apos;", "'"},
                                                           {"‘", "`"},
                                                           {"‛", "`"},
                                                           {"‹", "`"},
                                                           {"\u0091", "`"},
                                                           {"’", "'"},
                                                           {"›", "'"},
                                                           {"\u0092", "'"},
                                                           {"“", "``"},
                                                           {"«", "``"},
                                                           {"\u0093", "``"},
                                                           {"”", "''"},
                                                           {"»", "''"},
                                                           {"\u0094", "''"}});

constexpr auto symbols = std::to_array<Replacement>({{"(", "-lrb-"},
                                                     {")", "-rrb-"},
                                                     {"[", "-lsb-"},
                                                     {"]", "-rsb-"},
                                                     {"{", "-lcb-"},
                                                     {"}", "-rcb-"},
                                                     {"¢", "cents"},
                                                     {"£", "#"},
                                                     {"€", "$"},
                                                     {"¤", "$"},
                                                     {"₠", "$"},
                                                     {"\u0080", "$"},
                                                     {"¼", "1/4"},
                                                     {"½", "1/2"},
                                                     {"¾", "3/4"},
                                                     {"⅓", "1/3"},
                                                     {"⅔", "2/3"}});

// The scorer means to drop brackets too, but looks for their names in upper case.
constexpr auto dropped =
    std::to_array<std::string_view>({"", "'", "''", "`", "``", ".", "?", "!", ",", ":", ";", "-"});

void replaceAll(std::string& text, std::span<const Replacement> replacements) {
    for (const auto& [from, to] : replacements) {
        for (std::size_t at = text.find(from); at != std::string::npos;
             at = text.find(from, at + to.size())) {
            text.replace(at, from.size(), to);
        }
    }
}

/// Empty for a token that the scorer drops.
std::string spell(std::string_view written, Spelling spelling) {
    if (spelling == Spelling::Nothing) {
        return {};
    }
    std::string token = lowerCase(written);
    if (std::ranges::all_of(token, [](char byte) { return byte >= 'a' && byte <= 'z'; })) {
        return token;
    }
    replaceAll(token, everywhere);
    if (spelling == Spelling::Treebank) {
        replaceAll(token, treebankMarks);
    } else if (spelling == Spelling::Symbol) {
        replaceAll(token, symbols);
    }
    return contains(dropped, token) ? std::string() : token;
}

template <class Receiver>
void scan(std::string_view caption, Segmenting segmenting, const Receiver& receive) {
    const bool segments = segmenting == Segmenting::On && needsSegmenting(caption);
    const ClassifiedText text(caption);
    const std::size_t size = text.classes().find_last_not_of(' ') + 1;
    const std::string classes = text.classes().substr(0, size).append(afterCaption);
    for (std::size_t at = 0; at < size;) {
        if (classes[at] == ' ') {
            ++at;
            continue;
        }
        const TokenMatch match = matchToken(std::string_view(classes).substr(at));
        const TokenSpan span{text.byteOffset(at), text.byteOffset(at + match.length)};
        at += match.length;
        const auto emit = [&](std::string_view word) {
            const auto begin = static_cast<std::size_t>(word.data() - caption.data());
            if (std::string token = spell(word, match.spelling); !token.empty()) {
                receive(std::move(token), TokenSpan{begin, begin + word.size()});
            }
        };
        const std::string_view written = caption.substr(span.begin, span.end - span.begin);
        if (segments && !std::ranges::all_of(written, [](unsigned char byte) { return byte < 0x80; })) {
            std::ranges::for_each(segmentWords(written), emit);
        } else {
            emit(written);
        }
    }
}

} // namespace

Tokens tokenize(std::string_view caption) {
    return tokenizeWith(caption, Segmenting::On);
}

Tokens tokenizeWith(std::string_view caption, Segmenting segmenting) {
    Tokens tokens;
    tokens.reserve(static_cast<std::size_t>(std::ranges::count(caption, ' ')) + 1);
    scan(caption, segmenting, [&](std::string token, TokenSpan) { tokens.push_back(std::move(token)); });
    return tokens;
}

std::vector<TokenSpan> tokenSpans(std::string_view caption) {
    std::vector<TokenSpan> spans;
    scan(caption, Segmenting::On, [&](const std::string&, TokenSpan span) { spans.push_back(span); });
    return spans;
}

} // namespace crosscap

#include "scoring/word_marks.h"

#include "support/error.h"
#include "text/tagger.h"

#include <algorithm>
#include <set>

namespace crosscap {
namespace {

std::string numberAsWord(const std::string& token) {
    static const Tokens words{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"};
    return token.size() == 1 && token[0] >= '0' && token[0] <= '9' ? words[token[0] - '0'] : token;
}

} // namespace

Claims::Claims(Tokens sentence) : tokens_(std::move(sentence)) {
    // Through rare senses nearly any two words are synonyms.
    constexpr std::size_t mostSenses = 3;
    for (const VisualWord& word : visualWords(tokens_)) {
        const WordClass wordClass = isNoun(word.tag)   ? WordClass::Noun
                                    : isVerb(word.tag) ? WordClass::Verb
                                                       : WordClass::Adjective;
        std::vector<Synset> senses = WordNet::installed().synsets(word.lemma, wordClass);
        senses.resize(std::min(senses.size(), mostSenses));
        claims_.push_back({word, wordClass, std::move(senses)});
    }
    const std::vector<TaggedWord> tagged = tagWords(tokens_);
    for (std::size_t position = 0; position < tokens_.size(); ++position) {
        if (tagged[position].tag == Tag::Number) {
            claims_.push_back(
                {{position, numberAsWord(tokens_[position]), Tag::Number}, WordClass::Adjective});
        }
    }
}

bool Claims::supports(const Claims& other, const Claim& claim) const {
    return contains(tokens_, claim.lemma) || contains(tokens_, other.tokens_[claim.position]) ||
           std::ranges::any_of(claims_, [&](const Claim& own) {
               return own.lemma == claim.lemma ||
                      std::ranges::find_first_of(own.senses, claim.senses) != own.senses.end();
           });
}

std::vector<std::size_t> unsupportedWords(const Tokens& caption, const std::vector<Tokens>& references) try {
    const Claims said(caption);
    const std::vector<Claims> known = mapped(references, [](const Tokens& tokens) { return Claims(tokens); });
    std::set<std::size_t> positions;
    for (const Claim& claim : said.all()) {
        if (std::ranges::none_of(known, [&](const Claims& one) { return one.supports(said, claim); })) {
            positions.insert(claim.position);
        }
    }
    return {positions.begin(), positions.end()};
} catch (const InputError&) {
    return {};
}

WordDifferences differingWords(const Tokens& first, const Tokens& second) {
    // common[i][j] is the length of the longest subsequence that first[i..] and second[j..] share.
    std::vector common(first.size() + 1, std::vector<std::uint16_t>(second.size() + 1));
    for (std::size_t left = first.size(); left-- > 0;) {
        for (std::size_t right = second.size(); right-- > 0;) {
            common[left][right] = first[left] == second[right]
                                      ? common[left + 1][right + 1] + 1
                                      : std::max(common[left + 1][right], common[left][right + 1]);
        }
    }
    WordDifferences differences;
    std::size_t left = 0;
    std::size_t right = 0;
    while (left < first.size() || right < second.size()) {
        if (left < first.size() && right < second.size() && first[left] == second[right]) {
            ++left;
            ++right;
        } else if (right == second.size() ||
                   (left < first.size() && common[left + 1][right] >= common[left][right + 1])) {
            differences.inFirst.push_back(left++);
        } else {
            differences.inSecond.push_back(right++);
        }
    }
    return differences;
}

} // namespace crosscap

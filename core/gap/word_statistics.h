#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace crosscap {

/// How often each word occurs in some text.
struct WordTally {
    std::map<std::string, std::size_t> counts;
    std::size_t total = 0;

    void add(const std::string& word);
    std::size_t count(const std::string& word) const;
};

/// One word in two texts.
struct WordContrast {
    std::string word;
    double firstShare = 0; ///< of that text's running words
    double secondShare = 0;
    double score = 0; ///< a z-score, above 0 where the word marks the first text
};

/// Every word of either text, from the one that most marks the first to the one that most marks the second:
/// the log-odds ratio with both texts together as its prior (Monroe, Colaresi and Quinn 2008).
std::vector<WordContrast> contrastWords(const WordTally& first, const WordTally& second);

/// The three parts of a Venn word cloud, each with its most frequent words first.
struct VennWords {
    std::vector<WordContrast> first; ///< at least four times as frequent there as in the other text
    std::vector<WordContrast> shared;
    std::vector<WordContrast> second;
};

VennWords vennWords(const WordTally& first, const WordTally& second, std::size_t mostPerPart);

struct WordCoverage {
    double runningShare = 0;          ///< of the text's running words that are known
    double distinctShare = 0;         ///< of its distinct words
    std::vector<std::string> missing; ///< most frequent first
};

/// How much of a text, which must not be empty, a vocabulary can say.
WordCoverage wordCoverage(const WordTally& text, std::vector<std::string> vocabulary);

} // namespace crosscap

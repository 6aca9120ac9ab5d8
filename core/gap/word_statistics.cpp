#include "gap/word_statistics.h"

#include <algorithm>
#include <cmath>

namespace crosscap {
namespace {

double shareOf(std::size_t count, std::size_t total) {
    return total > 0 ? static_cast<double>(count) / static_cast<double>(total) : 0;
}

} // namespace

void WordTally::add(const std::string& word) {
    ++counts[word];
    ++total;
}

std::size_t WordTally::count(const std::string& word) const {
    const auto found = counts.find(word);
    return found == counts.end() ? 0 : found->second;
}

std::vector<WordContrast> contrastWords(const WordTally& first, const WordTally& second) {
    std::map<std::string, std::size_t> pooled = first.counts;
    for (const auto& [word, count] : second.counts) {
        pooled[word] += count;
    }
    // A prior this strong keeps a word that one text lacks from getting a variance that drowns its score.
    constexpr double priorWeight = 0.1;
    const double priorTotal = priorWeight * static_cast<double>(first.total + second.total);
    std::vector<WordContrast> contrasts;
    for (const auto& [word, count] : pooled) {
        const double prior = priorWeight * static_cast<double>(count);
        const double inFirst = static_cast<double>(first.count(word)) + prior;
        const double inSecond = static_cast<double>(second.count(word)) + prior;
        const double logOddsRatio =
            std::log(inFirst / (static_cast<double>(first.total) + priorTotal - inFirst)) -
            std::log(inSecond / (static_cast<double>(second.total) + priorTotal - inSecond));
        contrasts.push_back({word, shareOf(first.count(word), first.total),
                             shareOf(second.count(word), second.total),
                             pooled.size() > 1 ? logOddsRatio / std::sqrt(1 / inFirst + 1 / inSecond) : 0});
    }
    std::ranges::stable_sort(contrasts, std::greater(), &WordContrast::score);
    return contrasts;
}

VennWords vennWords(const WordTally& first, const WordTally& second, std::size_t mostPerPart) {
    constexpr double ratio = 4;
    std::vector<WordContrast> words = contrastWords(first, second);
    std::ranges::stable_sort(words, std::greater(),
                             [](const WordContrast& word) { return word.firstShare + word.secondShare; });
    VennWords venn;
    for (WordContrast& word : words) {
        auto& part = word.firstShare >= ratio * word.secondShare   ? venn.first
                     : word.secondShare >= ratio * word.firstShare ? venn.second
                                                                   : venn.shared;
        if (part.size() < mostPerPart) {
            part.push_back(std::move(word));
        }
    }
    return venn;
}

WordCoverage wordCoverage(const WordTally& text, std::vector<std::string> vocabulary) {
    std::ranges::sort(vocabulary);
    WordCoverage coverage;
    std::size_t known = 0;
    for (const auto& [word, count] : text.counts) {
        if (std::ranges::binary_search(vocabulary, word)) {
            known += count;
        } else {
            coverage.missing.push_back(word);
        }
    }
    coverage.runningShare = shareOf(known, text.total);
    coverage.distinctShare = shareOf(text.counts.size() - coverage.missing.size(), text.counts.size());
    std::ranges::stable_sort(coverage.missing, std::greater(),
                             [&](const std::string& word) { return text.count(word); });
    return coverage;
}

} // namespace crosscap

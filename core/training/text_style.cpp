#include "training/text_style.h"

#include "support/lists.h"
#include "text/vocabulary.h"

#include <numeric>

namespace crosscap {

std::vector<std::string_view> trainingText(const Domain& domain, const SplitOptions& split) {
    std::vector<std::string_view> sentences(domain.sentences.begin(), domain.sentences.end());
    for (const std::size_t item : splitDomain(domain, split).train) {
        const std::vector<std::string>& captions = domain.items[item].captions;
        sentences.insert(sentences.end(), captions.begin(), captions.end());
    }
    return sentences;
}

TextStyle styleOf(const std::vector<std::string_view>& sentences) {
    constexpr std::size_t mostSentences = 2000;
    constexpr double longestMean = 30;
    constexpr double leastOfFunctionWords = 0.1; // English captions have two or three times that
    const std::vector<std::size_t> read = spreadIndices(sentences.size(), mostSentences);
    WordCounts words;
    for (const std::size_t sentence : read) {
        for (const std::string& word : tokenize(sentences[sentence])) {
            ++words[word];
        }
    }
    std::vector<std::int64_t> counts = mapped(words, [](const auto& entry) { return entry.second; });
    const double total = std::max(1.0, std::reduce(counts.begin(), counts.end(), 0.0));
    std::ranges::sort(counts, std::greater());
    counts.resize(TextStyle::commonestWords);
    double functionWords = 0;
    for (const char* word : {"a", "the", "of", "and", "with", "is", "on"}) {
        functionWords += static_cast<double>(words[word]);
    }
    return {.repetitiveness = std::reduce(counts.begin(), counts.end(), 0.0) / total,
            .isPlainEnglish = functionWords >= leastOfFunctionWords * total &&
                              total <= longestMean * static_cast<double>(read.size())};
}

} // namespace crosscap

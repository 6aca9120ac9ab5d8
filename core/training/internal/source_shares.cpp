#include "training/internal/source_shares.h"

#include "text/tokenizer.h"

#include <cmath>
#include <numeric>

namespace crosscap {
namespace {

/// The first has the first word alone.
std::vector<std::string> bigramsOf(std::string_view text) {
    std::string previous;
    return mapped(tokenize(text),
                  [&](const std::string& word) { return std::exchange(previous, word) + ' ' + word; });
}

std::map<std::string, float> commonestBigrams(const PairedSet& source) {
    constexpr std::size_t mostImages = 2000;
    constexpr std::size_t mostKept = 500;
    std::map<std::string, float> counts;
    float total = 0;
    for (const std::size_t image : spreadIndices(source.captions.size(), mostImages)) {
        for (const Caption& caption : source.captions[image]) {
            for (const std::string& bigram : bigramsOf(caption.text)) {
                ++counts[bigram];
                ++total;
            }
        }
    }
    std::vector<std::pair<std::string, float>> ranked(counts.begin(), counts.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& entry) { return entry.second; });
    std::map<std::string, float> frequencies;
    for (const auto& [bigram, count] : ranked | std::views::take(mostKept)) {
        frequencies[bigram] = count / total;
    }
    return frequencies;
}

} // namespace

SourceShare sourceShare(const PairedSet& source, double tunedScore, double untrainedScore) {
    // The scores are of few pictures, so a finer share would only split the batches.
    constexpr double steps = 20;
    const double both = tunedScore + untrainedScore;
    return {source.images.domain(), both > 0 ? std::round(steps * tunedScore / both) / steps : 1,
            commonestBigrams(source)};
}

double shareOfOpening(const std::vector<SourceShare>& sources, std::string_view opening) {
    std::vector<float> votes(sources.size());
    const std::vector<std::string> bigrams = bigramsOf(opening);
    std::size_t unknown = 0;
    for (const std::string& bigram : bigrams) {
        const std::vector<float> frequencies = mapped(sources, [&](const SourceShare& source) {
            return source.bigrams.contains(bigram) ? source.bigrams.at(bigram) : 0;
        });
        const float sum = std::reduce(frequencies.begin(), frequencies.end());
        unknown += sum > 0 ? 0 : 1;
        for (std::size_t source = 0; sum > 0 && source < sources.size(); ++source) {
            votes[source] += frequencies[source] / sum;
        }
    }
    // With only narrow sources, none stands for the everyday scenes that the untrained model describes well.
    constexpr double leastOfNarrow = 2.0 / 3;
    if (2 * unknown >= bigrams.size() &&
        std::ranges::min(mapped(sources, &SourceShare::share)) > leastOfNarrow) {
        return 0.5;
    }
    const auto rank = [&](std::size_t source) { return std::pair(votes[source], -sources[source].share); };
    const double share = sources[std::ranges::max(firstIndices(sources.size()), {}, rank)].share;
    // A little less of the adapter can tip the caption out of the style in which it began.
    constexpr double nearlyWhole = 0.8;
    return share >= nearlyWhole ? 1 : share;
}

double meanShare(const std::vector<SourceShare>& sources) {
    const std::vector<double> shares = mapped(sources, &SourceShare::share);
    return std::reduce(shares.begin(), shares.end()) / static_cast<double>(shares.size());
}

} // namespace crosscap

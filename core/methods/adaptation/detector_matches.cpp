#include "methods/adaptation/matches.h"
#include "methods/adaptation/word_detectors.h"
#include "support/hash.h"

#include <fmt/core.h>

#include <cmath>
#include <set>

namespace crosscap {
namespace {

/// `count` different numbers below `limit`, ascending (Floyd's algorithm).
std::set<std::int64_t> drawRanks(std::int64_t count, std::int64_t limit, Random& random) {
    std::set<std::int64_t> ranks;
    for (std::int64_t last = limit - count; last < limit; ++last) {
        if (!ranks.insert(static_cast<std::int64_t>(random.below(last + 1))).second) {
            ranks.insert(last);
        }
    }
    return ranks;
}

WordIds strongestWords(const Tensor& scores, const WordIds& words) {
    const auto [values, columns] = scores.topk(std::min(wordsOfMatch, scores.size(0)));
    WordIds strongest;
    for (std::int64_t rank = 0; rank < values.size(0) && values.data_ptr<float>()[rank] > 0; ++rank) {
        strongest.push_back(words[columns.data_ptr<std::int64_t>()[rank]]);
    }
    return strongest;
}

} // namespace

std::int64_t topCount(const UnpairedSet& target, const PseudoPairOptions& options) {
    return std::max<std::int64_t>(std::llround(options.top * static_cast<double>(target.sentences.size())),
                                  1);
}

Tensor sentenceScores(const Tensor& detections, const WordIds& words, const std::vector<Caption>& sentences) {
    std::unordered_map<WordId, std::int64_t> columnOf;
    for (const WordId word : words) {
        columnOf.emplace(word, columnOf.size());
    }
    std::vector<std::int64_t> columns;
    std::vector<std::int64_t> starts;
    std::vector<std::int64_t> lengths;
    for (const Caption& sentence : sentences) {
        starts.push_back(std::ssize(columns));
        lengths.push_back(std::ssize(sentence.words));
        for (const WordId word : sentence.words) {
            const auto found = columnOf.find(word);
            if (found != columnOf.end() &&
                std::find(columns.begin() + starts.back(), columns.end(), found->second) == columns.end()) {
                columns.push_back(found->second);
            }
        }
    }
    const Tensor sums = std::get<0>(at::embedding_bag(
        detections.t().contiguous(), indexTensor(columns, torch::kCPU), indexTensor(starts, torch::kCPU)));
    return (sums / indexTensor(lengths, torch::kCPU).unsqueeze(1)).t().contiguous();
}

Matches matchByDetectors(const Training& training, const Vocabulary& vocabulary,
                         const PseudoPairOptions& options, std::int64_t count) {
    constexpr std::int64_t imagesAtOnce = 128;
    const UnpairedSet& target = training.data.unpairedTarget.value();
    const Detections detections = detectWords(training.data, vocabulary, options, training.job);
    if (detections.words.empty()) {
        throw InputError("pseudo-pairs need nouns, verbs or adjectives that occur both in the sentences of " +
                         target.images.domain() +
                         " and three times in the sources' captions, but there are none");
    }
    Matches matches;
    if (detections.withoutColours > 0) {
        matches.warnings.push_back(
            fmt::format("{} images have no picture to read, so the word detectors lack their colours",
                        detections.withoutColours));
    }
    Random random(hash64("pseudo-pairs", training.seed));
    const std::int64_t top = topCount(target, options);
    for (const Tensor& part : detections.scores.split(imagesAtOnce)) {
        training.job.advance("Making pseudo-pairs", std::ssize(matches.ofImages), detections.scores.size(0));
        const auto [scores, best] = sentenceScores(part, detections.words, target.sentences).topk(top, 1);
        for (std::int64_t row = 0; row < part.size(0); ++row) {
            Match match{.words = strongestWords(part[row], detections.words)};
            for (const std::int64_t rank : drawRanks(count, top, random)) {
                match.sentences.push_back({best.data_ptr<std::int64_t>()[row * top + rank],
                                           scores.data_ptr<float>()[row * top + rank]});
            }
            matches.ofImages.push_back(std::move(match));
        }
    }
    return matches;
}

} // namespace crosscap

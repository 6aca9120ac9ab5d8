#include "methods/adaptation/pseudo_pairs.h"

#include "methods/adaptation/pair_record.h"
#include "methods/adaptation/word_detectors.h"
#include "support/hash.h"

#include <fmt/core.h>

#include <cmath>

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

std::int64_t topCount(const UnpairedSet& target, const PseudoPairOptions& options) {
    return std::max<std::int64_t>(std::llround(options.top * static_cast<double>(target.sentences.size())),
                                  1);
}

std::vector<std::string> strongestWords(const Tensor& scores, const WordIds& words,
                                        const Vocabulary& vocabulary) {
    constexpr std::int64_t shown = 5;
    const auto [values, columns] = scores.topk(std::min(shown, scores.size(0)));
    std::vector<std::string> strongest;
    for (std::int64_t rank = 0; rank < values.size(0) && values.data_ptr<float>()[rank] > 0; ++rank) {
        strongest.push_back(vocabulary.word(words[columns.data_ptr<std::int64_t>()[rank]]));
    }
    return strongest;
}

} // namespace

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

PseudoPairs::PseudoPairs(const MethodContext& context, const Training& training)
    : vocabulary_(context.vocabulary), training_(training), target_(training.data.unpairedTarget.value()),
      options_(readOptions<PseudoPairOptions>(context.settings)),
      sentences_(
          register_buffer("sentences", torch::full({static_cast<std::int64_t>(target_.images.size()),
                                                    std::min(options_.perImage, topCount(target_, options_))},
                                                   -1, torch::kInt64))) {}

void PseudoPairs::make() {
    constexpr std::int64_t imagesAtOnce = 128;
    if (sentences_.data_ptr<std::int64_t>()[0] >= 0) {
        return;
    }
    const Detections detections = detectWords(training_.data, vocabulary_, options_, training_.job);
    if (detections.words.empty()) {
        throw InputError("pseudo-pairs need nouns, verbs or adjectives that occur both in the sentences of " +
                         target_.images.domain() +
                         " and three times in the sources' captions, but there are none");
    }
    if (detections.withoutColours > 0) {
        warnings_.push_back(
            fmt::format("{} images have no picture to read, so the word detectors lack their colours",
                        detections.withoutColours));
    }
    Random random(hash64("pseudo-pairs", training_.seed));
    const std::int64_t top = topCount(target_, options_);
    PseudoPairRecord record{target_.images.domain()};
    std::unordered_map<std::int64_t, std::size_t> recorded;
    std::vector<std::int64_t> chosen;
    for (const Tensor& part : detections.scores.split(imagesAtOnce)) {
        training_.job.advance("Making pseudo-pairs", std::ssize(record.images), sentences_.size(0));
        const auto [scores, best] = sentenceScores(part, detections.words, target_.sentences).topk(top, 1);
        for (std::int64_t row = 0; row < part.size(0); ++row) {
            PseudoPairedImage image{target_.images.id(record.images.size()),
                                    strongestWords(part[row], detections.words, vocabulary_)};
            for (const std::int64_t rank : drawRanks(sentences_.size(1), top, random)) {
                const std::int64_t sentence =
                    chosen.emplace_back(best.data_ptr<std::int64_t>()[row * top + rank]);
                const auto [entry, fresh] = recorded.try_emplace(sentence, recorded.size());
                if (fresh) {
                    record.sentences.emplace_back(target_.sentences[sentence].text);
                }
                image.sentences.push_back(entry->second);
                image.scores.push_back(std::round(scores.data_ptr<float>()[row * top + rank] * 1e4) / 1e4);
            }
            record.images.push_back(std::move(image));
        }
    }
    std::ranges::copy(chosen, sentences_.data_ptr<std::int64_t>());
    record_ = record;
}

Tensor PseudoPairs::crossEntropy(const Captioner& model, std::int64_t images, Step& step) {
    if (record_) {
        step.records[pseudoPairLog] = *std::exchange(record_, std::nullopt);
        std::ranges::copy(warnings_, std::back_inserter(step.warnings));
    }
    const auto pairs = sentences_.accessor<std::int64_t, 2>();
    std::vector<std::size_t> drawn(images);
    std::vector<WordIds> words;
    for (std::size_t& image : drawn) {
        image = step.random.below(target_.images.size());
        const std::size_t first = step.random.below(pairs.size(1));
        for (std::int64_t offset = 0; offset < training_.options.captionsPerImage; ++offset) {
            words.push_back(target_.sentences[pairs[image][(first + offset) % pairs.size(1)]].tokens());
        }
    }
    const CaptionBatch captions(words, model.compute().device);
    const Encoded encoded = model.encode(loadImages(target_.images, drawn, model.compute()), step.pass());
    return -model
                .score(model.read(encoded, captions, step.pass()), captions, training_.options.labelSmoothing)
                .sum() /
           captions.mask.sum();
}

PseudoPairStage::PseudoPairStage(MethodContext& context, const Training& training,
                                 std::shared_ptr<PseudoPairs> pairs)
    : LossStage(context, training, "pseudo-pairs"), pairs_(std::move(pairs)),
      targetImages_(std::max<std::int64_t>(
          std::llround(pairs_->options().share * static_cast<double>(training.options.images)), 1)) {
    register_module<torch::nn::Module>("pairs", pairs_);
    TrainOptions options = training.options;
    options.images =
        std::max<std::int64_t>(options.images - targetImages_, std::ssize(training.data.sources));
    train(context.captioner->parameters(), training.data.sources, options);
}

std::vector<Loss> PseudoPairStage::losses(const PairedBatch& batch, Step& step) {
    const double share = pairs_->options().share;
    std::vector<Loss> parts{{"pseudo_pairs", pairs_->crossEntropy(captioner(), targetImages_, step), share}};
    if (share < 1) {
        parts.push_back({"xe", LossStage::losses(batch, step).front().value, 1 - share});
    }
    return parts;
}

} // namespace crosscap

#include "methods/adaptation/adversarial_stage.h"

#include "methods/adaptation/grounding.h"

#include <fmt/core.h>

#include <set>

namespace crosscap {
namespace {

/// Every image is equally likely, or with SourceMix::Equal every source.
std::vector<Sample> drawSourcePairs(const Training& training, std::int64_t count, Random& random) {
    const std::vector<PairedSet>& sets = training.data.sources;
    std::size_t images = 0;
    for (const PairedSet& set : sets) {
        images += set.images.size();
    }
    std::vector<Sample> samples(count);
    for (Sample& sample : samples) {
        if (training.options.mix == SourceMix::Equal) {
            sample.set = random.below(sets.size());
            sample.image = random.below(sets[sample.set].images.size());
        } else {
            for (sample.image = random.below(images); sample.image >= sets[sample.set].images.size();) {
                sample.image -= sets[sample.set++].images.size();
            }
        }
        sample.caption = random.below(sets[sample.set].captions[sample.image].size());
    }
    return samples;
}

std::vector<WordIds> sentencesOf(const Training& training, const std::vector<Sample>& samples) {
    std::vector<WordIds> sentences;
    sentences.reserve(samples.size());
    for (const auto& [set, image, caption] : samples) {
        sentences.push_back(training.data.sources[set].captions[image][caption].words);
    }
    return sentences;
}

Tensor followedBy(const std::vector<WordIds>& real, const Tensor& generated) {
    const Tensor first = CaptionBatch(real, generated.device()).words;
    const std::int64_t length = std::max(first.size(1), generated.size(1));
    return torch::cat({torch::constant_pad_nd(first, {0, length - first.size(1)}),
                       torch::constant_pad_nd(generated, {0, length - generated.size(1)})});
}

/// Of the longest target sentence that has no more than `words`.
std::int64_t tokensFor(std::int64_t words, const UnpairedSet& target, const Captioner& captioner) {
    std::int64_t tokens = words;
    for (const Caption& sentence : target.sentences) {
        if (std::ssize(sentence.words) - 1 <= words) {
            tokens = std::max(tokens, std::ssize(sentence.tokens()) - 1);
        }
    }
    return std::min(tokens, captioner.mostTokens(words));
}

/// With tokens in place of its words. It loses those that take several, since their first may begin other
/// words.
Detections ofSingleTokens(Detections detections, const TextCodec& codec) {
    std::vector<std::int64_t> columns;
    WordIds tokens;
    for (std::int64_t column = 0; column < std::ssize(detections.words); ++column) {
        if (const WordIds spelled = codec.spell({detections.words[column]}); spelled.size() == 1) {
            columns.push_back(column);
            tokens.push_back(spelled.front());
        }
    }
    if (tokens.size() < detections.words.size()) {
        detections.scores = detections.scores.index_select(1, indexTensor(columns, torch::kCPU));
    }
    detections.words = std::move(tokens);
    return detections;
}

/// For each token, the log of how many times commoner it is in the target than in the sources.
Tensor targetWordSurplus(const TrainingData& data, std::int64_t vocabulary) {
    const Tensor counts = torch::ones({2, vocabulary}, torch::kFloat64); // sources, target
    const auto count = [&](std::int64_t row, const std::vector<Caption>& captions) {
        double* ofWords = counts.data_ptr<double>() + row * vocabulary;
        for (const Caption& caption : captions) {
            std::ranges::for_each(caption.tokens(), [&](WordId word) { ofWords[word] += 1; });
        }
    };
    for (const PairedSet& set : data.sources) {
        for (const std::vector<Caption>& captions : set.captions) {
            count(0, captions);
        }
    }
    count(1, data.unpairedTarget->sentences);
    const Tensor logShares = (counts / counts.sum(1, true)).log();
    return (logShares[1] - logShares[0]).to(torch::kFloat32);
}

/// A critic's loss and accuracy, with every class weighing the same.
class ClassTally {
public:
    /// `verdicts` is [..., 3], all of class `truth`. `counted` says which of them count.
    void add(const Tensor& verdicts, std::int64_t truth, const Tensor& counted = {}) {
        const auto mean = [&](const Tensor& values) {
            return counted.defined() ? (values * counted).sum() / counted.sum().clamp_min(1) : values.mean();
        };
        losses_.push_back(-mean(verdicts.select(-1, truth)));
        hits_.push_back(mean((verdicts.argmax(-1) == truth).to(torch::kFloat32)));
    }

    Tensor loss() const { return torch::stack(losses_).mean(); }

    /// Adds to the step's values as one of `parts`.
    void log(Step& step, const std::string& critic, std::int64_t parts) const {
        step.values["critic_loss/" + critic] += loss().item<double>() / static_cast<double>(parts);
        step.values["critic_accuracy/" + critic] +=
            torch::stack(hits_).mean().item<double>() / static_cast<double>(parts);
    }

private:
    std::vector<Tensor> losses_;
    std::vector<Tensor> hits_;
};

/// Each sentence with its own image, and with every image of the batch that it does not belong to.
ClassTally tallyMatches(const MultimodalCritic& critic, const Tensor& imageCodes, const Tensor& sentenceCodes,
                        const Tensor& unpaired) {
    ClassTally tally;
    tally.add(critic(imageCodes, sentenceCodes), MultimodalCritic::Paired);
    tally.add(critic(imageCodes.unsqueeze(1), sentenceCodes.unsqueeze(0)), MultimodalCritic::Unpaired,
              unpaired.to(imageCodes.device()));
    return tally;
}

} // namespace

Tensor unpairedMask(std::span<const PairedSet> sets, const std::vector<Sample>& samples) {
    Tensor mask = torch::empty({std::ssize(samples), std::ssize(samples)}, torch::kBool);
    bool* cell = mask.data_ptr<bool>();
    for (const Sample& ofImage : samples) {
        const std::vector<Caption>& own = sets[ofImage.set].captions[ofImage.image];
        for (const auto& [set, image, caption] : samples) {
            *cell++ = std::ranges::find(own, sets[set].captions[image][caption].words, &Caption::words) ==
                      own.end();
        }
    }
    return mask;
}

MatchingStage::MatchingStage(MethodContext& context, const Training& training, MultimodalCritic& critic,
                             double share)
    : LossStage(context, training, matchingTitle, share), critic_(critic), training_(training) {
    TrainOptions options = training.options;
    options.captionsPerImage = 1;
    options.images *=
        2; // without a captioner a step costs little, and more images give more unpaired examples
    options.rate = 3 * readOptions<AdversarialOptions>(context.settings).criticRate; // the peak of a schedule
    train(critic.parameters(), training.data.sources, options);
}

std::vector<Loss> MatchingStage::losses(const PairedBatch& batch, Step& step) {
    const CaptionBatch sentences(sentencesOf(training_, batch.samples), captioner().compute().device);
    const ClassTally tally = tallyMatches(critic_, critic_.imageCodes(batch.images.pooled, step.pass()),
                                          critic_.sentenceCodes(sentences.words, step.pass()),
                                          unpairedMask(sets(), batch.samples));
    // Assigned and not summed, as there may be several batches in a step.
    step.values.erase("critic_loss/matching");
    step.values.erase("critic_accuracy/matching");
    tally.log(step, "matching", 1);
    return {{"matching", tally.loss()}};
}

AdversarialStage::AdversarialStage(MethodContext& context, const Training& training, Critics& critics,
                                   std::shared_ptr<PseudoPairs> pairs, double share)
    : Stage("adversarial", share), captioner_(*context.captioner), training_(training),
      target_(training.data.unpairedTarget.value()), critics_(critics), pairs_(std::move(pairs)),
      options_(readOptions<AdversarialOptions>(context.settings)),
      decoding_(readOptions<DecodeOptions>(context.settings)), codec_(context.codec()),
      detecting_(readOptions<PseudoPairOptions>(context.settings)),
      health_(register_buffer("health", torch::zeros({2}, torch::kFloat64))) {
    const AdamOptions adam{.beta2 = training.options.beta2, .clipNorm = training.options.clipNorm};
    captionerOptimizer_ = add<Adam>("captioner_optimizer", captioner_.parameters(), adam);
    if (critics.domain() != nullptr) {
        domainOptimizer_ = add<Adam>("domain_optimizer", critics.domain()->parameters(), adam);
    }
    if (critics.multimodal() != nullptr) {
        multimodalOptimizer_ = add<Adam>("multimodal_optimizer", critics.multimodal()->parameters(), adam);
    }
    if (pairs_) {
        register_module<torch::nn::Module>("pairs", pairs_);
    }
    decoding_.decoder = Decoder::Greedy;
    options_.maxWords = tokensFor(options_.maxWords, target_, captioner_);
}

void AdversarialStage::begin() {
    if (pairs_) {
        pairs_->make();
    } else if (options_.wordPrior > 0) {
        const torch::NoGradGuard noGrad;
        const Tensor bias = captioner_.tokenBias();
        bias.add_(targetWordSurplus(training_.data, bias.size(0)).to(bias.device()), options_.wordPrior);
    }
}

std::vector<std::size_t> AdversarialStage::drawTargetImages(Random& random) const {
    std::vector<std::size_t> images(options_.images);
    std::ranges::generate(images, [&] { return random.below(target_.images.size()); });
    return images;
}

ImageBatch AdversarialStage::targetImages(Random& random) const {
    return loadImages(target_.images, drawTargetImages(random), captioner_.compute());
}

const Detections* AdversarialStage::detections(Step& step) {
    if (options_.grounding == 0 || pairs_ || critics_.multimodal() == nullptr) {
        return nullptr;
    }
    if (!detections_) {
        // Without a stop token, because a run that is stopped finishes its step and saves it.
        detections_ =
            ofSingleTokens(detectWords(training_.data, codec_.vocabulary(), detecting_, {}), codec_);
    }
    if (detections_->words.empty() && step.index == 0) {
        step.warnings.emplace_back(
            "adversarial.grounding has no effect: the target's sentences share no noun, "
            "verb or adjective with the sources' captions");
    }
    return detections_->words.empty() ? nullptr : &*detections_;
}

Tensor AdversarialStage::generate(const ImageBatch& images, Random& random) const {
    const torch::NoGradGuard noGrad;
    const Pass pass{&random};
    return wordsOfTokens(codec_, sampleSentences(captioner_, captioner_.encode(images, pass), 1,
                                                 options_.maxWords, random, pass));
}

// Lines 4 to 6, and equation 10.
void AdversarialStage::trainDomainCritic(Step& step) {
    std::vector<WordIds> real =
        sentencesOf(training_, drawSourcePairs(training_, options_.images, step.random));
    for (std::int64_t count = 0; count < options_.images; ++count) {
        real.push_back(target_.sentences[step.random.below(target_.sentences.size())].words);
    }
    const DomainCritic& critic = *critics_.domain();
    const Tensor sentences = followedBy(real, generate(targetImages(step.random), step.random));
    const std::vector<Tensor> verdicts = critic(sentences, step.pass()).chunk(3);
    ClassTally tally;
    for (const auto truth : {DomainCritic::Source, DomainCritic::Target, DomainCritic::Generated}) {
        tally.add(verdicts[truth], truth);
    }
    (tally.loss() + critic.penalty()).backward();
    step.values["gradient/domain_critic"] +=
        domainOptimizer_->step(options_.criticRate) / static_cast<double>(options_.criticSteps);
    tally.log(step, "domain", options_.criticSteps);
}

// Lines 7 to 10, and equation 11.
void AdversarialStage::trainMultimodalCritic(Step& step) {
    const std::vector<Sample> samples = drawSourcePairs(training_, options_.images, step.random);
    const ImageBatch images = loadPairs(training_.data.sources, samples, 1, captioner_.compute()).images;
    const MultimodalCritic& critic = *critics_.multimodal();
    const Tensor sentences = followedBy(sentencesOf(training_, samples), generate(images, step.random));
    const Tensor imageCodes = critic.imageCodes(images.pooled, step.pass());
    const std::vector<Tensor> sentenceCodes = critic.sentenceCodes(sentences, step.pass()).chunk(2);
    ClassTally tally =
        tallyMatches(critic, imageCodes, sentenceCodes[0], unpairedMask(training_.data.sources, samples));
    tally.add(critic(imageCodes, sentenceCodes[1]), MultimodalCritic::Generated);
    tally.loss().backward();
    step.values["gradient/multimodal_critic"] +=
        multimodalOptimizer_->step(options_.criticRate) / static_cast<double>(options_.criticSteps);
    tally.log(step, "multimodal", options_.criticSteps);
}

// Lines 12 to 17.
void AdversarialStage::trainCaptioner(Step& step) {
    const std::vector<std::size_t> drawn = drawTargetImages(step.random);
    const ImageBatch images = loadImages(target_.images, drawn, captioner_.compute());
    const PolicyGradient policy = policyGradient(
        captioner_, images, critics_.scorer(codec_, images.pooled, options_.scale, options_.multimodalPower),
        options_, step.random, step.pass());
    // For each word, like a cross-entropy, so that the weights of the terms compare.
    Tensor total =
        (options_.entropy > 0 ? policy.loss - options_.entropy * policy.entropy : policy.loss) / policy.words;
    step.values["loss/policy"] = policy.loss.item<double>() / policy.words;
    step.values["policy/entropy"] = policy.entropy.item<double>() / policy.words;
    if (const Detections* seen = detections(step)) {
        const torch::Device device = captioner_.compute().device;
        const Tensor rows =
            indexTensor({drawn.begin(), drawn.end()}, torch::kCPU).repeat_interleave(options_.samples);
        const Tensor loss =
            -expectedDetection(policy, seen->scores.index_select(0, rows).to(device),
                               indexTensor({seen->words.begin(), seen->words.end()}, device)) /
            policy.words;
        step.values["loss/grounding"] = loss.item<double>();
        total = total + options_.grounding * loss;
    }
    if (pairs_) {
        const Tensor loss = pairs_->crossEntropy(captioner_, options_.images, step);
        step.values["loss/pseudo_pairs"] = loss.item<double>();
        total = total + pairs_->options().adversarialWeight * loss;
    }
    total.backward();
    step.values["loss/total"] = total.item<double>();
    step.values["rate/learning"] = options_.rate;
    step.values["gradient/norm"] = captionerOptimizer_->step(options_.rate);

    const Tensor owners =
        torch::arange(images.size(), policy.sentences.options()).repeat_interleave(options_.samples);
    const Critics::Verdicts verdicts =
        critics_.judge(images.pooled, wordsOfTokens(codec_, policy.sentences), owners);
    const auto meanProbability = [](const Tensor& logs) { return logs.exp().mean().item<double>(); };
    step.values["reward/total"] = meanProbability(verdicts.logReward());
    if (verdicts.domain.defined() && verdicts.multimodal.defined()) {
        step.values["reward/domain"] = meanProbability(verdicts.domain.select(1, DomainCritic::Target));
        step.values["reward/multimodal"] =
            meanProbability(verdicts.multimodal.select(1, MultimodalCritic::Paired));
    }
}

void AdversarialStage::checkHealth(Step& step) {
    constexpr std::int64_t checks = 5;
    constexpr std::size_t probeImages = 64;
    constexpr std::size_t fewSentences = 4;
    constexpr double hopelessReward = 1e-3;
    auto* sums = health_.data_ptr<double>();
    sums[0] += 1;
    sums[1] += step.values.at("reward/total");
    if (checks * (step.index + 1) / step.count == checks * step.index / step.count) {
        return;
    }
    if (const double reward = sums[1] / sums[0]; reward < hopelessReward) {
        step.warnings.push_back(
            fmt::format("the critics have won outright: the mean reward is {:.1e}. Lower "
                        "adversarial.critic_steps or adversarial.critic_rate, or start from pseudo-pairs",
                        reward));
    }
    health_.zero_();

    const torch::NoGradGuard noGrad;
    std::vector<std::size_t> probes(std::min(probeImages, target_.images.size()));
    for (std::size_t probe = 0; probe < probes.size(); ++probe) {
        probes[probe] = probe * target_.images.size() / probes.size();
    }
    const Encoded encoded = captioner_.encode(loadImages(target_.images, probes, captioner_.compute()), {});
    std::set<WordIds> distinct;
    for (Decoded& caption : decode(captioner_, encoded, decoding_, step.random)) {
        distinct.insert(std::move(caption.words));
    }
    step.values["captions/distinct"] =
        static_cast<double>(distinct.size()) / static_cast<double>(probes.size());
    if (distinct.size() <= fewSentences && probes.size() >= 4 * distinct.size()) {
        step.warnings.push_back(fmt::format(
            "the captions have collapsed: {} target images get {} between them. Lower "
            "adversarial.rate or raise adversarial.entropy",
            probes.size(),
            distinct.size() == 1 ? "one sentence" : fmt::format("{} sentences", distinct.size())));
    }
}

void AdversarialStage::step(Step& step) {
    for (std::int64_t count = 0; count < options_.criticSteps; ++count) {
        if (domainOptimizer_) {
            trainDomainCritic(step);
        }
        if (multimodalOptimizer_) {
            trainMultimodalCritic(step);
        }
    }
    trainCaptioner(step);
    checkHealth(step);
}

} // namespace crosscap

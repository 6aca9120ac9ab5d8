#pragma once

#include "support/settings.h"

#include <cstdint>

namespace crosscap {

/// What decides that two samples are alike.
enum class Guidance { Image, Sentence, Word, Both, Joint };
enum class SampleText { Caption, AllCaptions };
enum class EmbeddingSource { Encoder, Decoder };
/// Which candidates an anchor may be paired with.
enum class Pool {
    AllSources,
    OtherSources,
    OneOtherSource, ///< so that the domain tells no positive from a negative
    OwnSource,
};
/// Whether thresholds are the same for all, or follow from each anchor's similarities to each source.
enum class ThresholdRule { Paper, Quantiles };

/// "Crossing the Gap", equation 11.
struct Thresholds {
    double positive = 0.2;
    double negativeLow = 0;
    double negativeHigh = 0.02;

    // In float, as similarities are: an IoU of 1/5 must reach a threshold of 0.2.
    bool isPositive(float similarity) const { return similarity >= static_cast<float>(positive); }
    bool isNegative(float similarity) const {
        return similarity >= static_cast<float>(negativeLow) && similarity < static_cast<float>(negativeHigh);
    }
};

struct LsmlOptions {
    double alpha = 1;
    double beta = 0.1;
    double gamma = 0.1;
    double margin = 0.5;
    Guidance guidance = Guidance::Both;
    double sentenceScale = 0.3;
    ThresholdRule rule = ThresholdRule::Paper;
    double positiveShare = 0.02;
    double negativeShare = 0.5;
    Thresholds textThresholds;
    Thresholds imageThresholds{.positive = 0.5, .negativeLow = 0, .negativeHigh = 0.15};
    SampleText text = SampleText::Caption;
    EmbeddingSource embedding = EmbeddingSource::Encoder;
    Pool interPool = Pool::AllSources;
    std::int64_t bank = 4096;
    double momentum = 0.99;
    std::int64_t positives = 4;
    std::int64_t negatives = 16;
    std::int64_t records = 50;

    const Thresholds& thresholds() const {
        return guidance == Guidance::Image ? imageThresholds : textThresholds;
    }

    bool usesWords() const { return guidance == Guidance::Word || guidance == Guidance::Both; }
    bool usesSentences() const { return guidance == Guidance::Sentence || guidance == Guidance::Both; }
    /// Quantiles of the cosine alone are the same at any scale.
    bool scalesSentences() const { return usesSentences() && (usesWords() || rule == ThresholdRule::Paper); }
    /// The factor on the cosine in equation 9.
    double cosineWeight() const {
        return guidance == Guidance::Word ? 0 : scalesSentences() ? sentenceScale : 1;
    }

    void declare(SettingsBinder& settings);
    /// Throws InputError for thresholds in the wrong order, or that do not suit the guidance.
    void check() const;
};

} // namespace crosscap

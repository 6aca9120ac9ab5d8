#include "methods/lsml/options.h"

#include "support/error.h"

#include <fmt/core.h>

namespace crosscap {

void LsmlOptions::declare(SettingsBinder& settings) {
    settings.real("lsml.alpha", alpha, {0, 100}, "Weight of the cross-entropy.");
    settings.real("lsml.beta", beta, {0, 100}, "Weight of the inter-domain triplet loss; 0 leaves it out.")
        .searchedOnLogScale({0.02, 2});
    settings.real("lsml.gamma", gamma, {0, 100}, "Weight of the intra-domain triplet loss; 0 leaves it out.")
        .searchedOnLogScale({0.02, 2});
    settings
        .real("lsml.margin", margin, {0, 4}, "How much further a negative must be than a positive, squared.")
        .searchedIn({0.1, 1});
    settings
        .choice(
            "lsml.guidance", guidance, {"image", "sentence", "word", "both", "joint"},
            "What picks triplets: frozen image features, the sentence model, visual words, the last two, or "
            "(ours) how well each image fits the other's caption in the joint space.")
        .fromPaper("both")
        .searchedAmong({"both", "sentence", "joint"});
    settings.real("lsml.sentence_scale", sentenceScale, {0, 1}, "Factor on the sentence cosine (s).");
    settings
        .choice("lsml.thresholds", rule, {"paper", "quantiles"},
                "Fixed similarities, or (ours) a share of each source for each anchor.")
        .fromPaper("paper")
        .searchedAmong({"paper", "quantiles"});
    settings
        .real("lsml.positive_share", positiveShare, {0.0001, 0.5},
              "The most similar share of a source that is positive.")
        .implies("lsml.thresholds", "quantiles")
        .searchedOnLogScale({0.005, 0.1});
    settings
        .real("lsml.negative_share", negativeShare, {0.0001, 0.9999},
              "The least similar share of a source that is negative.")
        .implies("lsml.thresholds", "quantiles");
    const auto fixed = [&](const char* key, double& field, const char* help) -> SettingSpec& {
        return settings.real(key, field, {0, 1}, help).implies("lsml.thresholds", "paper");
    };
    fixed("lsml.positive", textThresholds.positive, "Least similarity of a positive.").fromPaper(0.2);
    fixed("lsml.negative_low", textThresholds.negativeLow, "Least similarity of a negative.").fromPaper(0);
    fixed("lsml.negative_high", textThresholds.negativeHigh, "A negative's similarity is below this.")
        .fromPaper(0.02);
    fixed("lsml.image_positive", imageThresholds.positive, "lsml.positive under image guidance.");
    fixed("lsml.image_negative_low", imageThresholds.negativeLow, "lsml.negative_low under image guidance.");
    fixed("lsml.image_negative_high", imageThresholds.negativeHigh,
          "lsml.negative_high under image guidance.");
    settings.choice("lsml.text", text, {"caption", "all-captions"},
                    "A sample's text: the caption drawn for it, or all captions of its image.");
    settings.choice("lsml.embedding", embedding, {"encoder", "decoder"},
                    "Whose output the triplet losses act on.");
    settings
        .choice(
            "lsml.inter_pool", interPool, {"all-sources", "other-sources", "one-other-source"},
            "Where the inter-domain loss finds an anchor's positives and negatives. The last two are ours.")
        .fromPaper("all-sources")
        .searchedAmong({"all-sources", "one-other-source"});
    settings.integer("lsml.bank", bank, {0, 1 << 20},
                     "Samples in the memory bank; with 0 the batch takes its place.");
    settings.real("lsml.momentum", momentum, {0, 0.99999},
                  "How slowly the momentum encoder follows; with 0 the online encoder takes its place.");
    settings.integer("lsml.positives", positives, {1, 1024}, "Most positives of an anchor.");
    settings.integer("lsml.negatives", negatives, {1, 1024}, "Most negatives of an anchor.");
    settings.integer("lsml.records", records, {1, 10000},
                     "Steps whose triplets are sampled into the run folder.");
}

void LsmlOptions::check() const {
    if (rule == ThresholdRule::Quantiles) {
        if (positiveShare + negativeShare > 1) {
            throw InputError(
                fmt::format("lsml.positive_share ({}) and lsml.negative_share ({}) together exceed 1",
                            positiveShare, negativeShare));
        }
        return;
    }
    if (guidance == Guidance::Joint) {
        throw InputError(
            "lsml.guidance=joint needs lsml.thresholds=quantiles, since each joint space has its own scale");
    }
    const Thresholds& limits = thresholds();
    if (limits.negativeLow >= limits.negativeHigh || limits.negativeHigh > limits.positive) {
        throw InputError(
            fmt::format("{0}negative_low ({1}) must be below {0}negative_high ({2}), and that at most "
                        "{0}positive ({3})",
                        guidance == Guidance::Image ? "lsml.image_" : "lsml.", limits.negativeLow,
                        limits.negativeHigh, limits.positive));
    }
}

} // namespace crosscap

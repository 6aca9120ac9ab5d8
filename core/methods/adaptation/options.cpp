#include "methods/adaptation/options.h"

#include "decoding/decode_options.h"
#include "support/error.h"
#include "support/strings.h"

namespace crosscap {

std::vector<CriticOptions::Filter> CriticOptions::parsedFilters() const {
    std::vector<Filter> parsed;
    for (const std::string& text : filters) {
        const std::vector<std::string_view> parts = splitAt(text, 'x');
        const Filter filter = parts.size() == 2 ? Filter{parseInteger(trimmed(parts[0])).value_or(0),
                                                         parseInteger(trimmed(parts[1])).value_or(0)}
                                                : Filter{};
        if (filter.words < 1 || filter.words > 64 || filter.count < 1 || filter.count > 4096) {
            throw InputError("critics.filters has \"" + text +
                             "\", but each entry is WORDSxCOUNT, such as 3x100, with 1 to 64 words and 1 to "
                             "4096 filters");
        }
        parsed.push_back(filter);
    }
    if (parsed.empty()) {
        throw InputError(
            "critics.filters is empty; to do without the domain critic, set critics.use=multimodal");
    }
    return parsed;
}

void CriticOptions::declare(SettingsBinder& settings) {
    settings
        .choice("critics.use", used, {"both", "domain", "multimodal"}, "The critics that give the reward.")
        .fromPaper("both");
    settings.integer("critics.word_width", wordWidth, {4, 4096}, "Width of each critic's word embedding.")
        .forPaperPreset(512);
    settings.list("critics.filters", filters, "The domain critic's convolutions, each as WORDSxCOUNT.")
        .fromPaper(std::vector<std::string>{"1x100", "2x200", "3x200", "4x200", "5x200", "6x100", "7x100",
                                            "8x100", "9x100", "10x100", "16x160", "24x160", "31x160"});
    settings
        .real("critics.output_l2", outputPenalty, {0, 100}, "L2 penalty on the domain critic's output layer.")
        .fromPaper(0.2);
    settings.integer("critics.lstm_width", lstmWidth, {4, 4096}, "Width of the multi-modal critic.")
        .fromPaper(512);
    settings.real("critics.dropout", dropout, {0, 0.9}, "Dropout in the critics.");
    settings
        .flag("critics.joint", joint,
              "Where pairs.match is joint, the multi-modal critic reads that space, and learns from the "
              "target's pseudo-pairs in place of the sources' pairs.")
        .fromPaper(false);
}

void AdversarialOptions::declare(SettingsBinder& settings) {
    settings
        .real("adversarial.pretraining", pretraining, {0, 1000},
              "Steps of cross-entropy on the sources for each adversarial step. None after another run, "
              "or after pseudo-pairs.")
        .forPaperPreset(10);
    settings
        .real("adversarial.matching", matching, {0, 1000},
              "Steps, for each adversarial step, in which the multi-modal critic first learns to tell "
              "paired from unpaired. None if it reads the joint space.")
        .fromPaper(0);
    settings.integer("adversarial.images", images, {2, 4096}, "Images in a batch of the adversarial stage.")
        .fromPaper(64);
    settings.integer("adversarial.samples", samples, {1, 64}, "Sentences drawn for each image (M).")
        .fromPaper(1);
    settings
        .integer("adversarial.rollouts", rollouts, {0, 64},
                 "Rollouts from each word (K). With 0, each word's Q is its sentence's reward.")
        .fromPaper(3);
    settings
        .integer("adversarial.critic_steps", criticSteps, {1, 1000}, "Critic steps for each captioner step.")
        .fromPaper(20);
    settings.real("adversarial.rate", rate, {1e-9, 1}, "The captioner's learning rate in that stage.")
        .fromPaper(5e-5);
    settings
        .flag("adversarial.scheduled", scheduled,
              "Whether that rate follows train.schedule, as the small preset has it, or is constant.")
        .fromPaper(false);
    settings.real("adversarial.critic_rate", criticRate, {1e-9, 1}, "The critics' learning rate.")
        .fromPaper(5e-5);
    settings
        .choice("adversarial.reward", scale, {"product", "log-product"},
                "What the captioner maximises: the product of the critics' probabilities, or its "
                "logarithm, which still tells sentences apart when the critics are sure.")
        .fromPaper("product");
    settings
        .choice("adversarial.baseline", baseline, {"none", "others", "prefix"},
                "What is taken from Q: nothing, the mean Q of the other sentences at that position, or "
                "the value of the words before, which needs rollouts.")
        .fromPaper("none");
    settings
        .real("adversarial.multimodal_power", multimodalPower, {0.001, 10},
              "Power of the multi-modal critic's probability in the product that the captioner trains on.")
        .fromPaper(1);
    settings.real("adversarial.entropy", entropy, {0, 10}, "Weight of a bonus for the policy's entropy.")
        .fromPaper(0);
    settings
        .real("adversarial.teacher_forcing", teacherForcing, {0, 1000},
              "Steps of cross-entropy on the target's sentences, each with images that it is near, for each "
              "adversarial step. The method sets 2, or none after a run that has had them.")
        .fromPaper(0);
    settings.choice("adversarial.sentences", sentences, {"drawn", "agreed"},
                    "The sentences that an image is taught in the joint space: drawn from those near it, or "
                    "those that agree most, as after a pseudo-pairs run.");
    settings
        .limit("adversarial.max_words", maxWords, mostCaptionWords,
               "Longest sentence that the policy draws; 0 for enough for 95% of the target's sentences.")
        .fromPaper(30);
}

void PseudoPairOptions::declare(SettingsBinder& settings) {
    settings.choice(
        "pairs.match", matching, {"auto", "joint", "detectors"},
        "How images get sentences: in a joint image-text space, or by word detectors that are "
        "fitted on the sources. auto is joint, but for precomputed features and builtin-patches.");
    settings.integer("pairs.per_image", perImage, {0, 1024},
                     "Sentences for each target image; 0 for 2 that agree, or 32 that are drawn.");
    settings.real("pairs.share", share, {0.01, 1},
                  "The pseudo-pairs' share of a batch; the rest is source pairs.");
    settings.real("pairs.adversarial_weight", adversarialWeight, {0, 1000},
                  "Weight of the pseudo-pairs' cross-entropy in an adversarial stage. The small preset sets "
                  "1, and a run that starts from another takes over its value.");

    settings.real("pairs.balance", balance, {0, 1},
                  "At 1 the pictures together use every sentence equally; at 0 each takes its nearest.");
    settings.real("pairs.temperature", temperature, {1e-3, 10},
                  "The fall in cosine that divides a sentence's vote by e.");

    const auto ofDetectors = [](SettingSpec& spec) { spec.implies("pairs.match", "detectors"); };
    ofDetectors(
        settings.real("pairs.top", top, {1e-6, 1},
                      "Share of the target's sentences that the detectors draw an image's pairs from."));
    ofDetectors(settings.real("pairs.ridge", ridge, {1e-4, 1e4}, "Regularisation of the word detectors."));
    ofDetectors(settings.real("pairs.encoder_weight", encoderWeight, {0, 100},
                              "Weight of the encoder's features in the detectors."));
    ofDetectors(settings.real("pairs.colour_weight", colourWeight, {0, 100},
                              "Weight of the colour histogram in the detectors."));
}

void FollowUpOptions::declare(SettingsBinder& settings) {
    settings.integer("pseudo-pairs.rounds", rounds, {1, 20},
                     "Rounds of training in the joint space. Each after the first matches again with the "
                     "captioner.");
    settings.real("pseudo-pairs.adversarial", adversarial, {0, 1000},
                  "Steps of an adversarial stage that follows, for each step on pseudo-pairs.");
}

void FinetuneOptions::declare(SettingsBinder& settings) {
    settings
        .real("finetune.pretraining", pretraining, {0, 1000},
              "Steps on the sources for each step on the target's pairs. None after another run.")
        .forPaperPreset(10);
    settings.real("finetune.rate", rate, {1e-9, 1}, "Peak learning rate on the target's pairs.")
        .forPaperPreset(5e-4);
    settings.integer("finetune.pairs", pairs, {0, 1e9},
                     "If above 0, only this many target images, with one caption each, and no validation on "
                     "the target.");
    settings.flag("finetune.unpaired", unpaired,
                  "Whether the target's images without pairs are trained on too, with pseudo-pairs. On after "
                  "a run that had those.");
}

void SentenceOptions::declare(SettingsBinder& settings) {
    settings.integer("sentences.most", most, {1, 1e5},
                     "The most different sentences of the target to embed in the joint space.");
    settings.flag(
        "sentences.project", project,
        "Whether the captioner reads a picture as the weighted mean of the target sentences near it, "
        "in place of its features. It then uses no source. text-only and pseudo-pairs switch it on.");
    settings.real(
        "sentences.temperature", temperature, {0.01, 100},
        "The fall in cosine, in standard deviations, that divides a sentence's weight in that mean by e.");
    settings.real("sentences.noise", noise, {0, 100},
                  "Length of the noise on the vector of a sentence that stands in for a picture.");
    settings.real("sentences.share", share, {0, 0.99},
                  "The share of such stand-ins in a batch of pseudo-pairs, with sentences.project.");
}

} // namespace crosscap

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
              "paired from unpaired.")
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
              "Power of the multi-modal critic's probability in the product that the captioner trains on. "
              "That critic "
              "never sees the target's style as paired, so at 1 it can outvote the domain critic.")
        .fromPaper(1);
    settings.real("adversarial.entropy", entropy, {0, 10}, "Weight of a bonus for the policy's entropy.")
        .fromPaper(0);
    settings
        .real("adversarial.word_prior", wordPrior, {0, 1},
              "At the start, each word's bias gets this share of the log of how many times commoner it is in "
              "the target than in the sources, so that the policy tries the target's words. Not after "
              "pseudo-pairs.")
        .fromPaper(0);
    settings
        .real(
            "adversarial.grounding", grounding, {0, 1000},
            "Weight of a bonus for words that the word detectors of pseudo-pairs see in the image. Not after "
            "pseudo-pairs, and not without the multi-modal critic.")
        .fromPaper(0);
    settings
        .limit("adversarial.max_words", maxWords, mostCaptionWords,
               "Longest sentence that the policy draws; 0 for enough for 95% of the target's sentences.")
        .fromPaper(30);
}

void PseudoPairOptions::declare(SettingsBinder& settings) {
    settings.real("pairs.top", top, {1e-6, 1},
                  "Share of the target's sentences that an image's pairs are drawn from.");
    settings.integer("pairs.per_image", perImage, {1, 1024}, "Sentences drawn for each target image.");
    settings.real("pairs.ridge", ridge, {1e-4, 1e4}, "Regularisation of the word detectors.");
    settings.real("pairs.encoder_weight", encoderWeight, {0, 100},
                  "Weight of the encoder's features in the detectors.");
    settings.real("pairs.colour_weight", colourWeight, {0, 100},
                  "Weight of the colour histogram in the detectors.");
    settings.real("pairs.share", share, {0.01, 1},
                  "The pseudo-pairs' share of a batch; the rest is source pairs.");
    settings.real("pairs.adversarial_weight", adversarialWeight, {0, 1000},
                  "Weight of the pseudo-pairs' cross-entropy in an adversarial stage. A run that starts from "
                  "a pseudo-pairs run takes over its value.");
}

void FollowUpOptions::declare(SettingsBinder& settings) {
    settings.real("pseudo-pairs.adversarial", adversarial, {0, 1000},
                  "Steps of an adversarial stage that follows, for each step on pseudo-pairs.");
}

} // namespace crosscap

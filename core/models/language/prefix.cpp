// A mapped prefix for a frozen language model, as in ClipCap (Mokady et al. 2021), with the retrieved
// sentences of SmallCap (Ramos et al. 2023).
#include "models/language/language_captioner.h"
#include "models/language/options.h"
#include "models/registry.h"

namespace crosscap {
namespace {

/// Slows the mapper beside LoRA. Adam moves all of its many inputs' weights at once, so that unscaled, a
/// single step would shift an image's prefix by more than the size of a word's embedding.
constexpr double prefixScale = 0.05;

class Prefix : public LanguageCaptioner {
public:
    Prefix(Initializer& init, const ModelShape& shape, const PrefixOptions& options)
        : LanguageCaptioner(init, shape, options.tuning), dropout_(options.dropout),
          mean_(register_buffer("encoder_mean", init.constant({shape.featureWidth}, 0))),
          deviation_(register_buffer("encoder_deviation", init.constant({shape.featureWidth}, 1))),
          mapper_(add<Linear>("encoder_mapper", init, shape.featureWidth, options.tokens * encoderWidth())) {
        if (options.tuning.encoderLayers > 0) {
            grid_ =
                add<GridLayers>("encoder_grid", init, shape, options.tuning.encoderLayers, encoderWidth());
        }
        reservePrompt(std::ssize(language().pieces().opening()) + options.tuning.softTokens +
                      options.retrieved * (mostRetrievedTokens + 1) + options.tokens);
    }

    void calibrate(const std::function<Tensor()>& readPooled) override {
        const Tensor pooled = readPooled();
        if (pooled.size(0) == 0) {
            return;
        }
        const Tensor deviations = pooled.std(0, false, false);
        mean_.copy_(pooled.mean(0));
        // The floor keeps a value that is constant in training from swamping the others elsewhere.
        deviation_.copy_(deviations.clamp_min(std::max(deviations.mean().item<double>() / 4, 1e-3)));
    }

    Encoded encode(const ImageBatch& images, const Pass& pass) const override {
        const Tensor standard = pass.dropout((images.pooled - mean_) / deviation_, dropout_);
        Tensor prefix = (prefixScale * (*mapper_)(standard)).unflatten(1, {-1, encoderWidth()});
        if (grid_) {
            prefix = prefix + maskedMean((*grid_)(images, pass), images.mask).unsqueeze(1);
        }
        return {
            prefix, {}, images.retrieved.defined() ? std::vector{images.retrieved} : std::vector<Tensor>()};
    }

protected:
    std::vector<PromptPart> prompt(const Encoded& encoded) const override {
        std::vector<PromptPart> parts{embedded(language().pieces().opening()), softPrompt()};
        for (const Tensor& retrieved : encoded.extra) {
            parts.push_back({language().embed(retrieved), retrieved != Vocabulary::pad});
        }
        parts.push_back({encoded.regions});
        return parts;
    }

private:
    double dropout_;
    Tensor mean_;
    Tensor deviation_;
    std::shared_ptr<Linear> mapper_;
    std::shared_ptr<GridLayers> grid_;
};

} // namespace

void PrefixOptions::declare(SettingsBinder& settings) {
    settings.text("prefix.language_model", languageModel,
                  "A GPT-2, a Llama, a Qwen2 or a Qwen3, by hub name or folder.");
    settings.integer("prefix.tokens", tokens, {1, 64}, "Tokens that an image becomes.");
    settings.real("prefix.dropout", dropout, {0, 0.9}, "Dropout on the image's vector.").searchedIn({0, 0.5});
    settings.integer("prefix.retrieved", retrieved, {0, 16},
                     "Nearest training sentences that join the prompt.");
    settings.integer("prefix.sentences", sentences, {1, 1e6},
                     "The most different sentences to keep for that.");
    tuning.declare(settings, "prefix");
}

void PrefixOptions::plan(Planning& plan) const {
    plan.promptSentences = retrieved;
    plan.store.sentences = retrieved > 0 ? sentences : 0;
    plan.onlyIf(retrieved > 0, {"prefix.sentences"}, "prefix.retrieved is 0");
    tuning.plan(plan, "prefix");
    plan.onlyIf(tuning.encoderLayers > 0, {"encoder.grid"},
                "without encoder layers, prefix reads only pooled features");
}

ModelEntry prefixModel() {
    const Settings presets{
        {"train.steps", 640},      {"train.images", 16},           {"train.captions_per_image", 2},
        {"train.rate", 3e-3},      {"train.label_smoothing", 0.0}, {"finetune.rate", 3e-3},
        {"adversarial.images", 8}, {"vocabulary.min_count", 1},    {"validation.count", 4},
        {"decode.decoder", "beam"}};
    ModelEntry entry = modelEntry<Prefix, PrefixOptions>("prefix", {presets, presets});
    entry.backboneSetting = "prefix.language_model";
    return entry;
}

} // namespace crosscap

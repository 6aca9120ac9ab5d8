// A pretrained vision-language model: SmolVLM (Marafioti et al. 2025), with one tile an image.
#include "models/language/language_captioner.h"
#include "models/language/options.h"
#include "models/registry.h"
#include "pretrained/encoder_choices.h"

namespace crosscap {
namespace {

class Vlm : public LanguageCaptioner {
public:
    Vlm(Initializer& init, const ModelShape& shape, const VlmOptions& options)
        : LanguageCaptioner(init, shape, options.tuning) {
        if (shape.featureWidth != encoderWidth()) {
            throw InputError(options.model + " is no vision-language model such as SmolVLM");
        }
        if (options.tuning.rank > 0) {
            connector_ = add<Lora>("encoder_connector", init, encoderWidth(), encoderWidth(), options.tuning);
        }
        if (options.tuning.encoderLayers > 0) {
            grid_ =
                add<GridLayers>("encoder_grid", init, shape, options.tuning.encoderLayers, encoderWidth());
        }
        // SmolVLM's chat template. The user's text is split apart from the markers, so it cannot become one.
        const Pieces& pieces = language().pieces();
        const WordIds aroundImage{pieces.marker("<fake_token_around_image>")};
        lead_ = joinedTokens({{pieces.marker("<|im_start|>")},
                              pieces.split("User:"),
                              aroundImage,
                              {pieces.marker("<global-img>")}});
        afterImage_ = aroundImage;
        question_ = pieces.split(options.prompt);
        beforeAnswer_ = joinedTokens({{pieces.marker("<end_of_utterance>")}, pieces.split("\nAssistant")});
        reservePrompt(std::ssize(lead_) + shape.gridSide * shape.gridSide + options.tuning.softTokens +
                      std::ssize(afterImage_) + options.retrieved * (mostRetrievedTokens + 1) +
                      std::ssize(question_) + std::ssize(beforeAnswer_));
    }

    Encoded encode(const ImageBatch& images, const Pass& pass) const override {
        Tensor tokens = images.regions.to(torch::kFloat32);
        if (connector_) {
            // After the frozen connector, whose output is what is cached. It equals a LoRA on that layer.
            tokens = (*connector_)(tokens.flatten(0, 1), tokens.flatten(0, 1).clone()).view_as(tokens);
        }
        return {grid_ ? tokens + (*grid_)(images, pass) : tokens, images.mask,
                images.retrieved.defined() ? std::vector{images.retrieved} : std::vector<Tensor>()};
    }

protected:
    std::vector<PromptPart> prompt(const Encoded& encoded) const override {
        // Each picture may bring a question of its own, with any retrieved sentences.
        const PromptPart question = encoded.extra.empty()
                                        ? embedded(question_)
                                        : PromptPart{language().embed(encoded.extra.front()),
                                                     encoded.extra.front() != Vocabulary::pad};
        return {embedded(lead_), {encoded.regions, encoded.mask, true},
                softPrompt(),    embedded(afterImage_),
                question,        embedded(beforeAnswer_)};
    }

private:
    static WordIds joinedTokens(const std::vector<WordIds>& parts) {
        WordIds tokens;
        std::ranges::copy(parts | std::views::join, std::back_inserter(tokens));
        return tokens;
    }

    std::shared_ptr<Lora> connector_;
    std::shared_ptr<GridLayers> grid_;
    WordIds lead_;
    WordIds afterImage_;
    WordIds question_;
    WordIds beforeAnswer_;
};

} // namespace

void VlmOptions::declare(SettingsBinder& settings) {
    settings.text(visionLanguageSetting, model,
                  "A SmolVLM, by hub name or folder. It is its own image encoder.");
    settings.text("vlm.prompt", prompt, "What it is asked about each picture.");
    settings.integer(
        "vlm.retrieved", retrieved, {0, 16},
        "The target's sentences that a picture's votes put into its prompt. pseudo-pairs sets 4.");
    tuning.declare(settings, "vlm");
    settings.flag(shareByPictureSetting, shareByPicture,
                  "A picture gets the adapter's share of the source in whose style its caption begins.");
}

void VlmOptions::plan(Planning& plan) const {
    plan.onlyIf(plan.trains(), {"vlm.lora_rank", "vlm.lora_scale", "vlm.soft_tokens", "vlm.encoder_layers"},
                "nothing is trained");
    tuning.plan(plan, "vlm");
    plan.onlyIf(plan.trains() && plan.protocol == Protocol::Generalization && tuning.hasAdapters(),
                {shareByPictureSetting}, "only a run that generalizes with an adapter chooses its shares");
}

ModelEntry vlmModel() {
    const Settings presets{{"train.steps", 120},
                           {"train.images", 8},
                           {"train.captions_per_image", 3},
                           {"train.rate", 1e-3},
                           {"train.label_smoothing", 0.0},
                           {"finetune.pretraining", 0.0},
                           {"finetune.rate", 1e-3},
                           {"adversarial.images", 4},
                           {"vocabulary.min_count", 1},
                           {"validation.count", 3},
                           {"validation.images", 50},
                           {"decode.decoder", "beam"},
                           {"decode.block_trigrams", false}};
    ModelEntry entry = modelEntry<Vlm, VlmOptions>("vlm", {presets, presets});
    entry.generalizing = {{adapterShareSetting, 0.5}, {shareByPictureSetting, true}};
    entry.backboneSetting = visionLanguageSetting;
    entry.check = [](const Settings& settings) {
        if (const auto options = readOptions<VlmOptions>(settings);
            settings.contains("train.steps") && !options.tunesEncoder() && options.tuning.softTokens == 0) {
            throw InputError("vlm.lora_rank and vlm.soft_tokens are both 0, which leaves nothing to train; "
                             "for the model as it is, take the method zero-shot");
        }
    };
    return entry;
}

} // namespace crosscap

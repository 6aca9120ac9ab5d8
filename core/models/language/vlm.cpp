// A pretrained vision-language model, of any VlmFamily.
#include "models/language/language_captioner.h"
#include "models/language/options.h"
#include "models/registry.h"

namespace crosscap {
namespace {

using pretrained::RegionLayout;

class Vlm : public LanguageCaptioner {
public:
    Vlm(Initializer& init, const ModelShape& shape, const VlmOptions& options)
        : LanguageCaptioner(init, shape, options.tuning), ragged_(hasRaggedRegions(shape)) {
        if (language().about().captioner == nullptr || (shape.featureWidth != encoderWidth() && !ragged_)) {
            throw InputError(options.model + " is no vision-language model such as SmolVLM");
        }
        if (options.tuning.rank > 0) {
            connector_ = add<Lora>("encoder_connector", init, encoderWidth(), encoderWidth(), options.tuning);
        }
        if (options.tuning.encoderLayers > 0) {
            grid_ =
                add<GridLayers>("encoder_grid", init, shape, options.tuning.encoderLayers, encoderWidth());
        }
        question_ = language().pieces().split(family().question(options.prompt));
        const pretrained::ChatTemplate& chat = language().chat();
        reservePrompt(std::ssize(chat.lead) + mostPictureTokens(tilesNamed(options.tiles)) +
                      options.tuning.softTokens + std::ssize(chat.afterPicture) +
                      options.retrieved * (mostRetrievedTokens + 1) + std::ssize(question_) +
                      std::ssize(chat.afterQuestion));
    }

    Encoded encode(const ImageBatch& images, const Pass& pass) const override {
        Tensor tokens = images.regions.slice(2, 0, encoderWidth()).to(torch::kFloat32);
        if (connector_) {
            // After the frozen connector, whose output is what is cached. It equals a LoRA on that layer.
            const Tensor rows = tokens.flatten(0, 1);
            const Tensor& bias = language().picture().connectorBias;
            tokens = (*connector_)(bias.defined() ? rows - bias : rows, rows.clone()).view_as(tokens);
        }
        return {grid_ ? tokens + (*grid_)(images, pass) : tokens,
                images.mask,
                {images.retrieved, images.regions.slice(2, encoderWidth())}};
    }

protected:
    std::vector<PromptPart> prompt(const Encoded& encoded) const override {
        const pretrained::ChatTemplate& chat = language().chat();
        // Each picture may bring a question of its own, with any retrieved sentences.
        const Tensor& own = encoded.extra[OwnQuestions];
        const PromptPart question =
            own.defined() ? PromptPart{language().embed(own), own != Vocabulary::pad} : embedded(question_);
        return {embedded(chat.lead),         picture(encoded), softPrompt(),
                embedded(chat.afterPicture), question,         embedded(chat.afterQuestion)};
    }

private:
    /// Of Encoded::extra. The second is what ragged regions have after their token.
    enum Extra { OwnQuestions, RestOfRegions };

    const pretrained::VlmFamily& family() const { return *language().about().captioner; }

    std::int64_t mostPictureTokens(std::int64_t tiles) const {
        const std::int64_t ofTile = language().picture().tileRegions;
        const std::int64_t regions = ragged_ ? ofTile : shape().gridSide * shape().gridSide;
        const std::int64_t ofView = std::ssize(family().pictureTokens(language().pieces(), {regions})) +
                                    (language().picture().norm ? 1 : 0);
        return tiles > 1 && ragged_ ? (tiles + 1) * (ofView + 1) : ofView;
    }

    std::vector<RegionLayout> layoutsOf(const Encoded& encoded) const {
        const Tensor counts = encoded.mask.defined() ? encoded.mask.sum(1).cpu()
                                                     : torch::full({encoded.size()}, encoded.regions.size(1));
        const Tensor ends =
            ragged_ ? encoded.extra[RestOfRegions].select(2, -1).to(torch::kCPU, torch::kInt64) : Tensor();
        return mapped(firstIndices(encoded.size()), [&](std::int64_t image) {
            RegionLayout layout{counts[image].item<std::int64_t>()};
            if (ragged_) {
                layout.rows = ends[image].sum().item<std::int64_t>();
                layout.rowLength = ends[image].argmax().item<std::int64_t>() + 1;
            }
            return layout;
        });
    }

    /// Its regions, among whatever markers the family puts between them.
    PromptPart picture(const Encoded& encoded) const {
        const std::vector<RegionLayout> layouts = layoutsOf(encoded);
        const Tensor tokens =
            CaptionBatch(mapped(layouts,
                                [&](const RegionLayout& layout) {
                                    return family().pictureTokens(language().pieces(), layout);
                                }),
                         compute().device)
                .words;
        const Tensor isRegion = tokens == pretrained::regionToken;
        const Tensor numbers = isRegion.cumsum(1) * isRegion;
        const Tensor places = (numbers - 1).clamp_min(0);
        const Tensor rows =
            (places + torch::arange(encoded.size(), places.options()).unsqueeze(1) * encoded.regions.size(1))
                .flatten();
        const auto inPlace = [&](const Tensor& ofRegions) {
            return ofRegions.flatten(0, 1).index_select(0, rows).unflatten(0, tokens.sizes());
        };
        PromptPart part{inPlace(encoded.regions).where(isRegion.unsqueeze(2), language().embed(tokens)),
                        tokens != Vocabulary::pad, numbers};
        const pretrained::PictureReading& reading = language().picture();
        if (reading.norm) {
            part = {(*reading.norm)(torch::cat({part.inputs.mean(1, true), part.inputs}, 1)),
                    {},
                    torch::constant_pad_nd(numbers, {1, 0})};
        }
        if (reading.deepLayers > 0) {
            part.additions = inPlace(encoded.extra[RestOfRegions].slice(2, 0, -1));
        }
        if (language().decoder().rotary.axes.defined()) {
            const Tensor lengths =
                indexTensor(mapped(layouts, &RegionLayout::rowLength), places.device()).unsqueeze(1);
            part.places = torch::stack(
                {torch::zeros_like(places), places.div(lengths, "floor"), places.remainder(lengths)}, 2);
        }
        return part;
    }

    bool ragged_;
    std::shared_ptr<Lora> connector_;
    std::shared_ptr<GridLayers> grid_;
    WordIds question_;
};

} // namespace

void VlmOptions::declare(SettingsBinder& settings) {
    settings.text(
        visionLanguageSetting, model,
        "A SmolVLM, a Florence-2 or a Qwen3-VL, by hub name or folder. It is its own image encoder.");
    settings.text(
        tilesSetting, tiles,
        "The most tiles that a picture is cut into, or all. More show small things, and take longer.");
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
        tilesNamed(readOptions<VlmOptions>(settings).tiles);
        if (const auto options = readOptions<VlmOptions>(settings);
            settings.contains("train.steps") && !options.tunesEncoder() && options.tuning.softTokens == 0) {
            throw InputError("vlm.lora_rank and vlm.soft_tokens are both 0, which leaves nothing to train; "
                             "for the model as it is, take the method zero-shot");
        }
    };
    return entry;
}

} // namespace crosscap

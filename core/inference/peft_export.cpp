#include "inference/peft_export.h"

#include "inference/internal/sources.h"
#include "models/language/language_captioner.h"
#include "models/language/options.h"
#include "pretrained/vision/image_architectures.h"
#include "support/rollback.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

namespace crosscap {
namespace {

using pretrained::Site;

void checkExportable(const Run& run) {
    const auto refuse = [&](std::string_view reason) {
        throw InputError(fmt::format("run '{}' cannot be written as a PEFT adapter: {}", run.name(), reason));
    };
    const TuningOptions tuning = readOptions<VlmOptions>(run.settings()).tuning;
    if (!run.settings().contains(visionLanguageSetting)) {
        refuse("only the model vlm is one that transformers knows");
    }
    if (tuning.rank == 0 || !run.plan().trains()) {
        refuse("it has trained no LoRA");
    }
    if (tuning.softTokens > 0 || tuning.encoderLayers > 0) {
        refuse("an adapter holds LoRA alone, and it also has vlm.soft_tokens or vlm.encoder_layers");
    }
    if (run.plan().composes) {
        refuse("its method's captions are not the language model's");
    }
}

NamedTensors peftTensors(const Captioner& captioner, double share) {
    const pretrained::LanguageModel& language = *captioner.shape().backbone;
    const pretrained::LanguageShape& shape = language.shape();
    const NamedTensors own = captioner.state();
    NamedTensors tensors;
    const auto add = [&](const std::string& module, const Tensor& down, const Tensor& up) {
        tensors[fmt::format("base_model.model.model.{}.lora_A.weight", module)] = down.detach().contiguous();
        tensors[fmt::format("base_model.model.model.{}.lora_B.weight", module)] = up.detach() * share;
    };
    for (std::size_t block = 0; std::cmp_less(block, shape.layers); ++block) {
        const auto part = [&](Site site, const char* which) {
            return own.at(LanguageCaptioner::loraName(block, site) + which);
        };
        const auto named = [&](const char* layer) {
            return fmt::format("text_model.layers.{}.{}", block, layer);
        };
        const std::int64_t keyWidth = shape.keyHeads * shape.headWidth;
        const std::vector<Tensor> ups =
            part(Site::QueryKeyValue, ".up")
                .split_with_sizes({shape.heads * shape.headWidth, keyWidth, keyWidth});
        for (auto up = ups.begin();
             const char* layer : {"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"}) {
            add(named(layer), part(Site::QueryKeyValue, ".down"), *up++);
        }
        add(named("self_attn.o_proj"), part(Site::AttentionOutput, ".down"),
            part(Site::AttentionOutput, ".up"));
        add(named("mlp.down_proj"), part(Site::Contract, ".down"), part(Site::Contract, ".up"));
    }
    // Ours reads the connector's output W x, and B A (W x) = B (A W) x.
    const Tensor connector = pretrained::Weights(
        language.weightFiles(), "model.")[pretrained::smolVlmConnector + std::string(".weight")];
    add(pretrained::smolVlmConnector, own.at("encoder_connector.down").mm(connector),
        own.at("encoder_connector.up"));
    return tensors;
}

} // namespace

std::vector<fs::path> exportAdapter(const Workspace& workspace, const Run& run,
                                    std::optional<std::int64_t> step, const fs::path& folder,
                                    const Job& job) {
    checkExportable(run);
    if (run.plan().promptSentences > 0) {
        spdlog::warn("here, run '{}' also reads retrieved sentences. The adapter does without them, so its "
                     "captions will differ",
                     run.name());
    }
    const fs::path weights = folder / "adapter_model.safetensors";
    const fs::path config = folder / "adapter_config.json";
    const fs::path prompt = folder / "prompt.txt";
    for (const fs::path& file : {weights, config, prompt}) {
        if (fs::exists(file)) {
            throw InputError(file, "exists, and is not overwritten; choose another folder");
        }
    }
    const LoadedNetwork loaded =
        loadNetwork(workspace, run, {run.name(), step, {{"device", "cpu"}, {"precision", "fp32"}}}, job);
    const Captioner& captioner = loaded.network->captioner();
    const auto options = readOptions<VlmOptions>(run.settings());
    const Json description{
        {"peft_type", "LORA"},
        {"base_model_name_or_path", options.model},
        {"r", options.tuning.rank},
        {"lora_alpha", options.tuning.scale * static_cast<double>(options.tuning.rank)},
        {"inference_mode", true},
        {"target_modules",
         R"(model\.(text_model\.layers\.\d+\.(self_attn\.[qkvo]_proj|mlp\.down_proj)|connector\.modality_projection\.proj))"}};
    Rollback rollback;
    for (const fs::path& file : {weights, config, prompt}) {
        rollback.keep(file);
    }
    writeTensorFile(weights,
                    {peftTensors(captioner, shareForAll(loaded.network->card())), {{"format", "pt"}}});
    writeFileAtomically(config, toJsonText(description, 2) + '\n');
    writeFileAtomically(prompt, options.prompt);
    rollback.dismiss();
    return {weights, config, prompt};
}

} // namespace crosscap

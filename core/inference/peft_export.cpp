#include "inference/peft_export.h"

#include "inference/internal/sources.h"
#include "models/language/language_captioner.h"
#include "models/language/options.h"
#include "support/rollback.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

namespace crosscap {
namespace {

/// Of one of transformers' linear layers, whose weight gains `up` times `down` times the LoRA's scale.
struct Factors {
    Tensor down;
    Tensor up;
};

/// By the layer's name after "model.".
using Adapters = std::map<std::string, Factors>;
/// Each file's name, and what writes it.
using Outputs = std::vector<std::pair<fs::path, std::function<void(const fs::path&)>>>;

Outputs::value_type textFile(const fs::path& name, std::string text) {
    return {name, [text = std::move(text)](const fs::path& file) { writeFileAtomically(file, text); }};
}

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

Adapters adaptersOf(const Captioner& captioner, double share) {
    const pretrained::LanguageModel& language = *captioner.shape().backbone;
    const NamedTensors own = captioner.state();
    Adapters adapters;
    for (const auto& [block, site, layers] : language.loraSites()) {
        const std::string name = LanguageCaptioner::loraName(block, site);
        const std::vector<Tensor> ups = own.at(name + ".up").detach().split_with_sizes(layers.outputs);
        for (std::size_t layer = 0; layer < ups.size(); ++layer) {
            adapters[layers.modules[layer]] = {own.at(name + ".down").detach(), ups[layer] * share};
        }
    }
    // Ours reads the connector's product W x, and B A (W x) = B (A W) x.
    const std::string& connector = language.about().captioner->connector;
    const Tensor weight = pretrained::Weights(language.about().weightFiles, "model.")[connector + ".weight"];
    adapters[connector] = {own.at("encoder_connector.down").detach().mm(weight),
                           own.at("encoder_connector.up").detach() * share};
    return adapters;
}

Outputs peftFiles(const Adapters& adapters, const VlmOptions& options, hub::ModelFiles& model) {
    NamedTensors tensors;
    std::vector<std::string> modules;
    for (const auto& [layer, factors] : adapters) {
        modules.push_back("model." + layer);
        tensors["base_model.model." + modules.back() + ".lora_A.weight"] = factors.down;
        tensors["base_model.model." + modules.back() + ".lora_B.weight"] = factors.up;
    }
    Json description{
        {"peft_type", "LORA"},
        {"base_model_name_or_path", options.model},
        {"auto_mapping",
         {{"base_model_class", "AutoModelForImageTextToText"}, {"parent_library", "transformers"}}},
        {"r", options.tuning.rank},
        {"lora_alpha", options.tuning.scale * static_cast<double>(options.tuning.rank)},
        {"inference_mode", true},
        {"target_modules", modules}};
    if (model.isFolder()) { // Python is not started in the workspace
        description["base_model_name_or_path"] =
            fs::absolute(model.require("config.json").parent_path()).string();
    }
    return {{"adapter_model.safetensors",
             [tensors](const fs::path& file) { writeTensorFile(file, {tensors, {{"format", "pt"}}}); }},
            textFile("adapter_config.json", toJsonText(description, 2) + '\n')};
}

Outputs mergedFiles(const Adapters& adapters, const VlmOptions& options,
                    const pretrained::LanguageModel& language, hub::ModelFiles& model) {
    const auto merge = [=](const fs::path& source, const fs::path& file) {
        TensorFile content = readTensorFile(source);
        for (const auto& [layer, factors] : adapters) {
            for (const std::string& name : {"model." + layer + ".weight", layer + ".weight"}) {
                if (const auto found = content.tensors.find(name); found != content.tensors.end()) {
                    found->second.copy_(found->second.to(torch::kFloat32)
                                            .addmm(factors.up, factors.down, 1, options.tuning.scale));
                }
            }
        }
        writeTensorFile(file, content);
    };
    Outputs outputs;
    for (const fs::path& source : language.about().weightFiles) {
        outputs.emplace_back(source.filename(), std::bind_front(merge, source));
    }
    // Its processor cuts a picture as the run did.
    const auto asInTheRun = [&](const Json& processor) {
        return language.about().captioner->withTiles(processor, tilesNamed(options.tiles));
    };
    if (const Json processor = model.optionalJson("preprocessor_config.json"); !processor.empty()) {
        outputs.push_back(textFile("preprocessor_config.json", toJsonText(asInTheRun(processor), 2) + '\n'));
    }
    if (Json whole = model.optionalJson("processor_config.json"); !whole.empty()) {
        if (whole.contains("image_processor")) {
            whole["image_processor"] = asInTheRun(whole["image_processor"]);
        }
        outputs.push_back(textFile("processor_config.json", toJsonText(whole, 2) + '\n'));
    }
    std::vector<std::string> copied{"config.json",
                                    "generation_config.json",
                                    "tokenizer.json",
                                    "tokenizer_config.json",
                                    "special_tokens_map.json",
                                    "added_tokens.json",
                                    "vocab.json",
                                    "merges.txt",
                                    "chat_template.json",
                                    "chat_template.jinja",
                                    "video_preprocessor_config.json"};
    if (language.about().weightFiles.front().filename() != "model.safetensors") {
        copied.emplace_back("model.safetensors.index.json");
    }
    for (const std::string& name : copied) {
        if (const std::optional<fs::path> source = model.find(name)) {
            outputs.push_back(textFile(name, readFile(*source)));
        }
    }
    return outputs;
}

} // namespace

std::vector<fs::path> exportAdapter(const Workspace& workspace, const Run& run,
                                    std::optional<std::int64_t> step, const fs::path& folder, const Job& job,
                                    ExportForm form) {
    checkExportable(run);
    if (run.plan().promptSentences > 0) {
        spdlog::warn("here, run '{}' also reads retrieved sentences. The adapter does without them, so its "
                     "captions will differ",
                     run.name());
    }
    const LoadedNetwork loaded =
        loadNetwork(workspace, run, {run.name(), step, {{"device", "cpu"}, {"precision", "auto"}}}, job);
    const Captioner& captioner = loaded.network->captioner();
    const pretrained::LanguageModel& language = *captioner.shape().backbone;
    const auto options = readOptions<VlmOptions>(run.settings());
    const Adapters adapters = adaptersOf(captioner, shareForAll(loaded.network->card()));
    hub::ModelFiles model(options.model, workspace.folder(), job);
    Outputs outputs = form == ExportForm::Adapter ? peftFiles(adapters, options, model)
                                                  : mergedFiles(adapters, options, language, model);
    outputs.push_back(textFile("prompt.txt", language.about().captioner->question(options.prompt)));

    std::vector<fs::path> files = mapped(outputs, [&](const auto& output) { return folder / output.first; });
    for (const fs::path& file : files) {
        if (fs::exists(file)) {
            throw InputError(file, "exists, and is not overwritten; choose another folder");
        }
    }
    Rollback rollback;
    for (const auto& [name, write] : outputs) {
        job.throwIfStopped();
        rollback.keep(folder / name);
        write(folder / name);
    }
    rollback.dismiss();
    return files;
}

} // namespace crosscap

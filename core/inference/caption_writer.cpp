#include "inference/caption_writer.h"

#include "data/pictures/jpeg_writer.h"
#include "inference/server_run.h"
#include "support/hash.h"
#include "support/settings_file.h"
#include "support/strings.h"
#include "training/experiment.h"
#include "training/run_inputs.h"

#include <spdlog/spdlog.h>

#include <atomic>
#include <cmath>
#include <mutex>
#include <numeric>
#include <set>
#include <thread>

namespace crosscap {
namespace {

/// Whether the setting says how the work is done, and not what comes of it.
bool leavesCaptionsAlone(const Settings::value_type& setting) {
    return std::set<std::string>{"device", "from", "server.timeout", "server.retries", "server.parallel"}
        .contains(setting.first);
}

Draft draftOf(const GeneratedCaption& caption) {
    double logs = 0;
    for (const WordChoice& word : caption.words) {
        logs += std::log(word.probability);
    }
    const auto mean = static_cast<float>(std::exp(logs / static_cast<double>(caption.words.size())));
    return {caption.text, caption.words.empty() ? std::nullopt : std::optional(mean)};
}

/// Of a server's run, or of a server that is named without one.
Settings serverSettings(Settings own, const WriterChoice& choice, const Job& job) {
    if (choice.step) {
        throw InputError("a server has no checkpoints");
    }
    if (!choice.run.empty() && choice.settings.contains("server.url")) {
        throw InputError("a run keeps its server's address; add the other server as a run of its own");
    }
    std::erase_if(own, [](const auto& entry) { return !entry.first.starts_with("server."); });
    return resolveServer(overlaid(own, choice.settings), job);
}

} // namespace

Settings pretrainedSettings(const Workspace& workspace, const Settings& chosen) {
    for (const auto& [key, value] : chosen) {
        findSetting(allSettings(), key);
        if (!key.starts_with("decode.") &&
            !std::set<std::string>{"vlm.model", "vlm.prompt", "device", "precision"}.contains(key)) {
            throw InputError(key + " does not apply: the pretrained model takes vlm.model, vlm.prompt, "
                                   "decode.*, device and precision");
        }
    }
    return resolveExperiment(workspace, overlaid(chosen, {{"method", "zero-shot"},
                                                          {"model", "vlm"},
                                                          {"target", ""},
                                                          {"from", ""},
                                                          {"vlm.soft_tokens", 0},
                                                          {"vlm.encoder_layers", 0}}));
}

std::string writerTitle(const Workspace& workspace, const WriterChoice& choice) {
    Settings named = choice.settings;
    std::vector<std::string> parts{choice.run};
    if (choice.run.empty()) {
        const bool served = named.contains("server.url");
        const std::string model = served ? readOptions<hub::ChatOptions>(named).model
                                         : settingText(pretrainedSettings(workspace, named).at("vlm.model"));
        // Without its owner or its folder, since the title is saved with the captions.
        parts = {model.empty() ? "server" : (fs::path(model) / "").parent_path().filename().string()};
    }
    if (choice.step) {
        parts.push_back(fmt::format("step {}", *choice.step));
    }
    std::erase_if(named, leavesCaptionsAlone);
    for (const auto& [key, value] : named) {
        if (key != "server.url" && key != "encoder.image" && !key.ends_with("model")) {
            parts.push_back(key + '=' + settingText(value));
        }
    }
    return joined(parts, ", ");
}

CaptionWriter::CaptionWriter(const Workspace& workspace, const WriterChoice& choice, const Job& job)
    : cacheFolder_(workspace.cacheFolder()), run_(choice.run) {
    const std::optional<Run> run = run_.empty() ? std::nullopt : std::optional(Run::open(workspace, run_));
    Digest identity;
    Settings settings;
    if ((run ? run->settings() : choice.settings).contains("server.url")) {
        settings = serverSettings(run ? run->settings() : Settings(), choice, job);
        server_ = readOptions<hub::ChatOptions>(settings);
    } else if (run) {
        settings = model_.emplace(workspace, *run, choice.step, choice.settings, job).settings();
        identity.add(weightsDigest(DataSurvey(workspace, job), *run, model_->step()));
    } else if (choice.step) {
        throw InputError("the pretrained model has no checkpoints");
    } else {
        settings = pretrainedSettings(workspace, choice.settings);
        identity.add(model_.emplace(workspace, settings, job).backboneDigest());
    }
    std::erase_if(settings, leavesCaptionsAlone);
    identity_ = identity.add(settingsToToml(settings)).text();
}

std::size_t CaptionWriter::batchSize() const {
    if (!model_) {
        return 4 * server_.parallel;
    }
    const bool onProcessor = settingText(model_->settings().at("device")) == "cpu";
    return onProcessor && model_->saysAnyWord() ? 48 : 200;
}

WrittenBatch CaptionWriter::write(const Domain& pictures, const Job& job) {
    if (!model_) {
        return askServer(pictures, job);
    }
    std::vector<std::size_t> all(pictures.items.size());
    std::iota(all.begin(), all.end(), 0);
    WrittenBatch batch;
    for (const std::optional<GeneratedCaption>& caption : model_->caption(pictures, all, job)) {
        batch.drafts.push_back(caption ? std::optional(draftOf(*caption)) : std::nullopt);
    }
    return batch;
}

WrittenBatch CaptionWriter::askServer(const Domain& pictures, const Job& job) const {
    if (!run_.empty()) {
        checkAddressWasGiven(run_, server_.url);
    }
    WrittenBatch batch{std::vector<std::optional<Draft>>(pictures.items.size())};
    std::mutex mutex;
    std::atomic<std::size_t> next = 0;
    const auto askAbout = [&](const Item& item) -> std::optional<Draft> {
        std::string jpeg;
        try {
            // Encoded anew, so that it is upright, and its place and camera stay here.
            jpeg = encodeJpeg(readThumbnail(item.file, static_cast<int>(server_.side)));
        } catch (const InputError&) {
            return std::nullopt;
        }
        try {
            return Draft{hub::askAboutPicture(server_, jpeg, job)};
        } catch (const hub::NoCaption& refusal) {
            spdlog::warn("{}: {}", item.image, refusal.what());
            const std::scoped_lock lock(mutex);
            batch.refusal = refusal.what();
            return std::nullopt;
        }
    };
    const auto work = [&] {
        try {
            for (std::size_t item = next++; item < pictures.items.size(); item = next++) {
                batch.drafts[item] = askAbout(pictures.items[item]);
            }
        } catch (const std::exception&) {
            next = pictures.items.size();
            const std::scoped_lock lock(mutex);
            batch.failure = std::current_exception();
        }
    };
    std::vector<std::jthread> threads(server_.parallel);
    std::ranges::generate(threads, [&] { return std::jthread(work); });
    threads.clear();
    return batch;
}

} // namespace crosscap

#include "inference/caption_writer.h"

#include "data/pictures/jpeg_writer.h"
#include "inference/server_run.h"
#include "support/hash.h"
#include "support/indices.h"
#include "support/settings_file.h"
#include "support/strings.h"
#include "training/experiment.h"
#include "training/run_inputs.h"

#include <fmt/core.h>

#include <atomic>
#include <cmath>
#include <mutex>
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
    return {caption.text, caption.words.empty() ? std::nullopt : std::optional(mean), caption.flaw};
}

/// Of a server's run, or of a server that is named without one.
Settings serverSettings(Settings own, const WriterChoice& choice, const Job& job) {
    if (choice.step) {
        throw InputError("a server has no checkpoints");
    }
    if (!choice.run.empty() && choice.settings.contains("server.url")) {
        throw InputError("a run keeps its server's address; add the other server as a run of its own");
    }
    if (choice.run.empty()) {
        hub::offerChatKey(hub::chatAddress(readOptions<hub::ChatOptions>(choice.settings).url));
    }
    std::erase_if(own, [](const auto& entry) { return !entry.first.starts_with("server."); });
    return resolveServer(overlaid(own, choice.settings), job);
}

/// A slope of colour.
std::string plainJpeg() {
    constexpr int side = 224;
    Image image{side, side, std::vector<std::uint8_t>(std::size_t{3} * side * side)};
    for (std::size_t place = 0; place < image.pixels.size(); ++place) {
        image.pixels[place] = place % 3 == 2 ? side : place / 3 / side;
    }
    return encodeJpeg(image);
}

/// A tuned language model may well say more than its few training captions, from which its limit was taken.
Settings withRoom(Settings chosen, const Run& run) {
    const Settings asked = run.askedSettings();
    if (asked.contains("vlm.model") && settingText(asked.at("decode.max_words")) == "0") {
        chosen.try_emplace("decode.max_words", roomyCaptionWords);
    }
    return chosen;
}

} // namespace

std::string whyNoCaption(const std::optional<Draft>& draft) {
    if (!draft) {
        return "it cannot be read as an image";
    }
    const Flaw flaw = draft->flaw.value();
    return "the answer " + flawText(flaw) +
           (flaw == Flaw::NoAnswer ? ": " + draft->text
            : flaw == Flaw::CutOff ? (draft->confidence ? " (decode.max_words)" : " (server.max_tokens)")
                                   : "");
}

WriterChoice withModelNamed(WriterChoice choice, const Job& job) {
    if (choice.run.empty() && choice.settings.contains("server.url")) {
        choice.settings["server.model"] = serverSettings({}, choice, job).at("server.model");
    }
    return choice;
}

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
        parts = {(fs::path(model) / "").parent_path().filename().string()};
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
        server_.emplace(readOptions<hub::ChatOptions>(settings), plainJpeg());
    } else if (run) {
        settings =
            model_.emplace(workspace, *run, choice.step, withRoom(choice.settings, *run), job).settings();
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
        return 4 * server_->options().parallel;
    }
    const bool onProcessor = settingText(model_->settings().at("device")) == "cpu";
    return onProcessor && model_->saysAnyWord() ? 48 : 200;
}

WrittenBatch CaptionWriter::write(const Domain& pictures, const Job& job) {
    if (!model_) {
        return askServer(pictures, job);
    }
    const std::vector<std::size_t> all = firstIndices(pictures.items.size());
    WrittenBatch batch;
    for (const std::optional<GeneratedCaption>& caption : model_->caption(pictures, all, job)) {
        batch.drafts.push_back(caption ? std::optional(draftOf(*caption)) : std::nullopt);
    }
    return batch;
}

WrittenBatch CaptionWriter::askServer(const Domain& pictures, const Job& job) {
    if (!run_.empty()) {
        checkAddressWasGiven(run_, server_->options().url);
    }
    WrittenBatch batch{std::vector<std::optional<Draft>>(pictures.items.size())};
    std::mutex mutex;
    std::atomic<std::size_t> next = 0;
    const auto askAbout = [&](const Item& item) -> std::optional<Draft> {
        std::string jpeg;
        try {
            // Encoded anew, so that it is upright, and its place and camera stay here.
            jpeg = encodeJpeg(readThumbnail(item.file, static_cast<int>(server_->options().side)));
        } catch (const InputError&) {
            return std::nullopt;
        }
        hub::ChatAnswer answer = server_->ask(jpeg, job);
        return Draft{.text = std::move(answer.text), .flaw = answer.flaw};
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
    std::vector<std::jthread> threads(server_->options().parallel);
    std::ranges::generate(threads, [&] { return std::jthread(work); });
    threads.clear();
    return batch;
}

} // namespace crosscap

#include "runs/run.h"

#include "methods/planning.h"
#include "support/json.h"
#include "support/parallel.h"
#include "support/settings_file.h"
#include "support/strings.h"
#include "support/version.h"
#include "tensors/compute_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <random>

namespace crosscap {

NLOHMANN_JSON_SERIALIZE_ENUM(RunKind, {{RunKind::Trained, "trained"},
                                       {RunKind::Untrained, "untrained"},
                                       {RunKind::Retrieval, "retrieval"},
                                       {RunKind::Imported, "imported"},
                                       {RunKind::Server, "server"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Protocol, {{Protocol::Generalization, "generalization"},
                                        {Protocol::Adaptation, "adaptation"},
                                        {Protocol::UpperBound, "upper-bound"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SplitIds, train, val, test)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StorePlan, sentences, pictures, balance)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(RunPlan, kind, protocol, usesSources, fewestSources,
                                                unpairedTarget, targetPictures, targetPairs, store,
                                                targetStore, promptSentences, projection, pseudoPairs,
                                                critics, jointCritic, jointGuidance, composes, isAverage,
                                                languageModel, sentenceModel)

namespace {

constexpr int formatVersion = 1;
constexpr std::array<std::string_view, 6> stateNames{"running",  "stopped",  "failed",
                                                     "finished", "imported", "server"};
constexpr std::string_view weightsPrefix = "step-";
constexpr std::string_view weightsSuffix = ".safetensors";

void writeStatusFile(const fs::path& folder, const Run& run, const RunStatus& status) {
    writeVersionedJson(folder / "status.json", formatVersion,
                       {{"state", run.stateName(status.state)},
                        {"step", status.step},
                        {"total_steps", status.totalSteps},
                        {"message", status.message},
                        {"selected_step", status.selectedStep}});
}

RunStatus readStatusFile(const fs::path& folder) {
    const fs::path file = folder / "status.json";
    return readVersionedJson(file, formatVersion, [&](const Json& object) {
        const auto* name = std::ranges::find(stateNames, object.at("state").get<std::string>());
        if (name == stateNames.end()) {
            throw InputError(file, "is damaged: it has an unknown state");
        }
        return RunStatus{std::min(static_cast<RunState>(name - stateNames.begin()), RunState::Finished),
                         object.at("step"), object.at("total_steps"), object.at("message"),
                         object.at("selected_step")};
    });
}

} // namespace

std::string Run::stateName(RunState state) const {
    return plan_.isExperiment() ? std::string(stateNames.at(static_cast<std::size_t>(state)))
                                : Json(plan_.kind).get<std::string>();
}

void checkRunNameIsFree(const Workspace& workspace, const std::string& name) {
    checkName("run", name);
    if (fs::exists(workspace.runsFolder() / name)) {
        throw InputError(workspace.runsFolder() / name,
                         "exists, and a run is never overwritten. Choose another name, or resume it");
    }
}

Run Run::open(const Workspace& workspace, const std::string& name) {
    checkName("run", name);
    const fs::path folder = workspace.runsFolder() / name;
    if (!fs::exists(folder / "run.json")) {
        throw InputError(workspace.runsFolder(),
                         fmt::format("has no run '{}'{}", name, choiceHint(name, runNames(workspace))));
    }
    return readVersionedJson(folder / "run.json", formatVersion, [&](const Json& object) {
        auto run = Run(name, folder, object.at("settings").get<Settings>(),
                       object.value("from_data", std::vector<std::string>()), object.at("threads"));
        run.segmenting_ = object.value("segments_words", false) ? Segmenting::On : Segmenting::Off;
        run.plan_ =
            object.contains("plan") ? object.at("plan").get<RunPlan>() : RunPlan(planRun(run.settings_));
        return run;
    });
}

std::optional<Run> Run::find(const Workspace& workspace, const std::string& name) {
    return !name.empty() && fs::exists(workspace.runsFolder() / name) ? std::optional(open(workspace, name))
                                                                      : std::nullopt;
}

Run Run::create(const Workspace& workspace, const std::string& name, const Settings& settings,
                const RunSplits& splits, const RunStatus& status, const std::vector<std::string>& fromData,
                const std::function<void(const fs::path& folder)>& addFiles) {
    checkRunNameIsFree(workspace, name);
    const fs::path folder = workspace.runsFolder() / name;
    Run run(name, folder, settings, fromData, availableThreads());
    run.plan_ = planRun(settings);
    // Filled under a hidden name, so that no reader sees half a run, and of two rivals only one gets the
    // name.
    const fs::path draft = workspace.runsFolder() / fmt::format(".{:08x}.partial", std::random_device()());
    try {
        writeVersionedJson(draft / "run.json", formatVersion,
                           {{"settings", settings},
                            {"plan", run.plan_},
                            {"from_data", fromData},
                            {"segments_words", true},
                            {"crosscap", programVersion()},
                            {"libtorch", libTorchVersion()},
                            {"threads", availableThreads()}});
        writeVersionedJson(draft / "splits.json", formatVersion, {{"domains", splits}});
        writeStatusFile(draft, run, status);
        if (addFiles) {
            addFiles(draft);
        }
        fs::rename(draft, folder);
    } catch (const std::exception&) {
        std::error_code ignored;
        fs::remove_all(draft, ignored);
        checkRunNameIsFree(workspace, name);
        throw;
    }
    return run;
}

Settings Run::askedSettings() const {
    Settings asked = settings_;
    for (const std::string& key : fromData_) {
        asked[key] = std::int64_t{0};
    }
    return asked;
}

std::optional<std::int64_t> Run::selectedStep() const {
    const std::vector<std::int64_t> steps = checkpointSteps();
    if (steps.empty()) {
        return std::nullopt;
    }
    const std::int64_t selected = status().selectedStep;
    const auto later = std::ranges::upper_bound(steps, selected > 0 ? selected : steps.back());
    return later == steps.begin() ? steps.front() : *std::prev(later);
}

RunStatus Run::status() const {
    RunStatus status = readStatusFile(folder_);
    if (status.state == RunState::Running && !FileLock::isHeld(lockFile())) {
        // Its writer was killed, or has just finished.
        status = readStatusFile(folder_);
        if (status.state == RunState::Running) {
            const std::vector<std::int64_t> steps = checkpointSteps();
            status.state = RunState::Stopped;
            status.step = steps.empty() ? 0 : steps.back();
        }
    }
    return status;
}

RunSplits Run::splits() const {
    return readVersionedJson(folder_ / "splits.json", formatVersion,
                             [](const Json& object) { return object.at("domains").get<RunSplits>(); });
}

std::vector<std::int64_t> Run::checkpointSteps() const {
    std::vector<std::int64_t> steps;
    std::error_code noFolder;
    for (const fs::directory_entry& entry : fs::directory_iterator(checkpointFolder(), noFolder)) {
        const std::string stem = entry.path().stem();
        if (stem.starts_with(weightsPrefix) && entry.path().extension() == weightsSuffix) {
            if (const auto step = parseInteger(std::string_view(stem).substr(weightsPrefix.size()))) {
                steps.push_back(*step);
            }
        }
    }
    std::ranges::sort(steps);
    return steps;
}

void Run::writeStatus(const RunStatus& status) const {
    writeStatusFile(folder_, *this, status);
}

void Run::writeOrigin(const std::string& from) const {
    Json stored = readJsonFile(folder_ / "run.json");
    stored["settings"]["from"] = from;
    writeVersionedJson(folder_ / "run.json", formatVersion, std::move(stored));
}

fs::path Run::weightsFile(std::int64_t step) const {
    return checkpointFolder() / fmt::format("{}{:08}{}", weightsPrefix, step, weightsSuffix);
}

std::vector<std::string> runNames(const Workspace& workspace) {
    return foldersHolding(workspace.runsFolder(), "run.json");
}

} // namespace crosscap

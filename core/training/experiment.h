#pragma once

#include "features/features.h"
#include "runs/run.h"
#include "workspace/data_survey.h"

#include <string>
#include <vector>

namespace crosscap {

struct MethodInfo {
    std::string name;
    std::string summary;
    Protocol protocol = Protocol::Generalization;
    bool trains = true; ///< or retrieves, or takes a captioner as it is
};

std::vector<MethodInfo> methodInfos();

inline constexpr const char* sourcesByGapSetting = "sources_by_gap";

/// The choices that name an experiment. Read them from resolved settings with readOptions.
struct ExperimentOptions {
    std::string target;
    std::vector<std::string> sources;
    std::string method = "lsml";
    std::string model = "transformer";
    std::string preset = "small";
    std::int64_t seed = 1;
    std::string from;
    bool sourcesByGap = false;

    void declare(SettingsBinder& settings);
};

/// Every setting that an experiment can hold.
const std::vector<SettingSpec>& allSettings();

struct SettingLayer {
    std::string name;
    Settings values;
};

/// What some choices come to.
struct Experiment {
    std::vector<SettingLayer> layers; ///< each over those before it
    /// Those of its model and its method, each with the value that it has unless it is chosen as its default.
    std::vector<SettingSpec> specs;
    Settings settings; ///< a value for each of them
    RunPlan plan;
    std::map<std::string, std::string> idle; ///< why, for each of allSettings() that would have no effect

    Settings withoutIdle(Settings some) const {
        std::erase_if(some, [&](const auto& entry) {
            return idle.contains(entry.first) || !settings.contains(entry.first);
        });
        return some;
    }
    /// Throws InputError, with the reason, if one of `given` is idle.
    void refuseIdle(const Settings& given) const;
};

/// `chosen` over the workspace's defaults over the preset. With no sources, every domain but the target is
/// one, unless the captioner is trained already and the method can do without. Reads no data, so a form may
/// call it as the user types. Throws InputError only for a bad value.
Experiment draftExperiment(const Workspace& workspace, const Settings& chosen);

/// Its settings. Also throws InputError for an unknown key, and for choices that do not go together.
Settings resolveExperiment(const Workspace& workspace, const Settings& chosen);

/// Resolved `settings`, with each limit on caption length that is 0 taken from the training captions.
Settings withWordLimits(DataSurvey& survey, Settings settings);

/// Those that every model and method has that trains.
const std::vector<SettingSpec>& commonSettings();

/// Of a run's settings, those that a run which starts from it takes over: it must keep the network and the
/// features, and must not train on what the other held out.
Settings inheritedSettings(const Settings& earlier);

/// A stored run's settings, with those that runs of its kind have gained since, at the values by
/// which it was trained.
Settings withLaterSettings(Settings stored);

/// The fewest of the `resolved` settings from which resolveExperiment gives them all again.
Settings departuresFromDefaults(const Workspace& workspace, const Settings& resolved);

/// The method that has written the best captions from what this target has, without its pairs.
std::string proposedAdaptation(const Domain& target);

Protocol protocolOfMethod(const std::string& method);

/// The sources, and the target if the run learns from it.
std::vector<std::string> trainedDomains(const Settings& settings, const RunPlan& plan);
inline std::vector<std::string> trainedDomains(const Run& run) {
    return trainedDomains(run.settings(), run.plan());
}

/// The domains that are sources unless some are named: those that have pairs, but for those of corrections,
/// whose pictures are often the target's.
std::vector<std::string> possibleSources(const Workspace& workspace);

/// For work outside a run: `chosen` ("encoder.*", "device" and "precision") over the workspace's defaults.
EncoderOptions workspaceEncoders(const Workspace& workspace, const Settings& chosen = {});

} // namespace crosscap

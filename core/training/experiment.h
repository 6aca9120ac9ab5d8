#pragma once

#include "features/features.h"
#include "methods/protocol.h"
#include "support/settings.h"
#include "workspace/workspace.h"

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

/// The choices that name an experiment. Read them from resolved settings with readOptions.
struct ExperimentOptions {
    std::string target;
    std::vector<std::string> sources;
    std::string method = "lsml";
    std::string model = "transformer";
    std::string preset = "small";
    std::int64_t seed = 1;
    std::string from;

    void declare(SettingsBinder& settings);
};

/// Every setting that an experiment can hold.
const std::vector<SettingSpec>& allSettings();

/// Those that apply to the model and the method of `chosen`, each with the value that it has unless `chosen`
/// says otherwise (from the preset and the workspace) as its default. For forms.
std::vector<SettingSpec> applicableSettings(const Workspace& workspace, const Settings& chosen);

/// Of a run's settings, those that a run which starts from it takes over: it must keep the network and the
/// features, and must not train on what the other held out.
Settings inheritedSettings(Settings earlier);

/// The fewest of the `resolved` settings from which resolveExperiment gives them all again.
Settings departuresFromDefaults(const Workspace& workspace, const Settings& resolved);

/// The method that has written the best captions from what this target has, without its pairs.
std::string proposedAdaptation(const Domain& target);

Protocol protocolOfMethod(const std::string& method);

/// The sources, and the target if the method learns from it. None for the settings of imported captions.
std::vector<std::string> trainedDomains(const Settings& settings);

/// A value for every setting that applies: `chosen` over the workspace's defaults over the preset. With no
/// sources, every domain but the target is one, unless the captioner is trained already and the method can
/// do without. Reads no data, so a form may call it as the user types.
/// Throws InputError for an unknown key, a bad value, or choices that do not go together.
Settings resolveExperiment(const Workspace& workspace, Settings chosen);

/// Whether these are the settings of a run that chooses among stored sentences, and has no captioner.
bool retrieves(const Settings& settings);

/// Whether these are the settings of a run that takes training steps.
bool trainsCaptioner(const Settings& settings);

/// By the method, and by what else `settings` hold. True for a method that does not exist.
bool needsSources(const Settings& settings);

/// The domains that are sources unless some are named: those that have pairs, but for those of corrections,
/// whose pictures are often the target's.
std::vector<std::string> possibleSources(const Workspace& workspace);

/// For work outside a run: `chosen` ("encoder.*", "device" and "precision") over the workspace's defaults.
EncoderOptions workspaceEncoders(const Workspace& workspace, const Settings& chosen = {});

} // namespace crosscap

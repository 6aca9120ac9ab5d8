#include "sweeps/sweep.h"

#include "support/json.h"
#include "support/settings_file.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

constexpr int formatVersion = 1;
constexpr const char* planName = "sweep.json";

} // namespace

EvaluationRequest Sweep::requestFor(const std::string& decoder) const {
    return {.split = parseSplit(readOptions<SweepOptions>(options).split),
            .overrides = decoder.empty() ? Settings() : Settings{{"decode.decoder", decoder}}};
}

fs::path sweepFolder(const Workspace& workspace, const std::string& name) {
    checkName("sweep", name);
    return workspace.folder() / "sweeps" / name;
}

void saveSweep(const Sweep& sweep) {
    Json runs = Json::array();
    for (const SweepRun& run : sweep.runs) {
        runs.push_back({{"name", run.name},
                        {"settings", settingsToJson(run.settings)},
                        {"root", run.root},
                        {"decoders", run.decoders}});
    }
    Json rows = Json::array();
    for (const SweepRow& row : sweep.rows) {
        rows.push_back({{"variant", row.variant},
                        {"target", row.target},
                        {"sources", row.sources},
                        {"model", row.model},
                        {"method", row.method},
                        {"settings", settingsToJson(row.settings)},
                        {"decoder", row.decoder},
                        {"runs", row.runs}});
    }
    writeVersionedJson(sweep.folder / planName, formatVersion,
                       {{"options", settingsToJson(sweep.options)},
                        {"runs", runs},
                        {"rows", rows},
                        {"refused", sweep.refused}});
}

Sweep openSweep(const Workspace& workspace, const std::string& name) {
    const fs::path folder = sweepFolder(workspace, name);
    if (!fs::exists(folder / planName)) {
        throw InputError(workspace.folder(),
                         fmt::format("has no sweep '{}'{}", name, choiceHint(name, sweepNames(workspace))));
    }
    return readVersionedJson(folder / planName, formatVersion, [&](const Json& object) {
        Sweep sweep{.name = name,
                    .folder = folder,
                    .options = settingsFromJson(object.at("options")),
                    .refused = object.at("refused")};
        for (const Json& run : object.at("runs")) {
            sweep.runs.push_back(
                {run.at("name"), settingsFromJson(run.at("settings")), run.at("root"), run.at("decoders")});
            checkName("run", sweep.runs.back().name);
            checkName("run", sweep.runs.back().root);
        }
        for (const Json& row : object.at("rows")) {
            sweep.rows.push_back({row.at("variant"), row.at("target"), row.at("sources"), row.at("model"),
                                  row.at("method"), settingsFromJson(row.at("settings")), row.at("decoder"),
                                  row.at("runs")});
        }
        return sweep;
    });
}

std::vector<std::string> plannedRunNames(const Workspace& workspace, const std::string& name) {
    const auto namesIn = [](const Json& object) {
        std::vector<std::string> names;
        for (const Json& run : object.at("runs")) {
            names.push_back(run.at("name"));
        }
        return names;
    };
    return readDerivedJson(sweepFolder(workspace, name) / planName, formatVersion, namesIn)
        .value_or(std::vector<std::string>());
}

std::vector<std::string> sweepNames(const Workspace& workspace) {
    std::vector<std::string> names;
    std::error_code missing;
    for (const fs::directory_entry& entry : fs::directory_iterator(workspace.folder() / "sweeps", missing)) {
        if (fs::exists(entry.path() / planName, missing)) {
            names.push_back(entry.path().filename());
        }
    }
    std::ranges::sort(names);
    return names;
}

} // namespace crosscap

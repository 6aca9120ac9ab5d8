#include "sweeps/sweep.h"

#include "support/json.h"
#include "support/settings_file.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SweepRun, name, settings, root, decoders)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SweepRow, variant, target, sources, model, method, settings, decoder, runs)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sweep, options, runs, rows, refused)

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
    writeVersionedJson(sweep.folder / planName, formatVersion, sweep);
}

Sweep openSweep(const Workspace& workspace, const std::string& name) {
    const fs::path folder = sweepFolder(workspace, name);
    if (!fs::exists(folder / planName)) {
        throw InputError(workspace.folder(),
                         fmt::format("has no sweep '{}'{}", name, choiceHint(name, sweepNames(workspace))));
    }
    return readVersionedJson(folder / planName, formatVersion, [&](const Json& object) {
        Sweep sweep{.name = name, .folder = folder};
        for (const SweepRun& run : object.get_to(sweep).runs) {
            checkName("run", run.name);
            checkName("run", run.root);
        }
        return sweep;
    });
}

std::vector<std::string> plannedRunNames(const Workspace& workspace, const std::string& name) {
    const auto namesIn = [](const Json& object) { return mapped(object.get<Sweep>().runs, &SweepRun::name); };
    return readDerivedJson(sweepFolder(workspace, name) / planName, formatVersion, namesIn)
        .value_or(std::vector<std::string>());
}

std::vector<std::string> sweepNames(const Workspace& workspace) {
    return foldersHolding(workspace.folder() / "sweeps", planName);
}

} // namespace crosscap

#include "inference/server_run.h"

#include "data/splits.h"
#include "support/escaping.h"
#include "support/journal.h"
#include "support/strings.h"
#include "training/experiment.h"
#include "workspace/data_survey.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

fs::path givenAddressesFile() {
    return userConfigFolder() / "servers.jsonl";
}

bool wasGiven(const std::string& address) {
    bool found = false;
    readJournal(givenAddressesFile(), [&](const Json& line) { found = found || line.at("url") == address; });
    return found;
}

void noteAsGiven(const std::string& address) {
    hub::tieChatKey(address);
    if (!wasGiven(address)) {
        appendToJournal(givenAddressesFile(), toJsonText({{"url", address}}) + '\n');
    }
}

} // namespace

Settings resolveServer(const Settings& chosen, const Job& job) {
    const std::vector<SettingSpec> specs = describeOptions<hub::ChatOptions>();
    Settings settings;
    for (const SettingSpec& spec : specs) {
        settings[spec.key] = spec.defaultValue;
    }
    for (const auto& [key, value] : chosen) {
        settings[key] = findSetting(specs, key).checked(value);
    }
    settings["server.url"] = hub::chatAddress(settingText(settings.at("server.url")));
    if (const auto options = readOptions<hub::ChatOptions>(settings); options.model.empty()) {
        settings["server.model"] = hub::onlyChatModel(options, job);
    }
    return settings;
}

Run addServer(const Workspace& workspace, const std::string& name, const std::string& target,
              const Settings& chosen, const Job& job) {
    const std::string address = hub::chatAddress(readOptions<hub::ChatOptions>(chosen).url);
    hub::offerChatKey(address);
    if (std::ranges::count(runNames(workspace), name) > 0) {
        Run known = Run::open(workspace, name);
        const auto repeats = [&](const auto& entry) {
            const auto& [key, value] = entry;
            const std::string text = key == "server.url" ? address : settingText(value);
            return text.empty() ||
                   (known.settings().contains(key) && settingText(known.settings().at(key)) == text);
        };
        if (std::ranges::all_of(overlaid(chosen, {{"target", target}}), repeats)) {
            noteAsGiven(address);
            return known;
        }
    }
    checkRunNameIsFree(workspace, name);
    // With the workspace's split, so that it is scored on the images that the other runs are.
    Settings settings = workspace.defaults(allSettings());
    std::erase_if(settings, [](const auto& entry) { return !entry.first.starts_with("split."); });
    settings["target"] = target;
    RunSplits splits;
    if (!target.empty()) {
        const Domain& domain = *workspace.domain(target, job);
        const DomainSplit split = splitDomain(domain, readOptions<SplitOptions>(settings));
        splits[target] = {idsOf(domain, split.train), idsOf(domain, split.val), idsOf(domain, split.test)};
    }
    settings.merge(resolveServer(chosen, job));
    noteAsGiven(address);
    return Run::create(workspace, name, settings, splits, {.state = RunState::Server});
}

void checkAddressWasGiven(const std::string& run, const std::string& address) {
    if (!wasGiven(address)) {
        throw InputError(fmt::format(
            "run '{}' would send pictures to {}, an address that you have not given on this machine. "
            "To allow it, add the server again: crosscap add-server {} {}",
            run, address, shellWord(run), shellWord(address)));
    }
}

} // namespace crosscap

#include "training/train_command.h"

#include "support/escaping.h"

namespace crosscap {

std::string trainCommand(const fs::path& workspaceFolder, const std::string& name, const Settings& chosen) {
    std::string command =
        "crosscap -C " + shellWord(workspaceFolder.string()) + " train --name " + shellWord(name);
    Settings rest = chosen;
    for (const std::string key : {"target", "sources", "method", "model", "preset", "seed", "from"}) {
        const auto found = rest.find(key);
        // An empty flag would mean the default, so an empty value goes through --set.
        if (found != rest.end() && !settingText(found->second).empty()) {
            command += " --" + key + ' ' + shellWord(settingText(found->second));
            rest.erase(found);
        }
    }
    for (const auto& [key, value] : rest) {
        command += " --set " + shellWord(key + '=' + settingText(value));
    }
    return command;
}

} // namespace crosscap

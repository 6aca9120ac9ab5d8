#pragma once

#include "harness/harness.h"
#include "harness/small_sample.h"
#include "support/settings_file.h"

#include <QProcess>

namespace crosscap::test {

inline constexpr int longWait = 600'000; ///< milliseconds

/// The built `crosscap`, started and left running.
struct BackgroundCli : QProcess {
    explicit BackgroundCli(const std::vector<std::string>& arguments) {
        QStringList words;
        std::ranges::transform(arguments, std::back_inserter(words), QString::fromStdString);
        start(QString::fromStdString(cliProgram()), words);
        waitForStarted(longWait);
    }
};

/// smallWorkspace() with smallSettings() as its defaults, so that commands need not repeat them.
inline Workspace smallCliWorkspace(const fs::path& folder) {
    smallWorkspace(folder);
    std::string lines;
    const Json settings = Json(smallSettings());
    for (const auto& [key, value] : settings.items()) {
        lines += key + " = " + toJsonText(value) + '\n';
    }
    std::string text = readFile(folder / "crosscap.toml");
    const std::string header = "\n[settings]\n";
    text += text.find(header) == std::string::npos ? header : "";
    writeFileAtomically(folder / "crosscap.toml", text.insert(text.find(header) + header.size(), lines));
    return Workspace::open(folder);
}

} // namespace crosscap::test

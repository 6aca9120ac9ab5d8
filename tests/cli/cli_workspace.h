#pragma once

#include "background_cli.h"
#include "harness/edited_data.h"

namespace crosscap::test {

/// smallCliWorkspace() in a scratch folder, with the program pointed at it.
struct CliWorkspace {
    Scratch scratch;
    Workspace workspace = smallCliWorkspace(scratch / "workspace");

    fs::path dataOf(const std::string& domain) const { return workspace.entry(domain).source.path; }

    CliResult run(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"-C", workspace.folder()});
        return runCli(arguments);
    }

    /// Throws if the command fails.
    Json json(std::vector<std::string> arguments) const {
        arguments.emplace_back("--json");
        const CliResult result = run(std::move(arguments));
        if (result.status != 0) {
            throw std::runtime_error(result.err);
        }
        return result.json();
    }
};

} // namespace crosscap::test

#define COMPARE_JSON(actual, expected) QCOMPARE(Json(actual).dump(), Json(expected).dump())

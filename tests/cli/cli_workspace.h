#pragma once

#include "background_cli.h"
#include "harness/edited_data.h"

namespace crosscap::test {

/// Throws what the command said if it failed.
inline Json jsonOfSuccess(const CliResult& result) {
    if (result.status != 0) {
        throw std::runtime_error(result.err);
    }
    return result.json();
}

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
        return jsonOfSuccess(run(std::move(arguments)));
    }
};

} // namespace crosscap::test

#define COMPARE_JSON(actual, expected) QCOMPARE(Json(actual).dump(), Json(expected).dump())

#pragma once

#include "workspace/workspace.h"

// Renaming, annotating and deleting runs and sweeps.
namespace crosscap {

enum class Kept { Run, Sweep };

/// Throws InputError unless `word` is "run" or "sweep".
Kept keptCalled(const std::string& word);

/// Empty if it has none.
std::string readNote(const Workspace& workspace, Kept kind, const std::string& name);
/// An empty note takes the old one away.
void writeNote(const Workspace& workspace, Kept kind, const std::string& name, const std::string& note);

/// The runs, sweeps and reviews that name it follow. Throws InputError while it or one of those is at work.
void renameKept(const Workspace& workspace, Kept kind, const std::string& name, const std::string& newName);

/// A sentence for each thing that depends on it, and for what becomes of that.
std::vector<std::string> dependentsOf(const Workspace& workspace, Kept kind, const std::string& name);

/// Those that the sweep made, and that no other sweep or run needs.
std::vector<std::string> runsOnlyOf(const Workspace& workspace, const std::string& sweep);

/// For good. A sweep's runs stay unless `withRuns` takes runsOnlyOf it too. Throws InputError while it is at
/// work.
void deleteKept(const Workspace& workspace, Kept kind, const std::string& name, bool withRuns,
                const Job& job);

} // namespace crosscap

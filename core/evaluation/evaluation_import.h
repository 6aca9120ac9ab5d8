#pragma once

#include "evaluation/evaluation.h"

#include <map>
#include <string>

namespace crosscap {

/// In the folder of such a run.

struct ImportedRun {
    Run run;
    std::vector<std::string> warnings;
};

/// Makes a run of another tool's COCO results file. Its test split is the images that the file has.
/// Its ids find their images as ItemFinder says.
/// With an empty `domain`, takes the one domain that has every image.
/// Throws InputError, and creates nothing, for unknown or repeated ids.
ImportedRun importResults(const Workspace& workspace, const std::string& name, const std::string& domain,
                          const DataSource& source, const Job& job);

/// Adds the official scorer's SPICE for `evaluation.resultsFile()` to it, and stores it. `file` is SPICE's
/// own output, pycocoevalcap's `evalImgs`, or its `eval`, which has no single images and so gives no
/// interval.
void importOfficialSpice(Evaluation& evaluation, const fs::path& file);

/// Between two evaluations of the same captions.
void copyOfficialSpice(const Evaluation& from, Evaluation& to);

} // namespace crosscap

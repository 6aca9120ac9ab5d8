#pragma once

#include "runs/run.h"
#include "workspace/data_survey.h"

namespace crosscap {

/// Item ids, by domain.
using ImageIds = std::map<std::string, std::vector<std::string>>;

/// What a run was trained from, beyond its settings. It is kept in the run's inputs.json.
struct RunInputs {
    std::string data;   ///< digest of the ids, captions and pictures that it trains and validates on
    std::string start;  ///< digest of the weights that it started from, if any
    ImageIds inherited; ///< what the runs before it trained on
    std::map<std::string, std::size_t> leftOut; ///< as GuardedSplits::leftOut
    std::optional<double> matchLead;            ///< of the target's unpaired pictures and sentences
};

/// The run that one with these settings starts from, if it is still there.
std::optional<Run> earlierRun(const Workspace& workspace, const Settings& settings);

/// Of a run that would begin now with resolved `settings`, but for `leftOut` and `matchLead`.
RunInputs currentInputs(DataSurvey& survey, const Settings& settings);

void writeInputs(const fs::path& runFolder, const RunInputs& inputs);
/// Nothing for a run of release 0.1, which kept none, and for a damaged file.
std::optional<RunInputs> readInputs(const Run& run);

/// What its match lead means, and whether that is a doubt. Nothing for a run that has none.
struct MatchVerdict {
    double lead = 0;
    bool isSound = false;
    std::string text;
};
std::optional<MatchVerdict> matchVerdictOf(const Run& run);

/// Whether the workspace still has the data that a run was trained on.
enum class Standing {
    Same,
    Changed,
    Unknown, ///< the data cannot be read
};

/// A run without inputs.json gets one, if its splits and its vocabulary fit the data as it is now.
Standing dataStanding(DataSurvey& survey, const Run& run);

/// The same, but also Changed if the run that it started from now has other weights.
Standing standingOf(DataSurvey& survey, const Run& run);

/// Of the checkpoint at `step`, or of the one that stands for the run. Empty if that is gone.
std::string weightsDigest(const DataSurvey& survey, const Run& run, std::optional<std::int64_t> step = {});

/// The training images of the run and of all that it descends from.
ImageIds trainedImages(const Workspace& workspace, const Run& run);

} // namespace crosscap

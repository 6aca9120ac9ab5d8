#pragma once

#include "support/json.h"
#include "sweeps/table_layout.h"
#include "sweeps/trials.h"

namespace crosscap {

struct SeedMean {
    double mean = 0;
    std::optional<double> standardError; ///< nothing for one seed
};

SeedMean seedMean(const std::vector<double>& values);

struct ReportRow {
    SweepRow plan;
    std::vector<std::string>
        runs;                 ///< those that are scored, one for each seed; all below is empty without any
    fs::path firstEvaluation; ///< the folder of the first one's
    bool oracle = false;
    bool synthetic = false;
    bool upperBound = false; ///< trained on the target's pairs
    TargetGave gave = TargetGave::Nothing;
    std::string selection; ///< how the checkpoint was chosen
    std::size_t images = 0;
    std::map<std::string, SeedMean> scores;
    std::vector<double> ciderOfSeeds;
    std::string mainKey; ///< of the score that the interval, the lead and the controls show
    Intervals intervals;
    std::vector<std::string> pretrained;
    std::string scoringEncoder; ///< these two as in Evaluation
    bool usesScoringEncoder = false;
    Scores shuffled; ///< the image-blind controls, as means over the seeds
    Scores constant;
    bool beatsControls = true; ///< clearly, in every seed
    double distinctCaptions = 0;
    std::optional<double> copiedShare;   ///< as in Diversity
    std::optional<std::size_t> baseline; ///< the row that it is tested against; nothing in that row itself
    Differences lead;                    ///< over the baseline
    bool testCoversSeeds = false;

    /// The user's name for it. Or else the variant's or the method's, with what else sets the row apart.
    std::string label;
    std::string key; ///< stays the same when other rows come and go
    std::string section;
    /// Which of the target's images it was scored on, and how, if a table has several ways.
    std::string scope;

    bool hasImagesOf(const ReportRow& other) const {
        return plan.target == other.plan.target && scope == other.scope;
    }
    /// Only the rows of one group are tested against each other, or ranked.
    bool isInGroupOf(const ReportRow& other) const { return hasImagesOf(other) && gave == other.gave; }
};

/// `label`, with "(upper bound)" and "(oracle)" where those are due.
std::string markedLabel(std::string label, bool upperBound, bool oracle = false);

/// CIDEr-D of the rows with one label: each seed's mean over the targets, and the mean of those.
struct TargetAverage {
    std::string label;
    SeedMean cider;
    bool upperBound = false;
    bool oracle = false;                   ///< on any of the targets
    TargetGave gave = TargetGave::Nothing; ///< the most that any of them gave
};

struct Report {
    std::string title;
    std::vector<ReportRow> rows;
    std::vector<TargetAverage> averages; ///< of the labels that are done on each of several targets
    std::vector<std::string> notes;      ///< how to read the table, and what is missing from it
    std::optional<TuningResult> tuning;  ///< in place of the rows
    bool namesRuns = false;              ///< in a column of their own
    std::vector<std::string> unscored;   ///< of a table of all runs: those that could have a row
    TableLayout layout;                  ///< which the rows follow; it also has the hidden ones
};

/// From the stored evaluations, of which it renews those that are stale or damaged; it trains nothing. Runs
/// whose training data has changed are left out, and all rows of a target are scored on the same images.
/// A target's rows are grouped by what it gave. Unless the user has chosen a group's baseline, that is its
/// first row of xe, or else its first.
Report reportSweep(const Workspace& workspace, const Sweep& sweep, const Job& job);

/// On the reference scorer's scale.
Json toJson(const Report& report);

} // namespace crosscap

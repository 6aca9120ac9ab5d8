#include "sweeps/report.h"

#include "scoring/score_json.h"
#include "support/hash.h"
#include "support/settings_file.h"
#include "support/strings.h"
#include "sweeps/report_notes.h"
#include "sweeps/report_rows.h"
#include "sweeps/sweep_scores.h"
#include "sweeps/trial_tables.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace crosscap {
namespace {

Json meanToJson(const SeedMean& score) {
    return {{"mean", score.mean}, {"stderr", score.standardError ? Json(*score.standardError) : Json()}};
}

} // namespace

std::string markedLabel(std::string label, bool upperBound, bool oracle) {
    return label.append(upperBound ? " (upper bound)" : "").append(oracle ? " (oracle)" : "");
}

SeedMean seedMean(const std::vector<double>& values) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) {
        squares += (value - mean) * (value - mean);
    }
    return {mean, count > 1 ? std::optional(std::sqrt(squares / (count - 1) / count)) : std::nullopt};
}

Report reportSweep(const Workspace& workspace, const Sweep& sweep, const Job& job) {
    const auto options = readOptions<SweepOptions>(sweep.options);
    Report report{options.title.empty() ? sweep.name : options.title};
    if (isTuning(sweep)) {
        report.notes = tuningNotes(report.tuning.emplace(readTuning(workspace, sweep, job)));
        return report;
    }
    const SweepScores scores(workspace, sweep, job);
    for (const SweepRow& plan : sweep.rows) {
        report.rows.push_back(
            {.plan = plan,
             .oracle = contains(options.oracle, plan.target),
             .label = labelOf(plan, sweep.rows),
             .key = Digest()
                        .add(std::vector{plan.variant, plan.target, plan.model, plan.method, plan.decoder})
                        .add(plan.sources)
                        .add(identityOf(plan.settings))
                        .text()});
    }
    scoreRows(
        report, workspace, readTableLayout(workspace, sweep.name),
        [&](std::size_t row) { return scores.of(sweep.rows[row]); }, job);
    report.averages = targetAverages(report.rows);
    report.notes = notesOnRows(report, options.split == "all"
                                           ? "all images of the target that none of its runs trained on"
                                           : "the target's " + options.split + " split");
    if (!options.tuned.empty()) {
        report.notes.push_back(
            fmt::format("With the best settings of the tunings {}.", joined(options.tuned, ", ")));
    }
    append(report.notes, scores.notes());
    for (const std::string& refused : sweep.refused) {
        report.notes.push_back("Left out: " + refused);
    }
    return report;
}

Json toJson(const Report& report) {
    if (report.tuning) {
        Json object = toJson(*report.tuning);
        object.update({{"title", report.title}, {"notes", report.notes}});
        return object;
    }
    Json rows = Json::array();
    for (const ReportRow& row : report.rows) {
        if (row.runs.empty()) {
            continue;
        }
        const SweepRow& plan = row.plan;
        Json& object =
            rows.emplace_back(Json{{"target", plan.target},
                                   {"sources", plan.sources},
                                   {"model", plan.model},
                                   {"method", plan.method},
                                   {"settings", plan.settings},
                                   {"decoder", plan.decoder},
                                   {"seeds", row.runs.size()},
                                   {"label", row.label},
                                   {"scope", row.scope},
                                   {"runs", row.runs},
                                   {"images", row.images},
                                   {"oracle", row.oracle},
                                   {"synthetic", row.synthetic},
                                   {"upper_bound", row.upperBound},
                                   {"target_gave", targetGaveName(row.gave)},
                                   {"selection", row.selection},
                                   {"pretrained", row.pretrained},
                                   {"uses_scoring_encoder", row.usesScoringEncoder},
                                   {"distinct_captions", row.distinctCaptions},
                                   {"copied_share", row.copiedShare ? Json(*row.copiedShare) : Json()},
                                   {"beats_controls", row.beatsControls},
                                   {"group", row.section},
                                   {"controls", {{"shuffled", row.shuffled}, {"constant", row.constant}}}});
        for (const auto& [key, score] : row.scores) {
            object[key] = meanToJson(score);
        }
        for (const auto& [key, interval] : row.intervals) {
            object[key]["interval"] = {interval.low, interval.high};
        }
        if (row.baseline) {
            object["test"] = {{"baseline", report.rows[*row.baseline].label},
                              {"differences", differencesToJson(row.lead)},
                              {"covers_seeds", row.testCoversSeeds}};
        }
    }
    Json averages = Json::array();
    for (const auto& [label, cider, upperBound, oracle, gave] : report.averages) {
        averages.push_back({{"label", label},
                            {"upper_bound", upperBound},
                            {"oracle", oracle},
                            {"target_gave", targetGaveName(gave)},
                            {ciderKey, meanToJson(cider)}});
    }
    return {{"title", report.title}, {"rows", rows}, {"averages", averages}, {"notes", report.notes}};
}

} // namespace crosscap

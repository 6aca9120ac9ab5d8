#include "sweeps/report_notes.h"

#include "support/strings.h"
#include "sweeps/report_rows.h"
#include "training/pretrained_models.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

void explainModels(const std::vector<ReportRow>& rows, std::vector<std::string>& notes) {
    std::map<std::string, std::set<std::string>> labelsByModels;
    std::set<std::string> scorers;
    for (const ReportRow& row : rows) {
        if (!row.pretrained.empty()) {
            labelsByModels[joined(row.pretrained, " and ")].insert(row.label);
        }
        if (!row.scoringEncoder.empty()) {
            scorers.insert(row.scoringEncoder);
        }
    }
    for (const auto& [models, labels] : labelsByModels) {
        notes.push_back(
            fmt::format("Pretrained in {}: {}.", joined({labels.begin(), labels.end()}, "; "), models));
    }
    if (!labelsByModels.empty()) {
        notes.emplace_back(pretrainedCaveat);
    }
    if (!scorers.empty()) {
        notes.push_back(
            fmt::format("A target without references has the ImageText of {} in place of CIDEr-D.",
                        joined({scorers.begin(), scorers.end()}, ", ")));
    }
    if (std::ranges::any_of(rows, &ReportRow::usesScoringEncoder)) {
        notes.push_back(fmt::format("Own encoder: {}", ownEncoderCaveat));
    }
}

} // namespace

std::vector<std::string> notesOnRows(const Report& report, const std::string& images) {
    const auto any = [&](auto test) { return std::ranges::any_of(report.rows, test); };
    std::vector<std::string> notes{
        fmt::format("Scores are times 100, on {}: the mean over seeds, with its standard error.", images),
        testNote, controlsNote};
    if (any([](const ReportRow& row) { return row.baseline && !row.testCoversSeeds; })) {
        notes.emplace_back(oneSeedNote);
    }
    if (any([](const ReportRow& row) { return !row.beatsControls; })) {
        notes.emplace_back("† does not clearly beat an image-blind control.");
    }
    if (const auto hidden = std::ranges::count_if(report.layout, &RowChoice::hidden); hidden > 0) {
        notes.push_back(fmt::format("Hidden rows: {}.", hidden));
    }
    const bool namesGroups = anySawTarget(report);
    if (namesGroups) {
        notes.emplace_back(
            "Rows are grouped by what their runs saw of the target, and are compared only within a group.");
    }
    if (any([](const ReportRow& row) { return row.gave == TargetGave::References; })) {
        notes.emplace_back("Saw the references: the run's training text holds scored references from outside "
                           "the target's training split. Such a row does not compete.");
    }
    std::map<TargetGave, std::vector<std::string>> averages;
    for (const auto& [label, cider, upperBound, oracle, gave] : report.averages) {
        averages[gave].push_back(
            fmt::format("{} {:.1f}", markedLabel(label, upperBound, oracle), 100 * cider.mean) +
            (cider.standardError ? fmt::format(" ± {:.1f}", 100 * *cider.standardError) : ""));
    }
    for (const auto& [gave, texts] : averages) {
        notes.push_back(fmt::format("CIDEr-D on average over the targets{}: {}.",
                                    namesGroups ? " (" + targetGaveText(gave) + ')' : "",
                                    joined(texts, "; ")));
    }
    std::map<std::string, std::set<std::string>> methodsByRule;
    for (const ReportRow& row : report.rows) {
        if (!row.runs.empty()) {
            methodsByRule[row.selection].insert(row.plan.method);
        }
    }
    for (const auto& [rule, methods] : methodsByRule) {
        notes.push_back(
            fmt::format("Checkpoint of {}: {}.", joined({methods.begin(), methods.end()}, ", "), rule));
    }
    if (any([](const ReportRow& row) { return row.oracle; })) {
        notes.emplace_back("Oracle: settings were chosen on this target.");
    }
    if (any([](const ReportRow& row) { return row.upperBound; })) {
        notes.emplace_back("Upper bound: trained on true pairs of the target.");
    }
    explainModels(report.rows, notes);
    return notes;
}

} // namespace crosscap

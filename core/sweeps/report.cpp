#include "sweeps/report.h"

#include "evaluation/evaluation_comparison.h"
#include "methods/adaptation/options.h"
#include "scoring/score_json.h"
#include "support/settings_file.h"
#include "support/strings.h"
#include "sweeps/sweep_scores.h"
#include "training/experiment.h"
#include "training/pretrained_models.h"

#include <fmt/core.h>

#include <cmath>
#include <numeric>

namespace crosscap {
namespace {

std::string selectionRule(const Run& run, Protocol protocol) {
    if (!trainsCaptioner(run.settings())) {
        return "nothing is trained";
    }
    const std::string rule = settingText(run.settings().at("validation.select"));
    const auto named = readOptions<ExperimentOptions>(run.settings());
    const bool onTarget = protocol == Protocol::UpperBound;
    const bool validated = std::ranges::any_of(run.splits(), [&](const auto& entry) {
        return (entry.first == named.target) == onTarget && !entry.second.val.empty();
    });
    if (protocol == Protocol::Adaptation || rule == "last" || !validated ||
        readOptions<FinetuneOptions>(run.settings()).pairs > 0) {
        return "last step";
    }
    return fmt::format("best {} validation {}", onTarget ? "target" : "source",
                       rule == "loss" ? "loss" : "CIDEr-D");
}

void summarize(ReportRow& row, const std::vector<Evaluation>& seeds, const Job& job) {
    const auto count = static_cast<double>(seeds.size());
    const auto addShare = [&](Scores& mean, const std::optional<Control>& control) {
        for (const auto& [key, value] : control ? control->scores : Scores()) {
            mean[key] += value / count;
        }
    };
    std::map<std::string, std::vector<double>> values;
    std::vector<ScoreSheet> sheets;
    for (const Evaluation& seed : seeds) {
        row.runs.push_back(seed.run);
        for (const auto& [key, value] : seed.scores) {
            values[key].push_back(value);
        }
        addShare(row.shuffled, seed.controls.shuffled);
        addShare(row.constant, seed.controls.constant);
        row.distinctCaptions += static_cast<double>(seed.diversity.distinctCaptions) / count;
        sheets.push_back(seed.sheet);
    }
    for (const auto& [key, ofSeeds] : values) {
        if (ofSeeds.size() == seeds.size()) {
            row.scores[key] = seedMean(ofSeeds);
        }
    }
    row.ciderOfSeeds = values[ciderKey];
    row.images = seeds.front().images.size();
    row.synthetic = seeds.front().synthetic;
    row.mainKey = mainKey(seeds.front().scores);
    row.usesScoringEncoder = seeds.front().usesScoringEncoder;
    row.scoringEncoder = seeds.front().scoringEncoder;
    row.mainInterval = bootstrapIntervals(sheets, job)[row.mainKey];
}

std::string labelOf(const SweepRow& row, const std::vector<SweepRow>& all) {
    const auto differs = [&](auto member) {
        return std::ranges::any_of(all, [&](const SweepRow& other) {
            return other.target == row.target && other.variant == row.variant && other.*member != row.*member;
        });
    };
    // Retrieval has no model and no decoder, and perhaps no source. That sets no row apart.
    const auto differsAmongThoseWithOne = [&](auto member) {
        return !(row.*member).empty() && std::ranges::any_of(all, [&](const SweepRow& other) {
            return other.target == row.target && other.variant == row.variant && !(other.*member).empty() &&
                   other.*member != row.*member;
        });
    };
    std::vector<std::string> parts{row.variant.empty() ? row.method : row.variant};
    if (!row.variant.empty() && differs(&SweepRow::method)) {
        parts.push_back(row.method);
    }
    if (differsAmongThoseWithOne(&SweepRow::model)) {
        parts.push_back(row.model);
    }
    if (differsAmongThoseWithOne(&SweepRow::sources)) {
        parts.push_back("from " + joined(row.sources, "+"));
    }
    for (const auto& [key, value] : differs(&SweepRow::settings) ? row.settings : Settings()) {
        parts.push_back(fmt::format("{}={}", key, settingText(value)));
    }
    if (differsAmongThoseWithOne(&SweepRow::decoder)) {
        parts.push_back(row.decoder);
    }
    return joined(parts, ", ");
}

std::size_t baselineOf(const std::vector<SweepRow>& rows, const std::string& target) {
    const auto rank = [&](const SweepRow& row) {
        return row.target != target ? 2 : row.method == "xe" ? 0 : 1;
    };
    return std::ranges::min_element(rows, {}, rank) - rows.begin();
}

std::vector<const Evaluation*> pointersTo(const std::vector<Evaluation>& evaluations) {
    std::vector<const Evaluation*> pointers(evaluations.size());
    std::iota(pointers.begin(), pointers.end(), evaluations.data());
    return pointers;
}

std::vector<TargetAverage> targetAverages(const std::vector<ReportRow>& rows) {
    std::set<std::string> targets;
    for (const ReportRow& row : rows) {
        targets.insert(row.plan.target);
    }
    std::vector<TargetAverage> averages;
    for (const ReportRow& first : rows) {
        std::vector<double> ofSeeds(first.plan.runs.size());
        std::size_t done = 0;
        for (const ReportRow& row : rows) {
            if (row.label == first.label && row.ciderOfSeeds.size() == ofSeeds.size()) {
                std::ranges::transform(ofSeeds, row.ciderOfSeeds, ofSeeds.begin(),
                                       [&](double sum, double cider) {
                                           return sum + cider / static_cast<double>(targets.size());
                                       });
                ++done;
            }
        }
        if (first.plan.target == rows.front().plan.target && done == targets.size() && done > 1) {
            averages.push_back({first.label, seedMean(ofSeeds), first.upperBound,
                                std::ranges::any_of(rows, &ReportRow::oracle)});
        }
    }
    return averages;
}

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

void explain(Report& report, const Sweep& sweep, const SweepScores& scores) {
    const auto any = [&](auto test) { return std::ranges::any_of(report.rows, test); };
    const std::string split = readOptions<SweepOptions>(sweep.options).split;
    std::vector<std::string> notes{
        fmt::format("Scores are times 100, on {}: the mean over seeds, with its standard error.",
                    split == "all" ? "all images of the target that none of its runs trained on"
                                   : "the target's " + split + " split"),
        "The interval (95%), the lead over the baseline and its p are of CIDEr-D, from a bootstrap over "
        "images and seeds.",
        "Shuffled and Constant are the CIDEr-D of image-blind controls: the same captions on other images, "
        "and the best "
        "single training sentence of the target."};
    if (any([](const ReportRow& row) { return row.baseline && !row.testCoversSeeds; })) {
        notes.emplace_back(
            "Where a row or its baseline has one seed, the test covers the choice of images only.");
    }
    std::vector<std::string> averages;
    averages.reserve(report.averages.size());
    for (const auto& [label, cider, upperBound, oracle] : report.averages) {
        averages.push_back(
            fmt::format("{} {:.1f}", markedLabel(label, upperBound, oracle), 100 * cider.mean) +
            (cider.standardError ? fmt::format(" ± {:.1f}", 100 * *cider.standardError) : ""));
    }
    if (!averages.empty()) {
        notes.push_back(fmt::format("CIDEr-D on average over the targets: {}.", joined(averages, "; ")));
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
    std::ranges::copy(scores.notes(), std::back_inserter(notes));
    for (const std::string& refused : sweep.refused) {
        notes.push_back("Left out: " + refused);
    }
    report.notes = std::move(notes);
}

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
    const SweepScores scores(workspace, sweep, job);
    for (const SweepRow& plan : sweep.rows) {
        job.advance("Reading the sweep", std::ssize(report.rows), std::ssize(sweep.rows));
        const Protocol protocol = protocolOfMethod(plan.method);
        ReportRow row{.plan = plan,
                      .oracle = std::ranges::count(options.oracle, plan.target) > 0,
                      .upperBound = protocol == Protocol::UpperBound,
                      .label = labelOf(plan, sweep.rows)};
        if (const std::vector<Evaluation> seeds = scores.of(plan); !seeds.empty()) {
            summarize(row, seeds, {job.stop});
            const Run first = Run::open(workspace, row.runs.front());
            row.selection = selectionRule(first, protocol);
            row.pretrained = pretrainedModelsOf(workspace, first).names;
            const std::size_t baseline = baselineOf(sweep.rows, plan.target);
            const std::vector<Evaluation> others =
                baseline == report.rows.size() ? std::vector<Evaluation>() : scores.of(sweep.rows[baseline]);
            if (!others.empty()) {
                Comparison comparison = compareEvaluations(pointersTo(seeds), pointersTo(others), {job.stop});
                row.baseline = baseline;
                row.lead = std::move(comparison.differences);
                row.testCoversSeeds = comparison.coversSeeds;
            }
        }
        report.rows.push_back(std::move(row));
    }
    report.averages = targetAverages(report.rows);
    explain(report, sweep, scores);
    return report;
}

Json toJson(const Report& report) {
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
                                   {"settings", settingsToJson(plan.settings)},
                                   {"decoder", plan.decoder},
                                   {"seeds", row.runs.size()},
                                   {"label", row.label},
                                   {"runs", row.runs},
                                   {"images", row.images},
                                   {"oracle", row.oracle},
                                   {"synthetic", row.synthetic},
                                   {"upper_bound", row.upperBound},
                                   {"selection", row.selection},
                                   {"pretrained", row.pretrained},
                                   {"uses_scoring_encoder", row.usesScoringEncoder},
                                   {"distinct_captions", row.distinctCaptions},
                                   {"controls", {{"shuffled", row.shuffled}, {"constant", row.constant}}}});
        for (const auto& [key, score] : row.scores) {
            object[key] = meanToJson(score);
        }
        if (row.scores.contains(row.mainKey)) {
            object[row.mainKey]["interval"] = {row.mainInterval.low, row.mainInterval.high};
        }
        if (row.baseline) {
            object["test"] = {{"baseline", report.rows[*row.baseline].label},
                              {"differences", differencesToJson(row.lead)},
                              {"covers_seeds", row.testCoversSeeds}};
        }
    }
    Json averages = Json::array();
    for (const auto& [label, cider, upperBound, oracle] : report.averages) {
        averages.push_back({{"label", label},
                            {"upper_bound", upperBound},
                            {"oracle", oracle},
                            {ciderKey, meanToJson(cider)}});
    }
    return {{"title", report.title}, {"rows", rows}, {"averages", averages}, {"notes", report.notes}};
}

} // namespace crosscap

#include "sweeps/report_rows.h"

#include "evaluation/evaluation_comparison.h"
#include "support/strings.h"
#include "training/experiment.h"
#include "training/pretrained_models.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

std::string selectionRule(const Run& run, Protocol protocol) {
    if (!run.plan().trains()) {
        return "nothing is trained";
    }
    if (run.plan().isAverage) {
        return "the mean of several runs' own";
    }
    const std::string rule = settingText(run.settings().at("validation.select"));
    const auto named = readOptions<ExperimentOptions>(run.settings());
    const bool onTarget = protocol == Protocol::UpperBound;
    const bool validated = std::ranges::any_of(run.splits(), [&](const auto& entry) {
        return (entry.first == named.target) == onTarget && !entry.second.val.empty();
    });
    if (protocol == Protocol::Adaptation || rule == "last" || !validated || run.plan().targetPairs > 0) {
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
    std::vector<double> copied;
    for (const Evaluation& seed : seeds) {
        row.runs.push_back(seed.run);
        for (const auto& [key, value] : seed.scores) {
            values[key].push_back(value);
        }
        addShare(row.shuffled, seed.controls.shuffled);
        addShare(row.constant, seed.controls.constant);
        row.distinctCaptions += static_cast<double>(seed.diversity.distinctCaptions) / count;
        row.beatsControls = row.beatsControls && controlFlags(seed.scores, seed.controls).empty();
        if (seed.diversity.copiedShare) {
            copied.push_back(*seed.diversity.copiedShare);
        }
        sheets.push_back(seed.sheet);
    }
    for (const auto& [key, ofSeeds] : values) {
        if (ofSeeds.size() == seeds.size()) {
            row.scores[key] = seedMean(ofSeeds);
        }
    }
    row.gave = std::ranges::max(seeds, {}, &Evaluation::gave).gave;
    if (copied.size() == seeds.size()) {
        row.copiedShare = seedMean(copied).mean;
    }
    row.ciderOfSeeds = values[ciderKey];
    row.firstEvaluation = seeds.front().folder;
    row.images = seeds.front().images.size();
    row.synthetic = seeds.front().synthetic;
    row.mainKey = mainKey(seeds.front().scores);
    row.usesScoringEncoder = seeds.front().usesScoringEncoder;
    row.scoringEncoder = seeds.front().scoringEncoder;
    row.intervals = bootstrapIntervals(sheets, job);
}

TableLayout::const_iterator choiceOf(const TableLayout& layout, const ReportRow& row) {
    return std::ranges::find(layout, row.label, &RowChoice::label);
}

std::size_t baselineOf(const Report& report, const ReportRow& tested) {
    const auto rank = [&](const ReportRow& row) {
        return std::tuple(!row.isInGroupOf(tested), !choiceOf(report.layout, row)->baseline,
                          row.plan.method != "xe");
    };
    return std::ranges::min_element(report.rows, {}, rank) - report.rows.begin();
}

/// The places of those that are not hidden.
std::vector<std::size_t> shownOrder(const std::vector<ReportRow>& rows, const TableLayout& layout,
                                    bool isChosen) {
    const auto ranks = mapped(rows, [&](const ReportRow& row) {
        const auto first =
            std::ranges::find_if(rows, [&](const ReportRow& other) { return other.hasImagesOf(row); });
        const auto choice = isChosen ? choiceOf(layout, row) : layout.begin();
        return std::tuple(first, row.gave, std::ranges::find(layout, choice->section, &RowChoice::section),
                          choice);
    });
    std::vector<std::size_t> order = filtered(
        firstIndices(rows.size()), [&](std::size_t index) { return !choiceOf(layout, rows[index])->hidden; });
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return ranks[index]; });
    return order;
}

std::vector<const Evaluation*> pointersTo(const std::vector<Evaluation>& evaluations) {
    return mapped(evaluations, [](const Evaluation& evaluation) { return &evaluation; });
}

} // namespace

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

bool anySawTarget(const Report& report) {
    return std::ranges::any_of(report.rows,
                               [](const ReportRow& row) { return row.gave != TargetGave::Nothing; });
}

void scoreRows(Report& report, const Workspace& workspace, const TableLayout& stored,
               const std::function<std::vector<Evaluation>(std::size_t row)>& seedsOf, const Job& job) {
    std::vector<ReportRow>& rows = report.rows;
    report.layout = layoutFor(rows, stored);
    for (std::size_t index = 0; index < rows.size(); ++index) {
        job.advance("Reading the scores", static_cast<std::int64_t>(index), std::ssize(rows));
        ReportRow& row = rows[index];
        const Protocol protocol = protocolOfMethod(row.plan.method);
        row.upperBound = protocol == Protocol::UpperBound;
        row.gave = gaveUnder(protocol);
        const std::vector<Evaluation> seeds = seedsOf(index);
        if (seeds.empty()) {
            continue;
        }
        summarize(row, seeds, {job.stop});
        const Run first = Run::open(workspace, row.runs.front());
        row.selection =
            row.plan.settings.contains("step") ? "a step chosen by hand" : selectionRule(first, protocol);
        row.pretrained = pretrainedModelsOf(workspace, first).names;
        const auto named = readOptions<ExperimentOptions>(first.settings());
        row.oracle = row.oracle || (named.sourcesByGap && named.target == row.plan.target);
    }
    const std::vector<std::size_t> order = shownOrder(rows, report.layout, !stored.empty());
    rows = mapped(order, [&](std::size_t index) { return rows[index]; });
    std::vector<Evaluation> others; // of `lastBaseline`, which the rows of a group share
    std::optional<std::size_t> lastBaseline;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        job.advance("Testing the differences", static_cast<std::int64_t>(index), std::ssize(rows));
        ReportRow& row = rows[index];
        const std::size_t baseline = baselineOf(report, row);
        if (baseline == index || row.runs.empty() || rows[baseline].runs.empty() ||
            row.gave == TargetGave::References) {
            continue;
        }
        const std::vector<Evaluation> seeds = seedsOf(order[index]);
        if (std::exchange(lastBaseline, baseline) != baseline) {
            others = seedsOf(order[baseline]);
        }
        Comparison comparison = compareEvaluations(pointersTo(seeds), pointersTo(others), {job.stop});
        row.baseline = baseline;
        row.lead = std::move(comparison.differences);
        row.testCoversSeeds = comparison.coversSeeds;
    }
    for (ReportRow& row : rows) {
        const auto choice = choiceOf(report.layout, row);
        row.section = choice->section;
        row.label = choice->name.empty() ? row.label : choice->name;
    }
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
        TargetGave gave = first.gave;
        for (const ReportRow& row : rows) {
            if (row.label == first.label && row.ciderOfSeeds.size() == ofSeeds.size()) {
                std::ranges::transform(ofSeeds, row.ciderOfSeeds, ofSeeds.begin(),
                                       [&](double sum, double cider) {
                                           return sum + cider / static_cast<double>(targets.size());
                                       });
                ++done;
                gave = std::max(gave, row.gave);
            }
        }
        if (first.plan.target == rows.front().plan.target && done == targets.size() && done > 1) {
            const bool oracle = std::ranges::any_of(
                rows, [&](const ReportRow& row) { return row.oracle && row.label == first.label; });
            averages.push_back({first.label, seedMean(ofSeeds), first.upperBound, oracle, gave});
        }
    }
    std::ranges::stable_sort(averages, {}, &TargetAverage::gave);
    return averages;
}

} // namespace crosscap

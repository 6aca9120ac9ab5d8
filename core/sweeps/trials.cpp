#include "sweeps/trials.h"

#include "support/settings_file.h"
#include "support/strings.h"
#include "sweeps/early_stopping.h"
#include "sweeps/failures.h"
#include "sweeps/sweep_scores.h"
#include "training/exposure.h"
#include "training/run_inputs.h"
#include "training/run_options.h"

#include <fmt/core.h>

#include <set>

namespace crosscap {
namespace {

TuningResult describe(const Sweep& sweep) {
    const auto options = readOptions<TuningOptions>(sweep.options);
    const SweepRow& first = sweep.rows.at(0);
    TuningResult tuning{.method = first.method,
                        .target = options.target,
                        .rule = options.rule,
                        .seenDomains = first.sources,
                        .scoreKey = ciderKey};
    if (options.rule == TuningRule::Sources) {
        tuning.scoredOn = "the validation images of " + joined(first.sources, ", ");
        if (readOptions<RunOptions>(sweep.runs.at(0).settings).selection == Selection::Loss) {
            tuning.scoreKey = TuningResult::lossKey;
        }
    } else {
        tuning.seenDomains.push_back(first.target);
        tuning.scoredOn = fmt::format(
            "{} (split {}), {}", first.target, readOptions<SweepOptions>(sweep.options).split,
            options.rule == TuningRule::Oracle ? "the target: oracle" : "a source that is left out");
    }
    return tuning;
}

/// Fills in all but a score on another domain.
void readTrial(DataSurvey& survey, const Sweep& sweep, const TuningResult& tuning, Trial& trial) {
    const std::optional<Run> run = Run::find(survey.workspace(), trial.run);
    if (!run || standingOf(survey, *run) == Standing::Changed) {
        return;
    }
    const RunStatus status = run->status();
    trial.steps = status.step;
    trial.state = status.state == RunState::Finished  ? TrialState::Finished
                  : wasStoppedEarly(sweep, trial.run) ? TrialState::StoppedEarly
                                                      : TrialState::Waiting;
    if (tuning.rule == TuningRule::Sources && trial.state != TrialState::Waiting) {
        const ValidationCurve curve = validationCurveOf(*run);
        if (curve.empty()) {
            throw InputError(run->folder(),
                             "has no validation score. Raise split.val, or leave out a source");
        }
        trial.score = std::abs(curve.rbegin()->second); // the curve holds a loss as its negative
    }
}

/// Those that it names, and the design's targets that have their pictures under another name.
std::vector<std::string> domainsSeenBy(DataSurvey& survey, const TuningResult& tuning, const Sweep& sweep,
                                       const SweepDesign& design) {
    const Run best = Run::open(survey.workspace(), tuning.trials[*tuning.best].run);
    const std::string& scored = sweep.rows.at(0).target;
    std::vector<std::string> seen = tuning.seenDomains;
    const std::vector<std::string> named = readOptions<SweepOptions>(design.options).targets;
    for (const std::string& target : named.empty() ? survey.workspace().domainNames() : named) {
        ignoreInputError([&] {
            if (exposureTo(survey, best, target).level != Protocol::Generalization ||
                (tuning.rule != TuningRule::Sources &&
                 sharesPictures(survey, scored, firstIndices(survey.domain(scored)->items.size()), target))) {
                seen.push_back(target);
            }
        });
    }
    return seen;
}

} // namespace

std::string trialStateName(TrialState state) {
    constexpr std::array names{"waiting", "stopped early", "failed", "finished"};
    return names.at(static_cast<std::size_t>(state));
}

std::vector<std::string> TuningResult::searchedKeys() const {
    std::set<std::string> keys;
    for (const Trial& trial : trials) {
        std::ranges::copy(trial.settings | std::views::keys, std::inserter(keys, keys.end()));
    }
    return {keys.begin(), keys.end()};
}

std::string TuningResult::shownTitle() const {
    return scoreKey == lossKey ? "Loss" : scoreTitle(scoreKey);
}

TuningResult readTuning(const Workspace& workspace, const Sweep& sweep, const Job& job) {
    TuningResult tuning = describe(sweep);
    DataSurvey survey(workspace, job);
    const SweepScores scores(workspace, sweep, job);
    for (const SweepRow& row : sweep.rows) {
        Trial& trial = tuning.trials.emplace_back(Trial{.run = row.runs.at(0), .settings = row.settings});
        std::optional<std::string> failure = readFailure(sweep, trial.run);
        try {
            readTrial(survey, sweep, tuning, trial);
        } catch (const InputError& error) {
            failure = error.what();
        }
        for (const Evaluation& evaluation : scores.of(row)) {
            tuning.scoreKey = mainKey(evaluation.scores);
            trial.score = evaluation.scores.at(tuning.scoreKey);
        }
        if (!trial.score && trial.state != TrialState::StoppedEarly) {
            // A kill says nothing of its settings, so such a trial is still to do.
            trial.state = failure && !tellsOfKill(*failure) ? TrialState::Failed : TrialState::Waiting;
            if (failure) {
                tuning.failures.push_back(
                    fmt::format("Trial {} {}: {}", tuning.trials.size(),
                                trial.state == TrialState::Failed ? "failed" : "was interrupted", *failure));
            }
        }
    }
    const double sign = tuning.scoreKey == TuningResult::lossKey ? -1 : 1;
    double highest = -std::numeric_limits<double>::infinity();
    for (std::size_t index = 0; index < tuning.trials.size(); ++index) {
        const Trial& trial = tuning.trials[index];
        if (trial.state == TrialState::Finished && trial.score && sign * *trial.score > highest) {
            highest = sign * *trial.score;
            tuning.best = index;
        }
    }
    return tuning;
}

Json toJson(const TuningResult& tuning) {
    Json trials = Json::array();
    for (const Trial& trial : tuning.trials) {
        trials.push_back({{"run", trial.run},
                          {"settings", trial.settings},
                          {"state", trialStateName(trial.state)},
                          {"steps", trial.steps},
                          {"score", trial.score ? Json(*trial.score) : Json()}});
    }
    return {{"method", tuning.method},
            {"target", tuning.target},
            {"oracle", tuning.rule == TuningRule::Oracle},
            {"score", tuning.scoreKey},
            {"scored_on", tuning.scoredOn},
            {"best", tuning.best ? Json(tuning.trials[*tuning.best].settings) : Json()},
            {"trials", std::move(trials)}};
}

void takeTunedSettings(const Workspace& workspace, SweepDesign& design, const Job& job) {
    DataSurvey survey(workspace, job);
    for (const std::string& name : readOptions<SweepOptions>(design.options).tuned) {
        const Sweep sweep = openSweep(workspace, name);
        if (!isTuning(sweep)) {
            throw InputError(sweep.folder, "is a sweep, and no tuning");
        }
        const TuningResult tuning = readTuning(workspace, sweep, job);
        if (!tuning.best || contains(tuning.trials, TrialState::Waiting, &Trial::state)) {
            throw InputError(sweep.folder, "is not done. Run the tune command with its name again");
        }
        design.tuned.push_back({tuning.method, tuning.target, domainsSeenBy(survey, tuning, sweep, design),
                                tuning.trials[*tuning.best].settings});
    }
}

} // namespace crosscap

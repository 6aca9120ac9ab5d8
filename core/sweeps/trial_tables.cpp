#include "sweeps/trial_tables.h"

#include "support/escaping.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

std::string valueText(const Trial& trial, const std::string& key, const std::string& absent) {
    return trial.settings.contains(key) ? settingText(trial.settings.at(key)) : absent;
}

} // namespace

std::vector<std::vector<std::string>> trialCells(const TuningResult& tuning) {
    const std::vector<std::string> keys = tuning.searchedKeys();
    std::vector<std::vector<std::string>> rows{{"Trial", "State", "Steps", tuning.shownTitle()}};
    append(rows[0], keys);
    const int decimals = tuning.scoreKey == TuningResult::lossKey ? 3 : 1;
    for (std::size_t index = 0; index < tuning.trials.size(); ++index) {
        const Trial& trial = tuning.trials[index];
        std::vector<std::string> cells{
            std::to_string(index + 1), tuning.best == index ? "best" : trialStateName(trial.state),
            std::to_string(trial.steps),
            trial.score ? fmt::format("{:.{}f}", tuning.shown(*trial.score), decimals) : "-"};
        for (const std::string& key : keys) {
            cells.push_back(valueText(trial, key, "-"));
        }
        rows.push_back(std::move(cells));
    }
    return rows;
}

std::string trialCsv(const TuningResult& tuning) {
    const std::vector<std::string> keys = tuning.searchedKeys();
    std::string text =
        fmt::format("trial,state,best,oracle,steps,{},{}\n", tuning.scoreKey, joined(keys, ","));
    for (std::size_t index = 0; index < tuning.trials.size(); ++index) {
        const Trial& trial = tuning.trials[index];
        text += fmt::format("{},{},{},{},{},{}", index + 1, trialStateName(trial.state), tuning.best == index,
                            tuning.rule == TuningRule::Oracle, trial.steps, csvNumber(trial.score));
        for (const std::string& key : keys) {
            text += ',' + csvText(valueText(trial, key, ""));
        }
        text += '\n';
    }
    return text;
}

std::vector<std::string> tuningNotes(const TuningResult& tuning) {
    std::vector<std::string> notes{
        fmt::format("{} on {}.",
                    tuning.scoreKey == TuningResult::lossKey ? "Loss" : tuning.shownTitle() + " times 100",
                    tuning.scoredOn),
        "Trial 1 has the defaults. The best of several noisy scores is too good, so report a new run of it."};
    const auto countOf = [&](TrialState state) {
        return std::ranges::count(tuning.trials, state, &Trial::state);
    };
    if (countOf(TrialState::StoppedEarly) > 0) {
        notes.emplace_back("Stopped early: behind the median trial on the sources' validation images.");
    }
    if (const auto waiting = countOf(TrialState::Waiting); waiting > 0) {
        notes.push_back(fmt::format("{} of {} trials are not done. Run the tuning again to do them.", waiting,
                                    tuning.trials.size()));
    }
    append(notes, tuning.failures);
    if (tuning.best) {
        std::string flags = tuning.rule == TuningRule::Oracle ? "Best (oracle):" : "Best:";
        for (const auto& [key, value] : tuning.trials[*tuning.best].settings) {
            flags += " --set " + shellWord(key + '=' + settingText(value));
        }
        notes.push_back(std::move(flags));
    }
    return notes;
}

} // namespace crosscap

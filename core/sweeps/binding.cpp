// From a plan to the stored runs that may stand in it.
#include "sweeps/sweep.h"
#include "training/experiment.h"
#include "training/guarded_splits.h"
#include "training/run_inputs.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <set>

namespace crosscap {
namespace {

std::string targetOf(const Settings& settings) {
    return settingText(settings.at("target"));
}

bool isSame(const Settings& one, const Settings& other) {
    return identityOf(withLaterSettings(one)) == identityOf(withLaterSettings(other));
}

std::string identityWithoutLimits(Settings settings) {
    std::erase_if(settings, [](const auto& entry) { return entry.first.ends_with(".max_words"); });
    return identityOf(withLaterSettings(std::move(settings)));
}

class Binder {
public:
    Binder(const Workspace& workspace, const Sweep& plan, const Job& job)
        : survey_(workspace, job), plan_(plan) {
        const std::vector<std::string> earlier = plannedRunNames(workspace, plan.name);
        const bool reuse = readOptions<SweepOptions>(plan.options).reuse;
        for (const std::string& name : runNames(workspace)) {
            const bool own = name.starts_with(plan.name + '-') || contains(earlier, name);
            if (own || reuse) {
                offer(name, own);
            }
        }
    }

    Sweep bind() {
        Sweep sweep = boundPlan();
        // Runs that trained on what a new run would leave out may finish, but get no new runs beside them.
        for (const SweepRun& run : sweep.runs) {
            if (!exists(run.name)) {
                targetsWithNewRuns_.insert(targetOf(run.settings));
            }
        }
        return targetsWithNewRuns_.empty() ? sweep : boundPlan();
    }

private:
    bool exists(const std::string& name) const { return fs::exists(survey_.workspace().runsFolder() / name); }

    bool isFinished(const std::string& name) const {
        return exists(name) && Run::open(survey_.workspace(), name).status().state == RunState::Finished;
    }

    void offer(const std::string& name, bool own) {
        warnOfInputError([&] {
            const Run run = Run::open(survey_.workspace(), name);
            if (own || run.status().state == RunState::Finished) {
                stored_[identityWithoutLimits(run.settings())].push_back(run);
            }
        });
    }

    bool hasLimitsOf(const Run& run, const Settings& wanted) {
        return isSame(run.askedSettings(), wanted) || isSame(run.settings(), withWordLimits(survey_, wanted));
    }

    bool leavesOutTheSame(const Run& run) {
        Settings deciding = run.settings();
        std::erase_if(deciding, [](const auto& entry) {
            const std::string& key = entry.first;
            return key != "target" && key != "sources" && key != "method" && !key.starts_with("split.");
        });
        const std::string key = identityOf(deciding);
        if (!guarded_.contains(key)) {
            guarded_.emplace(key, guardSplits(survey_, run.settings()).splits);
        }
        RunSplits recorded = run.splits();
        return std::ranges::all_of(trainedDomains(run), [&](const std::string& name) {
            return recorded[name].train == guarded_.at(key).at(name).train;
        });
    }

    bool fits(const Run& run, const Settings& wanted) {
        try {
            const Standing standing = standingOf(survey_, run);
            if (standing == Standing::Unknown) {
                return isSame(run.askedSettings(), wanted);
            }
            return standing == Standing::Same && hasLimitsOf(run, wanted) &&
                   (!targetsWithNewRuns_.contains(targetOf(wanted)) || leavesOutTheSame(run));
        } catch (const InputError& error) {
            spdlog::warn("{}", error.what());
            return false;
        }
    }

    /// A plan of an earlier release lacks the settings that have come since, and has those that have gone.
    bool fulfilsEarlierPlan(const std::string& planned, const Settings& wanted) {
        try {
            const Run run = Run::open(survey_.workspace(), planned);
            Settings amended = run.askedSettings();
            for (auto& [key, value] : amended) {
                value = wanted.contains(key) ? wanted.at(key) : value;
            }
            return identityWithoutLimits(amended) != identityWithoutLimits(wanted) &&
                   identityWithoutLimits(amended) == identityWithoutLimits(run.settings()) &&
                   fits(run, amended);
        } catch (const InputError&) {
            return false; // offer() has said why
        }
    }

    /// `planned` is the name that it had, if its settings are still the same.
    std::string nameFor(const Settings& wanted, const std::string& planned) {
        std::vector<Run> candidates = stored_[identityWithoutLimits(wanted)];
        std::ranges::stable_partition(candidates, [&](const Run& run) { return run.name() == planned; });
        for (const Run& run : candidates) {
            if (fits(run, wanted)) {
                return run.name();
            }
        }
        if (!planned.empty() && (!exists(planned) || fulfilsEarlierPlan(planned, wanted))) {
            return planned;
        }
        const std::string stem = plannedName(plan_.name, wanted);
        std::string name = stem;
        for (int number = 2; exists(name); ++number) {
            name = fmt::format("{}-{}", stem, number);
        }
        return name;
    }

    Sweep boundPlan() {
        Sweep sweep = plan_;
        std::map<std::string, const SweepRun*> byPlannedName;
        for (SweepRun& run : sweep.runs) {
            survey_.job().advance("Checking the sweep's runs", std::ssize(byPlannedName),
                                  std::ssize(sweep.runs));
            const std::string from = settingText(run.settings.at("from"));
            const SweepRun* parent = byPlannedName.contains(from) ? byPlannedName.at(from) : nullptr;
            const bool sameParent = parent == nullptr || parent->name == from;
            if (parent != nullptr) {
                run.settings["from"] = parent->name;
            }
            byPlannedName[run.name] = &run;
            run.name = nameFor(run.settings, sameParent ? run.name : "");
            // Nothing need wait for a finished run that was taken from elsewhere.
            const bool waits = parent != nullptr &&
                               (parent->name.starts_with(plan_.name + '-') || !isFinished(parent->name));
            run.root = waits ? parent->root : run.name;
        }
        for (SweepRow& row : sweep.rows) {
            for (std::string& name : row.runs) {
                name = byPlannedName.contains(name) ? byPlannedName.at(name)->name : name;
            }
        }
        return sweep;
    }

    DataSurvey survey_;
    const Sweep& plan_;
    std::map<std::string, std::vector<Run>> stored_; ///< by identityWithoutLimits
    std::set<std::string> targetsWithNewRuns_;
    std::map<std::string, RunSplits> guarded_;
};

} // namespace

Sweep bindSweep(const Workspace& workspace, const Sweep& plan, const Job& job) {
    return Binder(workspace, plan, job).bind();
}

} // namespace crosscap

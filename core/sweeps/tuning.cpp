#include "sweeps/tuning.h"

#include "support/hash.h"
#include "support/random.h"
#include "support/strings.h"
#include "training/experiment.h"

#include <fmt/core.h>

#include <set>

namespace crosscap {
namespace {

SettingValue draw(const SettingSpec& spec, Random random) {
    const SettingSearch& search = spec.search.value();
    if (!search.values.empty()) {
        return spec.checked(search.values[random.below(search.values.size())]);
    }
    const auto [low, high] = search.range;
    const double value =
        search.logarithmic ? low * std::pow(high / low, random.uniform()) : random.uniform(low, high);
    if (std::holds_alternative<std::int64_t>(spec.defaultValue)) {
        return std::int64_t{std::llround(value)};
    }
    return spec.checked(fmt::format("{:.2g}", value)); // as one would type it
}

std::vector<SettingSpec> searchedSettings(const Workspace& workspace, const Settings& fixed) {
    const Settings decided = layered({}, fixed, allSettings());
    const Experiment experiment = draftExperiment(workspace, fixed);
    std::vector<SettingSpec> specs = experiment.specs;
    const auto named = readOptions<ExperimentOptions>(experiment.settings);
    std::erase_if(specs, [&](const SettingSpec& spec) {
        // The network and its first training are another run's.
        const bool inherited = !named.from.empty() &&
                               (spec.key.starts_with("train.") || spec.key.starts_with(named.model + '.'));
        return !spec.search || decided.contains(spec.key) || experiment.idle.contains(spec.key) || inherited;
    });
    if (specs.empty()) {
        throw InputError(fmt::format(
            "no setting of {} is left to search; the settings command shows those that have a range for it",
            named.method));
    }
    return specs;
}

/// The defaults, then draws. One that the method refuses, or that has been made, does not count.
std::vector<SweepVariant> drawTrials(const Workspace& workspace, const Settings& fixed,
                                     const TuningOptions& options) {
    constexpr std::int64_t attemptsPerTrial = 50;
    const std::vector<SettingSpec> specs = searchedSettings(workspace, fixed);
    std::vector<SweepVariant> trials;
    std::set<Settings> made;
    for (std::int64_t attempt = 0;
         std::ssize(trials) < options.trials && attempt < attemptsPerTrial * options.trials; ++attempt) {
        Settings values;
        for (const SettingSpec& spec : specs) {
            values[spec.key] = attempt == 0 ? spec.defaultValue
                                            : draw(spec, Random(hash64(spec.key, options.seed), attempt));
        }
        values = draftExperiment(workspace, overlaid(fixed, values)).withoutIdle(values);
        try {
            resolveExperiment(workspace, overlaid(fixed, values));
        } catch (const InputError&) {
            continue;
        }
        if (made.insert(values).second) {
            trials.push_back({fmt::format("trial {}", trials.size() + 1), std::move(values)});
        }
    }
    return trials;
}

/// Makes the left-out source the trials' target, so that the split guard keeps it from them.
void leaveOut(const std::string& source, Settings& fixed) {
    std::vector<std::string> sources = readOptions<ExperimentOptions>(fixed).sources;
    if (!contains(sources, source)) {
        throw InputError(fmt::format("the domain to leave out must be one of the sources ({}), not '{}'",
                                     joined(sources, ", "), source));
    }
    std::erase(sources, source);
    fixed["sources"] = sources;
    fixed["target"] = source;
}

void checkRule(const TuningOptions& options, const Settings& resolved) {
    const auto named = readOptions<ExperimentOptions>(resolved);
    if (options.rule != TuningRule::Oracle && protocolOfMethod(named.method) != Protocol::Generalization) {
        throw InputError(fmt::format(
            "{} learns from the target, so no source can score it. Tune it with tune.select=oracle on "
            "one target, and use the result on others",
            named.method));
    }
    if (options.rule == TuningRule::LeftOut && !named.from.empty()) {
        throw InputError(
            "trials that start from a run cannot leave out a source, since that run has trained on it");
    }
}

} // namespace

void TuningOptions::declare(SettingsBinder& settings) {
    settings.text("tune.target", target, "The domain that the settings are for.");
    settings.integer("tune.trials", trials, {1, 10000}, "Trials, of which the first has the defaults.");
    settings.choice(
        "tune.select", rule, {"sources", "left-out", "oracle"},
        "What scores a trial: the sources' validation images, a source that is left out, or the target.");
    settings.text("tune.left_out", leftOut, "The source that is left out.")
        .implies("tune.select", "left-out");
    settings.flag("tune.stop_early", stopsEarly, "Stop a trial that is behind most others on the sources.");
    settings.integer("tune.seed", seed, {0, 9e15}, "Seed of the drawn settings.");
}

const std::vector<SettingSpec>& tuningSettings() {
    static const std::vector<SettingSpec> specs = describeOptions<TuningOptions>();
    return specs;
}

bool isTuning(const Sweep& sweep) {
    return sweep.options.contains("tune.target");
}

std::vector<std::string> tuningNames(const Workspace& workspace) {
    std::vector<std::string> names = sweepNames(workspace);
    std::erase_if(names, [&](const std::string& name) {
        try {
            return !isTuning(openSweep(workspace, name));
        } catch (const InputError&) {
            return true;
        }
    });
    return names;
}

Sweep planTuning(const Workspace& workspace, const std::string& name, Settings options, Settings fixed) {
    const Settings resolved = resolveExperiment(workspace, fixed);
    const auto named = readOptions<ExperimentOptions>(resolved);
    if (named.target.empty()) {
        throw InputError("choose a target domain: " + joined(workspace.domainNames(), ", "));
    }
    options = withImplied(options, tuningSettings());
    options["tune.target"] = named.target;
    const auto tuning = readOptions<TuningOptions>(options);
    checkRule(tuning, resolved);
    fixed = checkedSettings(fixed, allSettings());
    fixed["target"] = named.target;
    fixed["sources"] = named.sources;
    if (tuning.rule == TuningRule::LeftOut) {
        leaveOut(tuning.leftOut, fixed);
    } else if (tuning.rule == TuningRule::Oracle) {
        options["oracle"] = std::vector{named.target};
    }
    // Of a trial's checkpoints only the selected one matters.
    fixed.try_emplace("checkpoints.keep", std::int64_t{0});
    options.try_emplace("split", "val");
    options["methods"] = std::vector{named.method};
    options["title"] = fmt::format("Tuning of {} for {}", named.method, named.target);

    Sweep sweep =
        planSweep(workspace, name,
                  {.options = options, .settings = fixed, .variants = drawTrials(workspace, fixed, tuning)});
    if (tuning.rule == TuningRule::Sources) {
        for (SweepRun& run : sweep.runs) {
            run.decoders.clear(); // so the target is never captioned
        }
    }
    return sweep;
}

} // namespace crosscap

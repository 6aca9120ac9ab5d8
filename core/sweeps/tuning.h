#pragma once

#include "sweeps/sweep.h"

// A random search over one method's settings, as in DomainBed (Gulrajani and Lopez-Paz 2021). It is a sweep
// with one row and one run for each trial.
namespace crosscap {

/// What the trials are scored on.
enum class TuningRule {
    Sources, ///< the sources' validation images
    LeftOut, ///< a source that they do not train on
    Oracle,  ///< the target
};

/// A tuning keeps these among its sweep's options.
struct TuningOptions {
    std::string target;
    std::int64_t trials = 20;
    TuningRule rule = TuningRule::Sources;
    std::string leftOut;
    bool stopsEarly = true;
    std::int64_t seed = 1;

    void declare(SettingsBinder& settings);
};

const std::vector<SettingSpec>& tuningSettings();

bool isTuning(const Sweep& sweep);
/// Of the workspace's sweeps, those that are tunings and can be read.
std::vector<std::string> tuningNames(const Workspace& workspace);

/// `options` are those of tuningSettings() and LaunchOptions, and perhaps "split". `fixed` is as for
/// resolveExperiment, and what it names is not searched. The first trial has the defaults; more trials only
/// add to fewer. Writes nothing and reads no data. Throws InputError for choices that do not go together.
Sweep planTuning(const Workspace& workspace, const std::string& name, Settings options, Settings fixed);

} // namespace crosscap

#pragma once

#include "methods/method.h"
#include "methods/planning.h"
#include "models/registry.h"

namespace crosscap {

struct MethodEntry {
    std::string name;
    std::string summary;
    Protocol protocol = Protocol::Generalization;
    RunKind kind = RunKind::Trained;
    std::vector<SettingSpec> settings; ///< its own
    /// Adds its stages, what else the run needs, and which settings are idle.
    std::function<void(const Settings&, MethodPlan&)> plan = [](const Settings&, MethodPlan&) {};
    /// For one that keeps layers of its own with the captioner.
    std::function<std::shared_ptr<Method>(MethodContext&)> create = [](MethodContext&) {
        return std::make_shared<Method>();
    };
    std::size_t minSources = 1;
    /// Throws InputError for a model or for values that it cannot work with.
    std::function<void(const Settings&)> check;
    PresetValues presets;
    /// What to put in place of `values` that are left open, or are not `chosen` and cannot work with the
    /// rest. `precomputed` is whether the target comes with its own features.
    std::function<Settings(Settings values, const Settings& chosen, bool precomputed)> settle;
    /// Whether it takes the workspace's usual model for a target whose sentences suit a pretrained one.
    bool choosesModel = false;
};

const std::vector<MethodEntry>& methods();

/// Throws InputError for a name that methods() lacks.
const MethodEntry& findMethod(const std::string& name);

/// For a method whose loss is on the encoder's output. Throws InputError if no trained weight comes before
/// that.
void checkEncoderIsTrained(const Settings& settings);

} // namespace crosscap

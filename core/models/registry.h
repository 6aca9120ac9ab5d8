#pragma once

#include "models/captioner.h"
#include "models/run_plan.h"
#include "support/settings.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace crosscap {

/// Other values than the declared ones for settings that all models and methods share, such as "train.rate".
struct PresetValues {
    Settings small;
    Settings paper;
};

struct ModelEntry {
    std::string name;
    std::vector<SettingSpec> settings; ///< its own, which start with its name
    std::function<std::shared_ptr<Captioner>(Initializer&, const ModelShape&, const Settings&)> create;
    std::function<void(const Settings&)> check; ///< throws InputError for values that do not go together
    std::function<void(const Settings&, Planning&)> plan; ///< adds what it needs, and which settings are idle
    PresetValues presets;
    Settings generalizing; ///< goes over the presets of a run that generalizes, unless it is given a share
    /// Of a pretrained captioner: the key that names ModelShape::backbone. Its presets then win over a
    /// method's, whose rates and batches are for small networks.
    std::string backboneSetting;
};

/// For a `Model(Initializer&, const ModelShape&, const Options&)`. `Options` may have a `void check() const`
/// and a `void plan(Planning&) const`.
template <class Model, class Options>
ModelEntry modelEntry(const std::string& name, PresetValues presets = {}) {
    return {.name = name,
            .settings = describeOptions<Options>(),
            .create =
                [](Initializer& init, const ModelShape& shape, const Settings& settings) {
                    return std::make_shared<Model>(init, shape, readOptions<Options>(settings));
                },
            .check =
                []([[maybe_unused]] const Settings& settings) {
                    if constexpr (requires(const Options& options) { options.check(); }) {
                        readOptions<Options>(settings).check();
                    }
                },
            .plan =
                []([[maybe_unused]] const Settings& settings, [[maybe_unused]] Planning& plan) {
                    if constexpr (requires(const Options& options) { options.plan(plan); }) {
                        readOptions<Options>(settings).plan(plan);
                    }
                },
            .presets = std::move(presets)};
}

const std::vector<ModelEntry>& models();

/// Throws InputError for a name that models() lacks.
const ModelEntry& findModel(const std::string& name);

/// The name of the language model that resolved settings need; empty for none.
std::string backboneOf(const Settings& settings);

} // namespace crosscap

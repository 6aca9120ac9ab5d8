#pragma once

#include "methods/method.h"
#include "methods/protocol.h"
#include "models/registry.h"

namespace crosscap {

struct MethodEntry {
    std::string name;
    std::string summary;
    Protocol protocol = Protocol::Generalization;
    std::vector<SettingSpec> settings; ///< its own
    /// Empty for a method that trains no captioner, and keeps a store of sentences in its place.
    std::function<std::shared_ptr<Method>(MethodContext&)> create;
    std::size_t minSources = 1; ///< 0 for one that uses none
    /// Throws InputError for a model or for values that it cannot work with.
    std::function<void(const Settings&)> check;
    PresetValues presets;
    bool trains = true; ///< or takes its captioner as it is
    /// Whether these settings leave the sources nothing to give.
    std::function<bool(const Settings&)> skipsSources;
    bool sourcesAreOptional = false; ///< whether it uses those that there are, and can do without any
    /// Defaults that follow from what is chosen. They go over its presets.
    std::function<Settings(const Settings& chosen)> defaultsGiven;
};

/// MethodEntry::create for a method that is one `OnlyStage(MethodContext&, const Training&)` and keeps
/// nothing.
template <class OnlyStage>
std::shared_ptr<Method> oneStage(MethodContext& /*context*/) {
    struct OneStage : Method {
        std::vector<std::shared_ptr<Stage>> stages(MethodContext& context,
                                                   const Training& training) override {
            return {std::make_shared<OnlyStage>(context, training)};
        }
    };
    return std::make_shared<OneStage>();
}

const std::vector<MethodEntry>& methods();

/// Throws InputError for a name that methods() lacks.
const MethodEntry& findMethod(const std::string& name);

/// Whether the method of `settings` trains on the sources that it is given.
bool usesSources(const Settings& settings);
/// The fewest that it needs.
std::size_t sourcesNeeded(const Settings& settings);

/// For a method whose loss is on the encoder's output. Throws InputError if no trained weight comes before
/// that.
void checkEncoderIsTrained(const Settings& settings);

} // namespace crosscap

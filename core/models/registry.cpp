#include "models/registry.h"

#include "support/error.h"

#include <algorithm>

namespace crosscap {

ModelEntry prefixModel();
ModelEntry vlmModel();
ModelEntry transformerModel();
ModelEntry lstmModel();
ModelEntry upDownModel();
ModelEntry aoaModel();
ModelEntry m2Model();

const std::vector<ModelEntry>& models() {
    static const std::vector<ModelEntry> entries{
        prefixModel(), vlmModel(), transformerModel(), lstmModel(), upDownModel(), aoaModel(), m2Model(),
    };
    return entries;
}

const ModelEntry& findModel(const std::string& name) {
    const auto found = std::ranges::find(models(), name, &ModelEntry::name);
    if (found == models().end()) {
        throw InputError("this version has no model \"" + name + '"');
    }
    return *found;
}

std::string backboneOf(const Settings& settings) {
    for (const ModelEntry& model : models()) {
        if (const auto named = settings.find(model.backboneSetting); named != settings.end()) {
            return settingText(named->second);
        }
    }
    return {};
}

} // namespace crosscap

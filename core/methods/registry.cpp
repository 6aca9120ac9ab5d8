#include "methods/registry.h"

#include "models/language/options.h"
#include "pretrained/language/language_model.h"

#include <algorithm>

namespace crosscap {

MethodEntry xeMethod();
MethodEntry lsmlMethod();
MethodEntry eisnetMethod();
MethodEntry ccsaMethod();
MethodEntry mmdAaeMethod();
MethodEntry clMethod();
MethodEntry scstMethod();
MethodEntry coralMethod();
MethodEntry groupDroMethod();
MethodEntry compCapMethod();
MethodEntry adversarialMethod();
MethodEntry pseudoPairsMethod();
MethodEntry textOnlyMethod();
MethodEntry dccMethod();
MethodEntry finetuneMethod();
MethodEntry retrievalMethod();
MethodEntry targetRetrievalMethod();
MethodEntry zeroShotMethod();
MethodEntry swapStoreMethod();

const std::vector<MethodEntry>& methods() {
    static const std::vector<MethodEntry> entries{
        xeMethod(),
        lsmlMethod(),
        eisnetMethod(),
        ccsaMethod(),
        mmdAaeMethod(),
        clMethod(),
        scstMethod(),
        coralMethod(),
        groupDroMethod(),
        compCapMethod(),
        adversarialMethod(),
        pseudoPairsMethod(),
        textOnlyMethod(),
        dccMethod(),
        finetuneMethod(),
        retrievalMethod(),
        targetRetrievalMethod(),
        zeroShotMethod(),
        swapStoreMethod(),
    };
    return entries;
}

const MethodEntry& findMethod(const std::string& name) {
    const auto found = std::ranges::find(methods(), name, &MethodEntry::name);
    if (found == methods().end()) {
        throw InputError("this version has no method \"" + name + '"');
    }
    return *found;
}

bool usesSources(const Settings& settings) {
    const MethodEntry& method = findMethod(settingText(settings.at("method")));
    return method.minSources > 0 && !(method.skipsSources && method.skipsSources(settings));
}

std::size_t sourcesNeeded(const Settings& settings) {
    const MethodEntry& method = findMethod(settingText(settings.at("method")));
    return usesSources(settings) && !method.sourcesAreOptional ? method.minSources : 0;
}

void checkEncoderIsTrained(const Settings& settings) {
    if (!readOptions<VlmOptions>(settings).tunesEncoder()) {
        throw InputError(
            settingText(settings.at("method")) +
            " has a loss on the image's embedding, and with vlm.lora_rank = 0 that comes from the "
            "frozen connector, so the loss would change nothing. Raise vlm.lora_rank");
    }
}

TextCodec MethodContext::codec() const {
    const auto& backbone = captioner->shape().backbone;
    return {vocabulary, backbone ? &backbone->pieces() : nullptr};
}

std::shared_ptr<Captioner> MethodContext::frozenCopy() {
    auto copy =
        findModel(std::get<std::string>(settings.at("model"))).create(init, captioner->shape(), settings);
    copy->restore(captioner->state());
    copy->freeze();
    return copy;
}

} // namespace crosscap

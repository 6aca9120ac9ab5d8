#include "methods/registry.h"

#include "models/language/options.h"
#include "pretrained/language/language_model.h"

#include <algorithm>

namespace crosscap {

// Declares the function of that name in the method's own file, and calls it.
#define ENTRY(function)                                                                                      \
    [] {                                                                                                     \
        extern MethodEntry function();                                                                       \
        return function();                                                                                   \
    }()

const std::vector<MethodEntry>& methods() {
    static const std::vector<MethodEntry> entries{ENTRY(xeMethod),
                                                  ENTRY(lsmlMethod),
                                                  ENTRY(eisnetMethod),
                                                  ENTRY(ccsaMethod),
                                                  ENTRY(mmdAaeMethod),
                                                  ENTRY(clMethod),
                                                  ENTRY(scstMethod),
                                                  ENTRY(coralMethod),
                                                  ENTRY(groupDroMethod),
                                                  ENTRY(compCapMethod),
                                                  ENTRY(adversarialMethod),
                                                  ENTRY(pseudoPairsMethod),
                                                  ENTRY(textOnlyMethod),
                                                  ENTRY(dccMethod),
                                                  ENTRY(finetuneMethod),
                                                  ENTRY(retrievalMethod),
                                                  ENTRY(targetRetrievalMethod),
                                                  ENTRY(nearestMethod),
                                                  ENTRY(zeroShotMethod),
                                                  ENTRY(swapStoreMethod)};
    return entries;
}

const MethodEntry& findMethod(const std::string& name) {
    const auto found = std::ranges::find(methods(), name, &MethodEntry::name);
    if (found == methods().end()) {
        throw InputError("this version has no method \"" + name + '"');
    }
    return *found;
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
    return {vocabulary, captioner->shape().pieces.get()};
}

std::shared_ptr<Captioner> MethodContext::frozenCopy() {
    auto copy =
        findModel(std::get<std::string>(settings.at("model"))).create(init, captioner->shape(), settings);
    copy->restore(captioner->state());
    copy->freeze();
    return copy;
}

} // namespace crosscap

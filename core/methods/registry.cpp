#include "methods/registry.h"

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
MethodEntry dccMethod();
MethodEntry finetuneMethod();
MethodEntry retrievalMethod();
MethodEntry targetRetrievalMethod();

const std::vector<MethodEntry>& methods() {
    static const std::vector<MethodEntry> entries{
        xeMethod(),       lsmlMethod(),     eisnetMethod(),      ccsaMethod(),
        mmdAaeMethod(),   clMethod(),       scstMethod(),        coralMethod(),
        groupDroMethod(), compCapMethod(),  adversarialMethod(), pseudoPairsMethod(),
        dccMethod(),      finetuneMethod(), retrievalMethod(),   targetRetrievalMethod(),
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

std::shared_ptr<Captioner> MethodContext::frozenCopy() {
    auto copy =
        findModel(std::get<std::string>(settings.at("model"))).create(init, captioner->shape(), settings);
    copy->restore(captioner->state());
    copy->freeze();
    return copy;
}

} // namespace crosscap

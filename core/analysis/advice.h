#pragma once

#include "training/experiment.h"
#include "training/pretrained_models.h"

namespace crosscap {

/// One run that is worth making.
struct Advice {
    Protocol protocol = Protocol::Generalization;
    ExperimentOptions named; ///< without a model if the method has none
    Settings chosen;         ///< as train() takes them
    std::string reason;
    std::optional<double> seconds; ///< as TimeEstimate has them

    std::string runName() const {
        return named.method + '-' + named.target + (named.sourcesByGap ? "-near" : "");
    }
};

struct AdviceRequest {
    /// The target, the domains that may be sources, and what all the runs are to share.
    Settings given;
    /// Gives only runs that generalize, and reads nothing of the target.
    bool keepsTargetUnseen = false;
    MayDownload mayDownload = MayDownload::Yes; ///< the image encoder, for the gaps
};

struct AdviceList {
    std::vector<Advice> ranked; ///< best first
    std::vector<std::string> notes;
};

/// What the target allows, by what has scored best on targets like it. Throws InputError without a target.
AdviceList advise(const Workspace& workspace, const AdviceRequest& request, const Job& job);

} // namespace crosscap

#include "evaluation/share_curve.h"

#include "methods/planning.h"
#include "models/language/adapter_share.h"
#include "training/experiment.h"

namespace crosscap {

bool hasAdapter(const Run& run) {
    return run.plan().hasCaptioner() && !planRun(run.settings()).idle.contains(adapterShareSetting);
}

void scoreShares(DataSurvey& survey, const Run& run) {
    const auto named = readOptions<ExperimentOptions>(run.settings());
    std::vector<EvaluationRequest> requests;
    if (!named.target.empty()) {
        requests.push_back({named.target, EvaluatedSplit::Test});
    }
    for (const auto& [domain, split] : run.splits()) {
        if (contains(named.sources, domain) && !split.val.empty()) {
            requests.push_back({domain, EvaluatedSplit::Val});
        }
    }
    for (EvaluationRequest request : requests) {
        for (const double share : {0.0, 0.25, 0.5, 0.75, 1.0}) {
            request.overrides[adapterShareSetting] = share;
            findOrEvaluate(survey, run, request);
        }
    }
}

} // namespace crosscap

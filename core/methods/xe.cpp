#include "methods/loss_stage.h"
#include "methods/registry.h"

namespace crosscap {

MethodEntry xeMethod() {
    return {
        .name = "xe", .summary = "Cross-entropy on the sources: the baseline.", .plan = oneStage<LossStage>};
}

} // namespace crosscap

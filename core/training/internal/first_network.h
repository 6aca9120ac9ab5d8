#pragma once

#include "training/internal/checkpoint.h"

namespace crosscap {

/// The network of a run before its first step. Without `data`, it is one that is taken as it is: that of
/// `earlier`, or a published one. `earlier` are weights of the run named by "from" or, if `resuming`, of this
/// run.
std::unique_ptr<Network> firstNetwork(const Settings& settings, const RunPlan& plan, const Backbone& backbone,
                                      PictureFeed& feed, const GuardedData* data,
                                      const StoredWeights* earlier, bool resuming, const Job& job);

} // namespace crosscap

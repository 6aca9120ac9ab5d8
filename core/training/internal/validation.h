#pragma once

#include "runs/events.h"
#include "training/internal/checkpoint.h"

namespace crosscap {

/// Adds to `event` the loss and the CIDEr-D of greedy captions on each validation set, their means over the
/// sets
/// ("val/loss", "score/val_CIDEr"), and a few captions, in adaptation also of the target's training images.
void validate(const Network& network, const std::vector<PairedSet>& sets, const TrainingData& training,
              Event& event);

} // namespace crosscap

#pragma once

#include "runs/events.h"
#include "runs/run.h"

namespace crosscap {

/// A copy of a run's numbers as a TensorBoard event file, in its tensorboard/ folder.
class TensorBoardLog {
public:
    /// Writes the file anew from events.jsonl, so that it too holds no step twice after a resume.
    explicit TensorBoardLog(const Run& run);

    void add(const Event& event) const;

private:
    fs::path file_;
};

} // namespace crosscap

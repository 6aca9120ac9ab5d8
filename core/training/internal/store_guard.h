#pragma once

#include "features/joint_space.h"
#include "features/sentence_store.h"
#include "methods/retrieval/retriever.h"
#include "runs/run.h"
#include "workspace/data_survey.h"

namespace crosscap {

/// The split guard's part for sentence stores, and the only code that can make one.
class StoreGuard {
public:
    /// The checkpoint that holds a run's store.
    static constexpr std::int64_t step = 1;

    /// Of the training sentences that the protocol of resolved `settings` allows. Embeds only those that it
    /// keeps.
    static SentenceStore make(DataSurvey& survey, const Settings& settings, const RunSplits& splits,
                              JointSpace& space, const RetrievalOptions& options);

    /// Of the target's alone, with nothing of which picture each was written for. Every seed draws the same,
    /// so that all share their cached vectors. If the run pairs pictures, the usual cosines are balancing
    /// ones.
    static SentenceStore ofTarget(DataSurvey& survey, const Settings& settings, const RunSplits& splits,
                                  JointSpace& space);

    static void write(const fs::path& file, const SentenceStore& store);
    /// Throws DamagedCheckpoint.
    static SentenceStore read(const fs::path& file);
};

} // namespace crosscap

#pragma once

#include "features/sentence_store.h"
#include "runs/run.h"
#include "workspace/data_survey.h"

namespace crosscap {

inline fs::path sentenceStoreOf(const fs::path& runFolder) {
    return runFolder / "sentences.safetensors";
}

/// RunPlan::store and RunPlan::targetStore; null for one that a run does not have.
struct RunStores {
    std::shared_ptr<const SentenceStore> ofTraining;
    std::shared_ptr<const SentenceStore> ofTarget;
};

/// The split guard's part for sentence stores, and the only code that can make one.
class StoreGuard {
public:
    /// Makes those of the plan that `known` lacks, of the training sentences that its protocol allows.
    static RunStores complete(DataSurvey& survey, const Settings& settings, const RunPlan& plan,
                              const RunSplits& splits, RunStores known = {});

    static void write(const fs::path& file, const SentenceStore& store);
    /// Throws DamagedCheckpoint.
    static std::shared_ptr<const SentenceStore> read(const fs::path& file);

    /// These two are of the store that a captioner needs beside its checkpoints, if it needs one.
    static void keep(const fs::path& runFolder, const RunPlan& plan, const RunStores& stores);
    static RunStores kept(const Run& run);
};

} // namespace crosscap

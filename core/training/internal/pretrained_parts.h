#pragma once

#include "training/internal/checkpoint.h"
#include "training/internal/store_guard.h"

namespace crosscap {

inline fs::path promptStoreOf(const fs::path& runFolder) {
    return runFolder / "sentences.safetensors";
}

/// What a pretrained captioner needs besides its checkpoint: its language model, and any sentences for its
/// prompts. Empty for a captioner of words. For one thread at a time.
class PretrainedParts {
public:
    /// Loads the language model that resolved `settings` name, if they name one.
    PretrainedParts(const Workspace& workspace, Settings settings, const Job& job);

    /// Gives `card` the language model. Throws InputError if its weights were trained with another.
    void complete(ModelCard& card) const;

    /// These three do nothing unless sentences join the prompt.
    void makeStore(DataSurvey& survey, const RunSplits& splits);
    void writeStore(const fs::path& runFolder) const;
    void readStore(const Run& run);

    /// Finds the sentences for each image's prompt.
    void prepare(ImageSet& images, const Job& job);
    /// That, and spells each caption in the tokens of `network`.
    void prepare(GuardedData& data, const Network& network, const Job& job);

private:
    JointSpace& space(const Job& job);
    std::vector<WordIds> prompts(const Domain& domain, const std::vector<std::size_t>& items, const Job& job);

    fs::path cacheFolder_;
    Settings settings_;
    std::shared_ptr<const pretrained::LanguageModel> backbone_;
    std::optional<SentenceStore> store_;
    std::shared_ptr<JointSpace> space_;
};

} // namespace crosscap

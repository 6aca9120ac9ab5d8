#pragma once

#include "training/internal/checkpoint.h"
#include "training/internal/store_guard.h"

namespace crosscap {

inline fs::path sentenceStoreOf(const fs::path& runFolder) {
    return runFolder / "sentences.safetensors";
}

/// Whether LSML compares samples in the joint space.
bool guidesJointly(const Settings& settings);
/// Whether the run embeds its target's sentences there.
bool storesTargetSentences(const Settings& settings);

/// What a run needs of pretrained models besides its checkpoint and its image features: a language model,
/// stored sentences, and joint vectors. For one thread at a time.
class PretrainedParts {
public:
    /// Loads the language model that resolved `settings` name, if they name one.
    PretrainedParts(const Workspace& workspace, Settings settings, const Job& job);

    /// Gives `card` the pretrained models. Throws InputError if its weights were trained with another
    /// language model.
    void complete(ModelCard& card) const;

    /// Embeds the sentences that join prompts, and the target's, if the run needs them.
    void makeStore(DataSurvey& survey, const RunSplits& splits);
    /// These two are of the store that captioning needs, if there is one.
    void writeStore(const fs::path& runFolder) const;
    void readStore(const Run& run);
    /// That, and embeds the target's sentences again if only training needs them.
    void reopenStores(DataSurvey& survey, const Run& run);

    /// The encoder's features, or their projections onto the target's sentences. Refers to these parts.
    FeatureSource featureSource(const Job& job);

    /// Gives an unpaired target its store and joint vectors.
    void addJointSpace(GuardedData& data, const Job& job);
    /// Null unless that gave the target's images joint vectors.
    std::shared_ptr<JointSpace> targetSpace() const { return targetSpace_; }

    /// Finds the sentences for each image's prompt, and the joint vectors that critics read.
    void prepare(ImageSet& images, const Job& job);
    /// Finds those sentences, and spells each caption in the tokens of `network`.
    void prepare(GuardedData& data, const Network& network, const Job& job);

private:
    JointSpace& space(const Job& job);
    void makeTargetStore(DataSurvey& survey, const RunSplits& splits);
    void addJointVectors(ImageSet& images, const Job& job);
    void addPrompts(ImageSet& images, const Job& job);
    std::vector<WordIds> prompts(const Domain& domain, const std::vector<std::size_t>& items, const Job& job);

    fs::path cacheFolder_;
    Settings settings_;
    std::shared_ptr<const pretrained::LanguageModel> backbone_;
    std::optional<SentenceStore> store_; ///< for prompts
    std::shared_ptr<const SentenceStore> targetStore_;
    std::shared_ptr<JointSpace> space_;
    std::shared_ptr<JointSpace> targetSpace_;
};

} // namespace crosscap

#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace crosscap {

/// Among the settings of an average, the runs that it is of. It cannot be chosen.
inline constexpr const char* averagedRunsKey = "average_of";

enum class RunKind {
    Trained,
    Untrained, ///< takes a captioner as it is
    Retrieval, ///< chooses among stored sentences
    Imported,  ///< another tool's captions
    Server,    ///< stands for a model that a chat server runs
};

/// What the target domain gives to training, from least to most.
enum class Protocol {
    Generalization, ///< nothing
    Adaptation,     ///< its training images and its training sentences, unpaired
    UpperBound,     ///< its training pairs
};

struct StorePlan {
    std::int64_t sentences = 0;  ///< the most to embed; 0 for no store
    std::int64_t pictures = 200; ///< from which each sentence's bias is found
    double balance = 0;          ///< the share of the balancing bias that a target's sentence gets
    bool byPictures = false;     ///< a sentence is found by the pictures that it was written for
};

/// What a run is. Its method and its model declare that, and nothing else infers it from their names or
/// settings.
struct RunPlan {
    RunKind kind = RunKind::Trained;
    Protocol protocol = Protocol::Generalization;
    bool usesSources = false; ///< if there are any
    std::size_t fewestSources = 0;

    bool unpairedTarget = false;  ///< the target gives its sentences without their pairing
    bool targetPictures = true;   ///< and its pictures with them
    std::int64_t targetPairs = 0; ///< if above 0, it gives only so many pairs

    StorePlan store;                  ///< of all training sentences, to retrieve from
    StorePlan targetStore;            ///< of the target's alone
    std::int64_t promptSentences = 0; ///< for each picture, from `store` or else from `targetStore`
    /// If above 0, a picture is read as its projection onto `targetStore`, at this temperature.
    double projection = 0;

    bool pseudoPairs = false;
    bool critics = false;
    bool jointCritic = false;   ///< batches carry the pictures' joint vectors
    bool jointGuidance = false; ///< samples are compared in the joint space
    bool composes = false;      ///< the method writes the captions, and not the captioner

    bool isAverage = false; ///< its weights are the mean of other runs', and its settings the first one's

    /// By hub name or folder; empty for none.
    std::string languageModel;
    std::string sentenceModel;

    bool trains() const { return kind == RunKind::Trained; }
    bool hasCaptioner() const { return trains() || kind == RunKind::Untrained; }
    /// Whether Crosscap made it from an experiment. Any other has no method and no checkpoint.
    bool isExperiment() const { return hasCaptioner() || kind == RunKind::Retrieval; }
    bool projects() const { return projection > 0; }
    /// Whether it captions with `targetStore`, and so keeps it.
    bool keepsTargetStore() const { return projects() || (promptSentences > 0 && store.sentences == 0); }
    /// The image encoder's, and not only the joint space.
    bool readsFeatures() const { return hasCaptioner() && !projects(); }
};

/// A plan as it is being declared.
struct Planning : RunPlan {
    /// Why a setting has no effect, by its key, or by its section with the dot.
    std::map<std::string, std::string> idle;

    /// These take effect only under `condition`. `otherwise` is what the user is told.
    void onlyIf(bool condition, const std::vector<std::string>& keys, const std::string& otherwise) {
        for (const std::string& key : condition ? std::vector<std::string>() : keys) {
            idle.emplace(key, otherwise);
        }
    }
};

} // namespace crosscap

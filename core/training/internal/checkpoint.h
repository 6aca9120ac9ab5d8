#pragma once

#include "methods/method.h"
#include "training/internal/source_shares.h"
#include "training/internal/split_guard.h"

namespace crosscap {

/// What a weights file says about itself: enough to build its model with nothing else at hand.
struct ModelCard {
    Settings settings;
    Vocabulary vocabulary;
    ModelShape shape;
    std::string encoder; ///< ImageFeatures::identity
    SeenDomains seen;
    std::string
        backbone; ///< LanguageModel::identity; a card that was read has it, but not yet shape.backbone
    std::string jointEncoder;          ///< by name, if its space has taught these weights
    std::vector<SourceShare> shares;   ///< as of the last validation, if the run chooses its adapter's share
    std::vector<std::string> subwords; ///< its own; empty if it says words, or a backbone's pieces
};

/// The one checkpoint of a run that takes no training step.
inline constexpr std::int64_t onlyStep = 1;

using Backbone = std::shared_ptr<const pretrained::LanguageModel>;
/// The language model that `settings` name; null if they name none.
Backbone loadBackbone(const Workspace& workspace, const Settings& settings, const Job& job);

/// A captioner with its method. It stays in place, because the method refers to the context.
class Network {
public:
    /// With the first weights that the card's seed gives, on the card's device. Throws InputError if the card
    /// is of another language model than `backbone`.
    Network(ModelCard card, Backbone backbone);
    Network(const Network&) = delete;
    Network& operator=(const Network&) = delete;

    const ModelCard& card() const { return card_; }
    void keepShares(std::vector<SourceShare> shares) { card_.shares = std::move(shares); }
    TextCodec codec() const { return context_.codec(); }
    MethodContext& context() { return context_; }
    Captioner& captioner() const { return *context_.captioner; }
    Method& method() const { return *method_; }

    NamedTensors weights() const;
    void restore(const NamedTensors& weights) const;

    /// Throws InputError for features of another encoder than it was trained on.
    void checkFeatures(const ImageFeatures& features, const std::string& run) const;

private:
    ModelCard card_;
    MethodContext context_;
    std::shared_ptr<Method> method_;
};

/// A checkpoint file is missing or fails its checksum, so an earlier one may take its place.
class DamagedCheckpoint : public InputError {
public:
    using InputError::InputError;
};

/// A file of tensors with its description and a checksum of both. Reading throws DamagedCheckpoint.
void writeChecked(const fs::path& file, const Json& description, NamedTensors tensors);
std::pair<Json, NamedTensors> readChecked(const fs::path& file);

struct StoredWeights {
    std::int64_t step = 0;
    ModelCard card;
    NamedTensors tensors;
    std::string precision; ///< precisionOf() the run that wrote them; empty if they do not say
};

/// The network of a run before its first step. Without `data`, it is one that is taken as it is: that of
/// `earlier`, or a published one. `earlier` are weights of the run named by "from" or, if `resuming`, of this
/// run.
std::unique_ptr<Network> firstNetwork(const Settings& settings, const RunPlan& plan, const Backbone& backbone,
                                      PictureFeed& feed, const GuardedData* data,
                                      const StoredWeights* earlier, bool resuming, const Job& job);

/// What the products of a run are in, on this machine.
std::string precisionOf(const Settings& settings, const Backbone& backbone);

/// The same bytes for the same weights and settings.
void writeWeights(const Run& run, std::int64_t step, const Network& network);
StoredWeights readWeights(const Run& run, std::int64_t step);
/// Those that stand for the run or, with a warning, the nearest sound ones.
StoredWeights readSelectedWeights(const Run& run);

/// What training needs besides the weights to go on from a step.
struct TrainerState {
    Json progress;
    NamedTensors tensors;
};

void writeTrainerState(const Run& run, std::int64_t step, const TrainerState& state);
TrainerState readTrainerState(const Run& run, std::int64_t step);

/// Keeps the trainer's state at the newest `resumable` checkpoints, and the weights of those, of `pinned`
/// and of `spread` others.
void pruneCheckpoints(const Run& run, std::size_t resumable, std::vector<std::int64_t> pinned,
                      std::size_t spread);

/// Takes the run's checkpoints and logs back to `step`.
void rewindRun(const Run& run, std::int64_t step);

} // namespace crosscap

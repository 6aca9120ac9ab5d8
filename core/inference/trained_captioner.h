#pragma once

#include "decoding/decode_options.h"
#include "runs/run.h"
#include "support/job.h"
#include "support/matrix.h"
#include "text/flaws.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace crosscap {

struct WordChoice {
    std::string word;
    float probability = 0;
    Decider decider = Decider::Captioner;
};

/// A stored sentence that voted on a retrieved caption.
struct NeighbourSentence {
    std::string text;
    float cosine = 0; ///< with the picture
    float weight = 0; ///< its share of the vote
};

struct GeneratedCaption {
    std::string text;
    std::vector<WordChoice> words;             ///< of a caption that a model wrote
    std::vector<NeighbourSentence> neighbours; ///< of one that was retrieved: the heaviest few, and itself
    std::optional<Flaw> flaw;
};

/// Why the model gave one word of a caption.
struct WordInsight {
    WordChoice chosen;
    std::vector<WordChoice> alternatives; ///< the likeliest words at that place, likeliest first
    std::vector<float> attention;         ///< over the regions; empty for a model without attention
    std::size_t gridSide = 0;             ///< as ImageFeatures::gridSide
};

/// What a run's critics make of one sentence for one image.
struct CriticOpinion {
    struct Word {
        std::string word;
        bool known = true; ///< else the critics read the unknown word
        float q = 0;       ///< the mean reward of rollouts from here
    };

    /// Probabilities; nothing from a critic that was switched off.
    std::optional<std::array<float, 3>> domain;     ///< source, target, generated
    std::optional<std::array<float, 3>> multimodal; ///< paired, unpaired, generated
    float reward = 0;
    std::vector<Word> words; ///< without the end token
};

/// A private copy of a run's model, for one thread at a time. Images are indices into a domain's items; for
/// loose files, make a Domain of them. Throws InputError for features of another encoder than the run's.
class TrainedCaptioner {
public:
    /// Without `step`, the checkpoint that the run's protocol selects. `overrides` may hold "device",
    /// "precision" and the decoding settings: "decode.decoder" (greedy, beam, sample, planning),
    /// "decode.beam" and so on.
    TrainedCaptioner(const Workspace& workspace, const Run& run, std::optional<std::int64_t> step = {},
                     const Settings& overrides = {}, const Job& job = {});
    /// The pretrained `vlm` as it was published, with no run. `settings` are resolved ones of zero-shot.
    TrainedCaptioner(const Workspace& workspace, const Settings& settings, const Job& job);
    ~TrainedCaptioner();

    std::int64_t step() const;
    /// The run's, with the overrides.
    const Settings& settings() const;
    /// Of the files of its pretrained language model; empty without one.
    std::string backboneDigest() const;
    /// Whether it spells its words, as a pretrained captioner does.
    bool saysAnyWord() const;
    /// Else the words that it can say.
    std::vector<std::string> vocabulary() const;

    /// Nothing for an image that cannot be read.
    std::vector<std::optional<GeneratedCaption>>
    caption(const Domain& domain, const std::vector<std::size_t>& images, const Job& job);
    /// One entry for each word of `caption`, generated or typed. Throws InputError for a run that retrieves.
    std::vector<WordInsight> explain(const Domain& domain, std::size_t image, const std::string& caption);
    /// The same for the same arguments. Throws InputError for a run without critics, and for a sentence with
    /// no words or more than 100.
    CriticOpinion judge(const Domain& domain, std::size_t image, const std::string& sentence);
    /// The learned embeddings, of length 1; a row of zeros for an image that cannot be read.
    Matrix embed(const Domain& domain, const std::vector<std::size_t>& images, const Job& job);

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace crosscap

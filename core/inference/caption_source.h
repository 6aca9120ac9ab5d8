#pragma once

#include "decoding/decode_options.h"
#include "runs/run.h"
#include "support/job.h"
#include "support/matrix.h"
#include "text/flaws.h"
#include "text/house_style.h"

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

/// Who is to write captions: a run, or with none the server of "server.url", or else the pretrained `vlm`.
struct WriterChoice {
    std::string run;
    std::optional<std::int64_t> step;
    Settings
        settings;     ///< over the run's, or the defaults: the device, the precision, "decode.*" and the like
    HouseStyle style; ///< for openWriter

    bool operator==(const WriterChoice&) const = default;
};

/// The "style.*" of `chosen`, over those of the workspace.
HouseStyle houseStyle(const Workspace& workspace, const Settings& chosen);

/// `choice`, with the model of a server that is named without one. It asks the server for that.
WriterChoice withModelNamed(WriterChoice choice, const Job& job);

/// The run's or the model's name, with whatever else was chosen. Loads nothing.
std::string writerTitle(const Workspace& workspace, const WriterChoice& choice);

/// The resolved settings of the pretrained `vlm` in this workspace.
Settings pretrainedSettings(const Workspace& workspace, const Settings& chosen);

/// In the folder of a run of imported captions.
inline constexpr const char* importedCaptionsName = "imported_captions.json";
inline constexpr int importedVersion = 1;

/// A model, a store of sentences, a server or imported captions. It keeps its weights and its caches open,
/// and is for one thread at a time. Pictures are indices into a domain's items; for loose files, make a
/// Domain of them.
class CaptionSource {
public:
    virtual ~CaptionSource() = default;

    /// The run's, with what was chosen over them.
    const Settings& settings() const { return settings_; }
    /// Of its checkpoint, if it has one.
    std::optional<std::int64_t> step() const { return step_; }
    /// A digest of all that decides its captions.
    std::string identity(const Job& job) const;
    /// How many pictures it best takes at a time.
    virtual std::size_t batchSize() const { return 200; }
    /// The words that it has learned. Nothing if it is pretrained, and so knows any.
    virtual std::optional<std::vector<std::string>> vocabulary() const { return {}; }

    using Taker = std::function<void(std::size_t place, std::vector<GeneratedCaption> candidates)>;
    /// Hands `take` the caption of each picture that gets one, and after it others that were drawn or ranked
    /// next, up to `count` in all. It may do so on several threads, and what it has handed over stands if it
    /// then fails. A picture's candidates do not depend on the other pictures.
    void write(const Domain& domain, const std::vector<std::size_t>& pictures, std::size_t count,
               const Taker& take, const Job& job);
    /// The first of them.
    std::vector<std::optional<GeneratedCaption>>
    caption(const Domain& domain, const std::vector<std::size_t>& pictures, const Job& job);

    /// From now on its captions obey `style` or have Flaw::Style, and its prompt's variables are filled in.
    void personalize(const HouseStyle& style);
    /// Its prompt, if that differs from picture to picture; else empty.
    const std::string& variablePrompt() const { return variablePrompt_; }
    /// In each round, what is drawn differs.
    void setRound(std::uint64_t round) { round_ = round; }

    // A source that cannot do one of these throws InputError.
    /// One entry for each word of `caption`, generated or typed.
    virtual std::vector<WordInsight> explain(const Domain& domain, std::size_t picture,
                                             const std::string& caption);
    /// The same for the same arguments. The sentence has 1 to 100 words.
    virtual CriticOpinion judge(const Domain& domain, std::size_t picture, const std::string& sentence);
    /// The learned embeddings, of length 1; a row of zeros for a picture that cannot be read.
    virtual Matrix embed(const Domain& domain, const std::vector<std::size_t>& pictures, const Job& job);

protected:
    CaptionSource(Settings settings, std::optional<std::int64_t> step)
        : settings_(std::move(settings)), step_(step) {}

    /// write(), before the captions are fitted to the style.
    virtual void compose(const Domain& domain, const std::vector<std::size_t>& pictures, std::size_t count,
                         const Taker& take, const Job& job) = 0;
    const StyleRules& rules() const { return rules_; }
    std::uint64_t round() const { return round_; }

    /// Empty without any.
    virtual std::string weightsDigest(const Job& /*job*/) const { return {}; }

private:
    Settings settings_;
    std::optional<std::int64_t> step_;
    StyleRules rules_;
    std::string variablePrompt_;
    std::uint64_t round_ = 0;
};

/// Without a step, the checkpoint that the run's protocol selects.
std::unique_ptr<CaptionSource> openCaptionSource(const Workspace& workspace, const WriterChoice& choice,
                                                 const Job& job = {});

/// The same, to caption a user's own pictures in the style of `choice`. Throws InputError for imported
/// captions.
std::unique_ptr<CaptionSource> openWriter(const Workspace& workspace, WriterChoice choice, const Job& job);

} // namespace crosscap

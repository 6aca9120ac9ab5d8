#pragma once

#include "decoding/rollouts.h"
#include "methods/adaptation/joint_words.h"
#include "methods/adaptation/options.h"
#include "methods/method.h"

// The critics of "Show, Adapt and Tell", section 3.2. Sentences are padded [sentences, length] words, and
// more padding changes no result.
namespace crosscap {

/// A captioner's padded tokens as the padded words that critics read.
Tensor wordsOfTokens(const TextCodec& codec, const Tensor& tokens);

/// A convolutional sentence encoder with one highway layer.
class DomainCritic : public Module {
public:
    enum Class { Source, Target, Generated };

    DomainCritic(Initializer& init, std::int64_t vocabulary, const CriticOptions& options);

    /// Log probabilities of the classes: [sentences, 3] in fp32.
    Tensor operator()(const Tensor& sentences, const Pass& pass) const;
    /// The L2 penalty on the output layer.
    Tensor penalty() const;

private:
    /// [sentences, count] for each width of filter, before its bias.
    std::vector<Tensor> strongestWindows(const Tensor& sentences) const;

    CriticOptions options_;
    torch::ScalarType type_;
    std::shared_ptr<Embedding> embedding_;
    std::vector<std::shared_ptr<Linear>> filters_;
    std::shared_ptr<Linear> highway_;
    std::shared_ptr<Linear> output_;
};

/// Equations 7 to 9. With ModelShape::jointWidth, the classes' logits also have a term in the joint cosine.
class MultimodalCritic : public Module {
public:
    enum Class { Paired, Unpaired, Generated };

    MultimodalCritic(Initializer& init, const ModelShape& shape, const CriticOptions& options);

    /// The two factors of equation 8, each [rows, width].
    Tensor imageCodes(const ImageBatch& images, const Pass& pass) const;
    Tensor sentenceCodes(const Tensor& sentences, const Pass& pass) const;
    /// Log probabilities of the classes, in fp32, for codes that broadcast against each other.
    Tensor operator()(const Tensor& imageCodes, const Tensor& sentenceCodes) const;

    /// Null without a joint space.
    JointWords* joint() const { return joint_.get(); }

private:
    CriticOptions options_;
    std::shared_ptr<Embedding> embedding_;
    std::shared_ptr<Linear> inputGates_;
    std::shared_ptr<Linear> recurrentGates_;
    std::shared_ptr<Linear> image_;
    std::shared_ptr<Linear> sentence_;
    std::shared_ptr<Linear> output_;
    std::shared_ptr<JointWords> joint_;
    Tensor jointSlopes_; ///< of each class
};

class Critics : public Module {
public:
    Critics(Initializer& init, const ModelShape& shape, const CriticOptions& options);

    /// Null if it is switched off.
    DomainCritic* domain() const { return domain_.get(); }
    MultimodalCritic* multimodal() const { return multimodal_.get(); }

    /// Each critic's [sentences, 3] log probabilities; undefined for one that is switched off.
    struct Verdicts {
        Tensor domain;
        Tensor multimodal;

        /// Of C_d(target) times C_m(paired) to this power.
        Tensor logReward(double multimodalPower = 1) const;
    };
    /// `owners` says which of `images` each sentence describes. Without gradients.
    Verdicts judge(const ImageBatch& images, const Tensor& sentences, const Tensor& owners) const;

    /// Of a captioner's tokens. Refers to these critics.
    SentenceScorer scorer(const TextCodec& codec, const ImageBatch& images, RewardScale scale,
                          double multimodalPower = 1) const;

private:
    std::shared_ptr<DomainCritic> domain_;
    std::shared_ptr<MultimodalCritic> multimodal_;
};

/// A method that keeps critics with its weights, and can plan with them.
class CriticMethod : public Method {
public:
    explicit CriticMethod(MethodContext& context);

    Critics* critics() const { return critics_.get(); }

    std::vector<Decoded> generate(const Captioner& captioner, const ImageBatch& images,
                                  const DecodeOptions& options, const PictureSeeds& seeds) const override;

private:
    std::shared_ptr<Critics> critics_;
    TextCodec codec_;
};

} // namespace crosscap

#pragma once

#include "decoding/decode.h"
#include "text/codec.h"
#include "text/house_style.h"

namespace crosscap {

/// Makes any decoder obey a house style. StyleRules::fitted does the rest: it adds the ending, and drops the
/// sentence in which a caption passed its limit.
class StyleGuide {
public:
    StyleGuide(StyleRules rules, const TextCodec& codec);

    /// Forces the start, forbids each token that completes a banned phrase, and ends what is too long. The
    /// arguments are those of forbidWords.
    void steer(Tensor& logProbabilities, const Tensor& said, const DecodeOptions& options) const;

    /// Ends each caption whose first sentence is too long, or that loops, where the model likes a full stop
    /// best.
    void closeEarly(const Captioner& model, const ImageBatch& images, std::vector<Decoded>& captions) const;

private:
    bool isAllowed(const WordIds& caption) const;
    void forbidBanned(Tensor& logProbabilities, std::vector<WordIds> said, std::int64_t wanted) const;
    /// `logProbabilities` are the model's at each place of the caption.
    void closeAtBestPlace(Decoded& caption, const Tensor& logProbabilities) const;

    StyleRules rules_;
    TextCodec codec_;
    WordIds start_; ///< of the opening phrase; empty for a trigger word, which is put in front afterwards
};

} // namespace crosscap

#pragma once

#include "decoding/decode_options.h"
#include "models/captioner.h"

#include <functional>
#include <vector>

namespace crosscap {

struct Decoded {
    WordIds words;                       ///< the captioner's tokens: the end token comes last
    std::vector<float> logProbabilities; ///< the model's, of each of them
    std::vector<Decider> deciders;       ///< of each of them; only planning fills it
};

/// One caption for each image, by the decoder that `options` names. Only sampling draws from `random`.
/// Planning needs critics, so here it throws InputError.
std::vector<Decoded> decode(const Captioner& model, const Encoded& encoded, const DecodeOptions& options,
                            Random& random);

/// Picks one word for each row of [captions, vocabulary] log probabilities, in which forbidden words are at
/// minus infinity. `said` is [captions, words so far]. An image whose captions have all ended may be left
/// out.
using WordChooser = std::function<Tensor(const Tensor& logProbabilities, const Tensor& said)>;

/// Any decoder that settles one word at a time.
std::vector<Decoded> decodeWordByWord(const Captioner& model, const Encoded& encoded,
                                      std::int64_t captionsPerImage, const DecodeOptions& options,
                                      const WordChooser& choose);

/// One index for each row of log probabilities, which need not sum to 1.
Tensor drawWords(const Tensor& logProbabilities, Random& random);

} // namespace crosscap

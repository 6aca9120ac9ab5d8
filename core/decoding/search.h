#pragma once

#include "decoding/decode.h"

// What the decoders share. All of it stays on the model's device.
namespace crosscap {

/// Sets to minus infinity the tokens that may not come at `position`. From `mostTokens` on only the end token
/// may, so every caption ends.
void forbidTokens(Tensor& logProbabilities, std::int64_t position, std::int64_t mostTokens,
                  bool blockUnknown);

/// The same for what may not follow `said` ([captions, tokens so far]), with the limits of `options` on
/// words.
void forbidWords(const Captioner& model, Tensor& logProbabilities, const Tensor& said,
                 const DecodeOptions& options);

/// The `count` likeliest tokens of each row, after their log probabilities.
std::tuple<Tensor, Tensor> likeliestTokens(const Tensor& logProbabilities, std::int64_t count);

/// Whether all of `finished` is true. Asking makes the host wait for a GPU, so there it asks at few
/// positions.
bool allFinished(const Tensor& finished, std::int64_t position);

/// Cuts what `state` holds of each image. Its captions must be selected to match.
void selectImages(DecoderState& state, const Tensor& images);

/// The rows that stay in a batch when the images whose captions have all `finished` leave it, to which
/// `state` is cut. Undefined while all stay: with a small model, or on a GPU, finding them costs more than it
/// saves.
Tensor dropFinishedImages(const Captioner& model, DecoderState& state, const Tensor& finished,
                          std::int64_t captionsPerImage);

/// [images, count] draws in (0, 1] for these images of a batch. Each `stream` has others.
Tensor drawsOfImages(const PictureSeeds& seeds, const Tensor& images, std::int64_t count,
                     std::uint64_t stream = 0);

/// From padded [captions, length] words and their log probabilities.
std::vector<Decoded> decodedRows(const Tensor& words, const Tensor& logProbabilities);

std::vector<Decoded> beamSearch(const Captioner& model, const Encoded& encoded, const DecodeOptions& options);

} // namespace crosscap

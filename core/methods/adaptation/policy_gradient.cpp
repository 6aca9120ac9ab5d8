#include "methods/adaptation/policy_gradient.h"

namespace crosscap {
namespace {

/// Q less a baseline that does not depend on the word: [sentences, length], from prefixValues().
Tensor advantages(const Tensor& values, const AdversarialOptions& options) {
    Tensor actionValues = values.slice(1, 1);
    switch (options.baseline) {
    case RewardBaseline::Prefix:
        return actionValues - values.slice(1, 0, -1);
    case RewardBaseline::Others: {
        // The image's other sentences, or without any those of the other images.
        const std::int64_t group = options.samples > 1 ? options.samples : values.size(0);
        const Tensor grouped = actionValues.unflatten(0, {-1, group});
        return (grouped - (grouped.sum(1, true) - grouped) / std::max<std::int64_t>(group - 1, 1))
            .flatten(0, 1);
    }
    case RewardBaseline::None:
        break;
    }
    return actionValues;
}

} // namespace

PolicyGradient policyGradient(const Captioner& model, const ImageBatch& images, const SentenceScorer& scorer,
                              const AdversarialOptions& options, Random& random, const Pass& pass) {
    const Encoded encoded = model.encode(images, pass);
    Tensor states;
    const Tensor sentences =
        sampleSentences(model, encoded, options.samples, options.maxWords, random, pass, &states);
    const Tensor values =
        prefixValues(model, encoded, sentences, scorer, {options.rollouts, options.maxWords}, random);

    const Tensor places = (sentences != Vocabulary::pad).flatten().nonzero().flatten();
    const Tensor policy =
        policyOf(model.predict(states.flatten(0, 1).index_select(0, places)),
                 places.remainder(sentences.size(1)), options.maxWords); // [words, vocabulary]
    const Tensor said = policy.gather(1, sentences.take(places).unsqueeze(1)).flatten();
    const auto count = static_cast<double>(sentences.size(0));
    // Equation 5 without its further factor of the word's probability, which sampling has already applied.
    return {.sentences = sentences,
            .loss = -(said * advantages(values, options).take(places)).sum() / count,
            .entropy = -(policy.exp() * policy).sum() / count,
            .words = static_cast<double>(places.size(0)) / count};
}

} // namespace crosscap

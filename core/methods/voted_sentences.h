#pragma once

#include "features/sentence_store.h"
#include "support/settings.h"

namespace crosscap {

/// For the prompt of each picture, the `count` sentences of the target's `store` that win its vote, the best
/// first. They vote as for the pseudo-pairs of a run with `settings`. `areTrainedOn` says that these are the
/// target's training pictures.
std::vector<std::vector<std::size_t>> votedSentences(const SentenceStore& store,
                                                     std::span<const SentenceStore::Query> pictures,
                                                     std::int64_t count, const Settings& settings,
                                                     bool areTrainedOn, const Job& job);

} // namespace crosscap

#pragma once

#include "methods/retrieval/consensus.h"
#include "support/settings.h"

namespace crosscap {

struct RetrievalOptions {
    std::int64_t sentences = 2000;
    std::int64_t pictures = 200;
    std::int64_t neighbours = 300;
    double temperature = 0.04;
    double centring = 0.5;

    void declare(SettingsBinder& settings);
};

struct Retrieved {
    struct Neighbour {
        std::size_t sentence = 0; ///< in the store
        float cosine = 0;
        float weight = 0; ///< its share of the vote
    };

    std::size_t sentence = 0;
    std::vector<Neighbour> neighbours; ///< the heaviest first
};

/// Captions a picture with the one of its nearest sentences that agrees most with the others. Safe on any
/// thread.
class Retriever {
public:
    Retriever(SentenceStore store, const RetrievalOptions& options);

    const SentenceStore& store() const { return store_; }

    /// `owner` is the picture's pictureKey. Nothing if it owns every sentence.
    std::optional<Retrieved> retrieve(std::span<const float> picture, std::uint64_t owner) const;

private:
    SentenceStore store_;
    RetrievalOptions options_;
    Consensus consensus_;
};

} // namespace crosscap

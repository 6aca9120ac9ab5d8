#pragma once

#include "features/features.h"

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace crosscap {

/// The share of its bias that a retrieved sentence loses, unless a setting says otherwise.
inline constexpr double usualCentring = 0.5;

struct StoredSentence {
    std::string text;
    std::int64_t count = 1;            ///< how often the data has it
    std::vector<std::uint64_t> owners; ///< pictureKey of each picture that it was written for
    /// What it loses in a search: its mean cosine with the training pictures or, in a store of the target's
    /// alone, what balances its use.
    float bias = 0;
};

/// Sentences to choose among, with their vectors in a joint space. Only the split guard can make one, so it
/// holds nothing that a run's protocol forbids.
class SentenceStore {
public:
    struct Hit {
        std::size_t sentence = 0;
        float cosine = 0;
        float nearness = 0; ///< what it was ranked by
    };

    /// As JointSpace gives them.
    const std::string& encoder() const { return encoder_; }
    const std::string& space() const { return space_; }
    const std::vector<StoredSentence>& sentences() const { return sentences_; }
    const Matrix& vectors() const { return vectors_; }
    /// matchLead() with the target's pictures, of a store of its unpaired sentences that was just made.
    std::optional<double> lead() const { return lead_; }

    /// Throws InputError unless `space` is its own.
    void checkSpace(const std::string& space) const;

    struct Query {
        std::span<const float> vector;  ///< empty for a picture that has none, which is passed over
        const fs::path* file = nullptr; ///< of the picture, which gets no sentence that was written for it
    };
    /// Hands `take` the `count` nearest sentences of each query, nearest first, on several threads at once.
    /// `centring` is the share of its bias that a sentence loses.
    void search(std::span<const Query> queries, std::size_t count, double centring,
                const std::function<void(std::size_t query, std::vector<Hit>)>& take) const;

private:
    friend class StoreGuard;
    SentenceStore(std::string encoder, std::string space, std::vector<StoredSentence> sentences,
                  Matrix vectors)
        : encoder_(std::move(encoder)), space_(std::move(space)), sentences_(std::move(sentences)),
          vectors_(std::move(vectors)) {}

    std::string encoder_;
    std::string space_;
    std::vector<StoredSentence> sentences_;
    Matrix vectors_;
    std::optional<double> lead_;
};

/// `pictures` has their vectors by the index of the item.
std::vector<SentenceStore::Query> queriesOf(const Domain& domain, const std::vector<std::size_t>& items,
                                            const UnitVectors& pictures);

/// The first `most` different ones of `texts` that have a word, trimmed, in an order that only `seed`
/// decides. So stores of any size share their cached vectors.
std::vector<std::string> drawSentences(const std::vector<std::string>& texts, std::size_t most,
                                       std::uint64_t seed);

/// Of a picture's content, so that it is known under any name. 0 for one that cannot be read.
std::uint64_t pictureKey(const fs::path& file);

} // namespace crosscap

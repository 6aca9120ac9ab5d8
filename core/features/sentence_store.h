#pragma once

#include "support/files.h"
#include "support/matrix.h"

#include <cstdint>
#include <optional>
#include <string>

namespace crosscap {

struct StoredSentence {
    std::string text;
    std::int64_t count = 1;            ///< how often the data has it
    std::vector<std::uint64_t> owners; ///< pictureKey of each picture that it was written for
    float usualCosine = 0;             ///< how near it is to the training pictures as a whole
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

    /// Throws InputError unless `space` is its own.
    void checkSpace(const std::string& space) const;

    /// Nearest first, and never one that `owner` owns. `centring` is the share of a sentence's usual cosine
    /// that is taken off, which demotes those that are near everything.
    std::vector<Hit> nearest(std::span<const float> picture, std::uint64_t owner, std::size_t count,
                             double centring) const;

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
};

/// Of a picture's content, so that it is known under any name. 0 for one that cannot be read.
std::uint64_t pictureKey(const fs::path& file);

} // namespace crosscap

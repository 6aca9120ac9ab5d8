#pragma once

#include "features/joint_space.h"

namespace crosscap {

/// Where to look.
struct SearchScope {
    std::shared_ptr<const Domain> domain;
    ItemChoice items;

    bool operator==(const SearchScope&) const = default;
};

struct SearchMatch {
    std::shared_ptr<const Domain> domain;
    std::size_t item = 0;
    float score = 0; ///< the cosine with the query
};

/// Finds pictures by what they show, captioned or not. It keeps its model and the last scopes' vectors, so
/// only the first search waits for those. For one thread at a time.
class PictureSearch {
public:
    PictureSearch(const EncoderOptions& options, const fs::path& cacheFolder, const Job& job)
        : space_(options, cacheFolder, job) {}

    const std::string& encoder() const { return space_.encoder(); }

    /// Computes the vectors that the cache lacks. Throws InputError if there is no picture to look at.
    void lookIn(const std::vector<SearchScope>& scopes, const Job& job);

    /// The best first.
    std::vector<SearchMatch> describedAs(const std::string& text, std::size_t count, const Job& job);
    std::vector<SearchMatch> like(const fs::path& picture, std::size_t count, const Job& job);

private:
    std::vector<SearchMatch> nearestTo(std::span<const float> query, std::size_t count) const;

    JointSpace space_;
    std::vector<SearchScope> scopes_;
    std::vector<std::shared_ptr<const UnitVectors>> vectors_; ///< of each scope
};

} // namespace crosscap

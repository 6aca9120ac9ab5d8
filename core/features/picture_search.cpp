#include "features/picture_search.h"

#include "features/encoders.h"
#include "support/strings.h"

#include <algorithm>

namespace crosscap {

void PictureSearch::lookIn(const std::vector<SearchScope>& scopes, const Job& job) {
    if (scopes == scopes_ && !scopes.empty()) {
        return;
    }
    std::vector<std::shared_ptr<const UnitVectors>> vectors;
    std::size_t pictures = 0;
    for (const SearchScope& scope : scopes) {
        std::vector<std::size_t> items = cache::chosenItems(*scope.domain, scope.items);
        std::erase_if(items, [&](std::size_t item) { return scope.domain->items[item].file.empty(); });
        pictures += items.size();
        vectors.push_back(space_.pictures(*scope.domain, std::move(items), job));
    }
    if (pictures == 0) {
        throw InputError("there are no picture files to search");
    }
    scopes_ = scopes;
    vectors_ = std::move(vectors);
}

std::vector<SearchMatch> PictureSearch::describedAs(const std::string& text, std::size_t count,
                                                    const Job& job) {
    if (trimmed(text).empty()) {
        throw InputError("describe the pictures to look for");
    }
    return nearestTo(space_.query(text, job), count);
}

std::vector<SearchMatch> PictureSearch::like(const fs::path& picture, std::size_t count, const Job& job) {
    const Domain alone{.name = "the query", .items = {{.image = picture.filename(), .file = picture}}};
    return nearestTo(space_.pictures(alone, {}, job)->vector(0), count);
}

std::vector<SearchMatch> PictureSearch::nearestTo(std::span<const float> query, std::size_t count) const {
    struct Scored {
        float distance; ///< minus the cosine, so that the best sort first and ties keep their order
        std::size_t scope;
        std::size_t item;

        auto operator<=>(const Scored&) const = default;
    };
    std::vector<Scored> all;
    for (std::size_t scope = 0; scope < vectors_.size(); ++scope) {
        for (std::size_t item = 0; item < vectors_[scope]->size(); ++item) {
            if (const std::span<const float> vector = vectors_[scope]->vector(item); !vector.empty()) {
                all.push_back({-cosine(query, vector), scope, item});
            }
        }
    }
    std::vector<Scored> best(std::min(count, all.size()));
    std::partial_sort_copy(all.begin(), all.end(), best.begin(), best.end());
    return mapped(best, [&](const Scored& one) {
        return SearchMatch{scopes_[one.scope].domain, one.item, -one.distance};
    });
}

} // namespace crosscap

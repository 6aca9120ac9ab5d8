#include "data/splits.h"

#include "support/hash.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace crosscap {
namespace {

/// An image's place in [0, 1), which its group shares. It depends on no other image, so adding or losing one
/// moves no other.
double placeOf(const Item& item, std::uint64_t seed) {
    return static_cast<double>(hash64(item.group.empty() ? item.id : item.group, seed) >> 11U) * 0x1p-53;
}

/// Takes from `pool` the images whose `place` is below `share`: at least one, if one is still left to train
/// on.
template <class Place>
std::vector<std::size_t> draw(std::vector<std::size_t>& pool, double share, const Place& place) {
    std::vector<std::size_t> drawn;
    if (share <= 0 || pool.size() < 2) {
        return drawn;
    }
    const double first = place(std::ranges::min(pool, {}, place));
    const double last = place(std::ranges::max(pool, {}, place));
    const auto isDrawn = [&](std::size_t index) {
        const double own = place(index);
        return own != last && (own == first || own < share);
    };
    std::ranges::copy_if(pool, std::back_inserter(drawn), isDrawn);
    std::erase_if(pool, isDrawn);
    return drawn;
}

} // namespace

DomainSplit splitDomain(const Domain& domain, const SplitOptions& options) {
    DomainSplit split;
    std::vector<std::size_t> unassigned;
    for (std::size_t index = 0; index < domain.items.size(); ++index) {
        const std::optional<Split> given = domain.items[index].split;
        (!given                   ? unassigned
         : *given == Split::Train ? split.train
         : *given == Split::Val   ? split.val
                                  : split.test)
            .push_back(index);
    }
    // Where a data set lists its training images, those in no list are not part of its protocol.
    if (split.train.empty()) {
        split.train = std::move(unassigned);
    }

    const auto place = [&](std::size_t index) { return placeOf(domain.items[index], options.seed); };
    if (split.test.empty() && !domain.drawsNoSplits) {
        split.test = draw(split.train, options.testShare, place);
    }
    if (split.val.empty() && !domain.drawsNoSplits) {
        // From the other end, so that changing one share leaves the other split as it is.
        split.val =
            draw(split.train, options.validationShare, [&](std::size_t index) { return 1 - place(index); });
    }

    if (options.trainCap > 0 && std::cmp_greater(split.train.size(), options.trainCap)) {
        std::ranges::nth_element(split.train, split.train.begin() + options.trainCap, {},
                                 [&](std::size_t index) { return std::pair(place(index), index); });
        split.train.resize(options.trainCap);
        std::ranges::sort(split.train);
    }

    // After the cap, so that excluding a leak lets in no image that the audit has not seen.
    const std::unordered_set<std::string> excluded(options.excluded.begin(), options.excluded.end());
    if (!excluded.empty()) {
        for (std::vector<std::size_t>* part : {&split.train, &split.val, &split.test}) {
            std::erase_if(*part, [&](std::size_t index) {
                return excluded.contains(domain.name + '/' + domain.items[index].id);
            });
        }
    }
    return split;
}

} // namespace crosscap

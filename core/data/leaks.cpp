#include "data/leaks.h"

#include "support/parallel.h"

#include <algorithm>
#include <atomic>
#include <bit>

namespace crosscap {
namespace {

constexpr int farthest = 7; ///< bits

struct Picture {
    const Domain* domain = nullptr;
    std::size_t item = 0;
    Split split = Split::Train;
    bool ofTarget = false;
    Signature signature;

    AuditedImage described() const { return {domain->name, item, domain->items[item].id, split}; }
};

/// Two hashes within 7 bits differ in at most one bit of one of their four quarters, so 68 look-ups find
/// them.
class HashIndex {
public:
    void add(const Picture& picture) {
        for (unsigned quarter = 0; quarter < 4; ++quarter) {
            buckets_[bucketOf(picture.signature.hash, quarter)].push_back(&picture);
        }
    }

    /// May visit a picture more than once.
    template <class Visitor>
    void visitNear(std::uint64_t hash, const Visitor& visit) const {
        for (unsigned quarter = 0; quarter < 4; ++quarter) {
            for (unsigned bit = 0; bit <= 16; ++bit) {
                for (const Picture* picture : buckets_[bucketOf(hash, quarter) ^ (1U << bit & 0xFFFFU)]) {
                    if (const int distance = std::popcount(hash ^ picture->signature.hash);
                        distance <= farthest) {
                        visit(*picture, distance);
                    }
                }
            }
        }
    }

private:
    static std::size_t bucketOf(std::uint64_t hash, unsigned quarter) {
        return quarter << 16U | (hash >> (16 * quarter) & 0xFFFFU);
    }

    std::vector<std::vector<const Picture*>> buckets_{std::size_t{4} << 16U};
};

std::optional<LeakKind> lineBetween(const Picture& seen, const Picture& heldOut) {
    if (!seen.ofTarget && heldOut.ofTarget && seen.split != Split::Test) {
        return LeakKind::SourceAndTarget; // the target may be scored whole
    }
    const bool isScored = heldOut.split != Split::Train && (heldOut.ofTarget || !seen.ofTarget);
    return seen.split == Split::Train && isScored ? std::optional(LeakKind::TrainAndTest) : std::nullopt;
}

auto nearness(const Leak& leak) {
    return std::tuple(!leak.identical, leak.distance, leak.kind);
}

std::optional<Leak> nearestLeak(const Picture& seen, const HashIndex& index) {
    std::optional<Leak> nearest;
    index.visitNear(seen.signature.hash, [&](const Picture& other, int distance) {
        const std::optional<LeakKind> kind = lineBetween(seen, other);
        const bool identical = seen.signature.content == other.signature.content;
        if (kind && (!nearest || std::tuple(!identical, distance, *kind) < nearness(*nearest)) &&
            looksAlike(seen.signature, other.signature)) {
            nearest = Leak{*kind, seen.described(), other.described(), identical, distance};
        }
    });
    return nearest;
}

/// Returns how many could not be read.
std::size_t addPictures(const Domain& domain, bool isTarget, const SplitOptions& options,
                        const fs::path& cacheFolder, const Job& job, std::vector<Picture>& pictures) {
    const DomainSplit split = splitDomain(domain, options);
    std::vector<std::size_t> items = split.train;
    append(items, split.val);
    append(items, split.test);
    const Signatures signatures = signaturesOf(domain, items, cacheFolder, job);
    for (std::size_t index = 0; index < items.size(); ++index) {
        const Split part = index < split.train.size()                      ? Split::Train
                           : index < split.train.size() + split.val.size() ? Split::Val
                                                                           : Split::Test;
        if (signatures[index]) {
            pictures.push_back({&domain, items[index], part, isTarget, *signatures[index]});
        }
    }
    return std::ranges::count_if(signatures, [](const auto& signature) { return !signature; });
}

} // namespace

std::vector<std::string> LeakAudit::exclusions() const {
    std::vector<std::string> names =
        mapped(leaks, [&](const Leak& leak) { return leak.seen.domain + '/' + leak.seen.id; });
    std::ranges::sort(names);
    return names;
}

std::vector<bool> haveCopies(const Signatures& pictures, const std::vector<const Signature*>& others) {
    std::vector<Picture> indexed(pictures.size());
    HashIndex index;
    for (std::size_t place = 0; place < pictures.size(); ++place) {
        if (const std::optional<Signature>& signature = pictures[place]) {
            indexed[place] = {.item = place, .signature = *signature};
            index.add(indexed[place]);
        }
    }
    std::vector<bool> copied(pictures.size());
    for (const Signature* other : others) {
        index.visitNear(other->hash, [&](const Picture& picture, int /*distance*/) {
            copied[picture.item] = copied[picture.item] || looksAlike(*other, picture.signature);
        });
    }
    return copied;
}

LeakAudit auditLeaks(const std::vector<std::shared_ptr<const Domain>>& sources,
                     const std::shared_ptr<const Domain>& target, const SplitOptions& split,
                     const fs::path& cacheFolder, const Job& job) {
    LeakAudit audit;
    std::vector<Picture> pictures;
    for (const std::shared_ptr<const Domain>& source : sources) {
        audit.unreadable += addPictures(*source, false, split, cacheFolder, job, pictures);
    }
    if (target) {
        SplitOptions whole = split;
        whole.trainCap = 0; // any image of the target may be scored
        audit.unreadable += addPictures(*target, true, whole, cacheFolder, job, pictures);
    }
    audit.compared = pictures.size();

    HashIndex index;
    for (const Picture& picture : pictures) {
        if (picture.ofTarget || picture.split != Split::Train) {
            index.add(picture);
        }
    }
    std::vector<std::optional<Leak>> found(pictures.size());
    std::atomic<std::int64_t> done = 0;
    parallelFor(pictures.size(), [&](std::size_t seen) {
        job.advance("Looking for copies", done++, std::ssize(pictures));
        found[seen] = nearestLeak(pictures[seen], index);
    });
    for (std::optional<Leak>& leak : found) {
        if (leak) {
            audit.leaks.push_back(std::move(*leak));
        }
    }
    std::ranges::stable_sort(audit.leaks, {}, nearness);
    return audit;
}

} // namespace crosscap

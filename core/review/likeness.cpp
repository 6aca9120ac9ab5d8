#include "review/likeness.h"

#include "data/splits.h"
#include "gap/linear_algebra.h"
#include "support/hash.h"
#include "training/experiment.h"

#include <queue>

namespace crosscap {
namespace {

std::vector<std::size_t> itemsWithFiles(const Domain& pictures, const std::vector<std::size_t>& items) {
    return filtered(items, [&](std::size_t item) { return !pictures.items[item].file.empty(); });
}

Centring centringOfSome(JointSpace& space, const Domain& pictures, const Job& job) {
    constexpr std::size_t enoughForAMean = 100;
    const std::vector<std::size_t> some =
        drawnItems(pictures, itemsWithFiles(pictures, firstIndices(pictures.items.size())), enoughForAMean);
    if (some.empty()) {
        throw InputError("similar pictures cannot be found, since there are only features or captions");
    }
    return Centring(space.pictures(pictures, some, job)->rows(some));
}

} // namespace

std::vector<std::size_t> learnableItems(const Workspace& workspace, const CaptionList& list) {
    const Domain& pictures = *list.pictures;
    std::vector<std::size_t> items;
    for (const ListedCaption& caption : list.captions) {
        if (!caption.marks.rejected && (items.empty() || items.back() != caption.item)) {
            items.push_back(caption.item);
        }
    }
    if (list.isDataSet) {
        const DomainSplit split =
            splitDomain(pictures, readOptions<SplitOptions>(workspace.defaults(allSettings())));
        std::erase_if(items, [&](std::size_t item) {
            return std::ranges::binary_search(split.val, item) ||
                   std::ranges::binary_search(split.test, item);
        });
    }
    return itemsWithFiles(pictures, items);
}

std::vector<std::size_t> drawnItems(const Domain& pictures, std::vector<std::size_t> items,
                                    std::size_t most) {
    std::ranges::sort(items, {}, [&](std::size_t item) { return hash64(pictures.items[item].id); });
    items.resize(std::min(items.size(), most));
    std::ranges::sort(items);
    return items;
}

std::vector<std::size_t> typicalRows(const Matrix& directions, const Job& job) {
    Matrix cosines;
    dotProducts(directions, directions, cosines);
    std::vector<float> nearest(directions.rows);
    const auto gainOf = [&](std::size_t row) {
        return std::transform_reduce(nearest.begin(), nearest.end(), cosines.row(row).begin(), 0.0F,
                                     std::plus(),
                                     [](float had, float offered) { return std::max(offered - had, 0.0F); });
    };
    // A gain never grows, so only the row that led when it was last looked at needs a new look (Minoux 1978).
    std::priority_queue<std::pair<float, std::size_t>> waiting;
    for (std::size_t row = 0; row < directions.rows; ++row) {
        waiting.emplace(gainOf(row), row);
    }
    std::vector<std::size_t> order;
    while (!waiting.empty()) {
        job.throwIfStopped();
        const std::size_t row = waiting.top().second;
        waiting.pop();
        if (const float gain = gainOf(row); !waiting.empty() && gain < waiting.top().first) {
            waiting.emplace(gain, row);
            continue;
        }
        order.push_back(row);
        std::ranges::transform(nearest, cosines.row(row), nearest.begin(),
                               [](float had, float offered) { return std::max(had, offered); });
    }
    return order;
}

SimilarCaptions::SimilarCaptions(const Workspace& workspace, std::shared_ptr<const Domain> pictures,
                                 const Job& job)
    : pictures_(std::move(pictures)), space_(workspaceEncoders(workspace), workspace.cacheFolder(), job),
      centring_(centringOfSome(space_, *pictures_, job)), directions_(pictures_->items.size()) {}

void SimilarCaptions::computeMissing(const std::vector<std::size_t>& items, const Job& job) {
    const std::vector<std::size_t> missing =
        filtered(items, [&](std::size_t item) { return directions_[item].empty(); });
    if (missing.empty()) {
        return;
    }
    // As a domain of their own, so that the work does not grow with the size of the review.
    const Domain some{.name = pictures_->name,
                      .items = mapped(missing, [&](std::size_t item) { return pictures_->items[item]; })};
    Matrix found(missing.size(), space_.width());
    ignoreInputError([&] { // none of them can be read
        found = centring_.turned(space_.pictures(some, {}, job)->rows(firstIndices(missing.size())));
    });
    for (std::size_t row = 0; row < missing.size(); ++row) {
        directions_[missing[row]].assign(found.row(row).begin(), found.row(row).end());
    }
}

std::vector<Candidate> SimilarCaptions::offers(std::size_t item, const ReviewedCaptions& reviewed,
                                               const Job& job) {
    constexpr std::size_t mostOffers = 3;
    // Someone who accepts a whole folder at once does not want to wait until all of it is embedded.
    std::vector<std::size_t> needed = mapped(reviewed, &ReviewedCaptions::value_type::first);
    const std::size_t known =
        std::erase_if(needed, [&](std::size_t one) { return !directions_[one].empty(); });
    needed.resize(std::min(needed.size(), mostComparedPictures - std::min(known, mostComparedPictures)));
    appendOnce(needed, item);
    computeMissing(needed, job);
    std::priority_queue<std::pair<float, std::size_t>> nearest;
    for (std::size_t place = 0; place < reviewed.size(); ++place) {
        if (const std::size_t other = reviewed[place].first; other != item && !directions_[other].empty()) {
            nearest.emplace(cosine(directions_[item], directions_[other]), place);
        }
    }
    std::vector<Candidate> offered;
    for (; !nearest.empty() && offered.size() < mostOffers; nearest.pop()) {
        const auto& [other, text] = reviewed[nearest.top().second];
        if (!contains(offered, pictures_->items[other].id, &Candidate::picture) &&
            !contains(offered, text, [](const Candidate& one) { return one.taken.text; })) {
            offered.push_back({Candidate::Kind::Similar,
                               {text, Origin::Accepted, "nearest"},
                               {},
                               pictures_->items[other].id});
        }
    }
    return offered;
}

} // namespace crosscap

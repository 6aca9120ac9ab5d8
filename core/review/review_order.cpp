#include "review/review_order.h"

#include "review/likeness.h"
#include "support/parallel.h"
#include "training/experiment.h"

#include <limits>

namespace crosscap {
namespace {

using Measures = std::vector<std::optional<float>>;

std::shared_ptr<const UnitVectors> vectorsOfItems(JointSpace& space, const CaptionList& list,
                                                  std::vector<std::size_t> items, const Job& job) {
    std::erase_if(items, [&](std::size_t item) { return list.pictures->items[item].file.empty(); });
    if (items.empty()) {
        throw InputError("this order needs the pictures, and there are only their features or captions");
    }
    return space.pictures(*list.pictures, items, job);
}

std::shared_ptr<const UnitVectors> vectorsOfPictures(JointSpace& space, const CaptionList& list,
                                                     const Job& job) {
    return vectorsOfItems(space, list, mapped(list.captions, &ListedCaption::item), job);
}

/// Its place in that order, for the first caption of each picture that was compared.
Measures typicalPlacesOf(const Workspace& workspace, JointSpace& space, const CaptionList& list,
                         const Job& job) {
    const std::vector<std::size_t> items =
        drawnItems(*list.pictures, learnableItems(workspace, list), mostComparedPictures);
    const Matrix vectors = vectorsOfItems(space, list, items, job)->rows(items);
    Measures ofPictures(list.pictures->items.size());
    float place = 0;
    for (const std::size_t row : typicalRows(Centring(vectors).turned(vectors), job)) {
        ofPictures[items[row]] = ++place;
    }
    return mapped(list.captions,
                  [&](const ListedCaption& caption) { return std::exchange(ofPictures[caption.item], {}); });
}

Measures matchesOf(JointSpace& space, const CaptionList& list, const Job& job) {
    std::vector<std::size_t> places = firstIndices(list.captions.size());
    std::erase_if(places, [&](std::size_t place) { return list.captions[place].text.empty(); });
    if (places.empty()) {
        throw InputError("there are no captions yet to match with the pictures");
    }
    const std::vector<std::string> texts =
        mapped(places, [&](std::size_t place) { return asPhotoText(list.captions[place].text); });
    const auto pictures = vectorsOfPictures(space, list, job);
    const auto sentences = space.sentences(texts, job);
    Measures cosines(list.captions.size());
    for (std::size_t row = 0; row < places.size(); ++row) {
        if (const std::span<const float> picture = pictures->vector(list.captions[places[row]].item);
            !picture.empty()) {
            cosines[places[row]] = cosine(picture, sentences->vector(row));
        }
    }
    return cosines;
}

/// Farthest-point traversal (Gonzalez 1985). For each picture, its cosine with the nearest of those before
/// it, which never falls along the way. Each step passes over all pictures, so after some hundreds the rest
/// keep their cosine with those.
Measures likenessesOf(const UnitVectors& pictures, const Job& job) {
    constexpr std::size_t mostSteps = 500;
    constexpr std::size_t block = 4096;
    std::vector<std::size_t> open = firstIndices(pictures.size());
    std::erase_if(open, [&](std::size_t item) { return pictures.vector(item).empty(); });
    Measures nearest(pictures.size());
    for (const std::size_t item : open) {
        nearest[item] = -1.0F;
    }
    for (std::size_t step = 0; step < mostSteps && !open.empty(); ++step) {
        job.advance("Ordering the pictures", static_cast<std::int64_t>(step), mostSteps);
        const auto next =
            std::ranges::min_element(open, {}, [&](std::size_t item) { return *nearest[item]; });
        const std::span<const float> taken = pictures.vector(*next);
        open.erase(next);
        parallelFor((open.size() + block - 1) / block, [&](std::size_t part) {
            for (std::size_t place = part * block; place < std::min(open.size(), (part + 1) * block);
                 ++place) {
                nearest[open[place]] =
                    std::max(*nearest[open[place]], cosine(taken, pictures.vector(open[place])));
            }
        });
    }
    return nearest;
}

Measures measuresOf(const Workspace& workspace, const CaptionList& list, ReviewOrder order, const Job& job) {
    Measures measures(list.captions.size());
    if (order == ReviewOrder::Name) {
        return measures;
    }
    if (order == ReviewOrder::Unsure) {
        std::ranges::transform(list.captions, measures.begin(), &ListedCaption::confidence);
        if (std::ranges::none_of(measures, [](const std::optional<float>& one) { return one.has_value(); })) {
            throw InputError("no model has said how sure it is of these pictures. Caption them with a run or "
                             "the pretrained model, or order them by their match");
        }
        return measures;
    }
    JointSpace space(workspaceEncoders(workspace), workspace.cacheFolder(), job);
    if (order == ReviewOrder::Mismatch) {
        return matchesOf(space, list, job);
    }
    if (order == ReviewOrder::Typical) {
        return typicalPlacesOf(workspace, space, list, job);
    }
    const Measures ofPictures = likenessesOf(*vectorsOfPictures(space, list, job), job);
    std::ranges::transform(list.captions, measures.begin(),
                           [&](const ListedCaption& caption) { return ofPictures[caption.item]; });
    return measures;
}

} // namespace

Ranking rankCaptions(const Workspace& workspace, const CaptionList& list, ReviewOrder order, const Job& job) {
    Ranking ranking{firstIndices(list.captions.size()), measuresOf(workspace, list, order, job)};
    std::ranges::stable_sort(ranking.places, {}, [&](std::size_t place) {
        return ranking.measures[place].value_or(std::numeric_limits<float>::infinity());
    });
    return ranking;
}

} // namespace crosscap

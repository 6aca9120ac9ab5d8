#include "features/encoders.h"

#include <mutex>

namespace crosscap::cache {

class ImageEncoder::OnDemand final : public ImageFeatures {
public:
    OnDemand(std::shared_ptr<ImageEncoder> encoder, std::shared_ptr<const Domain> domain,
             const std::vector<std::size_t>& items, Job job)
        : encoder_(std::move(encoder)), domain_(std::move(domain)), job_(std::move(job)),
          made_(encoder_->features(*domain_, std::vector<std::size_t>(), job_)),
          isOwed_(domain_->items.size()) {
        Failures failures;
        keys_ = encoder_->keysOf(*domain_, items, failures, job_);
        Records records = encoder_->storeOf(Kind::Features).read(keys_);
        const std::vector<std::size_t> absent =
            filtered(items, [&](std::size_t item) { return keys_[item] && records.views[item].empty(); });
        findUnreadable(absent, failures);
        for (const std::size_t item : absent) {
            keys_[item].reset();
            isOwed_[item] = !failures.contains(item);
        }
        skipped_ = missingImages(
            *domain_, [&](std::size_t item) { return failures.contains(item); }, failures, items);
        made_ = storedFeatures(*domain_, encoder_->layout(), std::move(records), {}, {});
    }

    std::string identity() const override { return made_->identity(); }
    std::size_t size() const override { return made_->size(); }
    std::size_t width() const override { return made_->width(); }
    std::size_t gridSide() const override { return made_->gridSide(); }
    std::vector<std::string> skipped() const override { return skipped_; }

    std::size_t regionCount(std::size_t image) const override {
        return isOwed_.at(image) ? std::max<std::size_t>(gridSide() * gridSide(), 1)
                                 : made_->regionCount(image);
    }
    std::span<const std::uint16_t> regions(std::size_t image) const override {
        prepare({image});
        return made_->regions(image);
    }
    std::span<const float> pooled(std::size_t image) const override {
        prepare({image});
        return made_->pooled(image);
    }

    void prepare(const std::vector<std::size_t>& images) const override {
        const std::vector<std::size_t> owed =
            filtered(images, [&](std::size_t image) { return isOwed_.at(image); });
        if (owed.empty()) {
            return;
        }
        const Job job = unlessOfStep(job_, owed.size());
        Failures failures;
        // Taken anew, so that a file that has changed meanwhile is not stored as what it was.
        const Keys fresh = encoder_->keysOf(*domain_, owed, failures, job);
        for (const std::size_t image : owed) {
            keys_[image] = fresh[image];
            isOwed_[image] = false;
        }
        Records records = encoder_->complete(Kind::Features, *domain_, keys_, failures, job);
        if (!failures.empty()) {
            throw InputError("a picture has become unreadable since the run began: " +
                             failures.begin()->second);
        }
        made_ = storedFeatures(*domain_, encoder_->layout(), std::move(records), {}, {});
    }

private:
    /// A run leaves such pictures out of its order, so they must be known first. Decoding is the cheap part.
    void findUnreadable(const std::vector<std::size_t>& items, Failures& failures) const {
        constexpr std::size_t chunkSize = 256;
        std::mutex mutex;
        for (std::size_t first = 0; first < items.size(); first += chunkSize) {
            job_.advance("Checking the pictures of " + domain_->name, static_cast<std::int64_t>(first),
                         std::ssize(items));
            forEachImage(std::min(chunkSize, items.size() - first), job_, [&](std::size_t index) {
                try {
                    readFrames(domain_->items[items[first + index]].file, framesPerAnimation);
                } catch (const InputError& error) {
                    const std::scoped_lock lock(mutex);
                    failures[items[first + index]] = error.what();
                }
            });
        }
    }

    std::shared_ptr<ImageEncoder> encoder_;
    std::shared_ptr<const Domain> domain_;
    Job job_;
    std::vector<std::string> skipped_;
    mutable std::shared_ptr<const ImageFeatures> made_;
    mutable Keys keys_; ///< of those that are made
    mutable std::vector<bool> isOwed_;
};

std::shared_ptr<const ImageFeatures>
ImageEncoder::featuresOnDemand(const std::shared_ptr<const Domain>& domain, const ItemChoice& wanted,
                               const Job& job) {
    return std::make_shared<OnDemand>(shared_from_this(), domain, chosenItems(*domain, wanted), job);
}

} // namespace crosscap::cache

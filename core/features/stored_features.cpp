#include "features/stored_features.h"

#include <spdlog/spdlog.h>

namespace crosscap::cache {
namespace {

constexpr double largestHalf = 65504;
constexpr std::size_t mostWarnings = 10;

class StoredFeatures final : public ImageFeatures {
public:
    StoredFeatures(FeatureLayout layout, Records records, std::vector<std::string> skipped)
        : layout_(std::move(layout)), records_(std::move(records)), skipped_(std::move(skipped)) {}

    std::string identity() const override { return layout_.identity; }
    std::size_t size() const override { return records_.views.size(); }
    std::size_t width() const override { return layout_.width; }
    std::size_t gridSide() const override { return layout_.gridSide; }
    std::size_t regionCount(std::size_t image) const override { return regions(image).size() / width(); }
    std::vector<std::string> skipped() const override { return skipped_; }

    std::span<const std::uint16_t> regions(std::size_t image) const override {
        const std::string_view record = records_.views.at(image);
        return valuesOf<std::uint16_t>(record.substr(std::min(record.size(), width() * sizeof(float))));
    }

    std::span<const float> pooled(std::size_t image) const override {
        const std::string_view record = records_.views.at(image);
        return record.empty() ? std::span(zeros_) : valuesOf<float>(record).first(width());
    }

private:
    FeatureLayout layout_;
    Records records_;
    std::vector<std::string> skipped_;
    std::vector<float> zeros_ = std::vector<float>(layout_.width);
};

class StoredVectors final : public UnitVectors {
public:
    StoredVectors(std::size_t width, Records records) : width_(width), records_(std::move(records)) {}

    std::size_t size() const override { return records_.views.size(); }
    std::size_t width() const override { return width_; }
    std::span<const float> vector(std::size_t index) const override {
        return valuesOf<float>(records_.views.at(index));
    }

private:
    std::size_t width_;
    Records records_;
};

} // namespace

std::vector<std::string> unitRecords(const Tensor& vectors, const std::string& model) {
    const Tensor unit = (vectors / vectors.square().sum(1, true).sqrt()).contiguous();
    if (!unit.isfinite().all().item<bool>()) {
        throw InputError(model + " gives vectors that are zero or not finite; its weights may be damaged");
    }
    return mapped(firstIndices(unit.size(0)), [&](std::size_t row) {
        return std::string(bytesOf(std::span(unit.data_ptr<float>() + row * unit.size(1), unit.size(1))));
    });
}

std::shared_ptr<const UnitVectors> storedVectors(std::size_t width, Records records) {
    return std::make_shared<StoredVectors>(width, std::move(records));
}

std::string featureRecord(const Tensor& pooled, const Tensor& regions) {
    std::string record;
    for (const Tensor& part : {pooled.to(at::kFloat).contiguous(),
                               regions.clamp(-largestHalf, largestHalf).to(at::kHalf).contiguous()}) {
        record.append(static_cast<const char*>(part.data_ptr()), part.nbytes());
    }
    return record;
}

std::vector<std::string> missingImages(const Domain& domain,
                                       const std::function<bool(std::size_t)>& isMissing,
                                       const std::map<std::size_t, std::string>& failures,
                                       const std::vector<std::size_t>& wanted) {
    std::vector<std::string> skipped;
    for (const std::size_t item : wanted) {
        if (isMissing(item)) {
            // Content is tried once, so a copy of a bad file has no cause of its own.
            const auto failure = failures.find(item);
            skipped.push_back(failure != failures.end()
                                  ? failure->second
                                  : domain.items[item].image + ": is a copy of another unreadable image");
        }
    }
    // One bad picture that was asked for alone says nothing about its domain.
    const bool allFailed = skipped.size() == wanted.size() && (wanted.size() > 1 || domain.items.size() == 1);
    if (allFailed && !wanted.empty()) {
        throw InputError(skipped.size() == 1
                             ? skipped.front()
                             : fmt::format("none of the {} images of {} can be read. The first: {}",
                                           skipped.size(), domain.name, skipped.front()));
    }
    for (std::size_t index = 0; index < std::min(skipped.size(), mostWarnings); ++index) {
        spdlog::warn("skipped {}", skipped[index]);
    }
    if (!skipped.empty()) {
        spdlog::warn("{}: {} of {} images cannot be read and are skipped", domain.name, skipped.size(),
                     wanted.size());
    }
    return skipped;
}

std::shared_ptr<const ImageFeatures> storedFeatures(const Domain& domain, FeatureLayout layout,
                                                    Records records,
                                                    const std::map<std::size_t, std::string>& failures,
                                                    const std::vector<std::size_t>& wanted) {
    std::vector<std::string> skipped = missingImages(
        domain, [&](std::size_t item) { return records.views[item].empty(); }, failures, wanted);
    return std::make_shared<StoredFeatures>(std::move(layout), std::move(records), std::move(skipped));
}

} // namespace crosscap::cache

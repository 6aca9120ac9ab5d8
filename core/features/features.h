#pragma once

#include "data/domain.h"
#include "pretrained/encoder_choices.h"
#include "support/job.h"
#include "support/matrix.h"
#include "support/settings.h"
#include "tensors/compute_options.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace crosscap {

struct EncoderOptions {
    std::string image = usualImageEncoder;
    std::string sentence = "sentence-transformers/all-MiniLM-L6-v2";
    std::int64_t grid = 4; ///< 0 for the whole map
    ImageView view = ImageView::Model;
    bool useRegions = true; ///< whether a domain's precomputed regions take the place of `image`
    int tiles = 1;          ///< of a `vlm`
    ComputeOptions compute; ///< declared on its own; encoderOptions() fills it

    void declare(SettingsBinder& settings);
};

/// Of a run's settings. A `vlm` has its own encoder, whose every token is kept.
EncoderOptions encoderOptions(const Settings& settings);

/// The frozen features of a list of images, by index. Memory-mapped, and safe to read on any thread.
class ImageFeatures {
public:
    virtual ~ImageFeatures() = default;

    /// Equal only for features that one captioner can take in place of each other. Checkpoints store it.
    virtual std::string identity() const = 0;
    virtual std::size_t size() const = 0;
    /// Of a region, and of the pooled vector.
    virtual std::size_t width() const = 0;
    /// The regions are a square grid in row order with this side, or 0 if they are not a grid.
    virtual std::size_t gridSide() const = 0;

    /// 0 for an image that could not be read or was not asked for, which callers skip. Of ragged
    /// regions that are not made yet it is 1.
    virtual std::size_t regionCount(std::size_t image) const = 0;
    /// [regionCount, width] as IEEE half floats.
    virtual std::span<const std::uint16_t> regions(std::size_t image) const = 0;
    virtual std::span<const float> pooled(std::size_t image) const = 0;

    /// Says that these are about to be read. Features that are made on demand are then made together.
    virtual void prepare(const std::vector<std::size_t>& /*images*/) const {}

    /// For each image that could not be read, its name and the cause.
    virtual std::vector<std::string> skipped() const { return {}; }
};

/// A vector of length 1 for each text or picture. Memory-mapped, and safe to read on any thread.
class UnitVectors {
public:
    virtual ~UnitVectors() = default;

    virtual std::size_t size() const = 0;
    virtual std::size_t width() const = 0;
    /// Empty for a picture that could not be read, or was not asked for.
    virtual std::span<const float> vector(std::size_t index) const = 0;
    /// With zeros for an empty one.
    Matrix rows(const std::vector<std::size_t>& indices) const;
};

/// Some of a domain's items by index; nothing stands for all.
using ItemChoice = std::optional<std::vector<std::size_t>>;

/// By the index of the item. Computes what `cacheFolder` lacks of `wanted`, fetching the model if need be.
std::shared_ptr<const ImageFeatures> imageFeatures(const Domain& domain, const EncoderOptions& options,
                                                   const fs::path& cacheFolder, const Job& job,
                                                   const ItemChoice& wanted = {});

std::shared_ptr<const UnitVectors> sentenceVectors(const std::vector<std::string>& texts,
                                                   const EncoderOptions& options, const fs::path& cacheFolder,
                                                   const Job& job);

/// Every caption of `domain`, item by item, then its unpaired sentences: one list, so that all share one
/// cache.
std::vector<std::string> textsOf(const Domain& domain);

} // namespace crosscap

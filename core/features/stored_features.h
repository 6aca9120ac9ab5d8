#pragma once

#include "features/features.h"
#include "features/record_store.h"
#include "tensors/compute.h"

#include <map>

namespace crosscap::cache {

struct FeatureLayout {
    std::string identity;
    std::size_t width = 0;
    std::size_t gridSide = 0;
};

/// An image's record in the cache: `pooled` [width] as floats, then `regions` [count, width] as half floats.
std::string featureRecord(const Tensor& pooled, const Tensor& regions);

/// Serves such records, one for each item of `domain`, and warns about those that are missing. `failures`
/// holds the causes by item. Throws InputError if every one is missing.
std::shared_ptr<const ImageFeatures> storedFeatures(const Domain& domain, FeatureLayout layout,
                                                    Records records,
                                                    const std::map<std::size_t, std::string>& failures);

} // namespace crosscap::cache

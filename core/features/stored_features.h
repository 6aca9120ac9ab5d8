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

/// Serves such records, one for each item of `domain`, and warns about the `wanted` ones that are missing.
/// `failures` holds the causes by item. Throws InputError if every item is missing.
std::shared_ptr<const ImageFeatures> storedFeatures(const Domain& domain, FeatureLayout layout,
                                                    Records records,
                                                    const std::map<std::size_t, std::string>& failures,
                                                    const std::vector<std::size_t>& wanted);

/// For each of `wanted` that is missing, its name and the cause, which it also logs.
std::vector<std::string> missingImages(const Domain& domain,
                                       const std::function<bool(std::size_t)>& isMissing,
                                       const std::map<std::size_t, std::string>& failures,
                                       const std::vector<std::size_t>& wanted);

/// A record for each row of [rows, width], scaled to length 1. Throws InputError, naming `model`, if that
/// cannot be.
std::vector<std::string> unitRecords(const Tensor& vectors, const std::string& model);

std::shared_ptr<const UnitVectors> storedVectors(std::size_t width, Records records);

} // namespace crosscap::cache

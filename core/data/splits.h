#pragma once

#include "data/domain.h"
#include "support/settings.h"

#include <cstdint>
#include <string>
#include <vector>

namespace crosscap {

struct SplitOptions {
    double validationShare = 0.1;
    double testShare = 0.1;
    std::int64_t seed = 0;
    std::int64_t trainCap = 0;
    std::vector<std::string> excluded;

    void declare(SettingsBinder& settings) {
        settings.real("split.val", validationShare, {0, 0.5},
                      "Share of images for validation, where a data set has no such split.");
        settings.real("split.test", testShare, {0, 0.5},
                      "Share of images for testing, where a data set has no such split.");
        settings.integer("split.seed", seed, {0, 1e9}, "Seed of those splits.");
        settings.integer("split.train_cap", trainCap, {0, 1e9},
                         "Most training images from one domain; 0 for all.");
        settings.list("split.exclude", excluded, "Images to leave out, each as DOMAIN/ID.");
    }
};

/// Indices into a domain's items, ascending.
struct DomainSplit {
    std::vector<std::size_t> train;
    std::vector<std::size_t> val;
    std::vector<std::size_t> test;
};

/// The data set's own split where it has one; else one that depends on the seed and the image ids, or their
/// groups, alone.
DomainSplit splitDomain(const Domain& domain, const SplitOptions& options);

} // namespace crosscap

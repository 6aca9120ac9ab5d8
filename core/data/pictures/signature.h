#pragma once

#include "data/domain.h"
#include "support/job.h"

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

namespace crosscap {

/// What is kept of a picture to know it again.
struct Signature {
    std::uint64_t stamp = 0;   ///< of its files' sizes and times; 0 while those cannot be trusted
    std::uint64_t content = 0; ///< of its bytes
    std::uint64_t regions = 0; ///< of its precomputed features, where the domain has such
    std::uint64_t hash = 0;    ///< perceptual: which of its 63 coarsest cosines lie above their median
    std::array<std::uint8_t, 192> sketch{}; ///< the picture in 8 x 8 RGB pixels
};

using Signatures = std::vector<std::optional<Signature>>;

/// One for each of `items`; nothing for an image that has neither a readable file nor precomputed features.
/// With features alone, only an exact copy looks alike. Decodes only what `cacheFolder` lacks, and keeps what
/// it has done if it is stopped.
Signatures signaturesOf(const Domain& domain, const std::vector<std::size_t>& items,
                        const fs::path& cacheFolder, const Job& job);

/// The second opinion on two near hashes, which are blind to colour and mean little for plain pictures.
bool looksAlike(const Signature& first, const Signature& second);

} // namespace crosscap

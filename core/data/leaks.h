#pragma once

#include "data/pictures/signature.h"
#include "data/splits.h"
#include "support/job.h"

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

namespace crosscap {

struct AuditedImage {
    std::string domain;
    std::size_t item = 0; ///< index into that domain's items
    std::string id;
    Split split = Split::Train;
};

enum class LeakKind {
    SourceAndTarget, ///< a source trains or validates on a picture that the target has
    TrainAndTest,    ///< a training picture is also in a validation or test split
};

/// One picture on both sides of a line that it should not cross.
struct Leak {
    LeakKind kind = LeakKind::SourceAndTarget;
    AuditedImage seen;      ///< the copy that training sees, and the one to exclude
    AuditedImage heldOut;   ///< the copy that is scored
    bool identical = false; ///< the same bytes; else the same picture resized, recompressed or retouched
    int distance = 0;       ///< bits, of 63, in which their perceptual hashes differ
};

struct LeakAudit {
    std::vector<Leak> leaks;    ///< one for each leaking `seen` image, with its nearest copy; nearest first
    std::size_t compared = 0;   ///< images
    std::size_t unreadable = 0; ///< images with no file or a damaged one, which could not be compared

    /// What to add to `split.exclude` so that no leak is left.
    std::vector<std::string> exclusions() const;
};

/// For each of `pictures`, whether the audit's rule takes one of `others` for the same picture.
std::vector<bool> haveCopies(const Signatures& pictures, const std::vector<const Signature*>& others);

/// Compares the images that `split` keeps. `target` may be null. Hashes are kept in `cacheFolder`, so only
/// the first audit of a domain decodes its images.
LeakAudit auditLeaks(const std::vector<std::shared_ptr<const Domain>>& sources,
                     const std::shared_ptr<const Domain>& target, const SplitOptions& split,
                     const fs::path& cacheFolder, const Job& job = {});

} // namespace crosscap

#pragma once

#include "review/caption_files.h"
#include "support/job.h"

// Captions in a NAME.txt beside each picture, one a line.
namespace crosscap {

fs::path sidecarOf(const Item& item);
bool hasSidecar(const Item& item);

/// None if it has no such file. Throws InputError if that cannot be read.
std::vector<std::string> readSidecar(const Item& item);

class SidecarWriter {
public:
    explicit SidecarWriter(std::shared_ptr<const Domain> pictures);

    /// Why the item cannot have a file of its own; empty if it can.
    std::string obstacle(std::size_t item) const;

    /// `captions` are all that their pictures have. A file that holds other text is replaced only with
    /// `overwrite`.
    SaveReport write(const std::vector<ListedCaption>& captions, bool overwrite, const Job& job) const;

private:
    std::shared_ptr<const Domain> pictures_;
    std::set<std::string> shared_; ///< files that two pictures would have, as a.jpg and a.png do
};

} // namespace crosscap

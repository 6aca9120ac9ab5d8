#pragma once

#include "support/files.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace crosscap {

class RegionFeatures;

enum class Split { Train, Val, Test };

/// One image with its captions.
struct Item {
    std::string id;                    ///< unique in its domain, and the same wherever the data is kept
    std::string image;                 ///< the image's name as the annotations write it
    fs::path file;                     ///< empty where there are only captions or precomputed features
    std::vector<std::string> captions; ///< as written; none for an unpaired image
    std::optional<Split> split;        ///< as the data set gives it
    std::string label;                 ///< its class, where the data set has classes
    /// What other tools' results may call it by: Karpathy's imgid, or its id in a file that numbers anew.
    std::string number;
    std::string group; ///< such as its patient; a drawn split keeps a group's images together
};

/// A data set as it was read. Training and the panels share one copy, and refer to items by index.
struct Domain {
    std::string name;
    std::string format;
    std::vector<Item> items;            ///< in order of id, whatever the order in the files
    std::vector<std::string> sentences; ///< text that belongs to no image
    std::vector<std::string> warnings;  ///< what was skipped or assumed
    bool synthetic = false;             ///< generated, and to be labelled so wherever it shows
    bool drawsNoSplits = false;         ///< every image without a split of its own is for training
    /// Precomputed features (data/regions.h), which take the image encoder's place. Usually null.
    std::shared_ptr<const RegionFeatures> regions;
};

} // namespace crosscap

#include "data/regions.h"

#include "data/features/formats.h"
#include "data/reading/annotations.h"
#include "data/reading/listing.h"
#include "data/reading/names.h"
#include "support/hash.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

namespace crosscap {
namespace {

using Paths = std::vector<std::string>;

class IndexedRegions : public RegionFeatures {
public:
    IndexedRegions(fs::path origin, std::string format, Paths files, std::vector<FeatureRecord> records,
                   std::vector<std::string>& warnings)
        : origin_(std::move(origin)), format_(std::move(format)), files_(std::move(files)) {
        std::vector<std::string> repeated;
        std::unordered_set<std::string> seen;
        for (FeatureRecord& record : records) {
            if (!seen.insert(record.name).second) {
                repeated.push_back(record.name);
                continue;
            }
            index_.add(record.name);
            names_.push_back(std::move(record.name));
            readers_.push_back(std::move(record.read));
        }
        if (!repeated.empty()) {
            warnings.push_back(fmt::format("Skipped features of images that have them twice ({}): {}",
                                           repeated.size(), someOf(repeated)));
        }
        if (readers_.empty()) {
            throw InputError(origin_, "holds no features");
        }
        width_ = readers_.front()().columns;
    }

    std::string format() const override { return format_; }
    std::size_t width() const override { return width_; }
    const std::vector<std::string>& names() const override { return names_; }
    bool contains(const Item& item) const override { return find(item).has_value(); }

    std::string fingerprint() const override {
        std::call_once(fingerprinted_, [&] {
            std::string facts;
            for (const std::string& file : files_) {
                std::error_code reportedOnReading;
                facts += fmt::format("{}/{}/{}\n", baseName(file), fs::file_size(file, reportedOnReading),
                                     fs::last_write_time(file, reportedOnReading).time_since_epoch().count());
            }
            fingerprint_ = digest(facts);
        });
        return fingerprint_;
    }

    Matrix read(const Item& item) const override {
        const std::optional<std::size_t> index = find(item);
        if (!index) {
            throw InputError(origin_, "has no features for " + item.image);
        }
        Matrix regions = readers_[*index]();
        if (regions.columns != width_) {
            throw InputError(origin_, fmt::format("has {} values a region for {}, but {} for {}",
                                                  regions.columns, item.image, width_, names_.front()));
        }
        return regions;
    }

private:
    std::optional<std::size_t> find(const Item& item) const {
        for (const std::string& name : {cleanPath(item.image), item.id}) {
            if (const NameIndex::Match match = index_.find(name); !match.indices.empty()) {
                return match.indices.front();
            }
        }
        return std::nullopt;
    }

    fs::path origin_;
    std::string format_;
    Paths files_;
    std::vector<std::string> names_;
    std::vector<std::function<Matrix()>> readers_;
    NameIndex index_;
    std::size_t width_ = 0;
    mutable std::once_flag fingerprinted_;
    mutable std::string fingerprint_;
};

bool isNumpy(const std::string& file) {
    return extensionOf(file) == ".npy" || extensionOf(file) == ".npz";
}

/// The published folders come as NAME_att (regions), NAME_fc (their mean) and NAME_box.
void keepRegionFolders(Paths& files) {
    for (const std::string_view ending : {"box", "boxes", "_fc"}) {
        const auto isOther = [&](const std::string& file) { return folderOf(file).ends_with(ending); };
        if (!std::ranges::all_of(files, isOther)) {
            std::erase_if(files, isOther);
        }
    }
}

} // namespace

std::shared_ptr<const RegionFeatures> openRegionFeatures(const fs::path& path,
                                                         std::vector<std::string>& warnings, const Job& job) {
    Listing listing;
    if (fs::is_directory(path)) {
        listing.addAll(path, job);
    } else if (isBottomUpTsv(path) || isHdf5(path)) {
        (isHdf5(path) ? listing.arrays : listing.texts).push_back(path.string());
    }
    Paths tables;
    Paths containers;
    Paths singles;
    std::ranges::copy_if(listing.texts, std::back_inserter(tables), isBottomUpTsv);
    std::ranges::partition_copy(listing.arrays, std::back_inserter(singles), std::back_inserter(containers),
                                isNumpy);
    std::erase_if(singles, isIdList);
    keepRegionFolders(singles);

    const bool useTables = !tables.empty();
    const bool useContainers = !useTables && !containers.empty() && singles.size() <= containers.size();
    Paths& files = useTables ? tables : useContainers ? containers : singles;
    if (files.empty()) {
        throw InputError(path,
                         "holds no features: expected a bottom-up TSV file, an HDF5 file, or a folder with "
                         "one .npy or .npz file for each image");
    }
    std::vector<FeatureRecord> records;
    for (const std::string& file : files) {
        std::ranges::move(useTables       ? bottomUpRecords(file, warnings, job)
                          : useContainers ? hdf5Records(file, job)
                                          : std::vector{numpyRecord(file)},
                          std::back_inserter(records));
    }
    const char* format = useTables ? "bottom-up TSV" : useContainers ? "HDF5" : "NumPy folder";
    return std::make_shared<IndexedRegions>(path, format, std::move(files), std::move(records), warnings);
}

} // namespace crosscap

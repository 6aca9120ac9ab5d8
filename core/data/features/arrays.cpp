#include "arrays/hdf5.h"
#include "arrays/npy.h"
#include "data/features/formats.h"
#include "data/reading/names.h"
#include "support/strings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>

namespace crosscap {
namespace {

using Names = std::vector<std::string>;

const Names featureNames{"feat", "features", "feats", "image_features", "x", "att", "arr_0"};
const Names idNames{"ids", "image_ids", "image_id", "img_ids", "names", "filenames", "file_names"};
const Names countNames{"num_boxes", "num_regions"};

/// [width], [regions, width], or a grid with its width first or last.
Matrix asRegions(FloatArray array, const fs::path& file) {
    if (array.values.empty() || array.values.size() > mostValuesPerImage) {
        throw InputError(file, fmt::format("has {} values for one image, and not 1 to {}",
                                           array.values.size(), mostValuesPerImage));
    }
    std::vector<std::size_t>& shape = array.shape;
    if (shape.size() == 4 && shape.front() == 1) {
        shape.erase(shape.begin());
    }
    const bool widthFirst = shape.size() == 3 && shape[0] > std::max(shape[1], shape[2]);
    Matrix regions;
    regions.columns = shape.empty() ? 1 : widthFirst ? shape.front() : shape.back();
    regions.rows = array.values.size() / regions.columns;
    regions.values = array.values;
    for (std::size_t index = 0; widthFirst && index < array.values.size(); ++index) {
        regions.row(index % regions.rows)[index / regions.rows] = array.values[index];
    }
    return regions;
}

/// Some extractors save [width, regions], which only the number of boxes beside it shows.
Matrix npzRegions(const std::string& file) {
    FloatArray array = readNpz(file, featureNames);
    std::size_t boxes = 0;
    try {
        const FloatArray listed = array.shape.size() == 2 && array.shape.front() > array.shape.back()
                                      ? readNpz(file, {"bbox", "boxes"})
                                      : FloatArray();
        boxes = listed.shape.size() == 2 && listed.shape != array.shape ? listed.shape.front() : 0;
    } catch (const InputError&) {
        boxes = 0; // it has none
    }
    Matrix regions = asRegions(std::move(array), file);
    if (boxes != regions.columns) {
        return regions;
    }
    Matrix turned(regions.columns, regions.rows);
    for (std::size_t index = 0; index < regions.values.size(); ++index) {
        turned.row(index % boxes)[index / boxes] = regions.values[index];
    }
    return turned;
}

std::string firstAmong(const Names& wanted, const Names& present) {
    const auto found = std::ranges::find_first_of(wanted, present);
    return found == wanted.end() ? "" : *found;
}

/// One array of all images, padded to the same number of regions, with a list of their ids.
std::vector<FeatureRecord> stackedRecords(const std::shared_ptr<const Hdf5File>& file,
                                          const std::string& array, const Names& members) {
    const std::string idList = firstAmong(idNames, members);
    if (idList.empty()) {
        throw InputError(file->path(), fmt::format("does not say whose '{}' are: add a data set named {}",
                                                   array, joined(idNames, " or ")));
    }
    const Names ids = file->readNames(idList);
    const std::string countList = firstAmong(countNames, members);
    const std::vector<float> counts =
        countList.empty() ? std::vector<float>() : file->read(countList, ids.size()).values;
    if (const auto shape = *file->shape(array); shape.size() < 2 || shape.front() != ids.size()) {
        throw InputError(file->path(), fmt::format("has {} ids for features of shape {}", ids.size(),
                                                   fmt::join(shape, " x ")));
    }
    std::vector<FeatureRecord> records;
    for (std::size_t index = 0; index < ids.size(); ++index) {
        const float count = index < counts.size() ? counts[index] : 0;
        records.push_back({ids[index], [file, array, index, count] {
                               Matrix regions =
                                   asRegions(file->read(array, mostValuesPerImage, index), file->path());
                               const auto endsInPadding = [&] {
                                   return count > 0
                                              ? static_cast<float>(regions.rows) > count
                                              : std::ranges::all_of(regions.row(regions.rows - 1),
                                                                    [](float value) { return value == 0; });
                               };
                               while (regions.rows > 1 && endsInPadding()) {
                                   --regions.rows;
                               }
                               regions.values.resize(regions.rows * regions.columns);
                               return regions;
                           }});
    }
    return records;
}

} // namespace

bool isIdList(const std::string& file) {
    return file.ends_with("_ids.npy");
}

bool isHdf5(const fs::path& file) {
    return MappedFile(file).bytes().starts_with("\x89HDF\r\n\x1A\n");
}

std::vector<FeatureRecord> hdf5Records(const fs::path& path, const Job& job) {
    const auto file = std::make_shared<const Hdf5File>(path);
    Names members = file->members("/").value_or(Names());
    std::string group = firstAmong(featureNames, members);
    if (!group.empty() && file->shape(group)) {
        return stackedRecords(file, group, members);
    }
    if (!group.empty()) {
        members = file->members(group).value_or(Names());
    }
    // Meshed-Memory's file has ID_features beside ID_boxes and ID_cls_prob.
    const bool hasGrids =
        std::ranges::any_of(members, [](const std::string& name) { return name.ends_with("_grids"); });
    const std::string_view suffix =
        hasGrids && std::ranges::none_of(members,
                                         [](const std::string& name) { return name.ends_with("_features"); })
            ? "_grids"
            : "_features";
    const auto hasSuffix = [&](const std::string& name) { return name.ends_with(suffix); };
    const bool suffixed = std::ranges::any_of(members, hasSuffix);
    std::vector<FeatureRecord> records;
    for (const std::string& name : members) {
        job.throwIfStopped();
        if (suffixed && !hasSuffix(name)) {
            continue;
        }
        records.push_back({name.substr(0, name.size() - (suffixed ? suffix.size() : 0)),
                           [file, place = fmt::format("{}/{}", group, name)] {
                               const std::optional<Names> inner = file->members(place);
                               const std::string array =
                                   inner ? place + '/' + firstAmong(featureNames, *inner) : place;
                               return asRegions(file->read(array, mostValuesPerImage), file->path());
                           }});
    }
    return records;
}

FeatureRecord numpyRecord(const std::string& file) {
    const std::string_view name = baseName(file);
    return {std::string(name.substr(0, name.rfind('.'))), [file] {
                if (extensionOf(file) == ".npz") {
                    return npzRegions(file);
                }
                const MappedFile mapped(file);
                if (mapped.bytes().size() > sizeof(float) * mostValuesPerImage) {
                    throw InputError(file, fmt::format("is above the limit of {} values for one image",
                                                       mostValuesPerImage));
                }
                return asRegions(parseNpy(mapped.bytes(), file), file);
            }};
}

} // namespace crosscap

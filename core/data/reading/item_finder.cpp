#include "data/reading/item_finder.h"

#include "support/strings.h"

#include <algorithm>
#include <map>

namespace crosscap {
namespace {

/// "400" for "val_000400.jpg".
std::string endingNumber(std::string_view path) {
    const std::string_view stem = baseName(path).substr(0, baseName(path).rfind('.'));
    const std::optional<std::int64_t> number =
        parseInteger(stem.substr(stem.find_last_not_of("0123456789") + 1));
    return number ? std::to_string(*number) : "";
}

} // namespace

ItemFinder::ItemFinder(std::vector<ImageNames> images) : images_(std::move(images)) {
    for (std::size_t place = 0; place < images_.size(); ++place) {
        const ImageNames& image = images_[place];
        paths_.add(cleanPath(image.path));
        for (const auto& [index, name] :
             {std::pair{&ids_, image.id}, {&endings_, endingNumber(image.path)}, {&numbers_, image.number}}) {
            if (!name.empty() && !index->try_emplace(name, place).second) {
                index->at(name).reset();
            }
        }
    }
}

std::optional<std::size_t> ItemFinder::find(std::string_view name) const {
    const auto byId = ids_.find(std::string(name));
    if (byId != ids_.end() && byId->second) {
        return byId->second;
    }
    const std::vector<std::size_t> named = paths_.find(cleanPath(withoutCaptionNumber(name))).indices;
    if (!named.empty()) {
        return named.size() == 1 ? std::optional(named.front()) : std::nullopt;
    }
    const auto byEnding = endings_.find(std::string(name));
    return byEnding == endings_.end() ? std::nullopt : byEnding->second;
}

std::vector<std::optional<std::size_t>> ItemFinder::findInOneSplit(const std::vector<std::string>& numbers,
                                                                   std::vector<std::string>& warnings) const {
    std::map<std::optional<Split>, std::unordered_multimap<std::string, std::size_t>> bySplit;
    for (std::size_t place = 0; place < images_.size(); ++place) {
        bySplit[images_[place].split].emplace(images_[place].number, place);
    }
    std::erase_if(bySplit, [&](const auto& split) {
        return !std::ranges::all_of(numbers,
                                    [&](const std::string& number) { return split.second.contains(number); });
    });
    if (bySplit.size() > 1) {
        std::erase_if(bySplit, [&](const auto& split) { return split.second.size() != numbers.size(); });
    }
    if (bySplit.size() != 1 || !bySplit.begin()->first ||
        std::ranges::any_of(
            numbers, [&](const std::string& number) { return bySplit.begin()->second.count(number) > 1; })) {
        throw InputError(
            "the data set's files each number their images anew, and the results have ids that both "
            "files use. Give file names in their place, or add the one caption file as a domain");
    }
    const auto& [split, places] = *bySplit.begin();
    warnings.push_back(
        "The data set's files each number their images anew. The ids were taken as those of its " +
        splitWord(*split) + " split.");
    return mapped(numbers, [&in = places](const std::string& number) {
        return std::optional(in.find(number)->second);
    });
}

std::vector<std::optional<std::size_t>> ItemFinder::findAll(const std::vector<std::string>& ids,
                                                            std::vector<std::string>& warnings) const {
    const auto isNumber = [&](const std::string& id) { return numbers_.contains(id); };
    if (std::ranges::all_of(ids, isNumber) &&
        std::ranges::any_of(ids, [&](const std::string& id) { return !numbers_.at(id); })) {
        return findInOneSplit(ids, warnings);
    }
    std::vector<std::optional<std::size_t>> byName;
    std::vector<std::optional<std::size_t>> byNumber;
    for (const std::string& id : ids) {
        byName.push_back(find(id));
        byNumber.push_back(numbers_.contains(id) ? numbers_.at(id) : std::nullopt);
    }
    const auto merit = [&](const std::vector<std::optional<std::size_t>>& found) {
        return std::pair(std::ranges::count_if(found, [](const auto& place) { return place.has_value(); }),
                         std::ranges::count_if(found, [&](const auto& place) {
                             return place && images_[*place].split == Split::Test;
                         }));
    };
    const bool takesNumbers = merit(byNumber).first > 0 && merit(byNumber) >= merit(byName);
    if (byName != byNumber && merit(byName).first == std::ssize(ids) &&
        merit(byNumber).first == std::ssize(ids)) {
        warnings.push_back(
            std::string("The ids fit the images both by name and by imgid, and were taken as ") +
            (takesNumbers ? "imgid." : "names.") + " Give file names to leave no doubt.");
    }
    return takesNumbers ? byNumber : byName;
}

} // namespace crosscap

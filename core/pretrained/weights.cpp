#include "pretrained/weights.h"

#include "support/files.h"

#include <fmt/core.h>

#include <set>

namespace crosscap::pretrained {

namespace {

constexpr const char* wholeWeights = "model.safetensors";
constexpr const char* shardIndex = "model.safetensors.index.json";

std::set<std::string> shardNames(hub::ModelFiles& files) {
    const Json index = files.optionalJson(shardIndex).value("weight_map", Json::object());
    std::set<std::string> names(index.begin(), index.end());
    for (const std::string& name : names) {
        if (!hub::isPlainName(name)) {
            throw InputError(
                fmt::format("{} lists the weights '{}', which lie outside it", files.name(), name));
        }
    }
    return names;
}

/// Over the whole file or, if `bytesOf` finds none, over the shards.
template <class Measure>
std::int64_t sumOverWeights(hub::ModelFiles& files, Measure bytesOf) {
    if (const std::optional<std::int64_t> whole = std::invoke(bytesOf, files, wholeWeights)) {
        return *whole;
    }
    std::int64_t bytes = 0;
    for (const std::string& name : shardNames(files)) {
        bytes += std::invoke(bytesOf, files, name).value_or(0);
    }
    return bytes;
}

} // namespace

std::vector<fs::path> weightFiles(hub::ModelFiles& files) {
    if (const std::optional<fs::path> whole = files.find(wholeWeights)) {
        return {*whole};
    }
    const std::vector<fs::path> shards =
        mapped(shardNames(files), [&](const std::string& name) { return files.require(name); });
    return shards.empty() ? std::vector{files.require(wholeWeights)} : shards;
}

std::int64_t weightBytesToFetch(hub::ModelFiles& files) {
    return sumOverWeights(files, &hub::ModelFiles::bytesToFetch);
}

std::int64_t weightBytes(hub::ModelFiles& files) {
    return sumOverWeights(files, &hub::ModelFiles::sizeOf);
}

bool weightsAreAtHand(hub::ModelFiles files) {
    return files.isAtHand(wholeWeights) ||
           (files.isAtHand(shardIndex) &&
            std::ranges::all_of(shardNames(files),
                                [&](const std::string& name) { return files.isAtHand(name); }));
}

Weights::Weights(const std::vector<fs::path>& files, const std::string& prefix) : firstFile_(files.front()) {
    for (const fs::path& file : files) {
        for (const auto& [stored, array] :
             files_.emplace_back(std::make_shared<SafetensorsFile>(file))->arrays()) {
            std::string name = stored.substr(stored.starts_with(prefix) ? prefix.size() : 0);
            // The first BERT files keep TensorFlow's names for a layer norm's parameters.
            for (const auto& [old, now] :
                 {std::pair<std::string_view, const char*>{".gamma", ".weight"}, {".beta", ".bias"}}) {
                if (name.ends_with(old)) {
                    name = name.substr(0, name.size() - old.size()) + now;
                }
            }
            arrays_[name] = array;
        }
    }
}

Tensor Weights::stored(const std::string& name) const {
    const auto found = arrays_.find(name);
    if (found == arrays_.end()) {
        throw InputError(firstFile_, "lacks the tensor " + name);
    }
    return viewOf(found->second, [files = files_, bytes = found->second.bytes] { releasePages(bytes); });
}

Tensor Weights::operator[](const std::string& name) const {
    return stored(name).to(at::kFloat, false, true);
}

std::int64_t checkedSize(const Json& value, const std::string& model, std::string_view what) {
    constexpr std::int64_t largest = 65536;
    if (!value.is_number_integer() || value < 1 || value > largest) {
        throw InputError(fmt::format("the {} of {} is {}; it must be a whole number from 1 to {}", what,
                                     model, toJsonText(value), largest));
    }
    return value.get<std::int64_t>();
}

} // namespace crosscap::pretrained

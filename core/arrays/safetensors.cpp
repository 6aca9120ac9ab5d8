#include "arrays/safetensors.h"

#include "arrays/float_array.h"
#include "support/json.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

namespace crosscap {
namespace {

static_assert(std::endian::native == std::endian::little, "array files are used as they are stored");

struct TypeInfo {
    std::string_view name;
    std::size_t size;
};

/// In the order of ElementType.
constexpr std::array<TypeInfo, 10> types{{{"BOOL", 1},
                                          {"U8", 1},
                                          {"I8", 1},
                                          {"I16", 2},
                                          {"I32", 4},
                                          {"I64", 8},
                                          {"F16", 2},
                                          {"BF16", 2},
                                          {"F32", 4},
                                          {"F64", 8}}};

constexpr std::size_t largestHeader = 100'000'000; // the format's own limit
constexpr const char* metadataKey = "__metadata__";

const TypeInfo& infoOf(ElementType type) {
    return types.at(static_cast<std::size_t>(type));
}

ArrayView viewOf(const std::string& name, const Json& entry, std::string_view data, const fs::path& file) {
    const auto typeName = entry.at("dtype").get<std::string>();
    const auto type = std::ranges::find(types, typeName, &TypeInfo::name);
    if (type == types.end()) {
        throw InputError(file, fmt::format("'{}' has the unsupported type {}", name, typeName));
    }
    const auto shape = entry.at("shape").get<std::vector<std::size_t>>();
    const auto [begin, end] = entry.at("data_offsets").get<std::array<std::size_t, 2>>();
    if (begin > end || end > data.size()) {
        throw InputError(file, fmt::format("is cut short or damaged: '{}' lies outside the file", name));
    }
    if (valueCount(shape, file, std::size_t{1} << 48U) * type->size != end - begin) {
        throw InputError(file, fmt::format("is damaged: the size of '{}' does not fit its shape", name));
    }
    return {static_cast<ElementType>(type - types.begin()),
            {shape.begin(), shape.end()},
            data.substr(begin, end - begin)};
}

} // namespace

SafetensorsFile::SafetensorsFile(const fs::path& file) : file_(file) {
    std::string_view bytes = file_.bytes();
    std::uint64_t headerSize = 0;
    if (bytes.size() <= sizeof headerSize || bytes[sizeof headerSize] != '{') {
        throw InputError(file, "is not a safetensors file");
    }
    std::memcpy(&headerSize, bytes.data(), sizeof headerSize);
    bytes.remove_prefix(sizeof headerSize);
    if (headerSize > std::min(bytes.size(), largestHeader)) {
        throw InputError(file,
                         fmt::format("is cut short or damaged: its header claims {} bytes", headerSize));
    }
    const auto refuseNesting = [&](int depth, Json::parse_event_t, const Json&) {
        if (depth > 8) {
            throw InputError(file, "is damaged: its header is nested too deeply");
        }
        return true;
    };
    try {
        const Json header = parseJson(bytes.substr(0, headerSize), refuseNesting);
        for (const auto& [name, entry] : header.items()) {
            if (name != metadataKey) {
                arrays_[name] = viewOf(name, entry, bytes.substr(headerSize), file);
            } else if (!entry.is_null()) {
                entry.get_to(metadata_);
            }
        }
    } catch (const Json::exception& error) {
        throw InputError(file, std::string("is damaged: ") + error.what());
    }
}

void writeSafetensors(const fs::path& file, const std::map<std::string, ArrayView>& arrays,
                      const std::map<std::string, std::string>& metadata) {
    // The widest elements go first, so that every array is aligned with no gap between them.
    std::vector<std::pair<std::string, ArrayView>> ordered(arrays.begin(), arrays.end());
    std::ranges::stable_sort(ordered, std::greater(),
                             [](const auto& named) { return infoOf(named.second.type).size; });
    Json header = Json::object();
    if (!metadata.empty()) {
        header[metadataKey] = metadata;
    }
    std::size_t offset = 0;
    for (const auto& [name, array] : ordered) {
        header[name] = {{"dtype", infoOf(array.type).name},
                        {"shape", array.shape},
                        {"data_offsets", {offset, offset + array.bytes.size()}}};
        offset += array.bytes.size();
    }
    std::string text = toJsonText(header);
    text.resize((text.size() + 7) / 8 * 8, ' ');
    const auto headerSize = std::bit_cast<std::array<char, 8>>(std::uint64_t{text.size()});

    AtomicFile output(file);
    output.write({headerSize.data(), headerSize.size()});
    output.write(text);
    for (const auto& [name, array] : ordered) {
        output.write(array.bytes);
    }
    output.commit();
}

} // namespace crosscap

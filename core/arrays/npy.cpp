#include "arrays/npy.h"

#include "support/archive.h"
#include "support/error.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>
#include <set>

namespace crosscap {
namespace {

constexpr std::string_view magic = "\x93NUMPY";

template <class Number>
void convert(std::string_view data, bool bigEndian, std::vector<float>& values) {
    std::array<char, sizeof(Number)> bytes{};
    for (std::size_t index = 0; index < values.size(); ++index) {
        std::memcpy(bytes.data(), &data[index * bytes.size()], bytes.size());
        if (bigEndian) {
            std::ranges::reverse(bytes);
        }
        values[index] = static_cast<float>(std::bit_cast<Number>(bytes));
    }
}

/// What stands between `open` and `close` after `key` in the header, which is a Python dictionary.
std::string_view headerValue(std::string_view header, std::string_view key, char open, char close,
                             const fs::path& file) {
    const std::size_t begin = header.find(open, header.find(':', header.find(key)));
    const std::size_t end = begin == std::string_view::npos ? begin : header.find(close, begin + 1);
    if (end == std::string_view::npos) {
        throw InputError(file, fmt::format("is damaged: its header has no {}", key));
    }
    return header.substr(begin + 1, end - begin - 1);
}

std::vector<std::size_t> parseShape(std::string_view tuple, const fs::path& file) {
    std::vector<std::size_t> shape;
    for (std::string_view field : splitAt(tuple, ',')) {
        field = trimmed(field.substr(0, field.find('L'))); // Python 2 wrote long integers as 36L
        if (field.empty()) {
            continue;
        }
        const auto length = parseInteger(field);
        if (!length || *length < 0) {
            throw InputError(file, fmt::format("is damaged: ({}) is not a shape", tuple));
        }
        shape.push_back(*length);
    }
    return shape;
}

void makeRowMajor(FloatArray& array) {
    std::vector<float> ordered(array.values.size());
    for (std::size_t stored = 0; stored < ordered.size(); ++stored) {
        std::size_t rest = stored;
        std::size_t position = 0;
        for (const std::size_t length : array.shape) {
            position = position * length + rest % length;
            rest /= length;
        }
        ordered[position] = array.values[stored];
    }
    array.values = std::move(ordered);
}

} // namespace

FloatArray parseNpy(std::string_view bytes, const fs::path& file) {
    if (!bytes.starts_with(magic) || bytes.size() < 12) {
        throw InputError(file, "is not a NumPy .npy file");
    }
    const std::size_t sizeBytes = bytes[magic.size()] == 1 ? 2 : 4;
    std::size_t headerSize = 0;
    std::memcpy(&headerSize, &bytes[8], sizeBytes);
    bytes.remove_prefix(8 + sizeBytes);
    if (headerSize > bytes.size()) {
        throw InputError(file, "is cut short in its header");
    }
    const std::string_view header = bytes.substr(0, headerSize);
    const std::string_view data = bytes.substr(headerSize);

    static const std::map<std::string_view, decltype(&convert<float>)> converters{
        {"b1", convert<std::uint8_t>},  {"u1", convert<std::uint8_t>},  {"u2", convert<std::uint16_t>},
        {"u4", convert<std::uint32_t>}, {"u8", convert<std::uint64_t>}, {"i1", convert<std::int8_t>},
        {"i2", convert<std::int16_t>},  {"i4", convert<std::int32_t>},  {"i8", convert<std::int64_t>},
        {"f2", convert<_Float16>},      {"f4", convert<float>},         {"f8", convert<double>}};
    const std::string_view type = headerValue(header, "descr", '\'', '\'', file);
    const auto converter = type.empty() ? converters.end() : converters.find(type.substr(1));
    if (converter == converters.end() || type.find_first_of("<>|=") != 0) {
        throw InputError(file, fmt::format("holds '{}' values, not plain real numbers", type));
    }

    FloatArray array{.shape = parseShape(headerValue(header, "shape", '(', ')', file), file)};
    const std::size_t count = valueCount(array.shape, file);
    const std::size_t needed = count * (type.back() - '0');
    if (needed > data.size()) {
        throw InputError(
            file, fmt::format("is cut short: its shape needs {} bytes, and it has {}", needed, data.size()));
    }
    array.values.resize(count);
    converter->second(data, type[0] == '>', array.values);
    if (header.find("True") != std::string_view::npos) { // only fortran_order is a truth value
        makeRowMajor(array);
    }
    return array;
}

Matrix readNpy(const fs::path& file) {
    FloatArray array = parseNpy(MappedFile(file).bytes(), file);
    array.shape.resize(std::max<std::size_t>(array.shape.size(), 1), 1);
    Matrix matrix;
    matrix.rows = array.shape.front();
    matrix.columns = valueCount({array.shape.begin() + 1, array.shape.end()}, file);
    matrix.values = std::move(array.values);
    return matrix;
}

void writeNpy(const fs::path& file, const Matrix& matrix) {
    constexpr std::size_t headerSize = 118; // the data then starts at byte 128
    const std::string dictionary = fmt::format(
        "{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", matrix.rows, matrix.columns);
    AtomicFile output(file);
    output.write(std::string(magic) + std::string{1, 0, headerSize, 0} +
                 fmt::format("{:<{}}\n", dictionary, headerSize - 1));
    output.write({reinterpret_cast<const char*>(matrix.values.data()), matrix.values.size() * sizeof(float)});
    output.commit();
}

FloatArray readNpz(const fs::path& file, const std::vector<std::string>& names) {
    constexpr std::size_t mostBytes = std::size_t{256} << 20U;
    std::set<std::string> held;
    std::map<std::string, std::string> members = unzip(file, mostBytes, [&](std::string_view member) {
        held.emplace(member);
        return held.size() == 1 || contains(names, fs::path(member).stem().string());
    });
    for (const std::string& name : names) {
        if (held.contains(name + ".npy")) {
            return parseNpy(members[name + ".npy"], file);
        }
    }
    if (held.size() != 1) {
        throw InputError(file, "has no array named " + joined(names, " or "));
    }
    return parseNpy(members[*held.begin()], file);
}

} // namespace crosscap

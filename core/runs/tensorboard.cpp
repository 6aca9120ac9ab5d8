// The file is a series of TFRecords, each an Event of TensorFlow's event.proto. Three kinds of field do not
// justify a protobuf library, whose version would have to agree with the one inside LibTorch.
#include "runs/tensorboard.h"

#include <fmt/core.h>

#include <array>
#include <bit>
#include <chrono>

namespace crosscap {
namespace {

static_assert(std::endian::native == std::endian::little);

template <class Number>
std::string bytesOf(Number number) {
    const auto bytes = std::bit_cast<std::array<char, sizeof(Number)>>(number);
    return {bytes.begin(), bytes.end()};
}

/// CRC-32C, masked as TFRecord asks.
std::string checksum(std::string_view bytes) {
    std::uint32_t crc = ~0U;
    for (const char byte : bytes) {
        crc ^= static_cast<unsigned char>(byte);
        for (int bit = 0; bit < 8; ++bit) {
            crc = (crc >> 1U) ^ ((crc & 1U) * 0x82f63b78U);
        }
    }
    return bytesOf<std::uint32_t>(std::rotr(~crc, 15) + 0xa282ead8U);
}

std::string varint(std::uint64_t number) {
    std::string bytes;
    for (; number >= 0x80; number >>= 7U) {
        bytes += static_cast<char>(number | 0x80U);
    }
    return bytes + static_cast<char>(number);
}

enum WireType { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

std::string field(std::uint64_t number, WireType type, const std::string& bytes) {
    return varint(8 * number + type) + (type == Delimited ? varint(bytes.size()) : "") + bytes;
}

std::string record(double wallTime, std::int64_t step, const std::string& content) {
    const std::string event = field(1, Fixed64, bytesOf(wallTime)) + field(2, Varint, varint(step)) + content;
    const std::string length = bytesOf<std::uint64_t>(event.size());
    return length + checksum(length) + event + checksum(event);
}

std::string scalars(double wallTime, const Event& event) {
    std::string summary;
    for (const auto& [name, value] : event.values) {
        summary += field(1, Delimited,
                         field(1, Delimited, name) + field(2, Fixed32, bytesOf(static_cast<float>(value))));
    }
    return record(wallTime, event.step, field(5, Delimited, summary));
}

double now() {
    return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

} // namespace

TensorBoardLog::TensorBoardLog(const Run& run)
    : file_(run.folder() / "tensorboard" / fmt::format("events.out.tfevents.{:.0f}.crosscap", now())) {
    const std::vector<Event> events = EventReader(run.eventsFile()).readNew().events;
    const double start = now() - (events.empty() ? 0 : events.back().seconds);
    // The version, then a session's start, on which a watching TensorBoard drops what it read before.
    std::string bytes = record(start, 0, field(3, Delimited, "brain.Event:2")) +
                        record(start, 0, field(7, Delimited, field(1, Varint, varint(1))));
    for (const Event& event : events) {
        bytes += scalars(start + event.seconds, event);
    }
    fs::remove_all(file_.parent_path());
    writeFileAtomically(file_, bytes);
}

void TensorBoardLog::add(const Event& event) const {
    appendToFile(file_, scalars(now(), event));
}

} // namespace crosscap

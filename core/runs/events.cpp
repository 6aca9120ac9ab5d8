#include "runs/events.h"

#include "runs/step_log.h"

#include <cmath>
#include <fstream>

namespace crosscap {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(SampleCaption, domain, image, caption)

namespace {

Event eventFrom(const Json& line) {
    Event event{line.at("step"), line.at("seconds"), line.at("stage"), line.at("values")};
    line.value("warnings", Json::array()).get_to(event.warnings);
    line.value("samples", Json::array()).get_to(event.samples);
    return event;
}

/// Enough of what precedes `offset` to hold a line's time, which a resumed run does not repeat.
std::string bytesBefore(const fs::path& file, std::uintmax_t offset) {
    std::string bytes(std::min<std::uintmax_t>(offset, 4096), '\0');
    std::ifstream input(file, std::ios::binary);
    input.seekg(static_cast<std::streamoff>(offset - bytes.size()));
    input.read(bytes.data(), std::ssize(bytes));
    bytes.resize(input.gcount());
    return bytes;
}

} // namespace

void EventReader::follow(const std::function<void()>& restart, const std::function<void(Event)>& take) {
    // Marked as unread first: if a line is damaged, the next call starts over and takes no event twice.
    if (bytesBefore(file_, offset_) != std::exchange(lastBytes_, "\n unread")) {
        restart();
        offset_ = 0;
    }
    offset_ = readStepLog(file_, offset_, [&](const Json& line) { take(eventFrom(line)); });
    lastBytes_ = bytesBefore(file_, offset_);
}

EventReader::Update EventReader::readNew() {
    Update update;
    follow([&] { update.restarted = true; }, [&](Event event) { update.events.push_back(std::move(event)); });
    return update;
}

void appendEvent(const fs::path& file, const Event& event) {
    Json line{{"seconds", event.seconds}, {"stage", event.stage}, {"values", Json::object()}};
    for (const auto& [name, value] : event.values) {
        if (std::isfinite(value)) {
            line["values"][name] = value;
        }
    }
    if (!event.warnings.empty()) {
        line["warnings"] = event.warnings;
    }
    if (!event.samples.empty()) {
        line["samples"] = event.samples;
    }
    appendToStepLog(file, event.step, std::move(line));
}

} // namespace crosscap

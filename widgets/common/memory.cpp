#include "common/memory.h"

#include <spdlog/spdlog.h>

namespace crosscap {
namespace {

constexpr int memoryVersion = 1;

} // namespace

Memory::Memory() {
    due_.setSingleShot(true);
    due_.setInterval(500);
    due_.callOnTimeout([this] { write(); });
}

Memory::~Memory() {
    if (due_.isActive()) {
        write();
    }
}

void Memory::open(const fs::path& folder) {
    if (due_.isActive()) {
        write();
    }
    file_ = folder.empty() ? folder : folder / "window.json";
    atOpening_ = Json::object();
    try {
        if (const std::optional<Json> stored =
                readDerivedJson(file_, memoryVersion, [](const Json& object) { return object; })) {
            atOpening_ = *stored;
        }
    } catch (const NewerFormat& error) {
        spdlog::warn("{}", error.what());
        file_.clear();
    }
    now_ = atOpening_;
}

void Memory::recall(const char* key, const std::function<void(const Json&)>& use) const {
    try {
        if (atOpening_.contains(key)) {
            use(atOpening_.at(key));
        }
    } catch (const std::exception& error) {
        spdlog::warn("{}: \"{}\" was passed over: {}", file_.string(), key, error.what());
    }
}

void Memory::keep(const char* key, Json value) {
    if (file_.empty() || now_[key] == value) {
        return;
    }
    now_[key] = std::move(value);
    if (!due_.isActive()) {
        due_.start();
    }
}

void Memory::write() {
    due_.stop();
    try {
        if (fs::exists(file_.parent_path())) {
            writeVersionedJson(file_, memoryVersion, now_);
        }
    } catch (const std::exception& error) {
        spdlog::warn("the window's choices are not kept: {}", error.what());
        file_.clear();
    }
}

} // namespace crosscap

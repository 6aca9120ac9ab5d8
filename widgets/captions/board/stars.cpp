#include "captions/board/stars.h"

#include "support/json.h"

namespace crosscap::captions {
namespace {

constexpr int formatVersion = 1;

} // namespace

Stars::Stars(const fs::path& workspaceFolder) : file_(workspaceFolder / "starred.json") {
    if (fs::exists(file_)) {
        keys_ = readVersionedJson(file_, formatVersion, [](const Json& stored) {
            return stored.at("images").get<std::set<std::string>>();
        });
    }
}

void Stars::toggle(const std::string& key) {
    if (keys_.erase(key) == 0) {
        keys_.insert(key);
    }
}

void Stars::save() const {
    if (!file_.empty()) {
        writeVersionedJson(file_, formatVersion, {{"images", keys_}});
    }
}

} // namespace crosscap::captions

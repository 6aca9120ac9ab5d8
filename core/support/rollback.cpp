#include "support/rollback.h"

#include <spdlog/spdlog.h>

#include <ranges>

namespace crosscap {

Rollback::~Rollback() {
    for (const std::function<void()>& undo : undos_ | std::views::reverse) {
        try {
            undo();
        } catch (const std::exception& error) {
            spdlog::warn("a step could not be taken back: {}", error.what());
        }
    }
}

void Rollback::keep(const fs::path& file) {
    if (!fs::exists(file)) {
        add([file] { fs::remove(file); });
        return;
    }
    add([file, bytes = readFile(file)] {
        if (readFile(file) != bytes) {
            writeFileAtomically(file, bytes);
        }
    });
}

void Rollback::rename(const fs::path& from, const fs::path& to) {
    fs::rename(from, to);
    add([from, to] { fs::rename(to, from); });
}

} // namespace crosscap

#pragma once

#include "support/files.h"

#include <functional>
#include <vector>

namespace crosscap {

/// Takes back the steps of a change of several files, the last first, unless it is dismissed.
class Rollback {
public:
    Rollback() = default;
    Rollback(const Rollback&) = delete;
    Rollback& operator=(const Rollback&) = delete;
    ~Rollback();

    /// Call it before `file` is written. It gets its bytes back, or is removed if it was absent.
    void keep(const fs::path& file);
    void rename(const fs::path& from, const fs::path& to);
    void add(std::function<void()> undo) { undos_.push_back(std::move(undo)); }

    /// The change is complete.
    void dismiss() { undos_.clear(); }

private:
    std::vector<std::function<void()>> undos_;
};

} // namespace crosscap

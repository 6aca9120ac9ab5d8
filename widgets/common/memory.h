#pragma once

#include "support/json.h"

#include <QTimer>

#include <functional>

namespace crosscap {

/// The user's choices in the window, by key, in the workspace's window.json. None of it is needed to open the
/// workspace, so what cannot be read is passed over.
class Memory {
public:
    Memory();
    ~Memory();

    /// Writes what is due for the workspace before. `folder` is empty for none.
    void open(const fs::path& folder);

    /// Calls `use` with the value that the key had at the opening, if it had one.
    void recall(const char* key, const std::function<void(const Json&)>& use) const;
    /// It is written a moment later.
    void keep(const char* key, Json value);

private:
    void write();

    fs::path file_;
    Json atOpening_;
    Json now_;
    QTimer due_;
};

} // namespace crosscap

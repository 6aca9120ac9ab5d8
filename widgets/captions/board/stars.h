#pragma once

#include "support/files.h"

#include <set>
#include <string>

namespace crosscap::captions {

/// The images that the user has starred, by DomainImage::key. They are kept in the workspace.
class Stars {
public:
    Stars() = default;
    /// Throws InputError for a damaged or newer file.
    explicit Stars(const fs::path& workspaceFolder);

    bool contains(const std::string& key) const { return keys_.contains(key); }
    void toggle(const std::string& key);
    /// Does nothing for stars that belong to no workspace.
    void save() const;

private:
    fs::path file_;
    std::set<std::string> keys_;
};

} // namespace crosscap::captions

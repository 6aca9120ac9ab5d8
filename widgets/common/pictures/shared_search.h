#pragma once

#include "features/picture_search.h"
#include "workspace/workspace.h"

namespace crosscap {

/// A PictureSearch that is opened on first use. Copies share it, so it serves the works of one Task, which
/// never overlap.
class SharedSearch {
public:
    /// `encoders` is as for workspaceEncoders. For a worker thread.
    PictureSearch& lookingIn(const Workspace& workspace, const Settings& encoders,
                             const std::vector<SearchScope>& scopes, const Job& job) const;

private:
    std::shared_ptr<std::optional<PictureSearch>> search_ = std::make_shared<std::optional<PictureSearch>>();
};

} // namespace crosscap

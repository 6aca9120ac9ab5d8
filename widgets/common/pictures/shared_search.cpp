#include "common/pictures/shared_search.h"

#include "training/experiment.h"

namespace crosscap {

PictureSearch& SharedSearch::lookingIn(const Workspace& workspace, const Settings& encoders,
                                       const std::vector<SearchScope>& scopes, const Job& job) const {
    std::optional<PictureSearch>& search = *search_;
    if (!search) {
        search.emplace(workspaceEncoders(workspace, encoders), workspace.cacheFolder(), job);
    }
    search->lookIn(scopes, job);
    return *search;
}

} // namespace crosscap

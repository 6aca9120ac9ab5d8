#pragma once

#include "hub/hub_client.h"
#include "support/json.h"

#include <array>
#include <vector>

namespace crosscap::hub {

/// The files of one model: in a folder, or in the standard Hugging Face cache, which gets what it lacks from
/// the hub. A model that is in the cache is used as it is, with no request, so results do not drift.
class ModelFiles {
public:
    /// `name` is a folder (a relative one may also lie in `workspaceFolder`), or OWNER/MODEL[@REVISION].
    ModelFiles(std::string name, const fs::path& workspaceFolder, Job job);

    const std::string& name() const { return name_; }

    bool isFolder() const { return !hub_; }

    /// Nothing only if the model is known to lack the file: going on without one that it has would change its
    /// output. Throws NetworkError if that cannot be asked, and InputError if asking is forbidden.
    std::optional<fs::path> find(const std::string& file);
    /// As find(), but throws InputError if the model has no such file.
    fs::path require(const std::string& file);
    /// An empty object if the model has no such file.
    Json optionalJson(const std::string& file);

    /// What find() would download; nothing if the hub has no such file. Throws as find() does.
    std::optional<std::int64_t> bytesToFetch(const std::string& file) const;

    /// Without downloading it; nothing if the model has no such file. Throws as find() does.
    std::optional<std::int64_t> sizeOf(const std::string& file);
    /// Whether the file is on this machine. It asks nobody.
    bool isAtHand(const std::string& file) const;

    /// Every file that was handed out so far.
    const std::vector<fs::path>& used() const { return used_; }

private:
    std::optional<fs::path> findOnHub(const std::string& file);
    std::optional<fs::path> fetch(const std::string& file);
    fs::path download(const RemoteFile& remote, const std::string& file, const fs::path& repository) const;
    /// `path` is relative to the model's folder in a cache.
    std::optional<fs::path> cached(const fs::path& path) const;
    void remember(const fs::path& path, const std::string& text) const;

    std::string name_;
    Job job_;
    fs::path folder_;
    std::optional<HubClient> hub_;
    /// The model's folder in the standard cache, and in Crosscap's own for when that is read-only.
    std::array<fs::path, 2> repositories_;
    bool unreachable_ = false;
    std::string model_;
    std::string revision_ = "main";
    std::string commit_;
    std::vector<fs::path> used_;
};

} // namespace crosscap::hub

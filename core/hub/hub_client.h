#pragma once

#include "hub/http.h"
#include "support/files.h"

#include <optional>
#include <variant>

namespace crosscap::hub {

/// What the hub says of one file.
struct RemoteFile {
    std::string url;
    std::string commit;
    std::string etag; ///< its name among the cache's blobs; for large files, their SHA-256
    std::optional<std::int64_t> size;
};

/// How sure it is that a model lacks a file.
enum class Absence {
    Stated,  ///< the hub's EntryNotFound, which holds for good
    Bare404, ///< all that some mirrors say, but also what a broken proxy does
};

/// Talks to a Hugging Face hub as the environment says: HF_ENDPOINT, HF_TOKEN and the HF_HUB_ variables.
class HubClient {
public:
    HubClient();

    const std::string& endpoint() const { return endpoint_; }
    const fs::path& cacheFolder() const { return cacheFolder_; }
    bool offline() const { return offline_; }

    /// Throws InputError if the hub refuses or lacks the model or the revision, and NetworkError.
    std::variant<RemoteFile, Absence> describe(const std::string& model, const std::string& revision,
                                               const std::string& name, const Job& job) const;

    /// Goes on from what an earlier call left. `destination` appears only once it is whole and checked.
    /// The caller holds a lock on it.
    void download(const RemoteFile& file, const fs::path& destination, const std::string& task,
                  const Job& job) const;

private:
    HttpResponse followRedirects(HttpRequest request, const Job& job) const;
    /// Asks again while the server is busy or failing.
    HttpResponse exchange(const HttpRequest& request, const Job& job) const;
    void fetchRest(const RemoteFile& file, const fs::path& partial, const std::string& task,
                   const Job& job) const;

    std::string endpoint_;
    fs::path cacheFolder_;
    std::string token_;
    bool offline_ = false;
};

/// Whether `name` is safe as one part of a path and of an address.
bool isPlainName(std::string_view name);

} // namespace crosscap::hub

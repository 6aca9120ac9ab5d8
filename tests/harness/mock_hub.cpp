#include "harness/mock_hub.h"

#include "support/hash.h"

#include <fmt/core.h>

#include <cstdlib>
#include <utility>

namespace crosscap::test {

MockHub::MockHub(Behaviour behaviour)
    : behaviour_(std::move(behaviour)), server_([this](const MockRequest& request) {
          const std::scoped_lock lock(mutex_);
          requests_.push_back(request);
          return behaviour_.hangsUp ? "" : answer(request);
      }) {}

void MockHub::change(const std::function<void(Behaviour&)>& edit) {
    const std::scoped_lock lock(mutex_);
    edit(behaviour_);
}

std::vector<MockRequest> MockHub::takeRequests() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(requests_, {});
}

std::string MockHub::answer(const MockRequest& request) {
    if (!behaviour_.failures.empty()) {
        const int status = behaviour_.failures.front();
        behaviour_.failures.erase(behaviour_.failures.begin());
        if (status != 0) {
            return httpHead(status, 0, fmt::format("Retry-After: {}\r\n", behaviour_.retryAfter));
        }
    }
    if ((!behaviour_.token.empty() && request.authorization != "Bearer " + behaviour_.token) ||
        (behaviour_.refusesTokens && !request.authorization.empty())) {
        return httpHead(401, 0);
    }
    const std::string& target = request.target;
    if (const std::string old = "/old-name/"; target.starts_with(old)) {
        return httpHead(307, 0, fmt::format("Location: /{}/{}\r\n", model, target.substr(old.size())));
    }
    const std::string prefix = fmt::format("/{}/resolve/", model);
    const std::size_t start = target.find(prefix);
    const auto file = start == std::string::npos
                          ? behaviour_.files.end()
                          : behaviour_.files.find(target.substr(target.find('/', start + prefix.size()) + 1));
    if (file == behaviour_.files.end()) {
        const char* code = start == std::string::npos ? "RepoNotFound" : "EntryNotFound";
        return httpHead(404, 0, behaviour_.statesAbsence ? fmt::format("X-Error-Code: {}\r\n", code) : "");
    }
    const std::string& content = file->second;
    const std::string etag = behaviour_.etag.empty() ? digest(content) : behaviour_.etag;
    if (!behaviour_.storage.empty()) {
        return httpHead(
            302, 0,
            fmt::format(
                "X-Repo-Commit: {}\r\nX-Linked-ETag: \"{}\"\r\nX-Linked-Size: {}\r\nLocation: {}{}\r\n",
                commit, etag, content.size(), behaviour_.storage, target));
    }
    const std::size_t first = behaviour_.takesRanges ? request.firstByte : 0;
    std::string headers = fmt::format("X-Repo-Commit: {}\r\nETag: \"{}\"\r\n", commit, etag);
    if (first > 0) {
        headers +=
            fmt::format("Content-Range: bytes {}-{}/{}\r\n", first, content.size() - 1, content.size());
    }
    return httpHead(first > 0 ? 206 : 200, content.size() - first, headers) +
           (request.method == "HEAD"
                ? ""
                : content.substr(0, behaviour_.stopAtByte).substr(first, behaviour_.cutAfter));
}

void isolateHubClient(const fs::path& home, const std::string& endpoint) {
    for (const char* name : {"HF_TOKEN", "HF_TOKEN_PATH", "HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE",
                             "HF_HUB_DISABLE_IMPLICIT_TOKEN", "TRANSFORMERS_OFFLINE", "http_proxy",
                             "all_proxy", "ALL_PROXY", "no_proxy", "NO_PROXY"}) {
        ::unsetenv(name);
    }
    ::setenv("HF_HOME", home.c_str(), 1);
    ::setenv("HF_ENDPOINT", endpoint.c_str(), 1);
    ::setenv("HF_HUB_OFFLINE", endpoint.empty() ? "1" : "0", 1);
}

} // namespace crosscap::test

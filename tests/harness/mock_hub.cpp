#include "harness/mock_hub.h"

#include "support/hash.h"
#include "support/strings.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include <array>
#include <cstdlib>
#include <utility>

namespace crosscap::test {
namespace {

MockRequest readRequest(const Descriptor& connection) {
    std::string text;
    std::array<char, 1024> buffer{};
    while (!text.ends_with("\r\n\r\n")) {
        const ssize_t count = ::recv(connection.number(), buffer.data(), buffer.size(), 0);
        if (count <= 0) {
            return {};
        }
        text.append(buffer.data(), count);
    }
    const std::vector<std::string_view> words = splitAt(text, ' ');
    const auto after = [&](const std::string& start, char end) {
        const std::size_t found = text.find(start);
        return found == std::string::npos
                   ? ""
                   : std::string(splitAt(std::string_view(text).substr(found + start.size()), end).front());
    };
    return {std::string(words.at(0)), std::string(words.at(1)), after("Authorization: ", '\r'),
            static_cast<std::size_t>(parseInteger(after("Range: bytes=", '-')).value_or(0))};
}

std::string head(int status, std::size_t length, const std::string& headers = "") {
    return fmt::format("HTTP/1.1 {} Mock\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n", status,
                       length, headers);
}

} // namespace

MockHub::MockHub(Behaviour behaviour)
    : listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)), behaviour_(std::move(behaviour)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (::bind(listener_.number(), generic, size) != 0 || ::listen(listener_.number(), SOMAXCONN) != 0 ||
        ::getsockname(listener_.number(), generic, &size) != 0) {
        throw std::system_error(errno, std::generic_category(), "the mock hub cannot listen");
    }
    url_ = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
    thread_ = std::thread([this] { serve(); });
}

MockHub::~MockHub() {
    ::shutdown(listener_.number(), SHUT_RDWR);
    thread_.join();
}

void MockHub::change(const std::function<void(Behaviour&)>& edit) {
    const std::scoped_lock lock(mutex_);
    edit(behaviour_);
}

std::vector<MockRequest> MockHub::takeRequests() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(requests_, {});
}

void MockHub::serve() {
    for (;;) {
        const Descriptor connection(::accept(listener_.number(), nullptr, nullptr));
        if (connection.number() < 0) {
            return;
        }
        const MockRequest request = readRequest(connection);
        const std::scoped_lock lock(mutex_);
        requests_.push_back(request);
        const std::string bytes = behaviour_.hangsUp ? "" : answer(request);
        ::send(connection.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    }
}

std::string MockHub::answer(const MockRequest& request) {
    if (!behaviour_.failures.empty()) {
        const int status = behaviour_.failures.front();
        behaviour_.failures.erase(behaviour_.failures.begin());
        if (status != 0) {
            return head(status, 0, fmt::format("Retry-After: {}\r\n", behaviour_.retryAfter));
        }
    }
    if (!behaviour_.token.empty() && request.authorization != "Bearer " + behaviour_.token) {
        return head(401, 0);
    }
    const std::string& target = request.target;
    if (const std::string old = "/old-name/"; target.starts_with(old)) {
        return head(307, 0, fmt::format("Location: /{}/{}\r\n", model, target.substr(old.size())));
    }
    const std::string prefix = fmt::format("/{}/resolve/", model);
    const std::size_t start = target.find(prefix);
    const auto file = start == std::string::npos
                          ? behaviour_.files.end()
                          : behaviour_.files.find(target.substr(target.find('/', start + prefix.size()) + 1));
    if (file == behaviour_.files.end()) {
        const char* code = start == std::string::npos ? "RepoNotFound" : "EntryNotFound";
        return head(404, 0, behaviour_.statesAbsence ? fmt::format("X-Error-Code: {}\r\n", code) : "");
    }
    const std::string& content = file->second;
    const std::string etag = behaviour_.etag.empty() ? digest(content) : behaviour_.etag;
    if (!behaviour_.storage.empty()) {
        return head(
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
    return head(first > 0 ? 206 : 200, content.size() - first, headers) +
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

#pragma once

#include "support/files.h"

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace crosscap::test {

struct MockRequest {
    std::string method;
    std::string target;
    std::string authorization;
    std::size_t firstByte = 0;
};

/// A model hub on a loopback port of its own, with one model, which also serves as a proxy for such a hub.
class MockHub {
public:
    static constexpr const char* model = "owner/model";
    static constexpr const char* commit = "0123456789abcdef0123456789abcdef01234567";

    struct Behaviour {
        std::map<std::string, std::string> files;
        std::string token;   ///< demanded of every request, if there is one
        std::string storage; ///< where downloads are redirected, if anywhere
        std::string etag;    ///< for every file, in place of its digest
        bool takesRanges = true;
        std::size_t cutAfter = std::string::npos;   ///< bytes of each answer's body
        std::size_t stopAtByte = std::string::npos; ///< of a file: nothing past it is ever sent
        bool hangsUp = false;
        bool statesAbsence = true; ///< else its 404 is bare, as some mirrors' is
        std::vector<int> failures; ///< statuses of the next answers; 0 for the usual answer
        int retryAfter = 0;        ///< seconds that those ask the client to wait
    };

    explicit MockHub(Behaviour behaviour);
    ~MockHub();

    const std::string& url() const { return url_; }
    void change(const std::function<void(Behaviour&)>& edit);
    /// Those that came since the last call.
    std::vector<MockRequest> takeRequests();

private:
    void serve();
    std::string answer(const MockRequest& request);

    Descriptor listener_;
    std::string url_;
    std::mutex mutex_;
    Behaviour behaviour_;
    std::vector<MockRequest> requests_;
    std::thread thread_;
};

/// Clears every variable that tells the hub client where to go or who it is, and gives it `home`.
/// With no `endpoint` it is offline.
void isolateHubClient(const fs::path& home, const std::string& endpoint = "");

} // namespace crosscap::test

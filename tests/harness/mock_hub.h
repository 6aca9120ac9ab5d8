#pragma once

#include "harness/loopback_server.h"

#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <vector>

namespace crosscap::test {

/// A model hub on a loopback port of its own, with one model, which also serves as a proxy for such a hub.
class MockHub {
public:
    static constexpr const char* model = "owner/model";
    static constexpr const char* commit = "0123456789abcdef0123456789abcdef01234567";

    struct Behaviour {
        std::map<std::string, std::string> files;
        std::string token;          ///< demanded of every request, if there is one
        bool refusesTokens = false; ///< as when they have expired
        std::string storage;        ///< where downloads are redirected, if anywhere
        std::string etag;           ///< for every file, in place of its digest
        bool takesRanges = true;
        std::size_t cutAfter = std::string::npos;   ///< bytes of each answer's body
        std::size_t stopAtByte = std::string::npos; ///< of a file: nothing past it is ever sent
        bool hangsUp = false;
        bool statesAbsence = true; ///< else its 404 is bare, as some mirrors' is
        std::vector<int> failures; ///< statuses of the next answers; 0 for the usual answer
        int retryAfter = 0;        ///< seconds that those ask the client to wait
    };

    explicit MockHub(Behaviour behaviour);

    const std::string& url() const { return server_.url(); }
    void change(const std::function<void(Behaviour&)>& edit);
    /// Those that came since the last call.
    std::vector<MockRequest> takeRequests();

private:
    std::string answer(const MockRequest& request);

    std::mutex mutex_;
    Behaviour behaviour_;
    std::vector<MockRequest> requests_;
    LoopbackServer server_;
};

/// Clears every variable that tells the hub client where to go or who it is, and gives it `home`.
/// With no `endpoint` it is offline.
void isolateHubClient(const fs::path& home, const std::string& endpoint = "");

} // namespace crosscap::test

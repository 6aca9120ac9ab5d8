#pragma once

#include "harness/loopback_server.h"
#include "support/json.h"

#include <deque>
#include <mutex>
#include <utility>

namespace crosscap::test {

/// A chat server with the one model "big", whose captions are "caption 1", "caption 2" and so on.
class MockChat {
public:
    struct Reply {
        int status = 200;
        std::string text; ///< the caption, or the error
        std::string headers;
        std::chrono::milliseconds delay{0};
    };

    const std::string& url() const { return server_.url(); }

    /// These come before the usual ones.
    void expect(const std::vector<Reply>& replies) {
        const std::scoped_lock lock(mutex_);
        replies_.assign(replies.begin(), replies.end());
    }

    /// Those with a picture that came since the last call.
    std::vector<MockRequest> takeRequests() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(requests_, {});
    }

private:
    std::string answer(const MockRequest& request) {
        const std::scoped_lock lock(mutex_);
        Reply reply;
        Json body;
        if (request.target == "/v1/models") {
            body["data"][0]["id"] = "big";
        } else {
            requests_.push_back(request);
            reply =
                replies_.empty() ? Reply{.text = "caption " + std::to_string(++written_)} : replies_.front();
            replies_.erase(replies_.begin(), replies_.begin() + (replies_.empty() ? 0 : 1));
            body[Json::json_pointer(reply.status == 200 ? "/choices/0/message/content" : "/error/message")] =
                reply.text;
        }
        std::this_thread::sleep_for(reply.delay);
        return httpHead(reply.status, body.dump().size(), reply.headers) + body.dump();
    }

    std::mutex mutex_;
    std::deque<Reply> replies_;
    std::vector<MockRequest> requests_;
    int written_ = 0;
    LoopbackServer server_{[this](const MockRequest& request) { return answer(request); }};
};

} // namespace crosscap::test

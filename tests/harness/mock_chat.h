#pragma once

#include "harness/loopback_server.h"
#include "support/json.h"

#include <QByteArray>
#include <QtEndian>

#include <deque>
#include <mutex>
#include <utility>

namespace crosscap::test {

/// A chat server with one model, whose captions are "caption 1", "caption 2" and so on.
class MockChat {
public:
    struct Reply {
        int status = 200;
        std::string text; ///< the caption, or the error
        std::string headers;
        std::chrono::milliseconds delay{0};
        std::string finishReason = "stop";
        std::string param; ///< that an error blames
    };

    /// Answers by a request and the width of its picture; nothing for the usual answer.
    using Rule = std::function<std::optional<Reply>(const Json& request, int width)>;

    explicit MockChat(std::string model = "big") : model_(std::move(model)) {}

    void follow(Rule rule) {
        const std::scoped_lock lock(mutex_);
        rule_ = std::move(rule);
    }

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
    static int widthOf(const Json& request) {
        const std::string url = request.at("/messages/0/content/0/image_url/url"_json_pointer);
        const QByteArray jpeg =
            QByteArray::fromBase64(QByteArray::fromStdString(url.substr(url.find(',') + 1)));
        return qFromBigEndian<quint16>(jpeg.constData() + jpeg.indexOf("\xFF\xC0") + 7);
    }

    std::string answer(const MockRequest& request) {
        const std::scoped_lock lock(mutex_);
        Reply reply;
        Json body;
        if (request.target == "/v1/models") {
            body["data"][0]["id"] = model_;
        } else {
            requests_.push_back(request);
            const Json asked = parseJson(request.body);
            if (const std::optional<Reply> ruled = rule_ ? rule_(asked, widthOf(asked)) : std::nullopt) {
                replies_.push_front(*ruled);
            }
            reply =
                replies_.empty() ? Reply{.text = "caption " + std::to_string(++written_)} : replies_.front();
            replies_.erase(replies_.begin(), replies_.begin() + (replies_.empty() ? 0 : 1));
            body[Json::json_pointer(reply.status == 200 ? "/choices/0/message/content" : "/error/message")] =
                reply.text;
            body[Json::json_pointer(reply.status == 200 ? "/choices/0/finish_reason" : "/error/param")] =
                reply.status == 200 ? reply.finishReason : reply.param;
        }
        std::this_thread::sleep_for(reply.delay);
        return httpHead(reply.status, body.dump().size(), reply.headers) + body.dump();
    }

    std::string model_;
    Rule rule_;
    std::mutex mutex_;
    std::deque<Reply> replies_;
    std::vector<MockRequest> requests_;
    int written_ = 0;
    LoopbackServer server_{[this](const MockRequest& request) { return answer(request); }};
};

} // namespace crosscap::test

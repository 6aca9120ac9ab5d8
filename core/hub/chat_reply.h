#pragma once

#include "hub/http.h"
#include "support/json.h"
#include "text/flaws.h"

namespace crosscap::hub {

/// What a model said of a picture, on one line.
struct ChatAnswer {
    std::string text; ///< for Flaw::NoAnswer, the server's error
    std::optional<Flaw> flaw;
};

/// A response of a chat server, in the shapes that the OpenAI API has among its makers.
class ChatReply {
public:
    /// `key` was sent with the request. Servers repeat a wrong one in their errors, from which it is taken
    /// out.
    ChatReply(HttpResponse response, std::string_view bytes, std::string key);

    const HttpResponse& response() const { return response_; }
    /// That of the error inside, where a gateway answers 200 with one.
    long status() const;
    bool succeeded() const { return status() / 100 == 2; }

    /// Its status and its words.
    std::string error() const;
    /// Whether its error is about that parameter of the request.
    bool blames(std::string_view parameter) const;

    /// Nothing if it has no such shape.
    std::optional<ChatAnswer> answer() const;
    std::vector<std::string> modelNames() const;

private:
    /// Null if there is nothing at that JSON pointer.
    Json at(const std::string& place) const;
    std::string textAt(const std::string& place) const;

    HttpResponse response_;
    Json body_;
    std::string key_;
};

} // namespace crosscap::hub

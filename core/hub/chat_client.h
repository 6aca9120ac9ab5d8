#pragma once

#include "hub/chat_keys.h"
#include "hub/chat_reply.h"
#include "support/settings.h"

#include <atomic>

namespace crosscap::hub {

/// A server that speaks the OpenAI chat API, and what to ask of it.
struct ChatOptions {
    std::string url;
    std::string model;
    std::string prompt = "Write a short caption for this image in one sentence.";
    std::int64_t maxTokens = 4096;
    std::int64_t side = 1024;
    std::int64_t timeout = 120;
    std::int64_t retries = 5;
    std::int64_t parallel = 2;

    void declare(SettingsBinder& settings);
};

/// The root of the API, as "http://host:8080/v1", from a bare host's address or an endpoint's. Throws
/// InputError for one that could hold a secret.
std::string chatAddress(std::string_view typed);

/// The one model that the server offers. Throws InputError, with their names, if it has several.
std::string onlyChatModel(const ChatOptions& options, const Job& job);

struct ChatQuestion {
    std::string_view jpeg;
    std::string_view prompt;
    double temperature = 0;
};

/// Asks one server about pictures, and learns what that server takes. For any number of threads.
class ChatClient {
public:
    /// `plainJpeg` is a picture that no server has a reason to fail on.
    ChatClient(ChatOptions options, std::string plainJpeg)
        : options_(std::move(options)), plainJpeg_(std::move(plainJpeg)) {}

    const ChatOptions& options() const { return options_; }

    /// It waits and asks again while the server is busy, silent or says nothing. Throws InputError or
    /// NetworkError if the plain picture fares no better, since then none would.
    ChatAnswer ask(const ChatQuestion& question, const Job& job);

private:
    /// With the parameters that the server has not refused.
    ChatReply post(const ChatQuestion& question, std::int64_t retries, const Job& job);
    void checkServerWorks(const Job& job);

    ChatOptions options_;
    std::string plainJpeg_;
    std::atomic<bool> refusesMaxTokens_ = false;
    std::atomic<bool> refusesAnyLimit_ = false;
    std::atomic<bool> refusesTemperature_ = false;
    std::atomic<bool> hasAnswered_ = false;
};

} // namespace crosscap::hub

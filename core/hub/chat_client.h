#pragma once

#include "support/job.h"
#include "support/settings.h"

namespace crosscap::hub {

/// The environment variable that holds a chat server's key.
inline constexpr const char* chatKeyVariable = "CROSSCAP_API_KEY";

/// A server that speaks the OpenAI chat API, and what to ask of it.
struct ChatOptions {
    std::string url;
    std::string model;
    std::string prompt = "Write a short caption for this image in one sentence.";
    std::int64_t maxTokens = 300;
    std::int64_t side = 1024;
    std::int64_t timeout = 120;
    std::int64_t retries = 5;
    std::int64_t parallel = 2;

    void declare(SettingsBinder& settings);
};

/// The server works, but gave no caption for this picture.
class NoCaption : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The root of the API, as "http://host:8080/v1", from a bare host's address or an endpoint's. Throws
/// InputError for one that could hold a secret.
std::string chatAddress(std::string_view typed);

/// In place of the variable, for this address and as long as the process lives.
void useChatKey(const std::string& address, std::string key);

/// The one model that the server offers. Throws InputError, with their names, if it has several.
std::string onlyChatModel(const ChatOptions& options, const Job& job);

/// The server's answer to the prompt, on one line. It waits and asks again while the server is busy, silent
/// or says nothing. Throws NoCaption, or else InputError or NetworkError if no picture would fare better.
std::string askAboutPicture(const ChatOptions& options, std::string_view jpeg, const Job& job);

} // namespace crosscap::hub

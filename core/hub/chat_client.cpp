#include "hub/chat_client.h"

#include "hub/http.h"
#include "support/json.h"
#include "support/one_line.h"
#include "support/strings.h"

#include <openssl/evp.h>
#include <spdlog/spdlog.h>

#include <condition_variable>
#include <mutex>

namespace crosscap::hub {
namespace {

constexpr std::size_t largestReply = 4U << 20U;
constexpr std::chrono::seconds longestPause(120);

std::mutex chatKeysMutex;
std::map<std::string, std::string> chatKeys;

std::string chatKeyFor(const std::string& address) {
    const std::scoped_lock lock(chatKeysMutex);
    const auto found = chatKeys.find(address);
    std::string key(trimmed(found == chatKeys.end() ? environmentVariable(chatKeyVariable) : found->second));
    if (key != onOneLine(key)) {
        throw InputError("the server's key has a line break in it");
    }
    return key;
}

/// Servers repeat a wrong key in their errors.
std::string withoutKey(std::string text, const std::string& key) {
    constexpr std::string_view mask = "[key]";
    for (std::size_t at = 0; !key.empty() && (at = text.find(key, at)) != std::string::npos;
         at += mask.size()) {
        text.replace(at, key.size(), mask);
    }
    return text;
}

std::string base64(std::string_view bytes) {
    std::string text(4 * ((bytes.size() + 2) / 3) + 1, '\0');
    text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                                reinterpret_cast<const unsigned char*>(bytes.data()),
                                static_cast<int>(bytes.size())));
    return text;
}

struct ChatReply {
    HttpResponse response;
    Json body; ///< null unless it is JSON

    bool succeeded() const { return response.status / 100 == 2; }
    bool isBusy() const { return response.status == 408 || response.status == 429 || response.status >= 500; }

    /// Empty unless there is text at that JSON pointer.
    std::string textAt(const char* place) const {
        const Json::json_pointer pointer(place);
        return body.contains(pointer) && body.at(pointer).is_string() ? body.at(pointer).get<std::string>()
                                                                      : "";
    }

    std::string refusal(const std::string& key) const {
        const std::string said = textAt("/error/message") + textAt("/error") + textAt("/message");
        return fmt::format("status {}{}{}", response.status, said.empty() ? "" : ": ",
                           onOneLine(withoutKey(said, key)).substr(0, 400));
    }
};

ChatReply exchangeOnce(const ChatOptions& options, const char* endpoint, const std::string& json,
                       const Job& job) {
    std::string bytes;
    const auto receive = [&](long, std::string_view piece) {
        if (bytes.append(piece).size() > largestReply) {
            throw InputError(options.url + " answers with far more than a caption");
        }
    };
    // A proxy could read what is not encrypted.
    ChatReply reply{httpExchange({.url = options.url + endpoint,
                                  .token = chatKeyFor(options.url),
                                  .timeoutSeconds = options.timeout,
                                  .receive = receive,
                                  .json = json,
                                  .direct = !options.url.starts_with("https:")},
                                 job)};
    const auto shallow = [](int depth, Json::parse_event_t, const Json&) { return depth < 16; };
    reply.body = tryParseJson(bytes, shallow).value_or(Json());
    return reply;
}

void pauseFor(std::chrono::seconds time, const Job& job) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_for(lock, job.stop, time, [] { return false; });
    job.throwIfStopped();
}

/// A reply that is not "busy".
ChatReply exchangePatiently(const ChatOptions& options, const char* endpoint, const std::string& json,
                            const Job& job) {
    for (std::int64_t attempt = 0;; ++attempt) {
        std::chrono::seconds pause(1 << std::min<std::int64_t>(attempt, 6));
        std::string cause;
        try {
            ChatReply reply = exchangeOnce(options, endpoint, json, job);
            if (!reply.isBusy()) {
                return reply;
            }
            cause = reply.refusal(chatKeyFor(options.url));
            pause = std::clamp(reply.response.retryAfter, pause, longestPause);
        } catch (const NetworkError& error) {
            cause = error.what();
        }
        if (attempt >= options.retries) {
            throw NetworkError(
                fmt::format("{} gave no answer in {} tries ({})", options.url, attempt + 1, cause));
        }
        spdlog::info("{}: {}; asking again in {} s", options.url, cause, pause.count());
        pauseFor(pause, job);
    }
}

[[noreturn]] void throwUnusable(const ChatOptions& options, const ChatReply& reply) {
    const long status = reply.response.status;
    if (status == 401 || status == 403) {
        // Its words are left out, since they may hold a part of the key.
        throw InputError(fmt::format(
            "{} wants another key (status {}). Put it in {}, or give it where you added the server",
            options.url, status, chatKeyVariable));
    }
    throw InputError(
        status / 100 == 3 ? options.url + " redirects, and pictures go only to the address that you gave"
        : reply.succeeded()
            ? options.url + " does not answer as the OpenAI chat API does"
            : fmt::format("{} answers with {}", options.url, reply.refusal(chatKeyFor(options.url))));
}

std::string captionIn(const ChatReply& reply) {
    std::string text =
        reply.textAt("/choices/0/message/content") + reply.textAt("/choices/0/message/content/0/text");
    // Reasoning models put their thoughts first.
    if (constexpr std::string_view end = "</think>"; text.find(end) != std::string::npos) {
        text.erase(0, text.rfind(end) + end.size());
    } else if (trimmed(text).starts_with("<think>")) {
        text.clear();
    }
    return onOneLine(text);
}

} // namespace

void ChatOptions::declare(SettingsBinder& settings) {
    settings.text("server.url", url, "Its address.");
    settings.text("server.model", model, "The model to ask; empty for the only one that it has.");
    settings.text("server.prompt", prompt, "What it is asked about each picture.");
    settings.integer("server.max_tokens", maxTokens, {1, 1e5}, "Most tokens of an answer.");
    settings.integer("server.side", side, {32, 8192}, "A picture is shrunk to fit a square of this side.");
    settings.integer("server.timeout", timeout, {1, 86400}, "Seconds to wait for an answer.");
    settings.integer("server.retries", retries, {0, 100},
                     "How often a busy or silent server is asked again.");
    settings.integer("server.parallel", parallel, {1, 256}, "Requests at a time.");
}

std::string chatAddress(std::string_view typed) {
    std::string address(trimmed(typed));
    if (address.find_first_of("@?#") != std::string::npos) {
        throw InputError(fmt::format(
            "a server's address is stored, so it cannot have a password or a query. Put a key in {}",
            chatKeyVariable));
    }
    if ((!address.starts_with("http://") && !address.starts_with("https://")) ||
        !sameOrigin(address, address)) {
        throw InputError("a server's address is such as http://localhost:8080/v1");
    }
    address.erase(address.find_last_not_of('/') + 1);
    if (constexpr std::string_view endpoint = "/chat/completions"; address.ends_with(endpoint)) {
        return address.substr(0, address.size() - endpoint.size());
    }
    return std::ranges::count(address, '/') == 2 ? address + "/v1" : address;
}

void useChatKey(const std::string& address, std::string key) {
    const std::scoped_lock lock(chatKeysMutex);
    chatKeys[address] = std::move(key);
}

std::string onlyChatModel(const ChatOptions& options, const Job& job) {
    ChatOptions brief = options;
    brief.retries = std::min<std::int64_t>(options.retries, 1);
    const ChatReply reply = exchangePatiently(brief, "/models", "", job);
    std::vector<std::string> names;
    const auto nameAt = [&](std::size_t place) {
        return reply.textAt(fmt::format("/data/{}/id", place).c_str());
    };
    while (!nameAt(names.size()).empty()) {
        names.push_back(nameAt(names.size()));
    }
    if (names.empty()) {
        throwUnusable(options, reply);
    }
    if (names.size() > 1) {
        throw InputError(
            fmt::format("{} has several models, so name one: {}", options.url, joined(names, ", ")));
    }
    return names.front();
}

std::string askAboutPicture(const ChatOptions& options, std::string_view jpeg, const Job& job) {
    const Json picture{{"type", "image_url"},
                       {"image_url", {{"url", "data:image/jpeg;base64," + base64(jpeg)}}}};
    const Json question{{"type", "text"}, {"text", options.prompt}};
    const Json message{{"role", "user"}, {"content", Json::array({picture, question})}};
    const std::string request = toJsonText({{"model", options.model},
                                            {"messages", Json::array({message})},
                                            {"max_tokens", options.maxTokens},
                                            {"temperature", 0}});
    constexpr int triesWhileEmpty = 3;
    for (int attempt = 0; attempt < triesWhileEmpty; ++attempt) {
        const ChatReply reply = exchangePatiently(options, "/chat/completions", request, job);
        if (const long status = reply.response.status; status == 400 || status == 413 || status == 422) {
            throw NoCaption("the server refused it with " + reply.refusal(chatKeyFor(options.url)));
        }
        if (!reply.succeeded()) {
            throwUnusable(options, reply);
        }
        if (reply.textAt("/choices/0/finish_reason") == "length") {
            spdlog::warn("an answer of the server was cut off at {} tokens (server.max_tokens)",
                         options.maxTokens);
        }
        if (std::string caption = captionIn(reply); !caption.empty()) {
            return caption;
        }
    }
    throw NoCaption("the server's answer was empty");
}

} // namespace crosscap::hub

#include "hub/chat_client.h"

#include "hub/data_address.h"
#include "support/strings.h"

#include <spdlog/spdlog.h>

#include <condition_variable>
#include <mutex>

namespace crosscap::hub {
namespace {

constexpr std::size_t largestReply = 4U << 20U;
constexpr std::chrono::seconds longestPause(120);

/// The server failed or stayed silent as often as it was asked, which a picture may have caused.
class NoAnswer : public NetworkError {
public:
    using NetworkError::NetworkError;
};

bool wantsKey(const ChatReply& reply) {
    return reply.status() == 401 || reply.status() == 403 ||
           (reply.status() == 400 && (reply.blames("api key") || reply.blames("authorization")));
}

bool refusesRequest(const ChatReply& reply) {
    const long status = reply.status();
    return !wantsKey(reply) &&
           (status == 400 || status == 413 || status == 415 || status == 422 || status == 451);
}

ChatReply exchangeOnce(const ChatOptions& options, const char* endpoint, const std::string& json,
                       const Job& job) {
    std::string bytes;
    const auto receive = [&](long, std::string_view piece) {
        if (bytes.append(piece).size() > largestReply) {
            throw InputError(options.url + " answers with far more than a caption");
        }
    };
    const std::string key = chatKeyFor(options.url);
    // A proxy could read what is not encrypted.
    HttpResponse response = httpExchange({.url = options.url + endpoint,
                                          .token = key,
                                          .timeoutSeconds = options.timeout,
                                          .receive = receive,
                                          .json = json,
                                          .direct = !options.url.starts_with("https:")},
                                         job);
    ChatReply reply(std::move(response), bytes, key);
    if (reply.succeeded()) {
        tieChatKey(options.url);
    } else if (key.empty() && wantsKey(reply)) {
        offerChatKey(options.url);
        return chatKeyFor(options.url).empty() ? reply : exchangeOnce(options, endpoint, json, job);
    }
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
                            std::int64_t retries, const Job& job) {
    for (std::int64_t attempt = 0;; ++attempt) {
        std::chrono::seconds pause(1 << std::min<std::int64_t>(attempt, 6));
        std::string cause;
        bool isOverloaded = false;
        try {
            ChatReply reply = exchangeOnce(options, endpoint, json, job);
            isOverloaded = reply.status() == 429;
            if (!isOverloaded && reply.status() != 408 && reply.status() < 500) {
                return reply;
            }
            cause = reply.error();
            pause = std::clamp(reply.response().retryAfter, pause, longestPause);
        } catch (const NetworkError& error) {
            cause = error.what();
        }
        if (attempt >= retries) {
            const std::string message =
                fmt::format("{} gave no answer in {} tries ({})", options.url, attempt + 1, cause);
            if (isOverloaded) {
                throw NetworkError(message);
            }
            throw NoAnswer(message);
        }
        spdlog::info("{}: {}; asking again in {} s", options.url, cause, pause.count());
        pauseFor(pause, job);
    }
}

[[noreturn]] void throwUnusable(const ChatOptions& options, const ChatReply& reply) {
    const long status = reply.status();
    if (wantsKey(reply)) {
        // Only a 400 has its words shown, since the others' may hold a part of the key.
        throw InputError(fmt::format("{} wants another key ({}). {}", options.url,
                                     status == 400 ? reply.error() : fmt::format("status {}", status),
                                     chatKeyAdvice(options.url)));
    }
    throw InputError(status / 100 == 3
                         ? options.url + " redirects, and pictures go only to the address that you gave"
                     : reply.succeeded() ? options.url + " does not answer as the OpenAI chat API does"
                                         : fmt::format("{} answers with {}", options.url, reply.error()));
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

std::string onlyChatModel(const ChatOptions& options, const Job& job) {
    const ChatReply reply =
        exchangePatiently(options, "/models", "", std::min<std::int64_t>(options.retries, 1), job);
    const std::vector<std::string> names = reply.modelNames();
    if (names.empty()) {
        throwUnusable(options, reply);
    }
    if (names.size() > 1) {
        throw InputError(
            fmt::format("{} has several models, so name one: {}", options.url, joined(names, ", ")));
    }
    return names.front();
}

ChatReply ChatClient::post(const ChatQuestion& question, std::int64_t retries, const Job& job) {
    const Json picture{{"type", "image_url"}, {"image_url", {{"url", jpegAddress(question.jpeg)}}}};
    const Json words{{"type", "text"}, {"text", question.prompt}};
    const Json message{{"role", "user"}, {"content", Json::array({picture, words})}};
    for (;;) {
        Json request{{"model", options_.model}, {"messages", Json::array({message})}};
        if (!refusesAnyLimit_) {
            request[refusesMaxTokens_ ? "max_completion_tokens" : "max_tokens"] = options_.maxTokens;
        }
        if (!refusesTemperature_) {
            request["temperature"] = question.temperature > 0 ? Json(question.temperature) : Json(0);
        }
        ChatReply reply = exchangePatiently(options_, "/chat/completions", toJsonText(request), retries, job);
        const auto refuses = [&](const char* parameter) {
            return request.contains(parameter) && reply.blames(parameter);
        };
        // A model with a short context refuses a limit that it could not reach anyway.
        const bool limitIsTooHigh =
            (request.contains("max_tokens") || request.contains("max_completion_tokens")) &&
            (reply.blames("context length") || reply.blames("max_new_tokens"));
        if (!refusesRequest(reply)) {
            return reply;
        }
        if (refuses("max_tokens")) {
            refusesMaxTokens_ = true;
        } else if (refuses("max_completion_tokens") || limitIsTooHigh) {
            refusesAnyLimit_ = true;
        } else if (refuses("temperature")) {
            refusesTemperature_ = true;
        } else {
            return reply;
        }
    }
}

void ChatClient::checkServerWorks(const Job& job) {
    if (const ChatReply reply =
            post({plainJpeg_, options_.prompt}, std::min<std::int64_t>(options_.retries, 1), job);
        !reply.succeeded()) {
        throwUnusable(options_, reply);
    }
    hasAnswered_ = true;
}

ChatAnswer ChatClient::ask(const ChatQuestion& question, const Job& job) {
    constexpr int triesWhileEmpty = 3;
    for (int attempt = 1;; ++attempt) {
        std::optional<ChatReply> reply;
        try {
            reply = post(question, options_.retries, job);
        } catch (const NoAnswer& failure) {
            checkServerWorks(job);
            return {failure.what(), Flaw::NoAnswer};
        }
        if (refusesRequest(*reply)) {
            if (!hasAnswered_) {
                checkServerWorks(job);
            }
            return {reply->error(), Flaw::NoAnswer};
        }
        std::optional<ChatAnswer> answer = reply->succeeded() ? reply->answer() : std::nullopt;
        if (!answer) {
            throwUnusable(options_, *reply);
        }
        hasAnswered_ = true;
        if (answer->flaw != Flaw::Empty || attempt == triesWhileEmpty) {
            return std::move(*answer);
        }
    }
}

} // namespace crosscap::hub

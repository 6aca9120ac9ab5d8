#include "hub/hub_client.h"

#include "support/strings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <thread>

namespace crosscap::hub {
namespace {

constexpr int mostRedirects = 10;
constexpr int mostFruitlessTries = 3;
constexpr int mostBusyAnswers = 5;
constexpr auto retryPause = std::chrono::milliseconds(200);
constexpr auto longestWait = std::chrono::minutes(5);

/// The server answered, and asking again has not helped or will not.
class ServerError : public NetworkError {
public:
    explicit ServerError(const HttpResponse& answer)
        : NetworkError(fmt::format("the server answered with status {}", answer.status) +
                       (answer.retryAfter > longestWait
                            ? fmt::format(", and asks to wait {} s", answer.retryAfter.count())
                            : "")) {}
};

bool mayPass(long status) {
    return status == 408 || status == 429 || status / 100 == 5;
}

void waitFor(std::chrono::milliseconds time, const Job& job) {
    for (const auto end = std::chrono::steady_clock::now() + time; std::chrono::steady_clock::now() < end;) {
        job.advance("Waiting for the model hub", 0, 0);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
}

fs::path folderFrom(const char* variable, const fs::path& otherwise) {
    const std::string value = environmentVariable(variable);
    if (value.starts_with("~/")) {
        return environmentVariable("HOME") + value.substr(1);
    }
    return value.empty() ? otherwise : fs::path(value);
}

bool isSwitchedOn(const char* variable) {
    const std::string value = lowerAscii(environmentVariable(variable));
    return value == "1" || value == "on" || value == "yes" || value == "true";
}

long timeoutFrom(const char* variable) {
    constexpr double usual = 10;
    constexpr double longest = 86400; // libcurl refuses values that overflow as milliseconds
    const double seconds = parseReal(environmentVariable(variable)).value_or(usual);
    return std::lround(std::ceil(seconds > 0 ? std::min(seconds, longest) : usual));
}

std::string tokenFrom(const fs::path& home) {
    std::string token = environmentVariable("HF_TOKEN");
    std::error_code unreadable;
    if (const fs::path file = folderFrom("HF_TOKEN_PATH", home / "token");
        token.empty() && fs::is_regular_file(file, unreadable)) {
        token = readFile(file);
    }
    std::erase_if(token, [](unsigned char byte) { return byte <= ' '; });
    return isSwitchedOn("HF_HUB_DISABLE_IMPLICIT_TOKEN") ? "" : token;
}

std::string withoutQuotes(std::string etag) {
    etag.erase(0, etag.starts_with("W/") ? 2 : 0);
    std::erase(etag, '"');
    return etag;
}

std::int64_t bytesSoFar(const fs::path& partial) {
    return static_cast<std::int64_t>(fs::file_size(partial));
}

bool isIntact(const fs::path& partial, const RemoteFile& file) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> sum{};
    if (file.size && *file.size != bytesSoFar(partial)) {
        return false;
    }
    if (file.etag.size() != 2 * sum.size()) {
        return true;
    }
    const MappedFile mapped(partial);
    SHA256(reinterpret_cast<const unsigned char*>(mapped.bytes().data()), mapped.bytes().size(), sum.data());
    return fmt::format("{:02x}", fmt::join(sum, "")) == file.etag;
}

} // namespace

bool isPlainName(std::string_view name) {
    return !name.empty() && name.size() <= 200 && name.front() != '.' &&
           std::ranges::all_of(name, [](unsigned char byte) {
               return (byte < 0x80 && std::isalnum(byte) != 0) || byte == '-' || byte == '_' || byte == '.';
           });
}

HubClient::HubClient()
    : endpoint_(environmentVariable("HF_ENDPOINT")),
      offline_(isSwitchedOn("HF_HUB_OFFLINE") || isSwitchedOn("TRANSFORMERS_OFFLINE")) {
    endpoint_.erase(endpoint_.find_last_not_of('/') + 1);
    if (endpoint_.empty()) {
        endpoint_ = "https://huggingface.co";
    }
    const fs::path home = folderFrom("HF_HOME", userCacheFolder().parent_path() / "huggingface");
    cacheFolder_ = folderFrom("HF_HUB_CACHE", folderFrom("HUGGINGFACE_HUB_CACHE", home / "hub"));
    token_ = offline_ ? "" : tokenFrom(home);
}

HttpResponse HubClient::followRedirects(HttpRequest request, const Job& job) const {
    std::map<std::string, std::string> hubHeaders;
    for (int redirects = 0; redirects <= mostRedirects; ++redirects) {
        request.token = sameOrigin(request.url, endpoint_) ? token_ : "";
        HttpResponse response = httpExchange(request, job);
        if (response.status == 401 &&
            !request.token.empty()) { // it may have expired, and public models need none
            request.token.clear();
            response = httpExchange(request, job);
        }
        if (response.headers.contains("x-repo-commit")) {
            hubHeaders.emplace("x-repo-commit", response.header("x-repo-commit"));
        }
        // A large file is kept on another host, but the hub's own answer describes it.
        const bool described = !request.receive && response.headers.contains("x-linked-etag") &&
                               response.headers.contains("x-linked-size");
        if (response.redirect.empty() || described) {
            response.headers.merge(hubHeaders);
            return response;
        }
        request.url = response.redirect;
    }
    throw NetworkError("too many redirects");
}

HttpResponse HubClient::exchange(const HttpRequest& request, const Job& job) const {
    auto pause = retryPause;
    for (int tries = 1;; ++tries) {
        HttpResponse answer = followRedirects(request, job);
        if (!mayPass(answer.status)) {
            return answer;
        }
        if (tries == mostBusyAnswers || answer.retryAfter > longestWait) {
            throw ServerError(answer);
        }
        waitFor(std::max<std::chrono::milliseconds>(pause, answer.retryAfter), job);
        pause *= 2;
    }
}

std::variant<RemoteFile, Absence> HubClient::describe(const std::string& model, const std::string& revision,
                                                      const std::string& name, const Job& job) const {
    const std::string url = fmt::format("{}/{}/resolve/{}/{}", endpoint_, model, urlEncoded(revision), name);
    const HttpResponse answer =
        exchange({.url = url, .timeoutSeconds = timeoutFrom("HF_HUB_ETAG_TIMEOUT")}, job);
    if (answer.status == 404) {
        const std::string code = answer.header("x-error-code");
        if (code.empty() || code == "EntryNotFound") {
            return code.empty() ? Absence::Bare404 : Absence::Stated;
        }
        throw InputError(
            code == "RevisionNotFound"
                ? fmt::format("the model {} has no revision {} at {}", model, revision, endpoint_)
                : fmt::format("{} is neither a folder nor a model at {}", model, endpoint_));
    }
    if (answer.status == 401 || answer.status == 403) {
        throw InputError(
            fmt::format("{} refuses the model {} (status {}). Check its name; for a private or gated "
                        "model, set HF_TOKEN to a valid token; or name a folder that holds it",
                        endpoint_, model, answer.status));
    }
    if (answer.status >= 400) {
        throw ServerError(answer);
    }
    const auto either = [&](const std::string& first, const std::string& second) {
        return answer.header(answer.headers.contains(first) ? first : second);
    };
    RemoteFile file{.commit = answer.header("x-repo-commit"),
                    .etag = withoutQuotes(either("x-linked-etag", "etag")),
                    .size = parseInteger(either("x-linked-size", "content-length"))};
    if (!isPlainName(file.commit) || !isPlainName(file.etag)) {
        throw NetworkError("its answer names no valid commit and ETag, as that of a model hub does");
    }
    file.url = fmt::format("{}/{}/resolve/{}/{}", endpoint_, model, file.commit, name);
    return file;
}

void HubClient::fetchRest(const RemoteFile& file, const fs::path& partial, const std::string& task,
                          const Job& job) const {
    std::int64_t have = bytesSoFar(partial);
    bool begun = false;
    const auto receive = [&](long status, std::string_view piece) {
        if (!std::exchange(begun, true) && status != 206) { // the server sends the whole file again
            fs::resize_file(partial, 0);
            have = 0;
        }
        have += std::ssize(piece);
        if (file.size && have > *file.size) {
            fs::resize_file(partial, 0);
            throw NetworkError("the server sent more than it announced");
        }
        appendToFile(partial, piece);
        job.report(task, have / 1024, file.size.value_or(0) / 1024);
    };
    const HttpResponse answer = exchange({.url = file.url,
                                          .firstByte = static_cast<std::uintmax_t>(have),
                                          .timeoutSeconds = timeoutFrom("HF_HUB_DOWNLOAD_TIMEOUT"),
                                          .receive = receive},
                                         job);
    if (answer.status == 416) { // what we have is no beginning of this file
        fs::resize_file(partial, 0);
    }
    if (answer.status / 100 != 2) {
        throw NetworkError(fmt::format("the server answered with status {}", answer.status));
    }
    if (file.size && have < *file.size) {
        throw NetworkError("the server stopped early");
    }
}

void HubClient::download(const RemoteFile& file, const fs::path& destination, const std::string& task,
                         const Job& job) const {
    // Not the Python client's name for it, since that client takes another kind of lock.
    const fs::path partial = destination.string() + ".crosscap.incomplete";
    appendToFile(partial, "");
    std::int64_t furthest = bytesSoFar(partial);
    for (int fruitless = 0; bytesSoFar(partial) != file.size;) {
        try {
            fetchRest(file, partial, task, job);
            break;
        } catch (const ServerError&) {
            throw;
        } catch (const NetworkError&) {
            fruitless = bytesSoFar(partial) > furthest ? 0 : fruitless + 1;
            furthest = std::max(furthest, bytesSoFar(partial));
            if (fruitless == mostFruitlessTries) {
                throw;
            }
            waitFor(retryPause * fruitless, job);
        }
    }
    if (!isIntact(partial, file)) {
        fs::remove(partial);
        throw NetworkError("what arrived does not match its checksum, and was discarded");
    }
    fs::rename(partial, destination);
}

} // namespace crosscap::hub

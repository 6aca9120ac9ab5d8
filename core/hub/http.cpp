#include "hub/http.h"

#include "support/strings.h"
#include "support/version.h"

#include <curl/curl.h>

#include <array>
#include <memory>

namespace crosscap::hub {
namespace {

struct Transfer {
    CURL* handle;
    const HttpRequest& request;
    const Job& job;
    HttpResponse response;
    std::exception_ptr failure; ///< must not pass through libcurl
};

std::size_t takeHeader(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
    auto& headers = static_cast<Transfer*>(context)->response.headers;
    const std::string_view line(bytes, size);
    if (line.starts_with("HTTP/")) {
        headers.clear(); // those before were a proxy's
    } else if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
        headers[lowerAscii(line.substr(0, colon))] = trimmed(line.substr(colon + 1));
    }
    return size;
}

std::size_t takeBody(char* bytes, std::size_t /*one*/, std::size_t size, void* context) {
    Transfer& transfer = *static_cast<Transfer*>(context);
    long status = 0;
    curl_easy_getinfo(transfer.handle, CURLINFO_RESPONSE_CODE, &status);
    try {
        if ((status / 100 == 2 || !transfer.request.json.empty()) && transfer.request.receive) {
            transfer.request.receive(status, {bytes, size});
        }
        return size;
    } catch (...) {
        transfer.failure = std::current_exception();
        return 0;
    }
}

int shouldStop(void* context, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return static_cast<Transfer*>(context)->job.stop.stop_requested() ? 1 : 0;
}

/// The library, unlike the curl program, reads none of these.
void trustUsersCertificates(CURL* handle) {
    for (const char* name : {"CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"}) { // the last wins
        if (const std::string file = environmentVariable(name); !file.empty()) {
            curl_easy_setopt(handle, CURLOPT_CAINFO, file.c_str());
            curl_easy_setopt(handle, CURLOPT_PROXY_CAINFO, file.c_str());
        }
    }
    if (const std::string folder = environmentVariable("SSL_CERT_DIR"); !folder.empty()) {
        curl_easy_setopt(handle, CURLOPT_CAPATH, folder.c_str());
    }
}

/// Empty for an address that is not valid.
std::string originOf(const std::string& url) {
    const std::unique_ptr<CURLU, decltype(&curl_url_cleanup)> parsed(curl_url(), curl_url_cleanup);
    if (curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK) {
        return "";
    }
    std::string origin;
    for (const CURLUPart part : {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT}) {
        char* text = nullptr;
        if (curl_url_get(parsed.get(), part, &text, CURLU_DEFAULT_PORT) != CURLUE_OK) {
            return "";
        }
        origin += lowerAscii(text) + ' ';
        curl_free(text);
    }
    return origin;
}

} // namespace

std::string HttpResponse::header(const std::string& name) const {
    const auto found = headers.find(name);
    return found == headers.end() ? "" : found->second;
}

std::string urlEncoded(std::string_view text) {
    const std::unique_ptr<char, decltype(&curl_free)> encoded(
        curl_easy_escape(nullptr, std::string(text).c_str(), 0), curl_free);
    if (!encoded) {
        throw std::bad_alloc();
    }
    return encoded.get();
}

std::string urlDecoded(std::string_view text) {
    const std::unique_ptr<char, decltype(&curl_free)> decoded(
        curl_easy_unescape(nullptr, std::string(text).c_str(), 0, nullptr), curl_free);
    if (!decoded) {
        throw std::bad_alloc();
    }
    return decoded.get();
}

bool sameOrigin(const std::string& url, const std::string& other) {
    const std::string origin = originOf(url);
    return !origin.empty() && origin == originOf(other);
}

HttpResponse httpExchange(const HttpRequest& request, const Job& job) {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> owner(curl_easy_init(), curl_easy_cleanup);
    CURL* handle = owner.get();
    if (started != CURLE_OK || handle == nullptr) {
        throw NetworkError("libcurl could not start");
    }
    Transfer transfer{handle, request, job};
    std::array<char, CURL_ERROR_SIZE> cause{};
    curl_easy_setopt(handle, CURLOPT_URL, request.url.c_str());
#if CURL_AT_LEAST_VERSION(7, 85, 0)
    curl_easy_setopt(handle, CURLOPT_PROTOCOLS_STR, "http,https");
#else
    curl_easy_setopt(handle, CURLOPT_PROTOCOLS, long{CURLPROTO_HTTP | CURLPROTO_HTTPS});
#endif
    curl_easy_setopt(handle, CURLOPT_USERAGENT, ("crosscap/" + programVersion()).c_str());
    curl_easy_setopt(handle, CURLOPT_NOBODY, request.receive ? 0L : 1L);
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_ERRORBUFFER, cause.data());
    curl_easy_setopt(handle, CURLOPT_CONNECTTIMEOUT, request.timeoutSeconds);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_TIME, request.timeoutSeconds);
    curl_easy_setopt(handle, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(handle, CURLOPT_HEADERFUNCTION, takeHeader);
    curl_easy_setopt(handle, CURLOPT_HEADERDATA, &transfer);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, takeBody);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(handle, CURLOPT_XFERINFOFUNCTION, shouldStop);
    curl_easy_setopt(handle, CURLOPT_XFERINFODATA, &transfer);
    curl_easy_setopt(handle, CURLOPT_NOPROGRESS, 0L);
    trustUsersCertificates(handle);
    if (!request.token.empty()) {
        curl_easy_setopt(handle, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(handle, CURLOPT_XOAUTH2_BEARER, request.token.c_str());
    }
    if (request.firstByte > 0) {
        curl_easy_setopt(handle, CURLOPT_RANGE, (std::to_string(request.firstByte) + '-').c_str());
    }
    if (request.direct) {
        curl_easy_setopt(handle, CURLOPT_NOPROXY, "*");
    }
    const std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> jsonHeaders(
        curl_slist_append(curl_slist_append(nullptr, "Content-Type: application/json"), "Expect:"),
        curl_slist_free_all);
    if (!request.json.empty()) {
        curl_easy_setopt(handle, CURLOPT_HTTPHEADER, jsonHeaders.get());
        curl_easy_setopt(handle, CURLOPT_POSTFIELDS, request.json.c_str());
        // The upload would count as speed for a while, and put off the limit on silence.
        curl_easy_setopt(handle, CURLOPT_TIMEOUT, request.timeoutSeconds);
    }

    const CURLcode result = curl_easy_perform(handle);
    if (transfer.failure) {
        std::rethrow_exception(transfer.failure);
    }
    job.throwIfStopped();
    if (result != CURLE_OK) {
        throw NetworkError(cause.front() != '\0' ? cause.data() : curl_easy_strerror(result));
    }
    const char* redirect = nullptr;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &transfer.response.status);
    curl_easy_getinfo(handle, CURLINFO_REDIRECT_URL, &redirect);
    transfer.response.redirect = redirect != nullptr ? redirect : "";
    curl_off_t retryAfter = 0;
    curl_easy_getinfo(handle, CURLINFO_RETRY_AFTER, &retryAfter);
    transfer.response.retryAfter = std::chrono::seconds(retryAfter);
    return transfer.response;
}

} // namespace crosscap::hub

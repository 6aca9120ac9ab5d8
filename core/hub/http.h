#pragma once

#include "support/job.h"

#include <chrono>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>

namespace crosscap::hub {

/// The server could not be reached, or broke off.
class NetworkError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct HttpResponse {
    long status = 0;
    std::map<std::string, std::string> headers; ///< names in lower case
    std::string redirect;                       ///< an absolute address, or empty
    std::chrono::seconds retryAfter{0};         ///< how long the server asks us to wait

    /// Empty if there is none.
    std::string header(const std::string& name) const;
};

struct HttpRequest {
    std::string url;
    std::string token;
    std::uintmax_t firstByte = 0;
    long timeoutSeconds = 10; ///< to connect, and of silence after that
    /// Takes the body of a successful answer in pieces, with its status. Without it the request is a HEAD.
    std::function<void(long status, std::string_view piece)> receive;
    /// With this it is a POST, and `receive` also gets the body of a refusal.
    std::string json;
    bool direct = false; ///< whether it must not go through a proxy
};

/// One exchange: it follows no redirect, so that the caller decides where a token goes. Honours the usual
/// proxy variables, SSL_CERT_FILE, SSL_CERT_DIR and CURL_CA_BUNDLE.
HttpResponse httpExchange(const HttpRequest& request, const Job& job);

/// As one part of an address.
std::string urlEncoded(std::string_view text);
std::string urlDecoded(std::string_view text);

/// Whether scheme, host and port are all the same.
bool sameOrigin(const std::string& url, const std::string& other);

} // namespace crosscap::hub

#include "harness/loopback_server.h"

#include "support/strings.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>

#include <array>

namespace crosscap::test {
namespace {

MockRequest readRequest(const Descriptor& connection) {
    constexpr std::string_view endOfHead = "\r\n\r\n";
    std::string text;
    const auto after = [&](const std::string& start, char end) {
        const std::size_t found = text.find(start);
        return found == std::string::npos
                   ? ""
                   : std::string(splitAt(std::string_view(text).substr(found + start.size()), end).front());
    };
    const auto bodyStart = [&] { return text.find(endOfHead) + endOfHead.size(); };
    std::array<char, 4096> buffer{};
    while (text.find(endOfHead) == std::string::npos ||
           text.size() < bodyStart() + parseInteger(after("Content-Length: ", '\r')).value_or(0)) {
        const ssize_t count = ::recv(connection.number(), buffer.data(), buffer.size(), 0);
        if (count <= 0) {
            return {};
        }
        text.append(buffer.data(), count);
    }
    const std::vector<std::string_view> words = splitAt(text, ' ');
    return {std::string(words.at(0)), std::string(words.at(1)), after("Authorization: ", '\r'),
            static_cast<std::size_t>(parseInteger(after("Range: bytes=", '-')).value_or(0)),
            text.substr(bodyStart())};
}

} // namespace

std::string httpHead(int status, std::size_t length, const std::string& headers) {
    return fmt::format("HTTP/1.1 {} Mock\r\nConnection: close\r\nContent-Length: {}\r\n{}\r\n", status,
                       length, headers);
}

LoopbackServer::LoopbackServer(std::function<std::string(const MockRequest&)> answer)
    : listener_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    if (::bind(listener_.number(), generic, size) != 0 || ::listen(listener_.number(), SOMAXCONN) != 0 ||
        ::getsockname(listener_.number(), generic, &size) != 0) {
        throw std::system_error(errno, std::generic_category(), "the mock server cannot listen");
    }
    url_ = fmt::format("http://127.0.0.1:{}", ntohs(address.sin_port));
    thread_ = std::thread([this, answer = std::move(answer)] {
        for (;;) {
            const Descriptor connection(::accept(listener_.number(), nullptr, nullptr));
            if (connection.number() < 0) {
                return;
            }
            const std::string bytes = answer(readRequest(connection));
            ::send(connection.number(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
        }
    });
}

LoopbackServer::~LoopbackServer() {
    ::shutdown(listener_.number(), SHUT_RDWR);
    thread_.join();
}

} // namespace crosscap::test

#pragma once

#include "support/files.h"

#include <functional>
#include <string>
#include <thread>

namespace crosscap::test {

struct MockRequest {
    std::string method;
    std::string target;
    std::string authorization;
    std::size_t firstByte = 0;
    std::string body;
};

/// The start of an answer whose body has `length` bytes. Each of `headers` ends its line.
std::string httpHead(int status, std::size_t length, const std::string& headers = "");

/// Serves HTTP on a loopback port of its own, one request at a time.
class LoopbackServer {
public:
    /// `answer` gives all the bytes to send, on the server's thread.
    explicit LoopbackServer(std::function<std::string(const MockRequest&)> answer);
    ~LoopbackServer();

    const std::string& url() const { return url_; }

private:
    Descriptor listener_;
    std::string url_;
    std::thread thread_;
};

} // namespace crosscap::test

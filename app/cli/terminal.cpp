#include "cli/terminal.h"

#include "support/strings.h"
#include "text/characters.h"

#include <poll.h>
#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <iostream>
#include <mutex>
#include <thread>

namespace crosscap::cli {
namespace {

using Clock = std::chrono::steady_clock;

/// One line that is redrawn on a terminal; in a log file, a new line now and then.
class ProgressLine {
public:
    void show(const Progress& progress) {
        const std::scoped_lock lock(mutex_);
        const auto now = Clock::now();
        if (progress.task != first_.task || progress.done < first_.done) {
            first_ = progress;
            started_ = drawn_ = now;
        }
        if (now - drawn_ < std::chrono::milliseconds(interactive_ ? 100 : 10'000)) {
            return;
        }
        drawn_ = now;
        std::string line = printable(progress.task);
        if (progress.total > 0 && progress.done > first_.done) {
            const auto left =
                (now - started_) * 1.0 * (progress.total - progress.done) / (progress.done - first_.done);
            const auto seconds = std::chrono::duration_cast<std::chrono::seconds>(left).count();
            line += fmt::format(": {}% ({} of {}), {}:{:02} left", 100 * progress.done / progress.total,
                                progress.done, progress.total, seconds / 60, seconds % 60);
        }
        writeTo(stderr, interactive_ ? '\r' + line + "\x1b[K" : line + '\n');
        visible_ = interactive_;
    }

    void replaceWith(std::string_view text) {
        const std::scoped_lock lock(mutex_);
        writeTo(stderr, std::string(visible_ ? "\r\x1b[K" : "").append(text));
        visible_ = false;
    }

private:
    std::mutex mutex_;
    bool interactive_ = ::isatty(STDERR_FILENO) == 1;
    bool visible_ = false;
    Progress first_;
    Clock::time_point started_;
    Clock::time_point drawn_;
};

ProgressLine progressLine;

class TerminalSink : public spdlog::sinks::base_sink<std::mutex> {
protected:
    void sink_it_(const spdlog::details::log_msg& message) override {
        const char* label = message.level >= spdlog::level::warn ? "warning: " : "";
        progressLine.replaceWith(label + printable({message.payload.data(), message.payload.size()}) + '\n');
    }
    void flush_() override {}
};

/// A handler may not touch a stop_source, so a thread waits for the signals instead.
std::stop_token stopOnSignal() {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    const std::stop_source source;
    std::thread([signals, source] {
        int received = 0;
        sigwait(&signals, &received);
        source.request_stop();
        sigwait(&signals, &received);
        ::_exit(128 + received);
    }).detach();
    return source.get_token();
}

/// Control characters, and those that turn the direction of the text after them.
bool drivesTerminal(char32_t code) {
    return (code < ' ' && code != '\n' && code != '\t') || (code >= 0x7F && code <= 0x9F) ||
           (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

std::size_t codePoints(std::string_view text) {
    return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

} // namespace

Job attachTerminal(bool quiet) {
    spdlog::set_default_logger(std::make_shared<spdlog::logger>("", std::make_shared<TerminalSink>()));
    spdlog::set_level(quiet ? spdlog::level::warn : spdlog::level::info);
    Job job{.stop = stopOnSignal()};
    if (!quiet) {
        job.sink = [](const Progress& progress) { progressLine.show(progress); };
    }
    return job;
}

bool writeTo(std::FILE* stream, std::string_view text) {
    return std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0;
}

bool askYesOrNo(const std::string& question, const Job& job) {
    if (::isatty(STDIN_FILENO) != 1) {
        return false;
    }
    writeTo(stderr, printable(question) + " [y/N] ");
    // In turns, since Ctrl+C reaches the job and not this read.
    for (pollfd input{.fd = STDIN_FILENO, .events = POLLIN}; ::poll(&input, 1, 100) == 0;) {
        job.throwIfStopped();
    }
    std::string answer;
    std::getline(std::cin, answer);
    answer = lowerAscii(trimmed(answer));
    return answer == "y" || answer == "yes";
}

void clearProgress() {
    progressLine.replaceWith("");
}

std::string printable(std::string_view text) {
    std::string safe;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t start = offset;
        const char32_t character = nextCharacter(text, offset);
        // A byte that is not UTF-8 stays, so that a printed file name still names its file, unless it is a
        // control.
        const char32_t code = offset - start == 1 ? static_cast<unsigned char>(text[start]) : character;
        safe += drivesTerminal(code) ? " " : text.substr(start, offset - start);
    }
    return safe;
}

std::string printableJson(const Json& value) {
    const std::string text = toJsonText(value);
    std::string safe;
    for (std::size_t offset = 0; offset < text.size();) {
        const std::size_t start = offset;
        if (const char32_t character = nextCharacter(text, offset); drivesTerminal(character)) {
            safe += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(character));
        } else {
            safe.append(text, start, offset - start);
        }
    }
    return safe + '\n';
}

std::string textTable(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], codePoints(row[column]));
        }
    }
    std::string text;
    for (const auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            text += row[column];
            if (column + 1 < row.size()) {
                text.append(widths[column] - codePoints(row[column]) + 2, ' ');
            }
        }
        text += '\n';
    }
    return text;
}

} // namespace crosscap::cli

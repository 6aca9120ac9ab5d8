#include "shell/log_pane.h"

#include "common/work/log_subject.h"

#include <QFontDatabase>

#include <spdlog/sinks/base_sink.h>
#include <spdlog/spdlog.h>

#include <deque>
#include <mutex>
#include <utility>

namespace crosscap {
namespace {

constexpr int linesKept = 5000;

struct LogLine {
    QString text;
    bool isProblem = false;
};

class PendingLines : public spdlog::sinks::base_sink<std::mutex> {
public:
    std::deque<LogLine> take() {
        const std::scoped_lock lock(mutex_);
        return std::exchange(lines_, {});
    }

protected:
    void sink_it_(const spdlog::details::log_msg& message) override {
        spdlog::memory_buf_t text;
        const std::string_view payload(message.payload.data(), message.payload.size());
        const std::string& subject = LogSubject::current();
        const bool namesIt = subject.empty() || payload.starts_with(subject + ':');
        const std::string named = (namesIt ? "" : subject + ": ").append(payload);
        spdlog::details::log_msg shown = message;
        shown.payload = named;
        formatter_->format(shown, text);
        lines_.push_back({QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size())).trimmed(),
                          message.level >= spdlog::level::warn});
        if (std::ssize(lines_) > linesKept) {
            lines_.pop_front();
        }
    }
    void flush_() override {}

private:
    std::deque<LogLine> lines_;
};

PendingLines& pendingLines() {
    static const std::shared_ptr<PendingLines> sink = [] {
        auto created = std::make_shared<PendingLines>();
        created->set_pattern("%H:%M:%S  %-7l  %v");
        spdlog::default_logger()->sinks().push_back(created);
        return created;
    }();
    return *sink;
}

} // namespace

LogPane::LogPane() {
    capture();
    setAccessibleName(tr("Log"));
    setPlaceholderText(tr("Nothing has been logged."));
    setReadOnly(true);
    setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    setTabChangesFocus(true);
    setFrameShape(QFrame::NoFrame);
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setMaximumBlockCount(linesKept);
    connect(&timer_, &QTimer::timeout, this, &LogPane::takeLines);
    timer_.start(250);
}

void LogPane::capture() {
    pendingLines();
}

void LogPane::showEvent(QShowEvent* event) {
    QPlainTextEdit::showEvent(event);
    unseenProblems_ = 0;
    Q_EMIT unseenProblemsChanged(0);
}

void LogPane::takeLines() {
    QStringList lines;
    for (const LogLine& line : pendingLines().take()) {
        lines << line.text;
        unseenProblems_ += line.isProblem && !isVisible() ? 1 : 0;
    }
    if (!lines.isEmpty()) {
        appendPlainText(lines.join('\n'));
        Q_EMIT unseenProblemsChanged(unseenProblems_);
    }
}

} // namespace crosscap

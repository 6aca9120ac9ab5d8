#include "data/containers/grid.h"
#include "data/reading/names.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosscap {
namespace {

class DelimitedRows : public RowSource {
public:
    DelimitedRows(std::string_view text, char separator, fs::path file)
        : text_(text), separator_(separator), file_(std::move(file)) {}

    bool next(Cells& row) override {
        row.clear();
        while (row.empty() && at_ < text_.size()) {
            rowLine_ = line_;
            do {
                row.push_back(cell());
                if (row.size() > mostFields) {
                    throw InputError(file_, rowLine_, fmt::format("has more than {} columns", mostFields));
                }
                ++at_;
            } while (at_ <= text_.size() && text_[at_ - 1] == separator_);
            ++line_;
            trimRow(row);
        }
        return !row.empty();
    }

    std::size_t line() const override { return rowLine_; }

private:
    bool endsCell(std::size_t at) const {
        return at >= text_.size() || text_[at] == separator_ || text_[at] == '\n';
    }

    std::size_t pastSpaces(std::size_t at) const {
        return std::min(text_.find_first_not_of(' ', at), text_.size());
    }

    std::string cell() {
        // Kaggle's Flickr30k puts a space after each bar, and its quotes belong to the captions.
        const std::size_t start = separator_ == '|' ? at_ : pastSpaces(at_);
        if (start < text_.size() && text_[start] == '"') {
            if (std::optional<std::string> value = quoted(start + 1)) {
                return std::move(*value);
            }
        }
        const std::size_t begin = at_;
        while (!endsCell(at_)) {
            ++at_;
        }
        return std::string(text_.substr(begin, at_ - begin));
    }

    /// Nothing if the quote before `begin` is only the first character of the cell.
    std::optional<std::string> quoted(std::size_t begin) {
        std::size_t close = text_.find('"', begin);
        while (close != std::string_view::npos && text_.substr(close).starts_with("\"\"")) {
            close = text_.find('"', close + 2);
        }
        const std::string_view inside = text_.substr(begin, close - begin);
        const std::size_t lineEnd = inside.find('\n');
        if (close == std::string_view::npos || !endsCell(pastSpaces(close + 1)) ||
            (lineEnd != std::string_view::npos && holdsRows(inside.substr(lineEnd)))) {
            if ((close == std::string_view::npos || lineEnd != std::string_view::npos) &&
                (separator_ == ',' || separator_ == ';')) {
                throw InputError(file_, line_, "a quote opens here and is not closed");
            }
            return std::nullopt;
        }
        line_ += std::ranges::count(inside, '\n');
        at_ = pastSpaces(close + 1);
        std::string value;
        for (std::size_t index = 0; index < inside.size(); index += inside[index] == '"' ? 2 : 1) {
            value += inside[index];
        }
        return value;
    }

    /// A stray quote must not swallow the rows up to the next one.
    bool holdsRows(std::string_view lines) const {
        return std::ranges::any_of(splitAt(lines, '\n'), [&](std::string_view line) {
            return line.find(separator_) != std::string_view::npos &&
                   std::ranges::any_of(splitAt(line, separator_), looksLikeImage);
        });
    }

    std::string_view text_;
    char separator_;
    fs::path file_;
    std::size_t at_ = 0;
    std::size_t line_ = 1;
    std::size_t rowLine_ = 1;
};

std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    return line;
}

/// Makes each row from the next line of each text.
class LineRows : public RowSource {
public:
    using Splitter = void (*)(std::string_view line, Cells& row);

    LineRows(std::vector<std::string_view> texts, Splitter split) : texts_(std::move(texts)), split_(split) {}

    bool next(Cells& row) override {
        row.clear();
        while (row.empty() && !texts_.front().empty()) {
            ++line_;
            for (std::string_view& text : texts_) {
                split_(takeLine(text), row);
            }
            trimRow(row);
        }
        return !row.empty();
    }

    std::size_t line() const override { return line_; }

private:
    std::vector<std::string_view> texts_;
    Splitter split_;
    std::size_t line_ = 0;
};

void splitAtFirstGap(std::string_view line, Cells& row) {
    const std::size_t tab = line.find('\t');
    const std::size_t gap = tab != std::string_view::npos ? tab : std::min(line.find(' '), line.size());
    const std::string_view rest = line.substr(std::min(line.find_first_not_of(" \t", gap), line.size()));
    row.emplace_back(trimmed(line.substr(0, gap)));
    row.emplace_back(rest.substr(0, rest.find_last_not_of('\t') + 1));
}

} // namespace

RowOpener delimitedRows(std::shared_ptr<const std::string> text, char separator, const fs::path& file) {
    return [text = std::move(text), separator, file] {
        return std::make_unique<DelimitedRows>(*text, separator, file);
    };
}

RowOpener tokenRows(std::shared_ptr<const std::string> text) {
    return [text = std::move(text)] {
        return std::make_unique<LineRows>(std::vector<std::string_view>{*text}, splitAtFirstGap);
    };
}

RowOpener alignedRows(std::vector<std::string> texts, const fs::path& file) {
    const auto lineCount = [](std::string_view text) {
        return 1 + std::ranges::count(text.substr(0, text.find_last_not_of('\n') + 1), '\n');
    };
    for (const std::string& text : texts) {
        if (lineCount(text) != lineCount(texts.front())) {
            throw InputError(file,
                             fmt::format("has {} lines, but a file that goes with it line by line has {}",
                                         lineCount(texts.front()), lineCount(text)));
        }
    }
    return [texts = std::move(texts)] {
        return std::make_unique<LineRows>(std::vector<std::string_view>(texts.begin(), texts.end()),
                                          [](std::string_view line, Cells& row) { row.emplace_back(line); });
    };
}

} // namespace crosscap

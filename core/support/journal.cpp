#include "support/journal.h"

#include "support/strings.h"

namespace crosscap {

std::size_t readJournal(const fs::path& file, const std::function<void(const Json&)>& take) {
    const std::string text = fs::exists(file) ? readFile(file) : "";
    std::size_t damaged = 0;
    for (const std::string_view line : splitAt(text, '\n')) {
        try {
            if (!trimmed(line).empty()) {
                take(parseJson(line));
            }
        } catch (const Json::exception&) {
            ++damaged;
        }
    }
    return damaged;
}

void appendToJournal(const fs::path& file, const std::string& lines) {
    const bool cutShort =
        fs::exists(file) && fs::file_size(file) > 0 && !MappedFile(file).bytes().ends_with('\n');
    appendToFile(file, cutShort ? '\n' + lines : lines);
}

} // namespace crosscap

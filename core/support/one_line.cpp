#include "support/one_line.h"

#include "support/strings.h"

#include <algorithm>

namespace crosscap {

std::string onOneLine(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size() - 1) + 1;
        if (const std::string_view line = trimmed(text.substr(0, end)); !line.empty()) {
            result.append(result.empty() ? "" : " ").append(line);
        }
        text.remove_prefix(end);
    }
    return result;
}

} // namespace crosscap

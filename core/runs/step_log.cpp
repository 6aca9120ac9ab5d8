#include "runs/step_log.h"

#include <fmt/core.h>

#include <fstream>

namespace crosscap {
namespace {

constexpr int logVersion = 1;

/// False at the end, and for a line that its writer has not finished.
bool readWholeLine(std::istream& input, std::string& line) {
    return std::getline(input, line) && !input.eof();
}

} // namespace

void appendToStepLog(const fs::path& file, std::int64_t step, Json line) {
    line["format_version"] = logVersion;
    line["step"] = step;
    appendToFile(file, toJsonText(line) + '\n');
}

std::uintmax_t readStepLog(const fs::path& file, std::uintmax_t offset,
                           const std::function<void(const Json&)>& take) {
    std::ifstream input(file, std::ios::binary);
    input.seekg(static_cast<std::streamoff>(offset));
    for (std::string text; readWholeLine(input, text); offset += text.size() + 1) {
        try {
            const Json line = parseJson(text);
            checkFormatVersion(file, line.at("format_version"), logVersion);
            take(line);
        } catch (const Json::exception& error) {
            throw InputError(file, fmt::format("the line at byte {} is damaged: {}", offset, error.what()));
        }
    }
    return offset;
}

void cutStepLog(const fs::path& file, std::int64_t step) {
    std::ifstream input(file, std::ios::binary);
    std::uintmax_t kept = 0;
    for (std::string text; readWholeLine(input, text); kept += text.size() + 1) {
        const Json line = tryParseJson(text).value_or(Json());
        if (!line.is_object() || line.value("step", step + 1) > step) {
            break;
        }
    }
    fs::resize_file(file, kept);
}

} // namespace crosscap

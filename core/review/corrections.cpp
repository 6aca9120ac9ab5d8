#include "review/corrections.h"

#include "hub/http.h"
#include "support/journal.h"

#include <spdlog/spdlog.h>

#include <map>

namespace crosscap {
namespace {

/// Most text needs no escape, and a replacement in every caption writes very many.
std::string jsonString(const std::string& text) {
    const bool plain = std::ranges::all_of(
        text, [](unsigned char byte) { return byte >= ' ' && byte < 0x7F && byte != '"' && byte != '\\'; });
    return plain ? '"' + text + '"' : toJsonText(text);
}

std::string correctionLines(const std::vector<StoredCorrection>& corrections) {
    std::string lines;
    for (const auto& [image, picture, slot, was, pictureBytes, correction, look] : corrections) {
        lines += R"({"image":)" + jsonString(image) + R"(,"picture":)" + jsonString(picture) + R"(,"slot":)" +
                 std::to_string(slot);
        if (correction) {
            lines += R"(,"bytes":)" + std::to_string(pictureBytes) + R"(,"was":)" + jsonString(was) +
                     R"(,"text":)" + jsonString(correction->text) + R"(,"origin":)" +
                     jsonString(originName(correction->origin)) + R"(,"writer":)" +
                     jsonString(correction->writer);
        }
        if (correction && look.time > 0) {
            lines += R"(,"time":)" + std::to_string(look.time) + R"(,"offered":)" + jsonString(look.offered);
        }
        lines += "}\n";
    }
    return lines;
}

} // namespace

std::string storedName(const std::string& id) {
    const bool isAscii = std::ranges::all_of(id, [](unsigned char byte) { return byte < 0x80; });
    return isAscii || parseJson(toJsonText(id)) == id ? id : hub::urlEncoded(id);
}

std::string idOfStoredName(const std::string& name) {
    const std::string decoded = hub::urlDecoded(name);
    return storedName(decoded) == name ? decoded : name;
}

std::vector<StoredCorrection> CorrectionLog::read() const {
    std::error_code absent;
    const std::uintmax_t bytes = fs::file_size(file_, absent);
    std::map<std::tuple<std::string, std::string, std::int64_t>, StoredCorrection> last;
    std::size_t lines = 0;
    const std::size_t damaged = readJournal(file_, [&](const Json& line) {
        ++lines;
        StoredCorrection read{line.at("image"), line.value("picture", ""), line.at("slot")};
        if (line.contains("text")) {
            const Json& origin = line.at("origin");
            read.look = {line.value("time", std::int64_t{0}), line.value("offered", "")};
            read.was = line.at("was");
            read.pictureBytes = line.at("bytes");
            read.correction = {line.at("text"),
                               origin == originName(Origin::Accepted)   ? Origin::Accepted
                               : origin == originName(Origin::Replaced) ? Origin::Replaced
                                                                        : Origin::Edited,
                               line.at("writer")};
        }
        const std::tuple key(read.image, read.picture, read.slot);
        if (read.correction) {
            last[key] = std::move(read);
        } else {
            last.erase(key);
        }
    });
    std::vector<StoredCorrection> corrections =
        mapped(last, [](auto& entry) { return std::move(entry.second); });
    // Every keystroke is a line, so now and then the outdated ones go. Damaged ones stay for a person to see.
    constexpr std::size_t mostOutdated = 20'000;
    if (damaged > 0) {
        spdlog::warn("{}: {} lines are damaged, and were not read", file_.string(), damaged);
    } else if (lines > 2 * corrections.size() + mostOutdated) {
        ignoreInputError([&] {
            const FileLock turn = FileLock::await(lock_, "", {});
            if (fs::file_size(file_) == bytes) {
                writeFileAtomically(file_, correctionLines(corrections));
            }
        });
    }
    return corrections;
}

void CorrectionLog::add(const std::vector<StoredCorrection>& corrections) const {
    const FileLock turn = FileLock::await(lock_, "", {});
    appendToJournal(file_, correctionLines(corrections));
}

} // namespace crosscap

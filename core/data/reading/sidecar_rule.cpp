#include "data/reading/sidecar_rule.h"

#include "data/reading/annotations.h"
#include "data/reading/names.h"
#include "support/strings.h"
#include "support/text_file.h"

#include <algorithm>
#include <span>

namespace crosscap {
namespace {

/// Whether a language model's answer, with headings and lists, fills the file.
bool isMarkdown(const std::string& file, const std::string& encoding) {
    try {
        const std::string text = readTextFile(file, encoding, largestSidecar);
        return std::ranges::any_of(splitAt(text, '\n'), [](std::string_view line) {
            return line.starts_with("# ") || line.starts_with("## ") || line.starts_with("### ") ||
                   line.starts_with("**");
        });
    } catch (const InputError&) {
        return false; // reading its captions will say why
    }
}

} // namespace

bool isSidecarName(std::string_view path) {
    const std::string extension = extensionOf(path);
    return extension == ".txt" || extension == ".caption";
}

SidecarStyle chooseSidecars(std::vector<std::string>& files, const std::string& encoding) {
    const auto isTxt = [](const std::string& file) { return extensionOf(file) == ".txt"; };
    SidecarStyle style;
    style.txtHoldsTags = std::ranges::any_of(files, [&](const std::string& file) {
        return isTxt(file) && std::ranges::binary_search(files, file.substr(0, file.rfind('.')) + ".caption");
    });
    if (style.txtHoldsTags) {
        std::erase_if(files, isTxt);
    }
    const auto first = std::span(files).first(std::min(files.size(), sampledRecords));
    style.wholeFile = 2 * std::ranges::count_if(
                              first, [&](const std::string& file) { return isMarkdown(file, encoding); }) >
                      std::ssize(first);
    return style;
}

std::vector<std::string> captionsInSidecar(std::string_view text, bool wholeFile) {
    std::vector<std::string> captions;
    for (const std::string_view line : wholeFile ? std::vector{trimmed(text)} : splitAt(text, '\n')) {
        if (!trimmed(line).empty()) {
            captions.push_back(withSpacesMended(line));
        }
    }
    return captions;
}

} // namespace crosscap

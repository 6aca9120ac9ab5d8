#include "inference/prompt_variables.h"

#include "support/strings.h"
#include "support/text_file.h"
#include "text/characters.h"

#include <array>

namespace crosscap {
namespace {

std::string tagsBeside(const fs::path& picture) {
    constexpr std::size_t mostBytes = 2000; // a prompt must leave room for the caption
    std::string tags;
    for (const char* extension : {".tags", ".txt"}) {
        const fs::path file = fs::path(picture).replace_extension(extension);
        if (std::error_code absent; tags.empty() && fs::is_regular_file(file, absent)) {
            warnOfInputError([&] { tags = onOneLine(readTextFile(file)).substr(0, mostBytes); });
        }
    }
    return tags;
}

struct PromptVariable {
    std::string_view written;
    std::string (*valueFor)(const fs::path& picture);
};

constexpr std::array<PromptVariable, 3> promptVariables{
    {{"{name}", [](const fs::path& picture) { return picture.stem().string(); }},
     {"{folder}",
      [](const fs::path& picture) {
          return fs::absolute(picture).lexically_normal().parent_path().filename().string();
      }},
     {"{tags}", tagsBeside}}};

} // namespace

bool hasVariables(std::string_view prompt) {
    return std::ranges::any_of(promptVariables, [&](const PromptVariable& variable) {
        return prompt.find(variable.written) != std::string_view::npos;
    });
}

std::string filledPrompt(std::string_view prompt, const Item& item) {
    const fs::path picture = item.file.empty() ? fs::path("/") / item.image : item.file;
    std::string filled;
    while (!prompt.empty()) {
        const auto* const variable = std::ranges::find_if(
            promptVariables, [&](const PromptVariable& one) { return prompt.starts_with(one.written); });
        const bool isText = variable == promptVariables.end();
        filled += isText ? std::string(1, prompt.front()) : wellFormed(variable->valueFor(picture));
        prompt.remove_prefix(isText ? 1 : variable->written.size());
    }
    return filled;
}

} // namespace crosscap

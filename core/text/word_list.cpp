#include "text/word_list.h"

#include "support/strings.h"
#include "text/tag.h"

#include <array>
#include <stdexcept>
#include <string>

namespace crosscap {
namespace {

void appendFields(std::vector<std::string_view>& fields, std::string_view line) {
    std::ranges::copy_if(splitAt(line, ' '), std::back_inserter(fields),
                         [](std::string_view field) { return !field.empty(); });
}

} // namespace

std::vector<WordList> parseWordLists(std::string_view text) {
    std::vector<WordList> lists;
    for (std::string_view line : splitAt(text, '\n')) {
        if (line.empty() || line.starts_with('#')) {
            continue;
        }
        if (!line.starts_with(' ') || lists.empty()) {
            const std::size_t colon = line.find(':');
            appendFields(lists.emplace_back().labels, line.substr(0, colon));
            line = line.substr(colon + 1);
        }
        appendFields(lists.back().words, line);
    }
    return lists;
}

Tag tagNamed(std::string_view name) {
    constexpr std::array<std::string_view, tagCount> names{
        "det",   "num", "pron", "prep", "to",    "conj", "sub",   "rel",  "poss", "be",
        "modal", "adv", "adj",  "noun", "nouns", "verb", "verbs", "ving", "ved",  "edge"};
    const auto* found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw std::logic_error("no tag is called " + std::string(name));
    }
    return static_cast<Tag>(found - names.begin());
}

} // namespace crosscap

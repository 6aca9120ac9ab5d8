#include "data/findings.h"

#include "support/lists.h"
#include "support/strings.h"

#include <fmt/format.h>

#include <algorithm>

namespace crosscap {
namespace {

std::vector<std::string>& namesFor(std::vector<Skipped>& skipped, std::string_view reason) {
    const auto found = std::ranges::find(skipped, reason, &Skipped::reason);
    return found != skipped.end() ? found->names : skipped.emplace_back(Skipped{std::string(reason)}).names;
}

} // namespace

void Findings::skip(std::string_view reason, std::string name) {
    namesFor(skipped, reason).push_back(std::move(name));
}

void Findings::note(std::string sentence) {
    if (!contains(notes, sentence)) {
        notes.push_back(std::move(sentence));
    }
}

void Findings::take(Findings&& other) {
    for (Skipped& group : other.skipped) {
        std::ranges::move(group.names, std::back_inserter(namesFor(skipped, group.reason)));
    }
    for (std::string& sentence : other.notes) {
        note(std::move(sentence));
    }
    other = {};
}

std::string someOf(const std::vector<std::string>& names) {
    std::vector<std::string> shown;
    auto name = names.begin();
    for (; name != names.end() && shown.size() < 5; ++name) {
        if (shown.empty() || shown.back() != *name) {
            shown.push_back(*name);
        }
    }
    const std::string text = joined(shown, "; ");
    return name == names.end() ? text : fmt::format("{} and {} more", text, names.end() - name);
}

} // namespace crosscap

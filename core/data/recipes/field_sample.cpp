#include "data/recipes/field_sample.h"

#include "data/recipes/file_proposal.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

/// Of a conversation's turns, only the answers can be captions.
std::vector<std::string> withAnswersOnly(std::vector<std::string> names) {
    for (const std::string& speaker : std::vector(names)) {
        const std::string_view list = parentOf(speaker);
        const std::string key = fieldFamily(speaker);
        if (list.empty() || (key != "from" && key != "role")) {
            continue;
        }
        for (std::string& name : names) {
            if (name.starts_with(std::string(list) + '.') && name != speaker) {
                name.insert(list.size(), fmt::format("[{}=assistant/gpt/model]", key));
            }
        }
    }
    return names;
}

} // namespace

std::string fieldFamily(std::string_view path) {
    const std::string_view last = path.substr(path.rfind('.') + 1);
    std::string key = nameKey(parseInteger(last) || last.empty() ? path : last);
    key.erase(key.find_last_not_of("0123456789") + 1);
    return key;
}

std::string_view parentOf(std::string_view path) {
    const std::size_t dot = path.rfind('.');
    return dot == std::string_view::npos || parseInteger(path.substr(dot + 1)) ? "" : path.substr(0, dot);
}

Fields without(Fields fields, const Fields& unwanted) {
    std::erase_if(fields, [&](std::size_t field) { return contains(unwanted, field); });
    return fields;
}

Fields preferring(const Fields& narrower, const Fields& all) {
    return narrower.empty() ? all : narrower;
}

FieldSample::FieldSample(Records& records, fs::path file, Rules rules)
    : file_(std::move(file)), names_(withAnswersOnly(records.fields())) {
    Findings unused;
    records.read(
        names_,
        [&](const Row& row, std::size_t) {
            rows_.push_back(row);
            return rows_.size() < sampledRecords;
        },
        unused);
    for (std::size_t field = 0; field < names_.size(); ++field) {
        wordLists_.push_back(rules == Rules::Current && holdsWordLists(field));
    }
}

std::vector<std::string> FieldSample::values(std::size_t field) const {
    std::vector<std::string> found;
    for (const Row& row : rows_) {
        if (!row[field].empty() && !trimmed(row[field].front()).empty()) {
            found.emplace_back(trimmed(row[field].front()));
        }
    }
    return found;
}

bool FieldSample::holdsLists(std::size_t field) const {
    return !wordLists_[field] &&
           std::ranges::any_of(rows_, [&](const Row& row) { return row[field].size() > 1; });
}

Fields FieldSample::named(const Tiers& tiers, const Fields& fields) const {
    Fields found;
    for (auto tier = tiers.begin(); tier != tiers.end() && found.empty(); ++tier) {
        found = among(fields, [&](std::size_t field) { return tier->contains(fieldFamily(names_[field])); });
    }
    return preferring(among(found, [&](std::size_t field) { return parentOf(names_[field]).empty(); }),
                      found);
}

Fields FieldSample::requested(std::string_view wanted) const {
    wanted = trimmed(wanted);
    Fields found = where([&](std::size_t field) { return names_[field] == wanted; });
    found = preferring(found,
                       where([&](std::size_t field) { return nameKey(names_[field]) == nameKey(wanted); }));
    found.resize(std::min<std::size_t>(found.size(), 1));
    found = preferring(found, where([&](std::size_t field) {
                           const std::string& path = names_[field];
                           return nameKey(path.substr(0, path.find_first_of(".["))) == nameKey(wanted);
                       }));
    const std::int64_t number = parseInteger(wanted).value_or(0);
    if (found.empty() && (number < 1 || number > std::ssize(names_))) {
        refuse(fmt::format("has no column '{}'", wanted));
    }
    return preferring(found, {static_cast<std::size_t>(number - 1)});
}

std::string FieldSample::namesOf(const Fields& fields) const {
    const std::vector<std::string> names = mapped(fields, [&](std::size_t field) { return names_[field]; });
    return joined(names, "' and '");
}

std::string FieldSample::readings(const Fields& fields, std::string_view flag) const {
    constexpr std::size_t shownBytes = 60;
    std::string text;
    for (const std::size_t field : fields) {
        const std::string example = values(field).front();
        const std::size_t end = example.size() > shownBytes ? example.rfind(' ', shownBytes) : example.size();
        text += fmt::format("\n  {} '{}' gives \"{}\"", flag, names_[field], example.substr(0, end));
    }
    return text;
}

void FieldSample::refuse(const std::string& cause, const std::string& readings) const {
    throw AmbiguousColumns(
        file_, fmt::format("{}; its columns are: {}{}", cause, joined(names_, ", "), readings), names_);
}

bool FieldSample::holdsWordLists(std::size_t field) const {
    const auto isWord = [](const std::string& text) {
        return text.find(' ') == std::string::npos && !looksLikeProse(text);
    };
    const auto isWordList = [&](const Row& row) {
        return row[field].size() > 2 && std::ranges::all_of(row[field], isWord);
    };
    return 2 * std::ranges::count_if(rows_, isWordList) > std::ssize(rows_);
}

} // namespace crosscap

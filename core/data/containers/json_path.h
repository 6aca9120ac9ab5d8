#pragma once

#include "data/containers/json_file.h"
#include "data/containers/records.h"

namespace crosscap {

/// A field of a JSON record. Its keys are separated by dots, and every list on the way is gone through.
///
///     raw|text                         the first of these that holds anything
///     tokens+                          a list of words, as one text
///     turns[role=assistant/gpt].text   only the items with one of those roles
///     @value                           the value itself, if it is no object
class JsonPath {
public:
    explicit JsonPath(std::string_view path);

    void collect(JsonValue value, Values& values) const { collect(value, 0, false, values); }

private:
    struct Choice {
        std::string written;
        std::string key; ///< its nameKey
        bool joinsWords = false;
    };
    struct Step {
        std::vector<Choice> choices;
        std::string filterKey;
        std::vector<std::string> filterValues;
        std::string rest; ///< the nameKey of the path from here on, for a key that itself has dots
    };

    void collect(JsonValue value, std::size_t step, bool joinsWords, Values& values) const;
    void collectMember(JsonValue value, std::size_t step, Values& values) const;
    bool passes(JsonValue item, std::size_t step) const;

    std::vector<Step> steps_;
};

} // namespace crosscap

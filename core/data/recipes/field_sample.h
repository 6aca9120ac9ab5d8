#pragma once

#include "data/containers/records.h"
#include "data/import.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace crosscap {

/// Fields by their place in a FieldSample.
using Fields = std::vector<std::size_t>;

/// Field names by how surely they say what the field holds; the surest first.
using Tiers = std::vector<std::set<std::string_view>>;

/// "caption_3" and "parsed.caption" are both of the fields named "caption".
std::string fieldFamily(std::string_view path);

/// The path up to the last key.
std::string_view parentOf(std::string_view path);

Fields without(Fields fields, const Fields& unwanted);

/// `narrower` if it has any, and else `all`.
Fields preferring(const Fields& narrower, const Fields& all);

/// The first records of a file, and what their fields look like.
class FieldSample {
public:
    FieldSample(Records& records, fs::path file, Rules rules);

    bool empty() const { return rows_.empty(); }
    const std::vector<std::string>& names() const { return names_; }
    const std::string& name(std::size_t field) const { return names_[field]; }
    /// As a recipe names a field of captions.
    std::string captionPath(std::size_t field) const {
        return names_[field] + (wordLists_[field] ? "+" : "");
    }

    /// The first of each record, where that is not blank.
    std::vector<std::string> values(std::size_t field) const;
    /// Whether any record has several captions there.
    bool holdsLists(std::size_t field) const;

    /// The fields in which more than half of those values pass `test`.
    template <class Test>
    Fields mostly(const Test& test) const {
        return where([&](std::size_t field) {
            const std::vector<std::string> all = values(field);
            return 2 * std::ranges::count_if(all, test) > std::ssize(all);
        });
    }

    template <class Test>
    Fields where(const Test& test) const {
        Fields all(names_.size());
        std::iota(all.begin(), all.end(), 0);
        return among(all, test);
    }

    template <class Test>
    static Fields among(Fields fields, const Test& test) {
        std::erase_if(fields, std::not_fn(test));
        return fields;
    }

    /// Those of `fields` whose names are in the first tier that has any; of nested ones, the least nested.
    Fields named(const Tiers& tiers, const Fields& fields) const;
    /// The field that an option names, or else the fields inside it.
    Fields requested(std::string_view wanted) const;

    std::string namesOf(const Fields& fields) const;
    /// Each reading with a value of it, and the flag that picks it.
    std::string readings(const Fields& fields, std::string_view flag) const;
    [[noreturn]] void refuse(const std::string& cause, const std::string& readings = "") const;

private:
    /// Whether most records hold a list of single words there.
    bool holdsWordLists(std::size_t field) const;

    fs::path file_;
    std::vector<std::string> names_;
    std::vector<Row> rows_;
    std::vector<bool> wordLists_;
};

} // namespace crosscap

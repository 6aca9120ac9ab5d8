#pragma once

#include "data/findings.h"

#include <functional>
#include <memory>
#include <optional>

namespace crosscap {

/// What one field holds in one record: nothing, one value, or a list's.
using Values = std::vector<std::string>;
using Row = std::vector<Values>;

inline constexpr std::size_t mostFields = 10'000;
/// How many records show what a file's fields are.
inline constexpr std::size_t sampledRecords = 200;

/// The records of a file, whatever holds them. A field is named by its path; a `+` after the path joins a
/// list of words into one text.
class Records {
public:
    /// Takes a record with its number, and returns whether to go on.
    using Visitor = std::function<bool(Row& row, std::size_t number)>;

    virtual ~Records() = default;

    /// Those of the first records.
    virtual std::vector<std::string> fields() = 0;
    /// Each row has the values of `fields`, in that order; an empty path has none.
    virtual void read(const std::vector<std::string>& fields, const Visitor& visit, Findings& findings) = 0;
    /// What a record's number counts.
    virtual std::string_view unit() const { return "line"; }
    /// Whether the file writes that field of its first record as a number.
    virtual bool holdsNumber(const std::string& /*field*/) { return false; }
};

/// Adds `text`, or else the items of the list that it is, as JSON or Python prints one.
void addText(std::string_view text, bool joinsWords, Values& values);

} // namespace crosscap

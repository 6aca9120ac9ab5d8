#pragma once

#include "sweeps/report_tables.h"

// The pieces of a page. Each takes plain text, and gives HTML.
namespace crosscap::html {

std::string element(std::string_view tag, std::string_view text);
std::string list(const std::vector<std::string>& items);

/// The first row is the header. `isBold` takes the places of the others from 0.
std::string table(const TextRows& rows,
                  const std::function<bool(std::size_t row, std::size_t column)>& isBold = {});

/// With the picture inside, and without one that cannot be read.
std::string figure(const fs::path& picture,
                   const std::vector<std::pair<std::string, std::string>>& namedCaptions);

struct Line {
    std::string name;
    std::vector<std::array<double, 2>> points; ///< a step and a value
};

/// Empty without any points.
std::string plot(const std::string& title, const std::vector<Line>& lines);

/// `body` is HTML. The page loads nothing and runs nothing.
std::string page(const std::string& title, const std::string& body);

} // namespace crosscap::html

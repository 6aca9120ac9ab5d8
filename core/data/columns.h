#pragma once

#include "data/import.h"

#include <map>

namespace crosscap {

/// By the column's name, and then by Item::image.
using ImageColumns = std::map<std::string, std::map<std::string, std::string>>;

/// What the annotations say of each image besides its captions, such as a camera or a season. A domain does
/// not keep that, so this reads them again. An image has no value where its rows disagree.
ImageColumns readImageColumns(const DataSource& source, const Recipe& recipe, const Job& job);

} // namespace crosscap

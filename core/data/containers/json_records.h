#pragma once

#include "data/containers/json_file.h"
#include "data/containers/json_shape.h"
#include "data/containers/records.h"

namespace crosscap {

/// `place` is the dotted path of the records in the document; empty for its root, and for JSON Lines.
/// Fields are JsonPaths, or "@key" for the name under which a record, or its group, stands.
std::unique_ptr<Records> jsonRecords(std::shared_ptr<JsonFile> file, const std::string& place,
                                     JsonShape shape);

} // namespace crosscap

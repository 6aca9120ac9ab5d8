#pragma once

namespace crosscap {

/// How a JSON value holds records.
enum class JsonShape {
    List,    ///< [record, ...], or one record alone
    Groups,  ///< {"train": [record, ...], ...}
    Keyed,   ///< {"a.jpg": record, ...}
    Columns, ///< {"image": [...], "caption": [...]}, or with objects by row in place of the lists
};

} // namespace crosscap

#pragma once

#include "support/files.h"
#include "support/job.h"
#include "support/matrix.h"

#include <functional>
#include <string>
#include <vector>

namespace crosscap {

inline constexpr std::size_t mostValuesPerImage = std::size_t{1} << 26U;

/// One image's features, still in their file.
struct FeatureRecord {
    std::string name;
    std::function<Matrix()> read; ///< keeps what it needs open; safe on any thread
};

bool isBottomUpTsv(const fs::path& file);
/// Meshed-Memory's lists of annotation ids, which lie beside its features.
bool isIdList(const std::string& file);
bool isHdf5(const fs::path& file);

/// Adds a line to `warnings` if the file ends in the middle of a row.
std::vector<FeatureRecord> bottomUpRecords(const fs::path& file, std::vector<std::string>& warnings,
                                           const Job& job);
std::vector<FeatureRecord> hdf5Records(const fs::path& file, const Job& job);
FeatureRecord numpyRecord(const std::string& file);

} // namespace crosscap

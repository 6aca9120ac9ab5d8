#pragma once

#include "support/files.h"

#include <memory>

namespace crosscap {

/// The bytes of a file, of a shard's member ("a.tar/0001.jpg") or of a Parquet file's cell
/// ("a.parquet/image.bytes/17", for cell 17 from 0). Each is read where it lies.
class StoredBytes {
public:
    explicit StoredBytes(const fs::path& path);

    std::string_view bytes() const { return bytes_; }

private:
    std::shared_ptr<const void> owner_;
    std::string_view bytes_;
};

/// fileStamp, for any of these.
std::optional<std::string> storedStamp(const fs::path& path);

} // namespace crosscap

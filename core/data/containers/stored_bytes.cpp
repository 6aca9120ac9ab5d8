#include "data/containers/stored_bytes.h"

#include "data/containers/parquet.h"
#include "support/archive.h"
#include "support/strings.h"

namespace crosscap {
namespace {

/// The tar or Parquet file in which `path` lies; empty if it lies in none.
std::string holderOf(const std::string& path) {
    const std::string lower = lowerAscii(path);
    for (const std::string_view mark : {".tar/", ".parquet/"}) {
        for (std::size_t at = lower.find(mark); at != std::string::npos; at = lower.find(mark, at + 1)) {
            std::string holder = path.substr(0, at + mark.size() - 1);
            if (std::error_code absent; fs::is_regular_file(holder, absent)) {
                return holder;
            }
        }
    }
    return "";
}

} // namespace

StoredBytes::StoredBytes(const fs::path& path) {
    const std::string holder = holderOf(path);
    if (holder.empty()) {
        const auto file = std::make_shared<const MappedFile>(path);
        owner_ = file;
        bytes_ = file->bytes();
        return;
    }
    const fs::path inside = path.native().substr(holder.size() + 1);
    if (lowerAscii(holder).ends_with(".parquet")) {
        const auto cell =
            parquetBytes(holder, inside.parent_path(), parseInteger(inside.filename().native()).value_or(-1));
        owner_ = cell;
        bytes_ = *cell;
        return;
    }
    const std::shared_ptr<const TarFile> archive = TarFile::open(holder);
    const auto member = archive->members().find(inside);
    if (member == archive->members().end()) {
        throw InputError(path, "is not in its archive");
    }
    owner_ = archive;
    bytes_ = member->second;
}

std::optional<std::string> storedStamp(const fs::path& path) {
    const std::string holder = holderOf(path);
    if (holder.empty()) {
        return fileStamp(path);
    }
    const std::optional<std::string> stamp = fileStamp(holder);
    return stamp ? std::optional(*stamp + path.native().substr(holder.size())) : stamp;
}

} // namespace crosscap

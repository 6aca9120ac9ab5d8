#pragma once

#include "features/record_store.h"

#include <map>

namespace crosscap::cache {

struct Fingerprints {
    Keys keys;                                   ///< of each file's content
    std::map<std::size_t, std::string> failures; ///< by position: the file and why it could not be read
};

/// Reads only the files that changed since its cache last saw them; the others cost one stat each.
class Fingerprinter {
public:
    explicit Fingerprinter(const fs::path& cacheFolder);

    Fingerprints ofFiles(const std::vector<fs::path>& files, const Job& job);
    /// The keys of what the pictures show. One that needsConverting has another than its file, since earlier
    /// releases cached features of its unconverted values.
    Fingerprints ofPictures(const std::vector<fs::path>& files, const Job& job);

private:
    RecordStore files_;
    RecordStore pictures_;
};

/// One digest of the content of all `files`, in order. Throws InputError if one cannot be read.
std::string contentDigest(const std::vector<fs::path>& files, const fs::path& cacheFolder, const Job& job);

} // namespace crosscap::cache

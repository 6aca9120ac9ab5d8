#include "features/fingerprints.h"

#include "data/containers/stored_bytes.h"
#include "data/image.h"
#include "support/files.h"
#include "support/hash.h"
#include "support/parallel.h"

#include <spdlog/spdlog.h>

#include <mutex>

namespace crosscap::cache {
namespace {

constexpr std::size_t filesPerSave = 4096;
/// Raise it when profiles, bands or deep values are converted in another way.
constexpr std::uint64_t conversionVersion = 1;

/// keyOf() its bytes.
Key keyOfStored(const fs::path& path) {
    constexpr std::size_t largeBytes = 32 << 20;
    const StoredBytes stored(path);
    return stored.bytes().size() > largeBytes && fs::is_regular_file(path)
               ? Key{hashMapped(stored.bytes(), 1), hashMapped(stored.bytes(), 2)}
               : keyOf(stored.bytes());
}

void remember(RecordStore& memory, std::span<const std::size_t> positions, const Keys& stamps,
              const Keys& contents, const Job& job) {
    std::vector<Key> keys;
    std::vector<std::string> records;
    for (const std::size_t position : positions) {
        if (stamps[position] && contents[position]) {
            keys.push_back(*stamps[position]);
            records.emplace_back(bytesOf(std::span(&*contents[position], 1)));
        }
    }
    try {
        memory.add(keys, records, job);
    } catch (const InputError& readOnly) {
        spdlog::debug("fingerprints are not kept: {}", readOnly.what());
    }
}

} // namespace

Fingerprinter::Fingerprinter(const fs::path& cacheFolder)
    : files_(cacheFolder / "features", "fingerprints", {{"hash", "xxh3"}}),
      pictures_(cacheFolder / "features", "pictures", {{"conversion", conversionVersion}}) {}

Fingerprints Fingerprinter::ofFiles(const std::vector<fs::path>& files, const Job& job) {
    Keys stamps(files.size());
    parallelFor(files.size(), [&](std::size_t position) {
        job.throwIfStopped();
        if (const std::optional<std::string> stamp = storedStamp(files[position])) {
            stamps[position] = keyOf(*stamp);
        }
    });
    const Records known = files_.read(stamps);

    Fingerprints result{.keys = Keys(files.size())};
    std::vector<std::size_t> unknown;
    for (std::size_t position = 0; position < files.size(); ++position) {
        if (known.views[position].empty()) {
            unknown.push_back(position);
        } else {
            result.keys[position] = valuesOf<Key>(known.views[position]).front();
        }
    }
    std::mutex mutex;
    for (std::size_t first = 0; first < unknown.size(); first += filesPerSave) {
        const auto part = std::span(unknown).subspan(first, std::min(filesPerSave, unknown.size() - first));
        if (unknown.size() > filesPerSave) {
            job.advance("Reading files", std::int64_t(first), std::ssize(unknown));
        }
        parallelFor(part.size(), [&](std::size_t index) {
            job.throwIfStopped();
            try {
                result.keys[part[index]] = keyOfStored(files[part[index]]);
            } catch (const InputError& error) {
                const std::scoped_lock lock(mutex);
                result.failures[part[index]] = error.what();
            }
        });
        remember(files_, part, stamps, result.keys, job);
    }
    return result;
}

Fingerprints Fingerprinter::ofPictures(const std::vector<fs::path>& files, const Job& job) {
    Fingerprints result = ofFiles(files, job);
    const Records known = pictures_.read(result.keys);
    Keys shown = result.keys;
    std::vector<std::size_t> unknown;
    for (std::size_t position = 0; position < files.size(); ++position) {
        if (!known.views[position].empty()) {
            shown[position] = valuesOf<Key>(known.views[position]).front();
        } else if (shown[position]) {
            unknown.push_back(position);
        }
    }
    parallelFor(unknown.size(), [&](std::size_t index) {
        job.throwIfStopped();
        Key& key = *shown[unknown[index]];
        ignoreInputError([&] { key.high += needsConverting(files[unknown[index]]) ? conversionVersion : 0; });
    });
    remember(pictures_, unknown, result.keys, shown, job);
    result.keys = std::move(shown);
    return result;
}

std::string contentDigest(const std::vector<fs::path>& files, const fs::path& cacheFolder, const Job& job) {
    const Fingerprints found = Fingerprinter(cacheFolder).ofFiles(files, job);
    if (!found.failures.empty()) {
        throw InputError(found.failures.begin()->second);
    }
    std::string all;
    for (const std::optional<Key>& key : found.keys) {
        all += bytesOf(std::span(&*key, 1));
    }
    return digest(all);
}

} // namespace crosscap::cache

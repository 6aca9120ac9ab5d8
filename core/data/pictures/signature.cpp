#include "data/pictures/signature.h"

#include "data/containers/stored_bytes.h"
#include "data/image.h"
#include "support/hash.h"
#include "support/parallel.h"
#include "support/random.h"

#include <fmt/core.h>
#include <opencv2/imgproc.hpp>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <unordered_map>

namespace crosscap {
namespace {

using Known = std::unordered_map<std::uint64_t, Signature>;

constexpr int formatVersion = 3;
static_assert(std::has_unique_object_representations_v<Signature>, "signatures are stored as they are");

Signature pictureSignature(const fs::path& file) {
    Signature signature{.content = hash64(StoredBytes(file).bytes())};
    Image image = readThumbnail(file, 96);
    cv::Mat small;
    cv::resize(cv::Mat(image.height, image.width, CV_8UC3, image.pixels.data()), small, {32, 32}, 0, 0,
               cv::INTER_AREA);
    cv::resize(small, cv::Mat(8, 8, CV_8UC3, signature.sketch.data()), {8, 8}, 0, 0, cv::INTER_AREA);

    small.convertTo(small, CV_32F);
    cv::cvtColor(small, small, cv::COLOR_RGB2GRAY);
    cv::dct(small, small);
    std::array<float, 63> cosines{};
    for (int index = 1; index < 64; ++index) {
        cosines.at(index - 1) = small.at<float>(index / 8, index % 8);
    }
    auto ordered = cosines;
    std::ranges::sort(ordered);
    for (const float cosine : cosines) {
        signature.hash = signature.hash << 1U | (cosine > ordered[31] ? 1U : 0U);
    }
    return signature;
}

/// A sketch of noise, which only the same features give again.
Signature featureSignature(std::uint64_t features) {
    Signature signature{.content = features, .hash = features};
    Random random(features);
    std::ranges::generate(signature.sketch, [&] { return static_cast<std::uint8_t>(random.below(256)); });
    return signature;
}

std::optional<Signature> signatureOf(const Domain& domain, const Item& item) {
    std::optional<Signature> signature;
    ignoreInputError([&] {
        if (!item.file.empty()) {
            signature = pictureSignature(item.file);
        }
    });
    ignoreInputError([&] {
        if (domain.regions && domain.regions->contains(item)) {
            const std::vector<float> values = domain.regions->read(item).values;
            const std::uint64_t features =
                hash64({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)});
            signature = signature ? *signature : featureSignature(features);
            signature->regions = features;
        }
    });
    return signature;
}

/// 0 if the file may yet change unnoticed. `regions` is the fingerprint of the domain's features.
std::uint64_t stampOf(const Item& item, const std::string& regions) {
    const std::optional<std::string> ofFile = item.file.empty() ? "" : storedStamp(item.file);
    return ofFile ? hash64(*ofFile, hash64(regions.empty() ? "" : regions + item.id + item.image)) : 0;
}

/// The file is the records followed by their hash. One that is damaged counts as empty.
Known readKnown(const fs::path& file) {
    Known known;
    if (std::error_code absent; !fs::is_regular_file(file, absent)) {
        return known;
    }
    const MappedFile mapped(file);
    const std::string_view records =
        mapped.bytes().substr(0, mapped.bytes().size() / sizeof(Signature) * sizeof(Signature));
    if (mapped.bytes().substr(records.size()) != digest(records)) {
        return known;
    }
    for (std::size_t at = 0; at < records.size(); at += sizeof(Signature)) {
        Signature signature;
        std::memcpy(&signature, &records[at], sizeof signature);
        known[signature.stamp] = signature;
    }
    return known;
}

void writeKnown(const fs::path& file, const Known& known) {
    std::string records;
    for (const auto& [stamp, signature] : known) {
        records.append(reinterpret_cast<const char*>(&signature), sizeof signature);
    }
    records += digest(records);
    writeFileAtomically(file, records);
}

cv::Mat3f sketchOf(const Signature& signature) {
    return cv::Mat(signature.sketch).reshape(3, 8);
}

cv::Mat3f greyOf(const cv::Mat3f& sketch) {
    cv::Mat grey;
    cv::cvtColor(sketch, grey, cv::COLOR_RGB2GRAY);
    cv::cvtColor(grey, grey, cv::COLOR_GRAY2RGB);
    return grey;
}

/// Whether about half of the sketch is of even colour, as in a drawing or a product on a plain ground.
bool isPlain(const cv::Mat3f& sketch) {
    constexpr double even = 8;
    int evenPairs = 0;
    for (int line = 0; line < sketch.rows; ++line) {
        for (int place = 1; place < sketch.cols; ++place) {
            evenPairs +=
                cv::norm(sketch(line, place) - sketch(line, place - 1), cv::NORM_INF) <= even ? 1 : 0;
            evenPairs +=
                cv::norm(sketch(place, line) - sketch(place - 1, line), cv::NORM_INF) <= even ? 1 : 0;
        }
    }
    const int pairs = 2 * sketch.rows * (sketch.cols - 1);
    return evenPairs > 0.45 * pairs;
}

} // namespace

Signatures signaturesOf(const Domain& domain, const std::vector<std::size_t>& items,
                        const fs::path& cacheFolder, const Job& job) {
    const fs::path cache =
        cacheFolder / "signatures" / fmt::format("{}.v{}", digest(domain.name), formatVersion);
    Known known = readKnown(cache);
    Signatures signatures(items.size());
    const std::string task = "Comparing the images of " + domain.name;
    const std::string regions = domain.regions ? domain.regions->fingerprint() : "";
    std::atomic<std::int64_t> done = 0;
    parallelFor(items.size(), [&](std::size_t index) {
        if (job.stop.stop_requested()) {
            return;
        }
        job.report(task, done++, std::ssize(items));
        const Item& item = domain.items[items[index]];
        const std::uint64_t stamp = stampOf(item, regions);
        const auto found = known.find(stamp);
        std::optional<Signature>& signature = signatures[index];
        signature = found != known.end() ? found->second : signatureOf(domain, item);
        if (signature) {
            signature->stamp = stamp;
        }
    });
    const std::size_t before = known.size();
    for (const std::optional<Signature>& signature : signatures) {
        if (signature && signature->stamp != 0) {
            known.try_emplace(signature->stamp, *signature);
        }
    }
    try {
        if (known.size() > before) {
            writeKnown(cache, known);
        }
    } catch (const InputError& readOnly) {
        spdlog::debug("signatures are not kept: {}", readOnly.what());
    }
    job.throwIfStopped();
    return signatures;
}

bool looksAlike(const Signature& first, const Signature& second) {
    cv::Mat3f one = sketchOf(first);
    cv::Mat3f other = sketchOf(second);
    const auto isGrey = [](const cv::Mat3f& sketch) {
        return cv::norm(sketch, greyOf(sketch), cv::NORM_INF) < 2;
    };
    if (isGrey(one) || isGrey(other)) {
        one = greyOf(one);
        other = greyOf(other);
    }
    if (cv::norm(one, other, cv::NORM_INF) <= 2) {
        return true;
    }
    // Any two plain pictures with a like shape in a like place correlate well.
    const double least = isPlain(one) && isPlain(other) ? 0.996 : 0.985;
    // Correlation forgives changes of brightness and contrast.
    for (cv::Mat3f* sketch : {&one, &other}) {
        *sketch -= cv::Scalar::all(cv::mean(sketch->reshape(1))[0]);
    }
    return one.dot(other) > least * cv::norm(one) * cv::norm(other);
}

} // namespace crosscap

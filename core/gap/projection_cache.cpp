#include "arrays/safetensors.h"
#include "gap/projection.h"
#include "support/hash.h"
#include "support/json.h"

#include <spdlog/spdlog.h>

#include <cstring>

namespace crosscap {
namespace {

/// Part of the key, so programs of different versions keep their own maps. Raise it when maps would change.
constexpr int formatVersion = 1;

std::string_view bytesOf(const Matrix& matrix) {
    return {reinterpret_cast<const char*>(matrix.values.data()), matrix.values.size() * sizeof(float)};
}

void writeMap(const fs::path& file, const Projection& projection) {
    const Json summary{{"format_version", formatVersion},
                       {"digest", digest(bytesOf(projection.map))},
                       {"kl", *projection.divergence},
                       {"perplexity", *projection.perplexity},
                       {"neighbour_count", projection.neighbourCount},
                       {"neighbours_kept", projection.neighboursKept},
                       {"notes", projection.notes}};
    const ArrayView map{
        ElementType::Float32, {static_cast<std::int64_t>(projection.map.rows), 2}, bytesOf(projection.map)};
    writeSafetensors(file, {{"map", map}}, {{"summary", toJsonText(summary)}});
}

Projection readMap(const fs::path& file, std::size_t count) {
    const SafetensorsFile stored(file);
    const Json summary = parseJson(stored.metadata().at("summary"));
    const std::string_view bytes = stored.arrays().at("map").bytes;
    Projection projection{.map = Matrix(count, 2),
                          .divergence = summary.at("kl").get<double>(),
                          .perplexity = summary.at("perplexity").get<double>(),
                          .neighbourCount = summary.at("neighbour_count"),
                          .neighboursKept = summary.at("neighbours_kept"),
                          .notes = summary.at("notes")};
    if (bytes.size() != bytesOf(projection.map).size() ||
        digest(bytes) != summary.at("digest").get<std::string>()) {
        throw InputError(file, "is damaged");
    }
    std::memcpy(projection.map.values.data(), bytes.data(), bytes.size());
    return projection;
}

} // namespace

Projection cachedProjection(Matrix points, const ProjectionOptions& options, const fs::path& cacheFolder,
                            const Job& job, const MapObserver& observer) {
    if (options.method == ProjectionMethod::Pca) {
        return project(std::move(points), options, job, observer);
    }
    const std::string key =
        digest(fmt::format("{} {} {} {} {} {}", formatVersion, digest(bytesOf(points)), points.columns,
                           options.perplexity, options.iterations, options.seed));
    const fs::path file = cacheFolder / "maps" / (key + ".safetensors");
    try {
        if (fs::exists(file)) {
            return readMap(file, points.rows);
        }
    } catch (const std::exception& error) {
        spdlog::warn("computing a map again, since its cached copy cannot be read: {}", error.what());
    }
    Projection projection = project(std::move(points), options, job, observer);
    try {
        writeMap(file, projection);
    } catch (const std::exception& error) {
        spdlog::warn("the map was not cached: {}", error.what());
    }
    return projection;
}

} // namespace crosscap

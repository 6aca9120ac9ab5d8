#include "analysis/failures/picture_kinds.h"

#include "analysis/failures/chance.h"
#include "data/columns.h"
#include "features/joint_space.h"
#include "gap/clusters.h"
#include "gap/neighbours.h"
#include "gap/rows.h"
#include "hub/http.h"
#include "support/strings.h"
#include "training/experiment.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

constexpr std::size_t fewestInKind = 5;

void addKind(FailureReport& report, const std::string& by, const std::string& name, ImagePlaces images) {
    if (images.size() >= fewestInKind && images.size() < report.images.size()) {
        report.kinds.push_back({by, name, std::move(images)});
    }
}

/// One kind for each quarter of the values that are not NaN. Equal values stay together.
void addQuarters(FailureReport& report, const std::string& by, const std::vector<double>& values,
                 const std::string& unit = "") {
    constexpr std::size_t parts = 4;
    std::vector<double> sorted = filtered(values, [](double value) { return !std::isnan(value); });
    std::ranges::sort(sorted);
    std::array<ImagePlaces, parts> quarters;
    for (std::size_t image = 0; image < values.size(); ++image) {
        if (!std::isnan(values[image])) {
            const auto ties = std::ranges::equal_range(sorted, values[image]);
            quarters.at((ties.begin() - sorted.begin() + ties.size() / 2) * parts / sorted.size())
                .push_back(image);
        }
    }
    const auto text = [](double value) {
        return std::abs(value) >= 100 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
    };
    for (const ImagePlaces& quarter : quarters) {
        if (!quarter.empty()) {
            const auto [least, most] =
                std::ranges::minmax(mapped(quarter, [&](std::size_t image) { return values[image]; }));
            addKind(report, by, text(least) + (text(most) == text(least) ? "" : " to " + text(most)) + unit,
                    quarter);
        }
    }
}

/// An image with an empty value is of no kind.
void addColumn(FailureReport& report, const std::string& by, const std::vector<std::string>& values,
               bool mayBeMeasure) {
    constexpr std::size_t mostCodes = 12;
    std::map<std::string, ImagePlaces> byValue;
    for (std::size_t image = 0; image < values.size(); ++image) {
        byValue[values[image]].push_back(image);
    }
    byValue.erase("");
    const auto isNumber = [](const std::string& value) { return parseReal(value).has_value(); };
    if (mayBeMeasure && byValue.size() > mostCodes &&
        std::ranges::all_of(std::views::keys(byValue), isNumber)) {
        addQuarters(report, by,
                    mapped(values, [](const std::string& value) { return parseReal(value).value_or(NAN); }));
        return;
    }
    for (const auto& [value, images] : byValue) {
        addKind(report, by, value, images);
    }
}

/// Their items, as a domain of their own. One that has left the data has an item without a file.
Domain scoredPictures(const FailureReport& report, const Domain& domain) {
    return {.name = domain.name,
            .format = domain.format,
            .items = mapped(report.images,
                            [&](const EvaluatedImage& image) {
                                const auto found =
                                    std::ranges::lower_bound(domain.items, image.id, {}, &Item::id);
                                return found != domain.items.end() && found->id == image.id ? *found
                                                                                            : Item{image.id};
                            }),
            .regions = domain.regions};
}

/// Rows of length 1, for those of the items that can be read.
struct PictureVectors {
    Matrix rows;
    std::vector<std::size_t> places; ///< among the items
};

PictureVectors unitVectorsOf(const Domain& domain, const std::vector<std::size_t>& items,
                             const EncoderOptions& encoders, const Workspace& workspace, const Job& job) {
    std::shared_ptr<const UnitVectors> joint;
    std::shared_ptr<const ImageFeatures> features;
    if (!(domain.regions && encoders.useRegions) && knowsText(encoders, workspace.folder(), job)) {
        joint = JointSpace(encoders, workspace.cacheFolder(), job).pictures(domain, items, job);
    } else {
        features = imageFeatures(domain, encoders, workspace.cacheFolder(), job, items);
    }
    PictureVectors vectors{Matrix(0, joint ? joint->width() : features->width())};
    for (std::size_t place = 0; place < items.size(); ++place) {
        const std::size_t item = items[place];
        const std::span<const float> vector = joint                             ? joint->vector(item)
                                              : features->regionCount(item) > 0 ? features->pooled(item)
                                                                                : std::span<const float>();
        if (const auto length = static_cast<float>(std::sqrt(dotProduct(vector, vector))); length > 0) {
            append(vectors.rows.values, mapped(vector, [&](float value) { return value / length; }));
            vectors.places.push_back(place);
        }
    }
    vectors.rows.rows = vectors.places.size();
    return vectors;
}

void addDistances(FailureReport& report, const Workspace& workspace, const Run& run,
                  const PictureVectors& scored, const EncoderOptions& encoders, const Job& job) {
    constexpr std::size_t mostOfSource = 250;
    constexpr std::size_t neighbours = 5;
    const RunSplits splits = run.splits();
    Matrix sources(0, scored.rows.columns);
    for (const std::string& name : readOptions<ExperimentOptions>(run.settings()).sources) {
        const auto domain = workspace.domain(name, job);
        const std::vector<std::size_t> trained =
            splits.contains(name) ? itemsOf(*domain, splits.at(name).train) : std::vector<std::size_t>();
        const auto drawn = mapped(spreadIndices(trained.size(), mostOfSource),
                                  [&](std::size_t place) { return trained[place]; });
        const Matrix rows = unitVectorsOf(*domain, drawn, encoders, workspace, job).rows;
        if (rows.columns == sources.columns) {
            append(sources.values, rows.values);
            sources.rows += rows.rows;
        }
    }
    if (sources.rows < neighbours) {
        return;
    }
    const Neighbours nearest = exactNeighbours(scored.rows, sources, neighbours, {}, job);
    SourceDistances& distances =
        report.distances.emplace(SourceDistances{std::vector<double>(report.images.size(), NAN)});
    std::vector<double> known(scored.places.size());
    for (std::size_t row = 0; row < known.size(); ++row) {
        for (const Neighbour& neighbour : nearest.of(row)) {
            known[row] += neighbour.squaredDistance / 2 / neighbours; // 1 less the cosine
        }
        distances.ofImages[scored.places[row]] = known[row];
    }
    std::tie(distances.correlation, distances.p) = rankCorrelation(
        known, mapped(scored.places, [&](std::size_t image) { return report.scores[image]; }));
    addQuarters(report, "distance", distances.ofImages);
}

/// The run's own, whose features are cached, if it has the usual kind.
EncoderOptions encodersFor(const Workspace& workspace, const Run& run) {
    Settings own = run.settings();
    std::erase_if(own, [](const auto& entry) { return !entry.first.starts_with("encoder."); });
    return workspaceEncoders(workspace, own);
}

} // namespace

void addKindsFromData(FailureReport& report, const Workspace& workspace,
                      const std::vector<CaptionReading>& readings, const Job& job) {
    try {
        const std::vector<Item> items = scoredPictures(report, *workspace.domain(report.domain, job)).items;
        addColumn(report, "class", mapped(items, &Item::label), false);
        const std::string origin = workspace.originOf(report.domain);
        for (const auto& column :
             readImageColumns(workspace.entry(origin).source, workspace.report(origin, job).recipe, job)) {
            const auto valueOf = [&](const Item& item) {
                const auto found = column.second.find(item.image);
                return found == column.second.end() ? "" : found->second;
            };
            addColumn(report, column.first, mapped(items, valueOf),
                      !lowerAscii(column.first).ends_with("id"));
        }
    } catch (const InputError& error) {
        report.notes.push_back(
            fmt::format("The classes and columns of the data cannot be read: {}.", error.what()));
    }
    const auto wordsOf = [](const CaptionReading& reading) {
        const auto lengths =
            mapped(reading.descriptions(), [](const Claims& sentence) { return sentence.tokens().size(); });
        return std::round(std::reduce(lengths.begin(), lengths.end(), 0.0) /
                          static_cast<double>(lengths.size()));
    };
    addQuarters(report, "length", mapped(readings, wordsOf), " words");
}

void addKindsFromPictures(FailureReport& report, const Workspace& workspace,
                          const std::vector<CaptionReading>& readings, MayDownload mayDownload,
                          const Job& job) {
    constexpr std::size_t picturesInCluster = 10;
    constexpr std::size_t mostClusters = 60;
    const auto goWithout = [&](const std::string& cause) {
        report.notes.push_back(fmt::format("Clusters or distances are missing: {}.", cause));
    };
    try {
        const Run run = Run::open(workspace, report.run);
        const EncoderOptions encoders = encodersFor(workspace, run);
        const Domain pictures = scoredPictures(report, *workspace.domain(report.domain, job));
        if (!pictures.regions &&
            std::ranges::all_of(pictures.items, [](const Item& item) { return item.file.empty(); })) {
            goWithout("the domain has no pictures");
            return;
        }
        if (mayDownload == MayDownload::No && !(pictures.regions && encoders.useRegions)) {
            report.downloads = pendingDownloads(workspace, {{encoders.image}}, job);
            if (!report.downloads.empty()) {
                goWithout(encoders.image + " has not been downloaded");
                return;
            }
        }
        const PictureVectors vectors =
            unitVectorsOf(pictures, firstIndices(pictures.items.size()), encoders, workspace, job);
        if (vectors.places.size() < 2 * fewestInKind) {
            return;
        }
        const auto words =
            mapped(vectors.places, [&](std::size_t image) { return readings[image].subjects(); });
        const std::size_t count = std::clamp<std::size_t>(words.size() / picturesInCluster, 2, mostClusters);
        for (const Cluster& cluster : namedClusters(vectors.rows, words, count, job)) {
            addKind(report, "cluster", cluster.name,
                    mapped(cluster.points, [&](std::size_t row) { return vectors.places[row]; }));
        }
        addDistances(report, workspace, run, vectors, encoders, job);
    } catch (const InputError& error) {
        goWithout(error.what());
    } catch (const hub::NetworkError& error) {
        goWithout(error.what());
    }
}

} // namespace crosscap

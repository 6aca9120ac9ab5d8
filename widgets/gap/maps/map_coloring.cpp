#include "gap/maps/map_coloring.h"

#include "common/session.h"
#include "common/style/colors.h"
#include "gap/clusters.h"
#include "gap/rows.h"
#include "text/visual_words.h"

#include <cmath>

namespace crosscap {

MapColoring::MapColoring(const GapSample& sample)
    : values_(sample.points.size(), NAN), colors_(values_.size()) {}

void MapColoring::colorGroups() {
    for (std::size_t point = 0; point < values_.size(); ++point) {
        if (!std::isnan(values_[point])) {
            colors_[point] = groups_[static_cast<std::size_t>(values_[point])].color.rgb();
        }
    }
}

MapColoring MapColoring::byDomain(const GapSample& sample, const Session& session) {
    MapColoring coloring(sample);
    const bool twoKinds = sample.space.kind == GapSpace::Kind::Joint;
    for (const auto& domain : sample.domains) {
        const QColor color = session.domainColor(domain->name);
        coloring.groups_.push_back({session.domainTitle(domain->name), color});
        if (twoKinds) {
            coloring.groups_.push_back(
                {tr("sentences of %1").arg(toQt(domain->name)), blended(color, Qt::white, 0.55)});
        }
    }
    std::ranges::transform(sample.points, coloring.values_.begin(), [&](const GapPoint& point) {
        return static_cast<float>(twoKinds ? 2 * point.domain + (point.asSentence ? 1 : 0) : point.domain);
    });
    coloring.colorGroups();
    return coloring;
}

MapColoring MapColoring::bySplit(const GapSample& sample, const SplitOptions& options) {
    MapColoring coloring(sample);
    coloring.groups_ = {
        {tr("train"), seriesColor(4)}, {tr("validation"), seriesColor(7)}, {tr("test"), seriesColor(5)}};
    for (std::size_t domain = 0; domain < sample.domains.size(); ++domain) {
        const DomainSplit split = splitDomain(*sample.domains[domain], options);
        float group = 0;
        for (const std::vector<std::size_t>* rows : {&split.train, &split.val, &split.test}) {
            for (const std::size_t row : *rows) {
                if (const auto point = sample.find({domain, row})) {
                    coloring.values_[*point] = group;
                }
            }
            ++group;
        }
    }
    coloring.colorGroups();
    return coloring;
}

MapColoring MapColoring::byClass(const GapSample& sample) {
    MapColoring coloring(sample);
    std::map<std::pair<std::size_t, std::string_view>, std::size_t> known;
    for (std::size_t point = 0; point < sample.points.size(); ++point) {
        const Item* item = sample.item(sample.points[point]);
        if (item == nullptr || item->label.empty()) {
            continue;
        }
        const auto [entry, isNew] =
            known.try_emplace({sample.points[point].domain, item->label}, known.size());
        if (isNew) {
            coloring.groups_.push_back({toQt(item->label), seriesColor(entry->second)});
        }
        coloring.values_[point] = static_cast<float>(entry->second);
    }
    coloring.caption_ = known.empty() ? tr("These domains have no classes.")
                                      : tr("%1 classes; point at a dot for its own.").arg(known.size());
    coloring.colorGroups();
    return coloring;
}

MapColoring MapColoring::byScore(const GapSample& sample, const ImageScores& scores, const QString& run) {
    MapColoring coloring(sample);
    std::vector<float> known;
    for (std::size_t point = 0; point < sample.points.size(); ++point) {
        const Item* item = sample.item(sample.points[point]);
        const auto domain = scores.find(sample.domains[sample.points[point].domain]->name);
        if (item != nullptr && domain != scores.end() && domain->second.contains(item->id)) {
            known.push_back(coloring.values_[point] = static_cast<float>(100 * domain->second.at(item->id)));
        }
    }
    if (known.empty()) {
        coloring.caption_ = tr("%1 was scored on none of these images.").arg(run);
        return coloring;
    }
    // A few outliers would otherwise leave all the rest in one colour.
    std::ranges::sort(known);
    const double top = std::max(1.0F, std::ceil(known[known.size() * 95 / 100]));
    coloring.topScore_ = top;
    coloring.caption_ = tr("CIDEr-D × 100 of %1 on %2 images").arg(run, countText(std::ssize(known)));
    for (std::size_t point = 0; point < sample.points.size(); ++point) {
        if (!std::isnan(coloring.values_[point])) {
            coloring.colors_[point] = scoreColor(coloring.values_[point] / top).rgb();
        }
    }
    return coloring;
}

void MapColoring::addLandmarks(const GapSample& sample, const Matrix& map, const std::string& target,
                               const Job& job) {
    constexpr std::size_t pointsInCluster = 10;
    constexpr std::size_t mostClusters = 24;
    const std::vector<std::size_t> scored = filtered(
        firstIndices(values_.size()), [&](std::size_t point) { return !std::isnan(values_[point]); });
    const auto words = mapped(scored, [&](std::size_t point) {
        return mapped(visualWords(tokenize(sample.caption(sample.points[point]))), &VisualWord::lemma);
    });
    std::multimap<double, Landmark> byScore;
    for (const Cluster& cluster :
         namedClusters(selectRows(map, scored), words,
                       std::clamp<std::size_t>(scored.size() / pointsInCluster, 2, mostClusters), job)) {
        const auto points = mapped(cluster.points, [&](std::size_t row) { return scored[row]; });
        const auto scores = mapped(points, [&](std::size_t point) { return valueOf(point); });
        const double mean = std::reduce(scores.begin(), scores.end()) / static_cast<double>(scores.size());
        byScore.emplace(
            mean,
            Landmark{toQt(cluster.name).section(", ", 0, 1) + ": " + QString::number(mean, 'f', 0), points});
    }
    const auto domain = std::ranges::find(sample.domains, target, &Domain::name) - sample.domains.begin();
    if (const std::vector<std::size_t> points = sample.indicesOf(domain); !points.empty()) {
        landmarks_.push_back({tr("%1, the target").arg(toQt(target)), points, true});
    }
    append(landmarks_, std::views::values(byScore));
}

QString MapColoring::textOf(std::size_t point) const {
    if (std::isnan(values_[point])) {
        return {};
    }
    return topScore_ ? tr("CIDEr-D × 100: %L1").arg(values_[point], 0, 'f', 1)
                     : groups_[static_cast<std::size_t>(values_[point])].name;
}

QColor MapColoring::scoreColor(double share) {
    // The middle of viridis, whose ends would vanish on one background each.
    static constexpr std::array<QRgb, 4> stops{0x5B3A9B, 0x2C728E, 0x28AE80, 0xD8C915};
    const double place = std::clamp(share, 0.0, 1.0) * (stops.size() - 1);
    const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    return blended(stops[stop], stops[stop + 1], place - static_cast<double>(stop));
}

} // namespace crosscap

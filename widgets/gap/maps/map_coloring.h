#pragma once

#include "analysis/gap_sample.h"
#include "analysis/gap_transfer.h"
#include "data/splits.h"

#include <QColor>
#include <QCoreApplication>

namespace crosscap {

class Session;

/// The colour of each point of a sample, and what it means.
class MapColoring {
    Q_DECLARE_TR_FUNCTIONS(MapColoring)

public:
    struct Group {
        QString name;
        QColor color;
    };

    static MapColoring byDomain(const GapSample& sample, const Session& session);
    static MapColoring bySplit(const GapSample& sample, const SplitOptions& options);
    static MapColoring byClass(const GapSample& sample);
    static MapColoring byScore(const GapSample& sample, const ImageScores& scores, const QString& run);

    /// Points that are named on the map.
    struct Landmark {
        QString name;
        std::vector<std::size_t> points;
        bool isTarget = false;
    };

    /// Names the target, and the clusters that the scored points form on `map`.
    void addLandmarks(const GapSample& sample, const Matrix& map, const std::string& target, const Job& job);
    /// The target first, then the worst.
    const std::vector<Landmark>& landmarks() const { return landmarks_; }

    /// Nothing for a point that has no group or score.
    std::optional<QRgb> colorOf(std::size_t point) const;
    /// Its group or its score, for the reader; empty likewise.
    QString textOf(std::size_t point) const;
    /// Its index into groups(), or its score; NaN likewise.
    double valueOf(std::size_t point) const { return values_[point]; }

    /// Empty for scores.
    const std::vector<Group>& groups() const { return groups_; }
    /// What the colours stand for, where a list of groups does not say it.
    const QString& caption() const { return caption_; }
    /// Of scores: the one that gets the last colour of scoreColor, from 0 for the first.
    std::optional<double> topScore() const { return topScore_; }
    static QColor scoreColor(double share);

private:
    explicit MapColoring(const GapSample& sample);
    void colorGroups();

    std::vector<float> values_;
    std::vector<QRgb> colors_; ///< 0 for none
    std::vector<Group> groups_;
    std::vector<Landmark> landmarks_;
    QString caption_;
    std::optional<double> topScore_;
};

inline std::optional<QRgb> MapColoring::colorOf(std::size_t point) const {
    return colors_[point] != 0 ? std::optional(colors_[point]) : std::nullopt;
}

} // namespace crosscap

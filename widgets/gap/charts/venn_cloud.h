#pragma once

#include "gap/charts/painted_plot.h"
#include "gap/word_statistics.h"

#include <array>

namespace crosscap {

/// Two overlapping word clouds. A word's area follows its frequency.
class VennCloud : public PaintedPlot {
    Q_OBJECT

public:
    struct Side {
        QString name;
        QColor color;
    };

    VennCloud();

    void setWords(VennWords words, std::array<Side, 2> sides);

    NumberTable numbers() const override;

protected:
    void paint(QPainter& painter, const QRectF& area) override;

private:
    struct PlacedWord {
        QString text;
        QFont font;
        QRectF box;
        std::optional<std::size_t> side; ///< nothing for a shared word
    };

    void placeWords(const std::array<QRectF, 2>& ovals);

    VennWords words_;
    std::array<Side, 2> sides_;
    std::vector<PlacedWord> placed_;
    QRectF placedIn_;
};

} // namespace crosscap

#include "gap/charts/venn_cloud.h"

#include "common/style/colors.h"
#include "common/text/text.h"

namespace crosscap {
namespace {

constexpr double ovalShare = 0.64; ///< of the whole width

bool holds(const QRectF& oval, const QPointF& point) {
    const QPointF offset = point - oval.center();
    return std::hypot(offset.x() / oval.width(), offset.y() / oval.height()) < 0.5;
}

bool encloses(const QRectF& oval, const QRectF& box) {
    return holds(oval, box.topLeft()) && holds(oval, box.topRight()) && holds(oval, box.bottomLeft()) &&
           holds(oval, box.bottomRight());
}

bool touches(const QRectF& oval, const QRectF& box) {
    return holds(oval, {std::clamp(oval.center().x(), box.left(), box.right()),
                        std::clamp(oval.center().y(), box.top(), box.bottom())});
}

/// The place nearest to the middle of `region` that `isFree` accepts, along a sunflower spiral.
template <class IsFree>
std::optional<QRectF> findPlace(const QSizeF& size, const QRectF& region, const IsFree& isFree) {
    constexpr int attempts = 1500;
    constexpr double goldenAngle = 2.399963;
    QRectF box({}, size);
    for (int attempt = 0; attempt < attempts; ++attempt) {
        const double radius = std::sqrt(static_cast<double>(attempt) / attempts);
        const double angle = goldenAngle * attempt;
        box.moveCenter(region.center() + radius * QPointF(0.7 * region.width() * std::cos(angle),
                                                          0.5 * region.height() * std::sin(angle)));
        if (isFree(box)) {
            return box;
        }
    }
    return std::nullopt;
}

double weightOf(const WordContrast& word) {
    return std::max(word.firstShare, word.secondShare);
}

} // namespace

VennCloud::VennCloud() : PaintedPlot(tr("Word cloud")) {}

void VennCloud::setWords(VennWords words, std::array<Side, 2> sides) {
    words_ = std::move(words);
    sides_ = std::move(sides);
    placedIn_ = {};
    refresh();
}

NumberTable VennCloud::numbers() const {
    NumberTable table{{"word", "part", "first_share", "second_share", "z"}, {}};
    for (const auto& [part, words] :
         {std::pair(sides_[0].name, &words_.first), std::pair(QString("shared"), &words_.shared),
          std::pair(sides_[1].name, &words_.second)}) {
        for (const WordContrast& word : *words) {
            table.rows.push_back({toQt(word.word), part, word.firstShare, word.secondShare, word.score});
        }
    }
    return table;
}

void VennCloud::placeWords(const std::array<QRectF, 2>& ovals) {
    struct Part {
        const std::vector<WordContrast>& words;
        QRectF region;
        std::optional<std::size_t> side;
    };
    const std::array parts{Part{words_.first, {ovals[0].topLeft(), ovals[1].bottomLeft()}, 0},
                           Part{words_.shared, ovals[0] & ovals[1], std::nullopt},
                           Part{words_.second, {ovals[0].topRight(), ovals[1].bottomRight()}, 1}};
    double heaviest = 0;
    for (const Part& part : parts) {
        for (const WordContrast& word : part.words) {
            heaviest = std::max(heaviest, weightOf(word));
        }
    }
    constexpr double smallest = 10;
    const double largest = std::clamp(std::min(ovals[0].width(), ovals[0].height()) / 9, smallest, 64.0);
    placed_.clear();
    for (const Part& part : parts) {
        const auto firstOfPart = static_cast<std::ptrdiff_t>(placed_.size());
        const auto isFree = [&](const QRectF& box) {
            const bool inPart = part.side
                                    ? encloses(ovals[*part.side], box) && !touches(ovals[1 - *part.side], box)
                                    : encloses(ovals[0], box) && encloses(ovals[1], box);
            return inPart && std::none_of(placed_.begin() + firstOfPart, placed_.end(),
                                          [&](const PlacedWord& other) { return other.box.intersects(box); });
        };
        for (const WordContrast& word : part.words) {
            QFont type = font();
            type.setPixelSize(qRound(smallest + (largest - smallest) * std::sqrt(weightOf(word) / heaviest)));
            const QString text = toQt(word.word);
            const QSizeF size(QFontMetricsF(type).horizontalAdvance(text) + 6, 1.1 * type.pixelSize());
            if (const auto box = findPlace(size, part.region, isFree)) {
                placed_.push_back({text, type, *box, part.side});
            }
        }
    }
}

void VennCloud::paint(QPainter& painter, const QRectF& area) {
    if (words_.first.empty() && words_.shared.empty() && words_.second.empty()) {
        painter.setPen(mutedInk());
        painter.drawText(area, Qt::AlignCenter | Qt::TextWordWrap,
                         sides_[0].name.isEmpty() ? QString() : tr("Both domains need captions for this."));
        return;
    }
    const double line = painter.fontMetrics().height();
    const QRectF room = area.adjusted(8, line + 12, -8, -8);
    const double rest = (1 - ovalShare) * room.width();
    const std::array ovals{room.adjusted(0, 0, -rest, 0), room.adjusted(rest, 0, 0, 0)};
    if (placedIn_ != room) {
        placedIn_ = room;
        placeWords(ovals);
    }
    const auto inkOf = [&](std::size_t side) { return blended(sides_[side].color, ink(), 0.35); };
    for (std::size_t side = 0; side < 2; ++side) {
        QColor tint = sides_[side].color;
        tint.setAlpha(26);
        painter.setPen(QPen(sides_[side].color, 1.5));
        painter.setBrush(tint);
        painter.drawEllipse(ovals[side]);
        painter.setPen(inkOf(side));
        const double half = room.width() / 2;
        drawElided(painter, {room.left() + side * half, area.top() + 6, half, line}, Qt::AlignHCenter,
                   sides_[side].name);
    }
    for (const PlacedWord& word : placed_) {
        painter.setFont(word.font);
        painter.setPen(word.side ? inkOf(*word.side) : ink());
        painter.drawText(word.box, Qt::AlignCenter | Qt::TextDontClip, word.text);
    }
}

} // namespace crosscap

#include "gap/maps/map_plot.h"

#include "common/style/colors.h"
#include "gap/maps/point_table.h"
#include "support/random.h"

namespace crosscap {
namespace {

constexpr double margin = 10;
constexpr std::size_t mostGroupsInLegend = 12;
constexpr std::size_t mostShapes = 20'000;
/// Once zoomed in this far, with no more than this many points in sight, dots turn into pictures.
constexpr double thumbnailZoom = 2;
constexpr std::size_t mostPointsForThumbnails = 400;

QRectF boundsOf(const Matrix& map) {
    if (map.rows == 0) {
        return {0, 0, 1, 1};
    }
    std::array low{map.values[0], map.values[1]};
    std::array high = low;
    for (std::size_t index = 0; index < map.values.size(); ++index) {
        low[index % 2] = std::min(low[index % 2], map.values[index]);
        high[index % 2] = std::max(high[index % 2], map.values[index]);
    }
    return {QPointF(low[0], low[1]), QPointF(high[0], high[1])};
}

} // namespace

MapPlot::MapPlot(Session& session, const QString& name) : PaintedPlot(name), session_(session) {
    setFocusPolicy(Qt::StrongFocus);
    setInteractions(QCP::iRangeZoom); // for "Fit the view"; the events themselves are handled here
    connect(&session.thumbnails(), &ThumbnailCache::ready, this, [this] {
        if (!thumbnails_.empty()) {
            refresh();
        } else if (hovered_) {
            updateOverlay();
        }
    });
    connect(this, &Plot::menuOpening, this, [this](QMenu& menu, const QPoint& position) {
        const std::optional<std::size_t> index = indexAt(position);
        if (const auto image = index ? imageOf(*sample_, sample_->points[*index]) : std::nullopt) {
            session_.addImageActions(menu, *image, this);
        }
    });
}

void MapPlot::setMap(std::shared_ptr<const GapSample> sample, Matrix map) {
    map_ = std::move(map);
    bounds_ = boundsOf(map_);
    if (sample == sample_) {
        refresh();
        return;
    }
    sample_ = std::move(sample);
    order_.resize(map_.rows);
    std::iota(order_.begin(), order_.end(), 0);
    Random(0).shuffle(order_);
    coloring_ = sample_ ? std::optional(MapColoring::byDomain(*sample_, session_)) : std::nullopt;
    emphasized_.clear();
    thumbnails_.clear();
    hovered_.reset();
    resetView();
}

void MapPlot::setColoring(MapColoring coloring) {
    coloring_ = std::move(coloring);
    refresh();
}

void MapPlot::setEmphasis(const std::optional<PointSet>& points) {
    emphasized_.assign(points ? map_.rows : 0, false);
    if (points && sample_) {
        for (const GapPoint& point : *points) {
            if (const auto index = sample_->find(point)) {
                emphasized_[*index] = true;
            }
        }
    }
    refresh();
}

NumberTable MapPlot::numbers() const {
    NumberTable table{{"domain", "image", "caption", "x", "y", "domain_index", "colour_value"}, {}};
    table.rows.reserve(map_.rows);
    for (std::size_t index = 0; index < map_.rows; ++index) {
        const GapPoint& point = sample_->points[index];
        const Item* item = sample_->item(point);
        table.rows.push_back({toQt(sample_->domains[point.domain]->name),
                              item != nullptr ? toQt(item->id) : QString(), toQt(sample_->caption(point)),
                              static_cast<double>(map_.row(index)[0]),
                              static_cast<double>(map_.row(index)[1]), static_cast<double>(point.domain),
                              coloring_->valueOf(index)});
    }
    return table;
}

void MapPlot::fitView() {
    centre_ = bounds_.center();
    zoom_ = 1;
}

std::vector<QRectF> MapPlot::legendBoxes() const {
    const QFontMetricsF metrics(smallFont());
    const double room = viewport().width() - 2 * margin;
    const double line = metrics.height() + 2;
    if (!coloring_ || coloring_->groups().empty() || coloring_->groups().size() > mostGroupsInLegend) {
        return {{0, 0, room, line}};
    }
    std::vector<QRectF> boxes;
    QPointF next;
    for (const MapColoring::Group& group : coloring_->groups()) {
        const double width = std::min(room, metrics.horizontalAdvance(group.name) + 24);
        if (next.x() + width > room) {
            next = {0, next.y() + line};
        }
        boxes.emplace_back(next, QSizeF(width, line));
        next.rx() += width;
    }
    return boxes;
}

MapPlot::View MapPlot::view() const {
    const QRectF frame = QRectF(viewport()).adjusted(0, 0, 0, -std::ceil(legendBoxes().back().bottom()) - 6);
    const double unitsPerPixel = std::max(bounds_.width() / std::max(1.0, frame.width() - 2 * margin),
                                          bounds_.height() / std::max(1.0, frame.height() - 2 * margin));
    const double scale = unitsPerPixel > 0 ? zoom_ / unitsPerPixel : 1;
    return {frame, frame.center() - scale * QPointF(centre_.x(), -centre_.y()), scale};
}

QPointF MapPlot::positionOf(std::size_t index) const {
    return view()(&map_.values[2 * index]);
}

bool MapPlot::isFaded(std::size_t index) const {
    return emphasized_.empty() ? !coloring_->colorOf(index) : !emphasized_[index];
}

QRgb MapPlot::colorOf(std::size_t index) const {
    return coloring_->colorOf(index).value_or(qRgb(128, 128, 128));
}

void MapPlot::paint(QPainter& painter, const QRectF& area) {
    thumbnails_.clear();
    if (!sample_) {
        return;
    }
    const View toPixels = view();
    const QRectF& frame = toPixels.frame;
    const auto withAlpha = [](QRgb color, QRgb alpha) { return (color & RGB_MASK) | alpha << 24U; };
    const QRgb faded = withAlpha(blended(paper(), ink(), 0.2).rgb(), 160);
    std::vector<Dot> dots;
    std::vector<Dot> strong;
    std::vector<std::uint32_t> inSight;
    strong.reserve(order_.size());
    for (const std::uint32_t index : order_) {
        const QPointF at = toPixels(&map_.values[std::size_t{2} * index]);
        if (at.x() < frame.left() || at.x() > frame.right() || at.y() < frame.top() ||
            at.y() > frame.bottom()) {
            continue;
        }
        if (isFaded(index)) {
            dots.push_back({static_cast<float>(at.x()), static_cast<float>(at.y()), faded});
        } else {
            strong.push_back(
                {static_cast<float>(at.x()), static_cast<float>(at.y()), withAlpha(colorOf(index), 220)});
            inSight.push_back(index);
        }
    }
    dots.insert(dots.end(), strong.begin(), strong.end());
    const double areaPerDot = frame.width() * frame.height() / std::max<double>(1, dots.size());
    const double radius = std::clamp(0.24 * std::sqrt(std::max(0.0, areaPerDot)), 0.9, 3.6);

    painter.save();
    painter.setClipRect(frame);
    if (isExporting() && dots.size() <= mostShapes) {
        paintDotsAsShapes(painter, dots, radius);
    } else {
        paintDots(painter, frame, dots, radius, isExporting() ? 3 : devicePixelRatioF());
    }
    if (zoom_ >= thumbnailZoom && inSight.size() <= mostPointsForThumbnails) {
        paintThumbnails(painter, toPixels, inSight);
    }
    paintLandmarks(painter, toPixels);
    painter.restore();
    paintLegend(painter, {QPointF(area.left() + margin, frame.bottom() + 2), area.bottomRight()});
}

void MapPlot::paintThumbnails(QPainter& painter, const View& toPixels,
                              const std::vector<std::uint32_t>& inSight) {
    const double side =
        std::clamp(toPixels.frame.width() / (2 * std::sqrt(inSight.size() + 1.0)), 40.0, 112.0);
    const auto place = [&](std::size_t index) {
        const Item* item = sample_->item(sample_->points[index]);
        QRectF box(0, 0, side, side);
        box.moveCenter(toPixels(&map_.values[2 * index]));
        if (item == nullptr || item->file.empty() ||
            std::ranges::any_of(thumbnails_,
                                [&](const Thumbnail& other) { return other.box.intersects(box); })) {
            return;
        }
        thumbnails_.push_back({index, box.adjusted(-1, -1, 1, 1)});
        session_.thumbnails().paint(painter, box, item->file, Qt::KeepAspectRatioByExpanding);
        painter.setPen(QPen(QColor(colorOf(index)), 2));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(box, 4, 4);
    };
    if (const auto marked = mark_ ? sample_->find(*mark_) : std::nullopt) {
        place(*marked);
    }
    std::ranges::for_each(inSight, place);
}

void MapPlot::paintLandmarks(QPainter& painter, const View& toPixels) {
    painter.setFont(smallFont());
    std::vector<QRectF> taken;
    for (const MapColoring::Landmark& landmark : coloring_->landmarks()) {
        // Without the outermost few, which t-SNE leaves among other domains.
        const auto spread = [&](qreal (QPointF::*coordinate)() const) {
            std::vector<double> places = mapped(landmark.points, [&](std::size_t point) {
                return (toPixels(&map_.values[2 * point]).*coordinate)();
            });
            std::ranges::sort(places);
            const std::size_t outside = places.size() / 50;
            return std::pair(places[outside], places[places.size() - 1 - outside]);
        };
        const auto [left, right] = spread(&QPointF::x);
        const auto [top, bottom] = spread(&QPointF::y);
        const QRectF around = QRectF(QPointF(left, top), QPointF(right, bottom)).adjusted(-5, -5, 5, 5);
        QRectF box(0, 0, painter.fontMetrics().horizontalAdvance(landmark.name) + 8,
                   painter.fontMetrics().height());
        box.moveCenter({around.center().x(), around.top() - (landmark.isTarget ? 0 : box.height() / 2 - 2)});
        if (!toPixels.frame.intersects(around)) {
            continue;
        }
        box.moveLeft(std::max(0.0, std::min(box.left(), toPixels.frame.right() - box.width())));
        box.moveTop(std::max(0.0, box.top()));
        if (landmark.isTarget) {
            painter.setPen(QPen(ink(), 1, Qt::DashLine));
            painter.setBrush(Qt::NoBrush);
            painter.drawRoundedRect(around, 12, 12);
        }
        if (std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(box); })) {
            taken.push_back(box.adjusted(-4, -4, 4, 4));
            painter.fillRect(box, QColor(paper().red(), paper().green(), paper().blue(), 200));
            painter.setPen(ink());
            painter.drawText(box, Qt::AlignCenter, landmark.name);
        }
    }
}

void MapPlot::paintLegend(QPainter& painter, const QRectF& strip) {
    const std::vector<MapColoring::Group>& groups = coloring_->groups();
    const std::vector<QRectF> boxes = legendBoxes();
    painter.setFont(smallFont());
    if (!groups.empty() && groups.size() <= mostGroupsInLegend) {
        for (std::size_t group = 0; group < groups.size(); ++group) {
            const QRectF box = boxes[group].translated(strip.topLeft());
            painter.setPen(Qt::NoPen);
            painter.setBrush(groups[group].color);
            painter.drawEllipse(QPointF(box.left() + 4, box.center().y()), 4, 4);
            painter.setPen(ink());
            drawElided(painter, box.adjusted(12, 0, 0, 0), Qt::AlignLeft, groups[group].name);
        }
        return;
    }
    QRectF box = boxes.front().translated(strip.topLeft());
    painter.setPen(ink());
    if (const std::optional<double> top = coloring_->topScore()) {
        drawElided(painter, box, Qt::AlignLeft, locale().toString(0));
        const QRectF bar(box.left() + 12, box.center().y() - 4, 64, 8);
        QLinearGradient ramp(bar.topLeft(), bar.topRight());
        for (const double share : {0.0, 1.0 / 3, 2.0 / 3, 1.0}) {
            ramp.setColorAt(share, MapColoring::scoreColor(share));
        }
        painter.fillRect(bar, ramp);
        const QString end = locale().toString(*top, 'f', 0) + '+';
        box.setLeft(bar.right() + 4);
        drawElided(painter, box, Qt::AlignLeft, end);
        box.setLeft(box.left() + painter.fontMetrics().horizontalAdvance(end) + margin);
    }
    drawElided(painter, box, Qt::AlignLeft, coloring_->caption());
}

void MapPlot::paintOverlay(QPainter& painter, const QRectF& area) {
    if (!sample_) {
        return;
    }
    const QColor accent = colors().color(QPalette::Link);
    const auto ring = [&](const std::optional<std::size_t>& index, const QColor& color) {
        if (!index) {
            return;
        }
        const auto thumbnail = std::ranges::find(thumbnails_, *index, &Thumbnail::index);
        const QRectF box = thumbnail != thumbnails_.end()
                               ? thumbnail->box.adjusted(-2, -2, 2, 2)
                               : QRectF(positionOf(*index) - QPointF(7, 7), QSizeF(14, 14));
        painter.setBrush(Qt::NoBrush);
        for (const QPen& pen : {QPen(paper(), 5), QPen(color, 2.5)}) {
            painter.setPen(pen);
            painter.drawRoundedRect(box, 7, 7);
        }
    };
    ring(mark_ ? sample_->find(*mark_) : std::nullopt, ink());
    ring(echo_ ? sample_->find(*echo_) : std::nullopt, accent);
    ring(hovered_, accent);
    if (!lasso_.isEmpty()) {
        painter.setPen(QPen(accent, 1.5, Qt::DashLine));
        painter.setBrush(QColor(accent.red(), accent.green(), accent.blue(), 30));
        painter.drawPolygon(lasso_);
    }
    if (hovered_) {
        paintCard(painter, area, *hovered_);
    }
}

void MapPlot::paintCard(QPainter& painter, const QRectF& area, std::size_t index) {
    constexpr double width = 184;
    constexpr double padding = 7;
    const GapPoint& point = sample_->points[index];
    const Item* item = sample_->item(point);
    QStringList facts{session_.domainTitle(sample_->domains[point.domain]->name), coloring_->textOf(index)};
    facts.removeAll(QString());
    facts.removeDuplicates();
    const QString text = toQt(sample_->caption(point)).simplified().left(240);
    painter.setFont(smallFont());
    const double line = painter.fontMetrics().height();
    const double pictureHeight = item != nullptr && !item->file.empty() ? 130 + padding : 0;
    const double textHeight = painter.boundingRect(QRectF(0, 0, width, 0), Qt::TextWordWrap, text).height();

    QRectF card(0, 0, width + 2 * padding, pictureHeight + facts.size() * line + textHeight + 2 * padding);
    const QPointF at = positionOf(index);
    const double left = at.x() > area.center().x() ? at.x() - 16 - card.width() : at.x() + 16;
    card.moveTo(std::max(2.0, std::min(left, area.right() - card.width() - 2)),
                std::max(2.0, std::min(at.y() + 12, area.bottom() - card.height() - 2)));
    painter.setPen(QPen(blended(paper(), ink(), 0.35), 1));
    painter.setBrush(paper());
    painter.drawRoundedRect(card, 6, 6);
    QRectF room = card.adjusted(padding, padding, -padding, -padding);
    if (pictureHeight > 0) {
        session_.thumbnails().paint(painter, {room.topLeft(), QSizeF(width, pictureHeight - padding)},
                                    item->file);
        room.setTop(room.top() + pictureHeight);
    }
    painter.setPen(mutedInk());
    for (const QString& fact : facts) {
        drawElided(painter, {room.topLeft(), QSizeF(width, line)}, Qt::AlignLeft, fact);
        room.setTop(room.top() + line);
    }
    painter.setPen(ink());
    painter.drawText(room, Qt::TextWordWrap, text);
}

} // namespace crosscap

#include "gap/maps/map_plot.h"

namespace crosscap {
namespace {

constexpr double reach = 10; ///< in pixels, within which the pointer is on a dot
constexpr double keyStep = 40;

} // namespace

void MapPlot::setMark(const std::optional<GapPoint>& point) {
    const bool moved = std::exchange(mark_, point) != point;
    const auto index = point && sample_ ? sample_->find(*point) : std::nullopt;
    if (const QRectF frame = view().frame;
        moved && index && isZoomed() && !frame.contains(positionOf(*index))) {
        pan(frame.center() - positionOf(*index));
    }
    updateOverlay();
}

void MapPlot::setEcho(const std::optional<GapPoint>& point) {
    echo_ = point;
    updateOverlay();
}

void MapPlot::setLassoing(bool lassoing) {
    lassoing_ = lassoing;
    setCursor(lassoing ? Qt::CrossCursor : Qt::ArrowCursor);
}

bool MapPlot::zoomTo(const GapPoint& point) {
    constexpr std::size_t neighboursInSight = 40;
    const auto index = sample_ ? sample_->find(point) : std::nullopt;
    if (!index) {
        return false;
    }
    centre_ = {map_.row(*index)[0], map_.row(*index)[1]};
    std::vector<double> distances(map_.rows);
    for (std::size_t other = 0; other < map_.rows; ++other) {
        distances[other] =
            std::max(std::abs(map_.row(other)[0] - centre_.x()), std::abs(map_.row(other)[1] - centre_.y()));
    }
    const auto farthest =
        distances.begin() + static_cast<std::ptrdiff_t>(std::min(neighboursInSight, map_.rows - 1));
    std::ranges::nth_element(distances, farthest);
    zoom_ = std::clamp(std::max(bounds_.width(), bounds_.height()) / (2 * *farthest), 2.0, 1000.0);
    keepView();
    refresh();
    return true;
}

std::optional<std::size_t> MapPlot::indexAt(const QPointF& position) const {
    const View toPixels = view();
    if (!toPixels.frame.contains(position)) {
        return std::nullopt;
    }
    for (const Thumbnail& thumbnail : thumbnails_) {
        if (thumbnail.box.contains(position)) {
            return thumbnail.index;
        }
    }
    std::optional<std::size_t> nearest;
    double least = reach * reach;
    for (std::size_t index = 0; index < map_.rows; ++index) {
        const QPointF offset = toPixels(&map_.values[2 * index]) - position;
        // A faded dot counts as farther, so that the few strong ones among many can be hit.
        const double distance =
            QPointF::dotProduct(offset, offset) + (isFaded(index) ? reach * reach / 2 : 0);
        if (distance < least) {
            least = distance;
            nearest = index;
        }
    }
    return nearest;
}

PointSet MapPlot::pointsWithin(const QPolygonF& outline) const {
    const View toPixels = view();
    const QRectF box = outline.boundingRect();
    PointSet points;
    for (std::size_t index = 0; index < map_.rows; ++index) {
        const QPointF at = toPixels(&map_.values[2 * index]);
        if (box.contains(at) && outline.containsPoint(at, Qt::OddEvenFill)) {
            points.push_back(sample_->points[index]);
        }
    }
    return points;
}

void MapPlot::setHovered(const std::optional<std::size_t>& index) {
    if (std::exchange(hovered_, index) != index) {
        updateOverlay();
        Q_EMIT hovered(index ? std::optional(sample_->points[*index]) : std::nullopt);
    }
}

void MapPlot::pan(const QPointF& pixels) {
    centre_ -= QPointF(pixels.x(), -pixels.y()) / view().scale;
    keepView();
    refresh();
}

void MapPlot::zoom(double factor, const QPointF& fixed) {
    const double before = std::exchange(zoom_, std::clamp(zoom_ * factor, 0.5, 1e4));
    pan((fixed - view().frame.center()) * (1 - zoom_ / before));
}

void MapPlot::mousePressEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !sample_) {
        return;
    }
    grabbed_ = event->position();
    dragged_ = false;
    lasso_.clear();
    if (lassoing_ || event->modifiers().testFlag(Qt::ShiftModifier)) {
        lasso_ << event->position();
    }
}

void MapPlot::mouseMoveEvent(QMouseEvent* event) {
    if (!grabbed_) {
        setHovered(indexAt(event->position()));
        return;
    }
    const QPointF step = event->position() - *grabbed_;
    if (step.manhattanLength() < 5 && (!dragged_ || !lasso_.isEmpty())) {
        return;
    }
    dragged_ = true;
    grabbed_ = event->position();
    setHovered(std::nullopt);
    if (lasso_.isEmpty()) {
        pan(step);
    } else {
        lasso_ << event->position();
        updateOverlay();
    }
}

void MapPlot::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() != Qt::LeftButton || !std::exchange(grabbed_, std::nullopt)) {
        return;
    }
    const QPolygonF outline = std::exchange(lasso_, {});
    updateOverlay();
    if (!dragged_) {
        if (const std::optional<std::size_t> index = indexAt(event->position())) {
            Q_EMIT picked(sample_->points[*index]);
        } else {
            Q_EMIT lassoed({});
        }
    } else if (!outline.isEmpty()) {
        Q_EMIT lassoed(pointsWithin(outline));
    }
}

void MapPlot::wheelEvent(QWheelEvent* event) {
    setHovered(std::nullopt);
    zoom(std::pow(1.3, event->angleDelta().y() / 120.0), event->position());
}

void MapPlot::keyPressEvent(QKeyEvent* event) {
    const QRectF frame = view().frame;
    switch (event->key()) {
    case Qt::Key_Left:
        pan({keyStep, 0});
        break;
    case Qt::Key_Right:
        pan({-keyStep, 0});
        break;
    case Qt::Key_Up:
        pan({0, keyStep});
        break;
    case Qt::Key_Down:
        pan({0, -keyStep});
        break;
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        zoom(1.5, frame.center());
        break;
    case Qt::Key_Minus:
        zoom(1 / 1.5, frame.center());
        break;
    case Qt::Key_Home:
        resetView();
        break;
    case Qt::Key_Return:
    case Qt::Key_Enter:
        Q_EMIT lassoed(pointsWithin(frame));
        break;
    case Qt::Key_Escape:
        Q_EMIT lassoed({});
        break;
    default:
        PaintedPlot::keyPressEvent(event);
    }
}

void MapPlot::leaveEvent(QEvent* /*event*/) {
    setHovered(std::nullopt);
}

} // namespace crosscap

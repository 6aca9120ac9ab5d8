#include "gap/charts/heat_map.h"

#include "common/style/colors.h"

#include <QToolTip>

namespace crosscap {
namespace {

const QString measureName = QStringLiteral("MMD²");
constexpr double heatMapMargin = 10;
constexpr double scaleLines = 3.4; ///< the height of a colour scale, in lines of text

QString numberText(double value) {
    const double size = std::abs(value);
    const bool plain = size < 10 && (size >= 5e-4 || size == 0);
    return QLocale().toString(value, plain ? 'f' : 'g', 3);
}

QString pText(const MmdCell& value, int digits) {
    return (value.pIsBound ? QStringLiteral("p ≤ %L1") : QStringLiteral("p = %L1"))
        .arg(value.p, 0, 'g', digits);
}

/// A long name gets more lines, and is cut short only if the box has no room for those.
void drawName(QPainter& painter, const QRectF& box, Qt::Alignment alignment, const QString& name) {
    QTextOption option(alignment);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    const bool fits = painter.boundingRect(box, name, option).height() <= box.height() + 1;
    painter.drawText(
        box, fits ? name : painter.fontMetrics().elidedText(name, Qt::ElideMiddle, qFloor(box.width())),
        option);
}

} // namespace

HeatMap::HeatMap(Session& session, const QString& name, bool sharedScale)
    : PaintedPlot(name), session_(session), sharedScale_(sharedScale) {
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 220);
}

void HeatMap::setTriangle(Triangle triangle, const QString& title, std::shared_ptr<const GapMatrix> matrix) {
    titles_[triangle] = title;
    matrices_[triangle] = std::move(matrix);
    refresh();
}

const MmdCell* HeatMap::valueOf(const Cell& cell) const {
    const auto& matrix = matrices_[cell.triangle()];
    if (!matrix || cell.row == cell.column || std::max(cell.row, cell.column) >= matrix->mmd.cells.size()) {
        return nullptr;
    }
    const MmdCell& value = matrix->mmd.cells[cell.row][cell.column];
    return std::isnan(value.mmd2) ? nullptr : &value;
}

QString HeatMap::describe(const MmdCell& value) {
    QStringList parts{tr("MMD² %L1").arg(value.mmd2, 0, 'g', 4)};
    if (!std::isnan(value.low)) {
        parts << tr("95% interval %L1 to %L2").arg(value.low, 0, 'g', 4).arg(value.high, 0, 'g', 4);
    }
    if (!std::isnan(value.p)) {
        parts << pText(value, 2);
    }
    return parts.join(" · ");
}

void HeatMap::setCurrentCell(const std::optional<Cell>& cell) {
    current_ = cell;
    const MmdCell* value = cell ? valueOf(*cell) : nullptr;
    setAccessibleDescription(value != nullptr ? describe(*value) : QString());
    updateOverlay();
}

NumberTable HeatMap::numbers() const {
    NumberTable table{
        {"gap", "first", "second", "triangle", "row", "column", "mmd2", "low", "high", "p", "n", "sigma"},
        {}};
    const std::vector<std::string> names = domainNames();
    for (std::size_t row = 0; row < names.size(); ++row) {
        for (std::size_t column = 0; column < names.size(); ++column) {
            const Cell cell{row, column};
            if (const MmdCell* value = valueOf(cell)) {
                const GapMatrix& matrix = *matrices_[cell.triangle()];
                table.rows.push_back({titles_[cell.triangle()], toQt(names[row]), toQt(names[column]),
                                      static_cast<double>(cell.triangle()), static_cast<double>(row),
                                      static_cast<double>(column), value->mmd2, value->low, value->high,
                                      value->p, static_cast<double>(matrix.sampleSize),
                                      matrix.mmd.sigma.value_or(NAN)});
            }
        }
    }
    return table;
}

std::vector<std::string> HeatMap::domainNames() const {
    std::vector<std::string> names;
    if (const auto& matrix = matrices_[Upper] ? matrices_[Upper] : matrices_[Lower]) {
        for (const auto& domain : matrix->sample.domains) {
            names.push_back(domain->name);
        }
    }
    return names;
}

QRectF HeatMap::gridRect() const {
    const QFontMetricsF metrics(font());
    const QRectF area =
        QRectF(viewport()).adjusted(heatMapMargin, heatMapMargin, -heatMapMargin, -heatMapMargin);
    double labelWidth = metrics.horizontalAdvance(measureName) + heatMapMargin;
    for (const std::string& name : domainNames()) {
        labelWidth = std::max(labelWidth, metrics.horizontalAdvance(toQt(name)) + heatMapMargin);
    }
    const double left = std::min(labelWidth, area.width() / 3);
    // Names that are wider than their columns stand upright.
    const double columnWidth = (area.width() - left) / std::max<double>(1, domainNames().size());
    const double top = labelWidth - heatMapMargin + 2 > columnWidth ? std::min(labelWidth, area.height() / 3)
                                                                    : metrics.height() + 4;
    QRectF grid = area.adjusted(left, top, 0, -scaleLines * metrics.height() - heatMapMargin);
    grid.setHeight(std::min(grid.height(), grid.width()));
    return grid;
}

QRectF HeatMap::cellRect(const Cell& cell) const {
    const QRectF grid = gridRect();
    const QSizeF size = grid.size() / std::max<double>(1, domainNames().size());
    return {grid.topLeft() + QPointF(cell.column * size.width(), cell.row * size.height()), size};
}

std::optional<HeatMap::Cell> HeatMap::cellAt(const QPointF& position) const {
    const QRectF first = cellRect({0, 0});
    const double row = (position.y() - first.top()) / first.height();
    const double column = (position.x() - first.left()) / first.width();
    if (!gridRect().contains(position) || first.isEmpty()) {
        return std::nullopt;
    }
    const Cell cell{static_cast<std::size_t>(row), static_cast<std::size_t>(column)};
    return valueOf(cell) != nullptr ? std::optional(cell) : std::nullopt;
}

std::optional<QCPRange> HeatMap::scaleOf(Triangle triangle) const {
    std::optional<QCPRange> range;
    const std::size_t count = domainNames().size();
    for (std::size_t index = 0; index < count * count; ++index) {
        const Cell cell{index / count, index % count};
        if (const MmdCell* value = valueOf(cell);
            value != nullptr && (sharedScale_ || cell.triangle() == triangle)) {
            range = range.value_or(QCPRange(value->mmd2, value->mmd2)).expanded(value->mmd2);
        }
    }
    return range;
}

QColor HeatMap::shade(Triangle triangle, double share) const {
    return blended(paper(), QColor(triangle == Upper ? 0x1F5FA8 : 0xB8480B), 0.12 + 0.88 * share);
}

void HeatMap::paintCell(QPainter& painter, const QRectF& box, const MmdCell& value,
                        const QColor& fill) const {
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(box, 3, 3);
    const QFontMetricsF metrics(font());
    const QFontMetricsF small(smallFont());
    QStringList details;
    if (!std::isnan(value.low)) {
        details << QStringLiteral("± ") + numberText((value.high - value.low) / 2);
    }
    if (!std::isnan(value.p)) {
        details << pText(value, value.p < 0.01 ? 1 : 2);
    }
    const QString number = numberText(value.mmd2);
    // By how much the text must shrink to fit.
    const auto fit = [&] {
        double widest = 1.1 * metrics.horizontalAdvance(number);
        for (const QString& text : details) {
            widest = std::max(widest, small.horizontalAdvance(text));
        }
        return std::min({1.0, (box.width() - 2) / widest,
                         (box.height() - 4) / (metrics.height() + details.size() * small.height())});
    };
    // On the screen, a tool tip has what is too small to read. A figure has nothing else, so it keeps all.
    constexpr double leastReadable = 0.85;
    while (!isExporting() && !details.isEmpty() && fit() < leastReadable) {
        details.removeLast();
    }
    const double scale = fit();
    if (scale <= (isExporting() ? 0 : leastReadable)) {
        return;
    }
    const double top = -(metrics.height() + details.size() * small.height()) / 2;
    painter.save();
    painter.translate(box.center());
    painter.scale(scale, scale);
    painter.setPen(qGray(fill.rgb()) < 140 ? Qt::white : Qt::black);
    QFont strong = font();
    strong.setWeight(QFont::DemiBold);
    painter.setFont(strong);
    constexpr int centred = Qt::AlignHCenter | Qt::TextDontClip;
    painter.drawText(QRectF(-0.5, top, 1, 1), centred, number);
    painter.setFont(smallFont());
    painter.drawText(QRectF(-0.5, top + metrics.height(), 1, 1), centred, details.join('\n'));
    painter.restore();
}

void HeatMap::paintScale(QPainter& painter, const QRectF& box, Triangle triangle) const {
    const std::optional<QCPRange> range = scaleOf(triangle);
    if (!range || !matrices_[triangle]) {
        return;
    }
    const double line = box.height() / scaleLines;
    painter.setFont(font());
    painter.setPen(ink());
    drawElided(painter, {box.topLeft(), QSizeF(box.width(), line)}, Qt::AlignLeft,
               (triangle == Upper ? tr("Above: %1") : tr("Below: %1")).arg(titles_[triangle]));
    const QRectF bar(box.left(), box.top() + 1.25 * line, box.width(), 0.6 * line);
    QLinearGradient ramp(bar.topLeft(), bar.topRight());
    ramp.setStops({{0, shade(triangle, 0)}, {1, shade(triangle, 1)}});
    painter.fillRect(bar, ramp);

    const QRectF below(box.left(), bar.bottom() + 2, box.width(), line);
    painter.setFont(smallFont());
    painter.setPen(mutedInk());
    drawElided(painter, below, Qt::AlignLeft, numberText(range->lower));
    drawElided(painter, below, Qt::AlignRight, numberText(range->upper));
    if (const std::optional<double>& variance = matrices_[triangle]->variance) {
        const QString text = tr("Variance %L1").arg(*variance, 0, 'f', 4);
        const bool fitsBetween = 2.4 * painter.fontMetrics().horizontalAdvance(text) < box.width();
        painter.setPen(ink());
        drawElided(painter, below.translated(0, fitsBetween ? 0 : 0.9 * line), Qt::AlignHCenter, text);
    }
}

void HeatMap::paint(QPainter& painter, const QRectF& area) {
    const std::vector<std::string> names = domainNames();
    const QRectF grid = gridRect();
    const QRectF first = cellRect({0, 0});
    const double line = QFontMetricsF(font()).height();
    const std::array ranges{scaleOf(Upper), scaleOf(Lower)};
    painter.setPen(mutedInk());
    drawElided(painter, {area.left(), grid.top() - line - 4, grid.left() - area.left() - 6, line},
               Qt::AlignRight, names.empty() ? QString() : measureName);
    for (std::size_t row = 0; row < names.size(); ++row) {
        const QRectF diagonal = first.translated(row * first.width(), row * first.height());
        painter.setFont(font());
        painter.setPen(ink());
        drawName(painter, {area.left(), diagonal.top(), grid.left() - area.left() - 6, diagonal.height()},
                 Qt::AlignRight | Qt::AlignVCenter, toQt(names[row]));
        if (const double room = grid.top() - area.top() - 4; room > line + heatMapMargin + 1) {
            painter.save();
            painter.translate(diagonal.left(), grid.top() - 4);
            painter.rotate(-90);
            drawName(painter, {0, 0, room, diagonal.width()}, Qt::AlignLeft | Qt::AlignVCenter,
                     toQt(names[row]));
            painter.restore();
        } else {
            drawName(painter, {diagonal.left(), grid.top() - line - 4, diagonal.width(), line},
                     Qt::AlignCenter, toQt(names[row]));
        }
        painter.setPen(Qt::NoPen);
        painter.setBrush(session_.domainColor(names[row]));
        painter.drawEllipse(diagonal.center(), 5, 5);
        for (std::size_t column = 0; column < names.size(); ++column) {
            const Cell cell{row, column};
            if (const MmdCell* value = valueOf(cell)) {
                const QCPRange& range = *ranges[cell.triangle()];
                const double share = range.size() > 0 ? (value->mmd2 - range.lower) / range.size() : 0.5;
                paintCell(
                    painter,
                    first.translated(column * first.width(), row * first.height()).adjusted(1, 1, -1, -1),
                    *value, shade(cell.triangle(), share));
            }
        }
    }
    const double width = (area.width() - 4 * heatMapMargin) / 2;
    const QRectF scale(area.left() + heatMapMargin, grid.bottom() + heatMapMargin, width, scaleLines * line);
    paintScale(painter, scale, Lower);
    paintScale(painter, scale.translated(width + 2 * heatMapMargin, 0), Upper);
}

void HeatMap::paintOverlay(QPainter& painter, const QRectF& /*area*/) {
    if (current_ && std::max(current_->row, current_->column) < domainNames().size()) {
        painter.setPen(QPen(ink(), 2.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRoundedRect(cellRect(*current_), 4, 4);
    }
}

bool HeatMap::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return PaintedPlot::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text;
    if (const std::optional<Cell> cell = cellAt(help->pos())) {
        const std::vector<std::string> names = domainNames();
        text = plainToolTip(tr("%1: %2 and %3\n%4")
                                .arg(titles_[cell->triangle()], toQt(names[cell->row]),
                                     toQt(names[cell->column]), describe(*valueOf(*cell))));
    }
    QToolTip::showText(help->globalPos(), text, this);
    return true;
}

void HeatMap::mousePressEvent(QMouseEvent* event) {
    if (const std::optional<Cell> cell = cellAt(event->position());
        cell && event->button() == Qt::LeftButton) {
        setCurrentCell(cell);
        Q_EMIT cellChosen();
    }
}

void HeatMap::keyPressEvent(QKeyEvent* event) {
    const std::size_t count = domainNames().size();
    if (count == 0) {
        PaintedPlot::keyPressEvent(event);
        return;
    }
    Cell cell = current_.value_or(Cell{0, 1});
    switch (event->key()) {
    case Qt::Key_Left:
        cell.column += count - 1;
        break;
    case Qt::Key_Right:
        ++cell.column;
        break;
    case Qt::Key_Up:
        cell.row += count - 1;
        break;
    case Qt::Key_Down:
        ++cell.row;
        break;
    case Qt::Key_Return:
    case Qt::Key_Enter:
    case Qt::Key_Space:
        if (valueOf(cell) != nullptr) {
            setCurrentCell(cell);
            Q_EMIT cellChosen();
        }
        return;
    default:
        PaintedPlot::keyPressEvent(event);
        return;
    }
    setCurrentCell(Cell{cell.row % count, cell.column % count});
}

} // namespace crosscap

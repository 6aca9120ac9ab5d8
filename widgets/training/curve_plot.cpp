#include "training/curve_plot.h"

#include "common/style/colors.h"
#include "common/text/text.h"

#include <algorithm>

namespace crosscap {
namespace {

constexpr std::size_t mostDots = 40;
constexpr int longestName = 170; ///< pixels

void setPoints(QCPGraph& graph, const Series& series, double errors = 0) {
    QVector<QCPGraphData> points;
    for (std::size_t index = 0; index < series.size() && (errors == 0 || !series.errors.empty()); ++index) {
        points.push_back(
            {series.steps[index], series.values[index] + (errors == 0 ? 0 : errors * series.errors[index])});
    }
    graph.data()->set(points, true);
}

std::size_t nearestPoint(const Series& series, double step) {
    const std::size_t after = std::ranges::lower_bound(series.steps, step) - series.steps.begin();
    const bool before =
        after == series.size() || (after > 0 && step - series.steps[after - 1] < series.steps[after] - step);
    return before ? after - 1 : after;
}

QColor faded(QColor color, float opacity) {
    color.setAlphaF(opacity);
    return color;
}

} // namespace

CurvePlot::CurvePlot(const QString& name)
    : Plot(name), cursor_(new QCPItemStraightLine(this)), readOut_(new QCPItemText(this)) {
    setZoomable(Qt::Horizontal);
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleDescription(tr("The arrow keys move the cursor; Ctrl and the wheel zoom."));
    setPlottingHint(QCP::phFastPolylines); // a noisy line is many times slower to draw as one path
    xAxis->setNumberFormat("f");
    xAxis->setNumberPrecision(0);
    auto wholeSteps = QSharedPointer<QCPAxisTickerFixed>::create();
    wholeSteps->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    xAxis->setTicker(wholeSteps);
    yAxis->setNumberFormat("g");

    placeLegendBelow();

    addLayer("faint", layer("main"), limBelow);
    cursor_->setLayer("overlay");
    readOut_->setLayer("overlay");
    readOut_->setClipToAxisRect(false);
    readOut_->position->setType(QCPItemPosition::ptAxisRectRatio);
    readOut_->setTextAlignment(Qt::AlignLeft);
    readOut_->setPadding({6, 3, 6, 3});
    cursor_->setVisible(false);
    readOut_->setVisible(false);

    connect(this, &QCustomPlot::legendClick, this,
            [this](QCPLegend*, const QCPAbstractLegendItem* item, const QMouseEvent* event) {
                for (std::size_t index = 0; index < lines_.size(); ++index) {
                    if (event->button() == Qt::LeftButton &&
                        item == legend->itemWithPlottable(graphs_[index].line)) {
                        setLineShown(lines_[index].name, hidden_.contains(lines_[index].name));
                    }
                }
            });
    connect(this, &Plot::menuOpening, this, [this](QMenu& menu) {
        for (const Line& line : lines_) {
            QAction* action = menu.addAction(plainButtonText(line.name), this,
                                             [this, name = line.name](bool on) { setLineShown(name, on); });
            action->setCheckable(true);
            action->setChecked(!hidden_.contains(line.name));
        }
    });
}

void CurvePlot::setLines(std::vector<Line> lines) {
    const bool sameNames = std::ranges::equal(lines, lines_, {}, &Line::name, &Line::name);
    lines_ = std::move(lines);
    if (!sameNames) {
        createGraphs();
    }
    for (std::size_t index = 0; index < lines_.size(); ++index) {
        const Line& line = lines_[index];
        setPoints(*graphs_[index].raw, line.raw);
        setPoints(*graphs_[index].low, line.series, -1);
        setPoints(*graphs_[index].high, line.series, 1);
        setPoints(*graphs_[index].line, line.series);
    }
    styleGraphs();
    redrawWhenSeen();
}

void CurvePlot::setStages(const std::vector<StageStart>& stages) {
    if (stages == std::exchange(stages_, stages)) {
        return;
    }
    for (const auto& [line, title] : std::exchange(stageMarks_, {})) {
        removeItem(line);
        removeItem(title);
    }
    for (const auto& [step, name] : stages) {
        const StageMark mark{new QCPItemStraightLine(this), new QCPItemText(this)};
        mark.line->point1->setCoords(step, 1);
        mark.line->point2->setCoords(step, 2);
        mark.line->setVisible(!stageMarks_.empty());
        // Down the line, so that the titles of short stages do not run into each other.
        mark.title->setText(toQt(name));
        mark.title->setRotation(90);
        mark.title->setPadding({3, 0, 0, 1});
        mark.title->setPositionAlignment(Qt::AlignLeft | Qt::AlignBottom);
        mark.title->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
        mark.title->position->setCoords(step, 0);
        stageMarks_.push_back(mark);
    }
    styleStageMarks();
    redrawWhenSeen();
}

void CurvePlot::styleStageMarks() {
    const QColor muted = colors().color(QPalette::PlaceholderText);
    for (const auto& [line, title] : stageMarks_) {
        line->setPen(QPen(muted, 0, Qt::DotLine));
        title->setColor(muted);
        title->setFont(legend->font());
    }
}

void CurvePlot::setLogarithmic(bool logarithmic) {
    yAxis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    yAxis->setTicker(QSharedPointer<QCPAxisTicker>(logarithmic ? new QCPAxisTickerLog : new QCPAxisTicker));
    redrawWhenSeen();
}

void CurvePlot::setLineShown(const QString& name, bool shown) {
    if (shown) {
        hidden_.erase(name);
    } else {
        hidden_.insert(name);
    }
    styleGraphs();
    redrawWhenSeen();
}

std::optional<StepRange> CurvePlot::zoomedRange() const {
    return isZoomed() ? std::optional(StepRange{xAxis->range().lower, xAxis->range().upper}) : std::nullopt;
}

QString CurvePlot::readOut(double step) const {
    QStringList rows;
    std::optional<double> shownStep;
    for (const Line& line : lines_) {
        if (line.series.size() == 0 || hidden_.contains(line.name)) {
            continue;
        }
        const std::size_t point = nearestPoint(line.series, step);
        if (!shownStep) {
            shownStep = line.series.steps[point];
            rows << tr("Step %1").arg(countText(std::llround(*shownStep)));
        }
        QString row =
            line.name + QStringLiteral(":  ") + locale().toString(line.series.values[point], 'g', 4);
        if (!line.series.errors.empty()) {
            row += QStringLiteral(" ± ") + locale().toString(line.series.errors[point], 'g', 2);
        }
        if (line.series.steps[point] != *shownStep) {
            row += ' ' + tr("(step %1)").arg(countText(std::llround(line.series.steps[point])));
        }
        rows << row;
    }
    return rows.join('\n');
}

NumberTable CurvePlot::numbers() const {
    NumberTable table{{"series", "series_index", "step", "value", "smoothed", "standard_error"}, {}};
    double number = 0;
    for (const Line& line : wholeLines ? wholeLines() : lines_) {
        const Series& series = line.series;
        for (std::size_t point = 0; point < series.size() && !hidden_.contains(line.name); ++point) {
            const bool smooth = line.raw.size() == series.size();
            table.rows.push_back({line.name, number, series.steps[point],
                                  (smooth ? line.raw : series).values[point],
                                  smooth ? series.values[point] : qQNaN(),
                                  series.errors.empty() ? qQNaN() : series.errors[point]});
        }
        ++number;
    }
    return table;
}

void CurvePlot::applyColors() {
    Plot::applyColors();
    // On screen the page says what the axes are; a figure must say it itself.
    xAxis->setLabel(isExporting() ? tr("Step") : QString());
    yAxis->setLabel(isExporting() ? accessibleName() : QString());
    layer("overlay")->setVisible(!isExporting());
    cursor_->setPen(QPen(colors().color(QPalette::PlaceholderText), 0, Qt::DashLine));
    readOut_->setFont(legend->font());
    readOut_->setColor(colors().color(QPalette::Text));
    readOut_->setBrush(faded(colors().color(QPalette::Base), 0.92F));
    readOut_->setPen(QPen(lineColor(colors()), 0));
    styleStageMarks();
    styleGraphs();
}

void CurvePlot::paintEvent(QPaintEvent* event) {
    if (std::exchange(stale_, false)) {
        replot(rpQueuedRefresh);
    }
    Plot::paintEvent(event);
}

void CurvePlot::mouseMoveEvent(QMouseEvent* event) {
    Plot::mouseMoveEvent(event);
    const bool dragging = event->buttons().testFlag(Qt::LeftButton);
    const bool reading = !dragging && axisRect()->rect().contains(event->pos());
    placeCursor(reading ? std::optional(xAxis->pixelToCoord(event->position().x())) : std::nullopt);
    if (dragging) {
        Q_EMIT viewMoved();
    }
}

void CurvePlot::mouseDoubleClickEvent(QMouseEvent* event) {
    Plot::mouseDoubleClickEvent(event);
    Q_EMIT viewMoved();
}

void CurvePlot::wheelEvent(QWheelEvent* event) {
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        Plot::wheelEvent(event);
        Q_EMIT viewMoved();
    } else {
        event->ignore(); // it scrolls the page
    }
}

void CurvePlot::keyPressEvent(QKeyEvent* event) {
    const QCPRange range = xAxis->range();
    const double step = cursorStep_.value_or(range.upper);
    switch (event->key()) {
    case Qt::Key_Left:
    case Qt::Key_Right:
        placeCursor(std::clamp(step + range.size() / (event->key() == Qt::Key_Left ? -50 : 50), range.lower,
                               range.upper));
        break;
    case Qt::Key_Plus:
    case Qt::Key_Minus:
        keepView();
        xAxis->scaleRange(event->key() == Qt::Key_Plus ? 0.5 : 2, step);
        redrawWhenSeen();
        Q_EMIT viewMoved();
        break;
    case Qt::Key_Escape:
        placeCursor({});
        resetView();
        Q_EMIT viewMoved();
        break;
    default:
        Plot::keyPressEvent(event);
    }
}

void CurvePlot::leaveEvent(QEvent* event) {
    Plot::leaveEvent(event);
    placeCursor({});
}

void CurvePlot::createGraphs() {
    clearGraphs();
    legend->simplify();
    graphs_.clear();
    for (const Line& line : lines_) {
        const QString name = fontMetrics().elidedText(line.name, Qt::ElideMiddle, longestName);
        const Graphs graphs{addLine({}, {}), addLine({}, {}), addLine({}, {}), addLine(name, {})};
        for (QCPGraph* faint : {graphs.raw, graphs.low, graphs.high}) {
            faint->setLayer("faint");
            faint->setPen(Qt::NoPen);
        }
        graphs.high->setChannelFillGraph(graphs.low);
        graphs_.push_back(graphs);
    }
}

void CurvePlot::styleGraphs() {
    for (std::size_t index = 0; index < lines_.size(); ++index) {
        const Line& line = lines_[index];
        const Graphs& graphs = graphs_[index];
        const bool shown = !hidden_.contains(line.name);
        const QColor color = line.color.isValid() ? line.color : colors().color(QPalette::Text);
        graphs.raw->setPen(QPen(faded(color, 0.2F), 0));
        graphs.high->setBrush(faded(color, 0.2F));
        graphs.line->setPen(QPen(shown ? color : faded(color, 0.25F), 1.5));
        graphs.line->setScatterStyle(line.series.size() <= mostDots && line.raw.size() == 0
                                         ? QCPScatterStyle(QCPScatterStyle::ssDisc, 4)
                                         : QCPScatterStyle());
        for (QCPGraph* graph : {graphs.raw, graphs.low, graphs.high, graphs.line}) {
            graph->setVisible(shown);
        }
        QCPPlottableLegendItem* item = legend->itemWithPlottable(graphs.line);
        item->setTextColor(faded(colors().color(QPalette::Text), shown ? 1 : 0.35F));
        item->setVisible(shown || !isExporting());
    }
}

void CurvePlot::redrawWhenSeen() {
    if (isZoomed()) {
        const QCPRange steps = xAxis->range();
        fitView();
        xAxis->setRange(steps);
    } else {
        fitView();
        xAxis->setRange(0, std::max(xAxis->range().upper, 1.0) * 1.01);
    }
    // A plot that is scrolled out of sight gets no paint event, and so takes no time from training.
    stale_ = true;
    update();
}

void CurvePlot::placeCursor(std::optional<double> step) {
    if (step == std::exchange(cursorStep_, step)) {
        return;
    }
    const QString text = step ? readOut(*step) : QString();
    cursor_->setVisible(!text.isEmpty());
    readOut_->setVisible(!text.isEmpty());
    if (step) {
        const bool onLeft = *step > xAxis->range().center();
        cursor_->point1->setCoords(*step, 1);
        cursor_->point2->setCoords(*step, 2);
        readOut_->setText(text);
        readOut_->position->setCoords(onLeft ? 0.01 : 0.99, 0);
        readOut_->setPositionAlignment(Qt::AlignTop | (onLeft ? Qt::AlignLeft : Qt::AlignRight));
    }
    layer("overlay")->replot();
}

} // namespace crosscap

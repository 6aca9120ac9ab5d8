#include "plots/plot.h"

#include "common/controls/file_dialogs.h"
#include "common/pictures/figure_export.h"
#include "common/style/colors.h"
#include "common/text/text.h"

#include <QRegularExpression>
#include <QScopeGuard>

namespace crosscap {
namespace {

QPalette paperColors() {
    const QColor ink(0x1D232B);
    QPalette colors(Qt::white, Qt::white);
    colors.setColor(QPalette::Base, Qt::white);
    colors.setColor(QPalette::Text, ink);
    colors.setColor(QPalette::WindowText, ink);
    colors.setColor(QPalette::PlaceholderText, blended(Qt::white, ink, 0.75));
    colors.setColor(QPalette::Link, QColor(0x1D5FC2));
    return colors;
}

void styleAxis(QCPAxis& axis, const QPalette& colors, const QFont& font) {
    const QColor base = colors.color(QPalette::Base);
    const QColor text = colors.color(QPalette::Text);
    const QPen edge(blended(base, text, 0.3), 0);
    axis.setBasePen(edge);
    axis.setTickPen(edge);
    axis.setSubTicks(false);
    axis.setTickLength(0, 3);
    axis.setTickLabelColor(colors.color(QPalette::PlaceholderText));
    axis.setLabelColor(text);
    axis.setTickLabelFont(font);
    axis.setLabelFont(font);
    axis.grid()->setPen(QPen(blended(base, text, 0.08), 0));
    axis.grid()->setZeroLinePen(Qt::NoPen);
}

} // namespace

Plot::Plot(const QString& name, QWidget* parent) : QCustomPlot(parent), colors_(palette()) {
    setAccessibleName(name);
    setMinimumSize(160, 120);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    setLocale(QLocale());
    setAutoAddPlottableToLegend(false);
    legend->setIconSize(16, 10);
    legend->setRowSpacing(-2);
    const auto noteZoom = [this] { zoomed_ = interactions().testFlag(QCP::iRangeZoom); };
    connect(this, &QCustomPlot::mouseWheel, this, noteZoom);
    connect(this, &QCustomPlot::mouseMove, this, [noteZoom](const QMouseEvent* event) {
        if (event->buttons().testFlag(Qt::LeftButton)) {
            noteZoom();
        }
    });
}

QCPGraph* Plot::addLine(const QString& name, const QColor& color) {
    QCPGraph* line = addGraph();
    line->setName(name);
    line->setPen(QPen(color, 1.5));
    line->setSelectable(QCP::stNone);
    if (!name.isEmpty()) {
        line->addToLegend();
        legend->setVisible(true);
    }
    return line;
}

void Plot::placeLegendBelow() {
    legendBelow_ = true;
    plotLayout()->setRowSpacing(0);
    plotLayout()->addElement(1, 0, legend);
    plotLayout()->setRowStretchFactor(1, 0.001);
    legend->setMargins({14, 0, 4, 2});
    legend->setVisible(true);
    connect(this, &QCustomPlot::beforeReplot, this, [this] { wrapLegend(width()); });
}

void Plot::wrapLegend(int width) {
    if (!legendBelow_) {
        return;
    }
    int widest = 1;
    for (int index = 0; index < legend->itemCount(); ++index) {
        if (auto* item = qobject_cast<QCPPlottableLegendItem*>(legend->item(index))) {
            widest =
                std::max(widest, QFontMetrics(legend->font()).horizontalAdvance(item->plottable()->name()));
        }
    }
    constexpr int iconAndGaps = 34;
    legend->setWrap(std::max(1, (width - 20) / (widest + iconAndGaps)));
    legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
}

void Plot::setZoomable(Qt::Orientations orientations) {
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    axisRect()->setRangeDrag(orientations);
    axisRect()->setRangeZoom(orientations);
}

void Plot::refresh() {
    if (!zoomed_) {
        fitView();
    }
    if (isVisible()) {
        replot(rpQueuedReplot);
    }
}

void Plot::resetView() {
    zoomed_ = false;
    refresh();
}

void Plot::fitView() {
    xAxis->rescale(true);
    bool found = false;
    for (const QCPAbstractPlottable* shown : yAxis->plottables()) {
        bool hasValues = false;
        shown->getValueRange(hasValues);
        found = found || (hasValues && shown->realVisibility());
    }
    if (found) {
        yAxis->setRange(yAxis->scaleType() == QCPAxis::stLinear ? QCPRange(0, 1) : QCPRange(1, 10));
        yAxis->rescale(true);
        yAxis->scaleRange(1.08);
    }
}

NumberTable Plot::numbers() const {
    const auto labelOf = [](const QCPAxis* axis, const char* otherwise) {
        return axis == nullptr || axis->label().isEmpty() ? QString(otherwise) : axis->label();
    };
    NumberTable table{{"series", "series_index", labelOf(xAxis, "x"), labelOf(yAxis, "y")}, {}};
    double series = 0;
    for (QCPAbstractPlottable* shown : mPlottables) {
        const QCPPlottableInterface1D* points = shown->interface1D();
        if (points == nullptr || !shown->realVisibility()) {
            continue;
        }
        for (int point = 0; point < points->dataCount(); ++point) {
            table.rows.push_back(
                {shown->name(), series, points->dataMainKey(point), points->dataMainValue(point)});
        }
        ++series;
    }
    return table;
}

void Plot::useColors(const QPalette& colors) {
    colors_ = colors;
    applyColors();
}

void Plot::applyColors() {
    QFont small = font();
    small.setPointSizeF(std::max(7.0, font().pointSizeF() * 0.9));
    QColor base = colors_.color(QPalette::Base);
    setBackground(QBrush(base));
    for (const QCPAxisRect* area : axisRects()) {
        for (QCPAxis* axis : area->axes()) {
            styleAxis(*axis, colors_, small);
        }
    }
    for (QCPLayoutElement* element : plotLayout()->elements(true)) {
        if (auto* text = qobject_cast<QCPTextElement*>(element)) {
            text->setTextColor(colors_.color(QPalette::Text));
        }
    }
    if (legend != nullptr) {
        base.setAlpha(215);
        legend->setBrush(base);
        legend->setBorderPen(Qt::NoPen);
        legend->setTextColor(colors_.color(QPalette::Text));
        legend->setFont(small);
    }
}

void Plot::changeEvent(QEvent* event) {
    QCustomPlot::changeEvent(event);
    if (isVisible() && (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)) {
        useColors(palette());
        replot(rpQueuedReplot);
    }
}

void Plot::showEvent(QShowEvent* event) {
    QCustomPlot::showEvent(event);
    useColors(palette());
    replot(rpQueuedRefresh);
}

void Plot::contextMenuEvent(QContextMenuEvent* event) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    Q_EMIT menuOpening(*menu, event->pos());
    menu->addSeparator();
    if (interactions().testFlag(QCP::iRangeZoom)) {
        menu->addAction(tr("&Fit the view"), this, &Plot::resetView);
    }
    addExportActions(*menu);
    menu->popup(event->globalPos());
}

void Plot::mouseDoubleClickEvent(QMouseEvent* event) {
    QCustomPlot::mouseDoubleClickEvent(event);
    resetView();
}

QToolButton* Plot::exportButton() {
    auto* button = new QToolButton;
    button->setText(tr("Export"));
    button->setAccessibleName(tr("Export %1").arg(accessibleName()));
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(new QMenu(button));
    addExportActions(*button->menu());
    return button;
}

void Plot::addExportActions(QMenu& menu) {
    menu.addAction(tr("&Copy as a picture"), this,
                   [this] { QApplication::clipboard()->setImage(pictureOf({{size()}})); });
    menu.addAction(tr("&Export figure…"), this, &Plot::askToSaveFigure);
    menu.addAction(tr("Export &numbers…"), this, &Plot::askToSaveNumbers);
}

void Plot::saveFigure(const fs::path& file, const FigureChoice& choice) {
    writeFigureOnDevice(file, choice.paper.size, [&](QPaintDevice& device) { paintFigure(device, choice); });
}

void Plot::paintFigure(QPaintDevice& device, const FigureChoice& choice) {
    const QSize size = choice.paper.size / choice.paper.scale;
    const std::vector<QCPAbstractPlottable*> curves = namedCurves();
    QStringList ownNames;
    std::ranges::transform(curves, std::back_inserter(ownNames), &QCPAbstractPlottable::name);
    const bool renames =
        std::ranges::any_of(ownNames, [&](const QString& name) { return choice.nameOf(name) != name; });
    const auto nameCurves = [&](const std::function<QString(const QString&)>& nameOf) {
        for (std::size_t index = 0; renames && index < curves.size(); ++index) {
            curves[index]->removeFromLegend();
            curves[index]->setName(nameOf(ownNames[static_cast<qsizetype>(index)]));
        }
        for (QCPAbstractPlottable* curve : curves) {
            if (renames && !curve->name().isEmpty()) {
                curve->addToLegend();
            }
        }
    };
    exporting_ = true;
    const QFont ownFont = testAttribute(Qt::WA_SetFont) ? font() : QFont();
    setFont(figureFont());
    useColors(paperColors());
    nameCurves([&](const QString& name) { return choice.nameOf(name); });
    wrapLegend(size.width());
    const auto restore = qScopeGuard([&] {
        exporting_ = false;
        setFont(ownFont);
        nameCurves(std::identity());
        useColors(palette());
        replot(rpQueuedRefresh);
    });
    QCPPainter painter(&device);
    painter.setMode(QCPPainter::pmVectorized);
    painter.setMode(QCPPainter::pmNonCosmetic);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.fillRect(QRect({}, choice.paper.size), Qt::white);
    painter.scale(choice.paper.scale, choice.paper.scale);
    painter.setFont(font());

    QRect note(6, 0, size.width() - 12, 0);
    if (choice.notes && !footnote_.isEmpty()) {
        note.setHeight(painter.boundingRect(note, Qt::TextWordWrap, footnote_).height() + 4);
        note.moveBottom(size.height() - 1);
        painter.setPen(colors_.color(QPalette::PlaceholderText));
        painter.drawText(note, Qt::TextWordWrap, footnote_);
    }
    toPainter(&painter, size.width(), size.height() - note.height());
}

QString Plot::askForFile(const QString& title, const QStringList& formats) {
    return askForSaveFile(this, title,
                          accessibleName().toLower().replace(QRegularExpression("[\\s/.]+"), "-"), formats);
}

std::vector<QCPAbstractPlottable*> Plot::namedCurves() const {
    std::vector<QCPAbstractPlottable*> curves;
    for (QCPAbstractPlottable* curve : mPlottables) {
        if (legend != nullptr && legend->hasItemWithPlottable(curve)) {
            curves.push_back(curve);
        }
    }
    return curves;
}

QImage Plot::pictureOf(const FigureChoice& choice) {
    constexpr int pixelsForOne = 2;
    QImage image(choice.paper.size * pixelsForOne, QImage::Format_RGB32);
    image.setDevicePixelRatio(pixelsForOne);
    paintFigure(image, choice);
    return image;
}

void Plot::askToSaveFigure() {
    // A live plot may go while its dialog is open, and takes the dialog along.
    auto* dialog = new FigureDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->offerHeight();
    dialog->offerTextSize(figurePoints);
    if (!footnote_.isEmpty()) {
        dialog->offerNotes();
    }
    QStringList names;
    std::ranges::transform(namedCurves(), std::back_inserter(names), &QCPAbstractPlottable::name);
    dialog->offerNames(tr("Names of the curves; an empty one leaves the legend"), names);
    dialog->setPreview([this](const FigureChoice& choice) { return pictureOf(choice); });
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        const FigureChoice choice = dialog->choice();
        const QString file = askForFile(tr("Export figure"), {"pdf", "svg", "png"});
        try {
            if (!file.isEmpty()) {
                saveFigure(file.toStdString(), choice);
            }
        } catch (const std::exception& error) {
            showErrorDialog(this, tr("The figure was not saved"), QString::fromUtf8(error.what()));
        }
    });
    dialog->open();
}

void Plot::askToSaveNumbers() {
    const QString file = askForFile(tr("Export numbers"), {"csv", "npy"});
    try {
        if (!file.isEmpty()) {
            writeNumbers(file.toStdString(), numbers());
        }
    } catch (const std::exception& error) {
        showErrorDialog(this, tr("The numbers were not saved"), QString::fromUtf8(error.what()));
    }
}

} // namespace crosscap

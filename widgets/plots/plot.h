#pragma once

#include "common/pictures/figure_dialog.h"
#include "plots/number_table.h"

#include <qcustomplot.h>

namespace crosscap {

/// The base of every plot. It follows the theme, and its context menu exports it as a figure or as numbers.
/// Use it as a QCustomPlot; after changing data, call refresh().
class Plot : public QCustomPlot {
    Q_OBJECT

public:
    /// `name` is its accessible name, and suggests the names of exported files.
    explicit Plot(const QString& name, QWidget* parent = nullptr);

    /// A line in the house style, with an entry in the legend unless `name` is empty.
    QCPGraph* addLine(const QString& name, const QColor& color);

    /// Puts the legend under the axes, where it covers no curve, in as many columns as fit.
    void placeLegendBelow();

    /// Lets the user drag and zoom; a double click fits the view again.
    void setZoomable(Qt::Orientations orientations = Qt::Horizontal | Qt::Vertical);
    /// Fits the view to the data, unless the user has zoomed, and redraws soon.
    void refresh();
    /// The same, whether or not the user has zoomed.
    void resetView();

    /// A line under exported figures, such as "Synthetic data".
    void setFootnote(const QString& text) { footnote_ = text; }
    const QString& footnote() const { return footnote_; }

    /// What "Export numbers" writes: by default the series, x and y of every visible plottable.
    virtual NumberTable numbers() const;

    /// PNG, PDF or SVG, on white whatever the theme. Throws as writeFigure does.
    void saveFigure(const fs::path& file, const FigureChoice& choice);

    /// A button with the same entries as the context menu, for a tool row.
    QToolButton* exportButton();

Q_SIGNALS:
    /// The context menu is about to open at `position`, and entries may be added to it.
    void menuOpening(QMenu& menu, const QPoint& position);

protected:
    /// The colours to draw with now: the widget's palette, or a light one during an export.
    const QPalette& colors() const { return colors_; }
    /// Called when colors() changes. An override calls this one first.
    virtual void applyColors();
    /// Sets the axes' ranges. By default they enclose the visible data, with a margin above and below.
    virtual void fitView();
    bool isExporting() const { return exporting_; }
    bool isZoomed() const { return zoomed_; }
    /// For a subclass that moves the view itself: refresh() then leaves it alone.
    void keepView() { zoomed_ = true; }

    void changeEvent(QEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void useColors(const QPalette& colors);
    void wrapLegend(int width);
    void addExportActions(QMenu& menu);
    std::vector<QCPAbstractPlottable*> namedCurves() const;
    void paintFigure(QPaintDevice& device, const FigureChoice& choice);
    QImage pictureOf(const FigureChoice& choice);
    void askToSaveFigure();
    void askToSaveNumbers();
    QString askForFile(const QString& title, const QStringList& formats);

    QPalette colors_;
    QString footnote_;
    bool legendBelow_ = false;
    bool zoomed_ = false;
    bool exporting_ = false;
};

} // namespace crosscap

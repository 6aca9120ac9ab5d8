#pragma once

#include "plots/plot.h"
#include "training/series.h"

#include <functional>
#include <set>

namespace crosscap {

/// Values over steps, with a legend that shows and hides them and a cursor that reads them out.
class CurvePlot : public Plot {
    Q_OBJECT

public:
    explicit CurvePlot(const QString& name);

    struct Line {
        QString name;
        QColor color;  ///< invalid for the colour of text
        Series series; ///< with errors, it gets a band
        Series raw;    ///< drawn faintly behind it
    };
    void setLines(std::vector<Line> lines);
    const std::vector<Line>& lines() const { return lines_; }
    /// Names each stage along the top, after a dotted line where it begins.
    void setStages(const std::vector<StageStart>& stages);
    const std::vector<StageStart>& stages() const { return stages_; }

    void setLogarithmic(bool logarithmic);
    void setLineShown(const QString& name, bool shown);
    /// Nothing unless the user has zoomed.
    std::optional<StepRange> zoomedRange() const;

    /// Each shown line's value at its point nearest to `step`.
    QString readOut(double step) const;

    /// Gives every point of the lines, of which the plot holds only those that it can draw.
    std::function<std::vector<Line>()> wholeLines;
    NumberTable numbers() const override;

Q_SIGNALS:
    /// The user moved the view, so other points are needed.
    void viewMoved();

protected:
    void applyColors() override;
    void paintEvent(QPaintEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    struct Graphs {
        QCPGraph* raw;
        QCPGraph* low;
        QCPGraph* high;
        QCPGraph* line;
    };

    struct StageMark {
        QCPItemStraightLine* line;
        QCPItemText* title;
    };

    void createGraphs();
    void styleGraphs();
    void styleStageMarks();
    void redrawWhenSeen();
    void placeCursor(std::optional<double> step);

    std::vector<Line> lines_;
    std::vector<Graphs> graphs_;
    std::vector<StageStart> stages_;
    std::vector<StageMark> stageMarks_;
    std::set<QString> hidden_;
    QCPItemStraightLine* cursor_;
    QCPItemText* readOut_;
    std::optional<double> cursorStep_;
    bool stale_ = false;
};

} // namespace crosscap

#pragma once

#include "common/controls/empty_state.h"
#include "common/session.h"
#include "training/run_logs.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QScrollArea>
#include <QSlider>
#include <QStackedWidget>

namespace crosscap {

/// A plot for each group of values that the runs log, whatever their method.
class CurvesPage : public QWidget {
    Q_OBJECT

public:
    CurvesPage(Session& session, std::shared_ptr<const RunLogs> logs);

    /// What the controls ask for of `runs`.
    CurveRequest request(const std::vector<Run>& runs) const;
    void showCurves(const CurveRequest& request, const std::map<std::string, CurveGroup>& groups);

Q_SIGNALS:
    void requestChanged();

protected:
    void resizeEvent(QResizeEvent* event) override;

private:
    class Chart;
    using Place = std::pair<std::ptrdiff_t, std::string>; ///< a rank, and the group's name

    QLayout* createBar();
    Chart* createChart(const std::string& group);
    void addCharts();
    void fillChart(const std::string& name, const CurveGroup& group);
    void arrangeCharts();
    double smoothing() const;
    QString footnote(const CurveRequest& request, const CurveGroup& group) const;

    Session& session_;
    std::shared_ptr<const RunLogs> logs_;
    QSlider* smoothing_;
    QCheckBox* logarithmic_;
    QCheckBox* meanOverSeeds_;
    QStackedWidget* stack_;
    QGridLayout* grid_;
    std::map<std::string, Chart*> charts_;
    std::map<Place, CurveGroup> uncharted_;
    QTimer moreCharts_;
    CurveRequest shownRequest_;
    std::vector<std::string> shownRuns_;
    bool adapting_ = false; ///< whether they all do
};

} // namespace crosscap

#pragma once

#include "gap/charts/bar_plot.h"
#include "gap/charts/venn_cloud.h"
#include "gap/maps/point_table.h"
#include "gap/matrix/matrix_view.h"

namespace crosscap {

/// The images and words behind the cell that was chosen in a heat map.
class ExplanationView : public QWidget {
    Q_OBJECT

public:
    ExplanationView(Session& session, GapMatrixView& matrixView);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void followMatrices();
    void explainCurrentCell();
    void showExplanation(const std::shared_ptr<const GapSample>& sample, const GapExplanation& explanation);

    Session& session_;
    HeatMap& heatMap_;
    QLabel* heading_;
    QLabel* numbers_;
    PointTable* typical_;
    PointTable* closest_;
    VennCloud* cloud_;
    std::array<BarPlot*, 2> telltales_{};
    std::shared_ptr<const GapMatrix> explained_;
    Task task_;
    std::function<void()> restart_;
};

} // namespace crosscap

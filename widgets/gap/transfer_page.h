#pragma once

#include "analysis/gap_transfer.h"
#include "common/controls/banner.h"
#include "gap/charts/bar_plot.h"
#include "gap/gap_page.h"

namespace crosscap {

/// Whether the current run's captioner suits a domain: its score there, its vocabulary, and the gap.
class TransferPage : public GapPage {
    Q_OBJECT

public:
    TransferPage(Session& session, GapControls& controls);

protected:
    void refresh() override;

private:
    void listDomains(const RunInfo& info);
    void assess();
    void showScores(const Transfer& transfer);
    void showCoverage(const Transfer& transfer);
    void measureGaps(const Transfer& transfer);
    void showGaps(BarPlot& plot, const GapMatrix& matrix, const Transfer& transfer);

    QComboBox* domain_;
    QLabel* verdict_;
    Banner* notes_;
    BarPlot* scores_;
    QLabel* constantCaption_;
    BarPlot* coverage_;
    QLabel* missing_;
    std::array<BarPlot*, 2> gaps_;
    std::string listedRun_;
    Task task_;
    std::array<Task, 2> gapTasks_;
    std::function<void()> restart_;
};

} // namespace crosscap

#pragma once

#include "analysis/joint_gap.h"
#include "common/pictures/image_grid.h"
#include "gap/gap_page.h"
#include "gap/maps/map_view.h"

#include <QTableWidget>

namespace crosscap {

/// Pictures and sentences on one map, and how well each domain's sentences cover each domain's pictures.
class JointPage : public GapPage {
    Q_OBJECT

public:
    JointPage(Session& session, GapControls& controls);

protected:
    void refresh() override;

private:
    void measure();
    void showCoverage(std::shared_ptr<const Coverage> coverage);
    void showWorst(int row, int column);

    MapView* map_;
    QSpinBox* samples_;
    QTableWidget* table_;
    QLabel* method_;
    QLabel* worstTitle_;
    ImageGrid* worst_;
    std::shared_ptr<const Coverage> coverage_;
    bool started_ = false;
    Task task_;
    std::function<void()> restart_;
};

} // namespace crosscap

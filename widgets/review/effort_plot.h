#pragma once

#include "plots/plot.h"
#include "review/review_model.h"

namespace crosscap {

/// How much of each caption a person still had to change as the review went on. Hidden until a few are
/// reviewed.
class EffortPlot : public QWidget {
    Q_OBJECT

public:
    explicit EffortPlot(ReviewModel& model);

private:
    void redraw();

    ReviewModel& model_;
    QLabel* summary_;
    Plot* plot_;
    QCPGraph* curve_;
    QTimer delay_;
};

} // namespace crosscap

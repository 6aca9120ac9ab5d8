#pragma once

#include "splits/design.h"

namespace crosscap {

struct TimeEstimate;

/// What the experiment will train on, and how long that takes.
class ExperimentSummary : public QWidget {
    Q_OBJECT

public:
    ExperimentSummary(Session& session, Design& design);

private:
    struct Tally;

    void count();
    void showTally(const Tally& tally);
    void showTime(const TimeEstimate& time);

    Session& session_;
    Design& design_;
    QLabel* sources_ = paragraphLabel();
    QLabel* target_ = paragraphLabel();
    QLabel* time_ = paragraphLabel();
    Task task_;
};

} // namespace crosscap

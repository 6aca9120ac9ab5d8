#pragma once

#include "plots/plot.h"
#include "sweeps/trials.h"

namespace crosscap {

/// The score of each trial of a tuning against one of its settings.
class TrialPlot : public Plot {
    Q_OBJECT

public:
    explicit TrialPlot(QWidget* parent = nullptr);

    void setTuning(const TuningResult& tuning, const std::string& setting);

protected:
    void fitView() override;

private:
    QCPGraph* addDots(const QString& name, const QColor& color, QCPScatterStyle::ScatterShape shape,
                      double size);

    QCPGraph* finished_;
    QCPGraph* stopped_;
    QCPGraph* best_;
};

} // namespace crosscap

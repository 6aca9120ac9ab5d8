#pragma once

#include "results/plan_dialog.h"

#include <QSpinBox>

namespace crosscap {

/// Plans a search over the settings that the experiment in Splits leaves at their defaults.
class TuningDialog : public PlanDialog {
    Q_OBJECT

public:
    explicit TuningDialog(Session& session, QWidget* parent = nullptr);

private:
    Planner planner() const override;
    QString summaryOf(const Sweep& sweep) const override;

    void addRules();

    std::vector<Settings> rules_; ///< the options behind each entry of `rule_`
    QComboBox* rule_ = new QComboBox;
    QSpinBox* trials_ = new QSpinBox;
    QSpinBox* steps_ = new QSpinBox;
};

} // namespace crosscap

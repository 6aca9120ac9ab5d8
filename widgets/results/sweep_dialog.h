#pragma once

#include "results/plan_dialog.h"

#include <QCheckBox>
#include <QListWidget>
#include <QSpinBox>

namespace crosscap {

/// Designs a sweep, and says what it would run as the user chooses.
class SweepDialog : public PlanDialog {
    Q_OBJECT

public:
    explicit SweepDialog(Session& session, QWidget* parent = nullptr);

private:
    Planner planner() const override;
    QString summaryOf(const Sweep& sweep) const override;

    QLayout* createLists();
    QLayout* createForm();
    SweepDesign shippedDesign() const;
    void takeShipped();

    std::map<std::string, QListWidget*> lists_; ///< by the key of SweepOptions that each fills
    QComboBox* shipped_ = new QComboBox;
    QLineEdit* varied_ = nullptr;
    QSpinBox* seeds_ = new QSpinBox;
    QComboBox* split_ = new QComboBox;
    QCheckBox* withDraft_ = new QCheckBox(tr("Use the settings of the experiment in Splits"));
};

} // namespace crosscap

#pragma once

#include "common/controls/banner.h"
#include "common/session.h"
#include "sweeps/sweep.h"

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace crosscap {

/// What the dialogs for a sweep and for a tuning share: a name, a launcher, and a plan that follows the
/// choices.
class PlanDialog : public QDialog {
    Q_OBJECT

public:
    /// Only once it is accepted.
    const Sweep& sweep() const { return sweep_.value(); }

protected:
    PlanDialog(Session& session, const QString& startText, QWidget* parent);

    /// Runs on a worker thread, and may throw InputError.
    using Planner = std::function<Sweep(const Workspace&, const std::string& name, const Job&)>;
    /// For the present choices. May throw InputError.
    virtual Planner planner() const = 0;
    virtual QString summaryOf(const Sweep& sweep) const = 0;

    QLineEdit* addField(QFormLayout& form, const QString& label, const QString& placeholder);
    /// With the first free name of the form STEM-N.
    void addNameRow(QFormLayout& form, const QString& stem);
    void addLauncherRows(QFormLayout& form);
    Settings launchOptions() const;
    /// Puts the summary and the buttons under the choices, and makes the first plan.
    void finishLayout(QBoxLayout& layout);
    void plan();

    Session& session() const { return session_; }

private:
    Session& session_;
    Task task_;
    std::optional<Sweep> sweep_;
    std::map<std::string, QLineEdit*> slurm_; ///< by the key of LaunchOptions that each fills
    QLineEdit* name_ = nullptr;
    QComboBox* launcher_ = new QComboBox;
    Banner* summary_ = new Banner;
    QPushButton* start_;
};

} // namespace crosscap

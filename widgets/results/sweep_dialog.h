#pragma once

#include "common/controls/banner.h"
#include "common/session.h"
#include "sweeps/sweep.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>

namespace crosscap {

/// Designs a sweep, and says what it would run as the user chooses.
class SweepDialog : public QDialog {
    Q_OBJECT

public:
    explicit SweepDialog(Session& session, QWidget* parent = nullptr);

    /// Only once it is accepted.
    const Sweep& sweep() const { return sweep_.value(); }

private:
    QLayout* createLists();
    QLayout* createForm();
    QLineEdit* addField(QFormLayout& form, const QString& label, const QString& placeholder);
    SweepDesign shippedDesign() const;
    SweepDesign design() const;
    void takeShipped();
    void plan();

    Session& session_;
    Task task_;
    std::optional<Sweep> sweep_;
    std::map<std::string, QListWidget*> lists_; ///< by the key of SweepOptions that each fills
    std::map<std::string, QLineEdit*> slurm_;   ///< likewise, of LaunchOptions
    QComboBox* shipped_ = new QComboBox;
    QLineEdit* name_ = nullptr;
    QLineEdit* varied_ = nullptr;
    QSpinBox* seeds_ = new QSpinBox;
    QComboBox* split_ = new QComboBox;
    QCheckBox* withDraft_ = new QCheckBox(tr("Use the settings of the experiment in Splits"));
    QComboBox* launcher_ = new QComboBox;
    Banner* summary_ = new Banner;
    QPushButton* start_;
};

} // namespace crosscap

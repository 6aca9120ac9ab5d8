#include "results/tuning_dialog.h"

#include "common/controls/controls.h"
#include "support/strings.h"
#include "sweeps/tuning.h"
#include "training/experiment.h"

#include <QBoxLayout>

namespace crosscap {

TuningDialog::TuningDialog(Session& session, QWidget* parent)
    : PlanDialog(session, tr("Start the tuning"), parent) {
    setWindowTitle(tr("New tuning"));
    trials_->setRange(1, 10000);
    trials_->setValue(static_cast<int>(TuningOptions().trials));
    trials_->setAccessibleName(tr("Trials"));
    steps_->setRange(0, 1'000'000'000);
    steps_->setSingleStep(100);
    steps_->setSpecialValueText(tr("As in the experiment"));
    steps_->setAccessibleName(tr("Steps of a trial"));
    rule_->setAccessibleName(tr("Score on"));
    addRules();
    auto* form = new QFormLayout;
    addNameRow(*form, "tuning");
    for (QWidget* field : std::initializer_list<QWidget*>{trials_, steps_, rule_}) {
        form->addRow(field->accessibleName(), field);
    }
    addLauncherRows(*form);
    connect(trials_, &QSpinBox::valueChanged, this, &TuningDialog::plan);
    connect(steps_, &QSpinBox::valueChanged, this, &TuningDialog::plan);
    connect(rule_, &QComboBox::currentIndexChanged, this, &TuningDialog::plan);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(paragraphLabel(tr("Tries settings at random for the experiment in Splits, and stops "
                                        "poor trials early. What you have set there stays."),
                                     TextStyle::Muted));
    layout->addLayout(form);
    layout->addStretch();
    finishLayout(*layout);
    resizeWithinScreen(*this, {600, 400});
}

void TuningDialog::addRules() {
    const auto add = [&](const QString& title, Settings options) {
        rule_->addItem(title);
        rules_.push_back(std::move(options));
    };
    add(tr("The sources' validation images"), {});
    try {
        const Settings resolved = resolveExperiment(session().workspace(), session().draft());
        for (const std::string& source : readOptions<ExperimentOptions>(resolved).sources) {
            add(tr("%1, left out of training").arg(toQt(source)), {{"tune.left_out", source}});
        }
    } catch (const InputError& error) {
        spdlog::debug("{}", error.what()); // the summary says what is wrong with the experiment
    }
    add(tr("The target (oracle)"), {{"tune.select", "oracle"}});
}

PlanDialog::Planner TuningDialog::planner() const {
    Settings options = overlaid(launchOptions(), rules_.at(rule_->currentIndex()));
    options["tune.trials"] = std::int64_t{trials_->value()};
    Settings fixed = session().draft();
    if (steps_->value() > 0) {
        fixed["train.steps"] = std::int64_t{steps_->value()};
    }
    return [options, fixed](const Workspace& workspace, const std::string& name, const Job& /*job*/) {
        return planTuning(workspace, name, options, fixed);
    };
}

QString TuningDialog::summaryOf(const Sweep& sweep) const {
    const auto keys = sweep.rows.front().settings | std::views::keys;
    return tr("Trials of %1: %2. They search %3.")
        .arg(toQt(sweep.rows.front().method), QString::number(sweep.runs.size()),
             toQt(joined({keys.begin(), keys.end()}, ", ")));
}

} // namespace crosscap

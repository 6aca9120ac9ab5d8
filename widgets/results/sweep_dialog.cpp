#include "results/sweep_dialog.h"

#include "common/controls/controls.h"
#include "common/text/choice_names.h"
#include "common/text/core_text.h"
#include "sweeps/trials.h"
#include "training/experiment.h"

#include <QBoxLayout>

namespace crosscap {

SweepDialog::SweepDialog(Session& session, QWidget* parent)
    : PlanDialog(session, tr("Start the sweep"), parent) {
    setWindowTitle(tr("New sweep"));
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(createForm());
    layout->addLayout(createLists(), 1);
    finishLayout(*layout);
    resizeWithinScreen(*this, {1040, 640});
}

QLayout* SweepDialog::createForm() {
    auto* form = new QFormLayout;
    shipped_->addItem(tr("Nothing: my own choices"));
    for (const auto& [name, text] : shippedSweeps()) {
        shipped_->addItem(
            translatedCoreText(readOptions<SweepOptions>(parseSweepDesign(text, name).options).title),
            toQt(name));
    }
    shipped_->setAccessibleName(tr("Start from"));
    connect(shipped_, &QComboBox::currentIndexChanged, this, &SweepDialog::takeShipped);
    form->addRow(tr("Start from"), shipped_);
    addNameRow(*form, "sweep");
    varied_ = addField(*form, tr("Settings to vary"), "lsml.positive=0.1,0.2; lsml.margin=0.2,0.5");
    seeds_->setRange(1, 1000);
    seeds_->setAccessibleName(tr("Seeds"));
    split_->addItem(tr("The target's test split"), "test");
    split_->addItem(tr("All images of the target"), "all");
    split_->addItem(tr("The target's validation split"), "val");
    form->addRow(tr("Seeds"), seeds_);
    form->addRow(tr("Score on"), split_);
    form->addRow(QString(), withDraft_);
    addLauncherRows(*form);
    connect(split_, &QComboBox::currentIndexChanged, this, &SweepDialog::plan);
    connect(seeds_, &QSpinBox::valueChanged, this, &SweepDialog::plan);
    connect(withDraft_, &QCheckBox::toggled, this, &SweepDialog::plan);
    return form;
}

QLayout* SweepDialog::createLists() {
    auto* grid = new QGridLayout;
    const auto add = [&](const char* key, const QString& title, const QString& hint,
                         const std::vector<std::string>& names) {
        const bool isMethods = key == std::string_view("methods");
        const bool isModels = key == std::string_view("models");
        auto* list = new QListWidget;
        list->setAccessibleName(title);
        for (const std::string& name : names) {
            auto* item = new QListWidgetItem(isMethods  ? methodTitle(name)
                                             : isModels ? modelTitle(name)
                                                        : toQt(name),
                                             list);
            item->setData(Qt::UserRole, toQt(name));
            item->setToolTip(plainToolTip(isMethods  ? methodHelp(name)
                                          : isModels ? modelHelp(name)
                                                     : QString()));
            item->setCheckState(Qt::Unchecked);
        }
        connect(list, &QListWidget::itemChanged, this, &SweepDialog::plan);
        const auto column = static_cast<int>(lists_.size());
        grid->addWidget(plainLabel(title, TextStyle::Heading), 0, column);
        grid->addWidget(list, 1, column);
        grid->addWidget(plainLabel(hint, TextStyle::Muted), 2, column);
        grid->setColumnStretch(column, isMethods || isModels ? 2 : 1);
        lists_[key] = list;
    };
    add("targets", tr("Targets"), tr("None: each in turn"), session().workspace().domainNames());
    add("sources", tr("Sources"), tr("None: all others"), session().workspace().domainNames());
    add("methods", tr("Methods"), tr("None: the default"), findSetting(allSettings(), "method").choices);
    add("models", tr("Models"), tr("None: the default"), findSetting(allSettings(), "model").choices);
    add("decoders", tr("Decoders"), tr("None: the default"),
        findSetting(allSettings(), "decode.decoder").choices);
    if (const std::vector<std::string> tunings = tuningNames(session().workspace()); !tunings.empty()) {
        add("tuned", tr("Tuned settings"), tr("None: the defaults"), tunings);
    }
    return grid;
}

SweepDesign SweepDialog::shippedDesign() const {
    const std::string name = shipped_->currentData().toString().toStdString();
    return name.empty() ? SweepDesign() : parseSweepDesign(shippedSweeps().at(name), name);
}

void SweepDialog::takeShipped() {
    const SweepDesign shipped = shippedDesign();
    const auto options = readOptions<SweepOptions>(shipped.options);
    seeds_->setValue(static_cast<int>(options.seeds));
    split_->setCurrentIndex(split_->findData(toQt(options.split)));
    for (const auto& [key, names] :
         {std::pair("methods", options.methods), std::pair("models", options.models),
          std::pair("decoders", options.decoders)}) {
        QListWidget* list = lists_.at(key);
        for (int row = 0; row < list->count(); ++row) {
            const bool named =
                std::ranges::count(names, list->item(row)->data(Qt::UserRole).toString().toStdString()) > 0;
            list->item(row)->setCheckState(named ? Qt::Checked : Qt::Unchecked);
        }
    }
    plan();
}

PlanDialog::Planner SweepDialog::planner() const {
    SweepDesign design = shippedDesign();
    for (const auto& [key, list] : lists_) {
        std::vector<std::string> names;
        for (int row = 0; row < list->count(); ++row) {
            if (list->item(row)->checkState() == Qt::Checked) {
                names.push_back(list->item(row)->data(Qt::UserRole).toString().toStdString());
            }
        }
        design.options[key] = names;
    }
    design.options["reuse"] = true;
    design.options["seeds"] = std::int64_t{seeds_->value()};
    design.options["split"] = split_->currentData().toString().toStdString();
    design.options = overlaid(design.options, launchOptions());
    for (const QString& assignment : varied_->text().split(';')) {
        if (!assignment.trimmed().isEmpty()) {
            design.vary(assignment.trimmed().toStdString());
        }
    }
    if (withDraft_->isChecked()) {
        design.settings.insert(session().draft().begin(), session().draft().end());
    }
    return [design](const Workspace& workspace, const std::string& name, const Job& job) {
        SweepDesign tuned = design;
        takeTunedSettings(workspace, tuned, job);
        return bindSweep(workspace, planSweep(workspace, name, tuned), job);
    };
}

QString SweepDialog::summaryOf(const Sweep& sweep) const {
    QString text = tr("Runs: %1. Rows of the table: %2.").arg(sweep.runs.size()).arg(sweep.rows.size());
    if (const auto reused = std::ranges::count_if(
            sweep.runs, [this](const SweepRun& run) { return session().findRun(run.name) != nullptr; });
        reused > 0) {
        text += ' ' + tr("%1 of the runs exist already, and are not trained again.").arg(reused);
    }
    if (!sweep.refused.empty()) {
        text += ' ' + tr("Left out: %1, such as %2")
                          .arg(QString::number(sweep.refused.size()), toQt(sweep.refused.front()));
    }
    return text;
}

} // namespace crosscap

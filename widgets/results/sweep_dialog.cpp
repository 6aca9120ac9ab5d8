#include "results/sweep_dialog.h"

#include "common/controls/controls.h"
#include "common/text/core_text.h"
#include "training/experiment.h"

#include <QBoxLayout>

namespace crosscap {

SweepDialog::SweepDialog(Session& session, QWidget* parent)
    : QDialog(parent), session_(session), start_(primaryButton(tr("Start the sweep"))) {
    setWindowTitle(tr("New sweep"));
    auto* cancel = new QPushButton(tr("Cancel"));
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(start_, &QPushButton::clicked, this, &QDialog::accept);
    start_->setDefault(true);
    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(start_);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(createForm());
    layout->addLayout(createLists(), 1);
    layout->addWidget(summary_);
    layout->addLayout(buttons);
    connect(&session, &Session::workspaceChanged, this, &QDialog::reject);
    resizeWithinScreen(*this, {820, 600});
    plan();
}

QLineEdit* SweepDialog::addField(QFormLayout& form, const QString& label, const QString& placeholder) {
    auto* field = new QLineEdit;
    field->setAccessibleName(label);
    field->setPlaceholderText(placeholder);
    connect(field, &QLineEdit::textEdited, this, &SweepDialog::plan);
    form.addRow(label, field);
    return field;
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
    name_ = addField(*form, tr("Name"), {});
    const std::vector<std::string> taken = sweepNames(session_.workspace());
    for (int number = 1; number == 1 || std::ranges::count(taken, name_->text().toStdString()) > 0;
         ++number) {
        name_->setText(QString("sweep-%1").arg(number));
    }
    varied_ = addField(*form, tr("Settings to vary"), "lsml.positive=0.1,0.2; lsml.margin=0.2,0.5");
    seeds_->setRange(1, 1000);
    seeds_->setAccessibleName(tr("Seeds"));
    split_->addItem(tr("The target's test split"), "test");
    split_->addItem(tr("All images of the target"), "all");
    split_->addItem(tr("The target's validation split"), "val");
    launcher_->addItem(tr("This machine"), "local");
    launcher_->addItem(tr("A Slurm cluster"), "slurm");
    form->addRow(tr("Seeds"), seeds_);
    form->addRow(tr("Score on"), split_);
    form->addRow(QString(), withDraft_);
    form->addRow(tr("Run on"), launcher_);
    slurm_ = {{"slurm.partition", addField(*form, tr("Partition"), tr("The cluster's default"))},
              {"slurm.gpus", addField(*form, tr("GPUs of each job"), "0")},
              {"slurm.time", addField(*form, tr("Time limit"), "4:00:00")}};
    const auto showSlurm = [this, form] {
        for (const auto& [key, field] : slurm_) {
            form->setRowVisible(field, launcher_->currentIndex() == 1);
        }
    };
    showSlurm();
    connect(launcher_, &QComboBox::currentIndexChanged, this, showSlurm);
    connect(launcher_, &QComboBox::currentIndexChanged, this, &SweepDialog::plan);
    connect(split_, &QComboBox::currentIndexChanged, this, &SweepDialog::plan);
    connect(seeds_, &QSpinBox::valueChanged, this, &SweepDialog::plan);
    connect(withDraft_, &QCheckBox::toggled, this, &SweepDialog::plan);
    return form;
}

QLayout* SweepDialog::createLists() {
    auto* grid = new QGridLayout;
    const auto add = [&](const char* key, const QString& title, const QString& hint,
                         const std::vector<std::string>& names) {
        auto* list = new QListWidget;
        list->setAccessibleName(title);
        for (const std::string& name : names) {
            (new QListWidgetItem(toQt(name), list))->setCheckState(Qt::Unchecked);
        }
        connect(list, &QListWidget::itemChanged, this, &SweepDialog::plan);
        const auto column = static_cast<int>(lists_.size());
        grid->addWidget(plainLabel(title, TextStyle::Heading), 0, column);
        grid->addWidget(list, 1, column);
        grid->addWidget(plainLabel(hint, TextStyle::Muted), 2, column);
        lists_[key] = list;
    };
    add("targets", tr("Targets"), tr("None: each in turn"), session_.workspace().domainNames());
    add("sources", tr("Sources"), tr("None: all others"), session_.workspace().domainNames());
    add("methods", tr("Methods"), tr("None: the default"), findSetting(allSettings(), "method").choices);
    add("models", tr("Models"), tr("None: the default"), findSetting(allSettings(), "model").choices);
    add("decoders", tr("Decoders"), tr("None: the default"),
        findSetting(allSettings(), "decode.decoder").choices);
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
            const bool named = std::ranges::count(names, list->item(row)->text().toStdString()) > 0;
            list->item(row)->setCheckState(named ? Qt::Checked : Qt::Unchecked);
        }
    }
    plan();
}

SweepDesign SweepDialog::design() const {
    SweepDesign design = shippedDesign();
    for (const auto& [key, list] : lists_) {
        std::vector<std::string> names;
        for (int row = 0; row < list->count(); ++row) {
            if (list->item(row)->checkState() == Qt::Checked) {
                names.push_back(list->item(row)->text().toStdString());
            }
        }
        design.options[key] = names;
    }
    design.options["seeds"] = std::int64_t{seeds_->value()};
    design.options["split"] = split_->currentData().toString().toStdString();
    design.options["launcher"] = launcher_->currentData().toString().toStdString();
    for (const auto& [key, field] : slurm_) {
        if (!field->isHidden() && !field->text().isEmpty()) {
            design.options[key] = findSetting(sweepSettings(), key).checked(field->text().toStdString());
        }
    }
    for (const QString& assignment : varied_->text().split(';')) {
        if (!assignment.trimmed().isEmpty()) {
            design.vary(assignment.trimmed().toStdString());
        }
    }
    if (withDraft_->isChecked()) {
        design.settings.insert(session_.draft().begin(), session_.draft().end());
    }
    return design;
}

void SweepDialog::plan() {
    start_->setEnabled(false);
    using Outcome = std::variant<Sweep, std::string>;
    const auto show = [this](Outcome outcome) {
        if (const auto* problem = std::get_if<std::string>(&outcome)) {
            summary_->showMessage(Tone::Error, toQt(*problem));
            return;
        }
        sweep_ = std::get<Sweep>(std::move(outcome));
        QString text =
            tr("Runs: %1. Rows of the table: %2.").arg(sweep_->runs.size()).arg(sweep_->rows.size());
        if (!sweep_->refused.empty()) {
            text += ' ' + tr("Left out: %1, such as %2")
                              .arg(QString::number(sweep_->refused.size()), toQt(sweep_->refused.front()));
        }
        summary_->showMessage(sweep_->refused.empty() ? Tone::Info : Tone::Warning, text);
        start_->setEnabled(true);
    };
    try {
        task_.start(
            tr("Planning"),
            [workspace = session_.workspace(), name = name_->text().toStdString(), chosen = design(),
             taken =
                 tr("A sweep of this name exists. Choose another.").toStdString()](const Job&) -> Outcome {
                try {
                    return fs::exists(sweepFolder(workspace, name)) ? Outcome(taken)
                                                                    : planSweep(workspace, name, chosen);
                } catch (const InputError& error) {
                    return error.what();
                }
            },
            show);
    } catch (const InputError& error) {
        task_.cancel();
        show(error.what());
    }
}

} // namespace crosscap

#include "captions/controls/dialogs.h"

#include "common/controls/controls.h"
#include "common/controls/settings_form.h"
#include "common/work/task_bar.h"
#include "evaluation/evaluation_import.h"
#include "support/strings.h"
#include "training/experiment.h"

#include <QDialogButtonBox>
#include <QFormLayout>

namespace crosscap::captions {
namespace {

QDialogButtonBox* buttonsOf(QDialog& dialog, Session& session, const QString& verb) {
    dialog.setAttribute(Qt::WA_DeleteOnClose);
    QObject::connect(&session, &Session::workspaceChanged, &dialog, &QDialog::reject);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(primaryButton(verb), QDialogButtonBox::AcceptRole);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    return buttons;
}

std::vector<SettingSpec> decodingSpecs(const Run& run) {
    const Settings settings = withLaterSettings(run.settings());
    std::vector<SettingSpec> specs;
    for (const SettingSpec& spec : allSettings()) {
        if (spec.key.starts_with("decode.") && settings.contains(spec.key)) {
            specs.emplace_back(spec).defaultValue = spec.checked(settings.at(spec.key));
        }
    }
    return specs;
}

} // namespace

ColumnDialog::ColumnDialog(Session& session, ColumnChoice choice, QWidget* parent)
    : QDialog(parent), session_(session), choice_(std::move(choice)), run_(new QComboBox),
      step_(new QComboBox), decoding_(new SettingsForm) {
    setWindowTitle(tr("Column of captions"));
    run_->setAccessibleName(tr("Run of the column"));
    step_->setAccessibleName(tr("Checkpoint"));
    for (const RunInfo& info : session.runs()) {
        if (info.hasCaptions()) {
            run_->addItem(toQt(info.run.name()));
        }
    }
    run_->setCurrentText(toQt(choice_.run));

    auto* form = new QFormLayout;
    form->addRow(tr("&Run"), run_);
    form->addRow(tr("&Checkpoint"), step_);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form);
    layout->addWidget(decoding_, 1);
    layout->addWidget(buttonsOf(*this, session, tr("Show")));
    resizeWithinScreen(*this, {880, 600});
    showRun();

    connect(run_, &QComboBox::currentIndexChanged, this, [this] {
        choice_ = {};
        showRun();
    });
    connect(decoding_, &SettingsForm::edited, this,
            [this](const std::string& key, const std::optional<SettingValue>& value) {
                if (value && *value != findSetting(specs_, key).defaultValue) {
                    choice_.decoding[key] = *value;
                } else {
                    choice_.decoding.erase(key);
                }
                decoding_->setSettings(specs_, choice_.decoding);
            });
}

void ColumnDialog::accept() {
    decoding_->commit();
    if (decoding_->problem().isEmpty() && !choice_.run.empty()) {
        const QVariant step = step_->currentData();
        choice_.step = step.isValid() ? std::optional<std::int64_t>(step.toLongLong()) : std::nullopt;
        QDialog::accept();
    }
}

void ColumnDialog::showRun() {
    choice_.run = run_->currentText().toStdString();
    step_->clear();
    specs_.clear();
    const RunInfo* info = session_.findRun(choice_.run);
    const bool hasModel = info != nullptr && info->hasCheckpoint;
    if (hasModel) {
        try {
            step_->addItem(tr("The one that the run selected"));
            for (const std::int64_t step : info->run.checkpointSteps()) {
                step_->addItem(tr("Step %1").arg(step), qlonglong{step});
            }
            specs_ = decodingSpecs(info->run);
        } catch (const std::runtime_error& error) {
            step_->setToolTip(plainToolTip(QString::fromUtf8(error.what())));
        }
        step_->setCurrentIndex(choice_.step ? std::max(0, step_->findData(qlonglong{*choice_.step})) : 0);
    }
    step_->setEnabled(hasModel);
    decoding_->setEnabled(hasModel);
    decoding_->setSettings(specs_, choice_.decoding);
}

ImportResultsDialog::ImportResultsDialog(Session& session, fs::path file, QWidget* parent)
    : QDialog(parent), session_(session), file_(std::move(file)), name_(new QLineEdit(toQt(file_.stem()))),
      domain_(new QComboBox) {
    setWindowTitle(tr("Import results as a run"));
    name_->setAccessibleName(tr("Name of the run"));
    domain_->setAccessibleName(tr("Domain of the images"));
    domain_->addItem(tr("The one that has these images"));
    for (const auto& domain : session.domains()) {
        domain_->addItem(session.domainTitle(domain->name), toQt(domain->name));
    }
    auto* form = new QFormLayout;
    form->addRow(tr("File"), paragraphLabel(toQt(file_)));
    form->addRow(tr("&Name"), name_);
    form->addRow(tr("&Domain"), domain_);
    for (const auto& [field, label] :
         {std::pair(imageColumn_, tr("Image column")), {captionColumn_, tr("Caption column")}}) {
        field->setAccessibleName(label);
        field->setPlaceholderText(tr("Automatic"));
        form->addRow(label, field);
    }
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form);
    layout->addWidget(new TaskBar(task_));
    layout->addStretch();
    layout->addWidget(buttonsOf(*this, session, tr("Import")));
    resize(560, 310);
}

void ImportResultsDialog::accept() {
    if (task_.isRunning()) {
        return;
    }
    const DataSource source{.path = file_,
                            .imageColumn = imageColumn_->text().toStdString(),
                            .captionColumn = captionColumn_->text().toStdString()};
    task_.start(
        tr("Importing"),
        [workspace = session_.workspace(), source, name = name_->text().trimmed().toStdString(),
         domain = domain_->currentData().toString().toStdString()](const Job& job) {
            return importResults(workspace, name, domain, source, job);
        },
        [this](const ImportedRun& result) {
            Q_EMIT imported(result.run.name(), toQt(joined(result.warnings, " ")));
            QDialog::accept();
        });
}

} // namespace crosscap::captions

#include "shell/new_workspace_dialog.h"

#include "common/controls/controls.h"
#include "common/text/text.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>

namespace crosscap {

NewWorkspaceDialog::NewWorkspaceDialog(QWidget* parent) : QDialog(parent) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("New workspace"));
    name_->setAccessibleName(tr("Name"));
    place_->setAccessibleName(tr("In the folder"));
    place_->setText(QDir::homePath());
    auto* browse = new QPushButton(tr("Browse…"));
    browse->setAutoDefault(false);
    auto* placeRow = new QHBoxLayout;
    placeRow->addWidget(place_, 1);
    placeRow->addWidget(browse);
    auto* outcome = new ElidedLabel({}, TextStyle::Muted);
    QPushButton* create = primaryButton(tr("Create"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(create, QDialogButtonBox::AcceptRole);
    auto* form = new QFormLayout(this);
    form->addRow(name_->accessibleName(), name_);
    form->addRow(place_->accessibleName(), placeRow);
    form->addRow(outcome);
    form->addRow(buttons);
    resize(520, 0);

    const auto describe = [this, outcome, create] {
        create->setEnabled(!name_->text().trimmed().isEmpty());
        outcome->setText(create->isEnabled() ? tr("The workspace will be %1").arg(toQt(folder()))
                                             : QString());
    };
    describe();
    connect(name_, &QLineEdit::textChanged, this, describe);
    connect(place_, &QLineEdit::textChanged, this, describe);
    connect(browse, &QPushButton::clicked, this, [this] {
        const QString chosen = QFileDialog::getExistingDirectory(this, windowTitle(), place_->text());
        place_->setText(chosen.isEmpty() ? place_->text() : chosen);
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

fs::path NewWorkspaceDialog::folder() const {
    const auto typed = [](const QLineEdit* field) {
        const QString text = field->text().trimmed();
        return fs::path(
            (text == "~" || text.startsWith("~/") ? QDir::homePath() + text.mid(1) : text).toStdString());
    };
    return fs::path(QDir::homePath().toStdString()) / typed(place_) / typed(name_);
}

} // namespace crosscap

#include "common/controls/kept_actions.h"

#include "common/pictures/figure_export.h"
#include "support/strings.h"

#include <QCheckBox>
#include <QInputDialog>
#include <QMessageBox>
#include <QPushButton>

namespace crosscap {

KeptActions::KeptActions(Session& session, Kept kind, QWidget* parent)
    : QObject(parent), session_(session), kind_(kind), parent_(parent) {
    const auto add = [this](const QString& text, void (KeptActions::*slot)()) {
        actions_ << new QAction(text, this);
        connect(actions_.back(), &QAction::triggered, this, slot);
    };
    const bool isRun = kind == Kept::Run;
    add(isRun ? tr("Re&name the Run…") : tr("Re&name the Sweep…"), &KeptActions::rename);
    add(isRun ? tr("Anno&tate the Run…") : tr("Anno&tate the Sweep…"), &KeptActions::annotate);
    add(isRun ? tr("&Delete the Run…") : tr("&Delete the Sweep…"), &KeptActions::askToDelete);
    connect(&session, &Session::workspaceChanged, &task_, &Task::cancel);
    connect(&task_, &Task::failed, this,
            [this](const QString& message) { showErrorDialog(parent_, tr("It was not deleted"), message); });
    setName({});
}

void KeptActions::setName(const std::string& name) {
    name_ = name;
    for (QAction* action : actions_) {
        action->setEnabled(!name.empty());
    }
}

void KeptActions::askForText(const QString& title, const QString& label, const std::string& text,
                             bool manyLines,
                             std::function<void(const std::string&, const std::string&)> use) {
    auto* dialog = new QInputDialog(parent_);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    dialog->setLabelText(label);
    dialog->setOption(QInputDialog::UsePlainTextEditForTextInput, manyLines);
    dialog->setTextValue(toQt(text));
    dialog->resize(460, 0);
    connect(&session_, &Session::workspaceChanged, dialog, &QDialog::reject);
    connect(dialog, &QInputDialog::textValueSelected, this,
            [this, title, name = name_, use = std::move(use)](const QString& typed) {
                try {
                    use(name, typed.trimmed().toStdString());
                } catch (const std::exception& error) {
                    showErrorDialog(parent_, title, QString::fromUtf8(error.what()));
                }
            });
    dialog->open();
}

void KeptActions::checkIsNotQueued(const std::string& name) const {
    if (kind_ == Kept::Run && std::ranges::count(session_.queuedRuns(), name) > 0) {
        throw InputError(
            tr("The queue has a run named %1. Stop it or take it out first.").arg(toQt(name)).toStdString());
    }
}

void KeptActions::rename() {
    askForText(tr("Rename %1").arg(toQt(name_)), tr("New name"), name_, false,
               [this](const std::string& name, const std::string& newName) {
                   if (newName == name) {
                       return;
                   }
                   checkIsNotQueued(name);
                   checkIsNotQueued(newName);
                   renameKept(session_.workspace(), kind_, name, newName);
                   if (kind_ == Kept::Run) {
                       session_.followRenamedRun(name, newName);
                   }
                   Q_EMIT changed(newName);
               });
}

void KeptActions::annotate() {
    askForText(tr("Annotate %1").arg(toQt(name_)), tr("Note"), readNote(session_.workspace(), kind_, name_),
               true, [this](const std::string& name, const std::string& note) {
                   writeNote(session_.workspace(), kind_, name, note);
                   session_.refreshRuns();
                   Q_EMIT changed(name);
               });
}

void KeptActions::askToDelete() {
    try {
        checkIsNotQueued(name_);
    } catch (const InputError& error) {
        showErrorDialog(parent_, tr("It was not deleted"), QString::fromUtf8(error.what()));
        return;
    }
    task_.start(
        tr("Deleting"),
        [workspace = session_.workspace(), kind = kind_, name = name_](const Job&) {
            return std::pair(dependentsOf(workspace, kind, name),
                             kind == Kept::Sweep ? runsOnlyOf(workspace, name).size() : 0);
        },
        [this, name = name_](const auto& found) { confirmDeletion(name, found.first, found.second); });
}

void KeptActions::confirmDeletion(const std::string& name, const std::vector<std::string>& dependents,
                                  std::size_t ownRuns) {
    auto* box = new QMessageBox(QMessageBox::Warning, tr("Delete"), {}, QMessageBox::Cancel, parent_);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::PlainText);
    box->setText((kind_ == Kept::Run ? tr("Delete the run %1, with its checkpoints and scores, for good?")
                                     : tr("Delete the sweep %1 for good?"))
                     .arg(toQt(name)) +
                 "\n\n" +
                 (dependents.empty() ? tr("Nothing depends on it.") : toQt(joined(dependents, "\n"))));
    if (ownRuns > 0) {
        box->setCheckBox(
            new QCheckBox(tr("Also delete the %1 runs that it made and nothing else needs").arg(ownRuns)));
    }
    const QAbstractButton* yes = box->addButton(tr("Delete"), QMessageBox::DestructiveRole);
    box->setDefaultButton(QMessageBox::Cancel);
    connect(&session_, &Session::workspaceChanged, box, &QDialog::reject);
    connect(box, &QDialog::finished, this, [this, box, yes, name] {
        if (box->clickedButton() != yes) {
            return;
        }
        const bool withRuns = box->checkBox() != nullptr && box->checkBox()->isChecked();
        task_.start(
            tr("Deleting"),
            [workspace = session_.workspace(), kind = kind_, name, withRuns](const Job& job) {
                deleteKept(workspace, kind, name, withRuns, job);
            },
            [this] {
                session_.refreshRuns();
                Q_EMIT changed({});
            });
    });
    box->open();
}

} // namespace crosscap

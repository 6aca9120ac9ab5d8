#include "review/save_dialog.h"

#include "common/controls/actions.h"
#include "common/controls/controls.h"
#include "common/work/task_bar.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>

namespace crosscap {

SaveDialog::SaveDialog(Session& session, ReviewModel& model, const std::vector<std::size_t>& selected,
                       QWidget* parent)
    : QDialog(parent), model_(model), list_(std::make_shared<const CaptionList>(model.list())),
      folder_(model.review()->file().domain.empty() ? model.review()->file().pictures
                                                    : session.workspace().folder()) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Save captions"));
    std::vector<std::size_t> entries = firstIndices(list_->captions.size());
    offer(tr("All (%1)"), entries);
    std::erase_if(entries, [this](std::size_t entry) { return !list_->captions[entry].isReviewed(); });
    offer(tr("Edited or accepted (%1)"), std::move(entries));
    offer(tr("Those that are shown (%1)"), model.entries());
    offer(tr("Those that are selected (%1)"), selected);
    format_->addItem(tr("A .txt file beside each picture"));
    format_->addItem(tr("CSV"), "captions.csv");
    format_->addItem(tr("JSON Lines, for Hugging Face"), "metadata.jsonl");
    format_->addItem(tr("COCO"), "captions.json");
    auto* browse = new QPushButton(tr("Browse…"));
    browse->setAutoDefault(false);
    auto* place = new QWidget;
    auto* placeRow = new QHBoxLayout(place);
    placeRow->setContentsMargins({});
    placeRow->addWidget(file_, 1);
    placeRow->addWidget(browse);

    auto* form = new QFormLayout(this);
    which_->setAccessibleName(tr("Captions"));
    format_->setAccessibleName(tr("Format"));
    file_->setAccessibleName(tr("File"));
    form->addRow(which_->accessibleName(), which_);
    form->addRow(format_->accessibleName(), format_);
    form->addRow(file_->accessibleName(), place);
    form->addRow(new TaskBar(task_));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(primaryButton(tr("Save")), QDialogButtonBox::AcceptRole);
    form->addRow(buttons);
    resize(560, 0);

    connect(buttons, &QDialogButtonBox::accepted, this, &SaveDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&session, &Session::workspaceChanged, this, &QDialog::reject);
    connect(format_, &QComboBox::currentIndexChanged, this, [this, place](int index) {
        place->setEnabled(index > 0);
        file_->setText(index > 0 ? toQt(folder_ / format_->currentData().toString().toStdString())
                                 : QString());
    });
    connect(browse, &QPushButton::clicked, this, [this] {
        const QString chosen = QFileDialog::getSaveFileName(this, windowTitle(), file_->text(), {}, nullptr,
                                                            QFileDialog::DontConfirmOverwrite);
        file_->setText(chosen.isEmpty() ? file_->text() : chosen);
    });
    place->setEnabled(false);
    // A data set's own folder is written to only if the user picks that.
    format_->setCurrentIndex(model.review()->file().domain.empty() ? 0 : 1);
}

void SaveDialog::offer(const QString& text, std::vector<std::size_t> entries) {
    const auto count = std::ranges::count_if(
        entries, [this](std::size_t entry) { return !list_->captions[entry].text.empty(); });
    which_->addItem(text.arg(countText(count)));
    choices_.push_back(std::move(entries));
}

void SaveDialog::accept() {
    SaveChoice choice{.beside = format_->currentIndex() == 0};
    if (!choice.beside) {
        choice.file = folder_ / file_->text().trimmed().toStdString();
        if (!choice.file.has_extension()) {
            choice.file += fs::path(format_->currentData().toString().toStdString()).extension();
        }
    }
    if (std::error_code absent; fs::is_regular_file(choice.file, absent)) {
        choice.overwrite = true;
        confirm(this, windowTitle(), tr("%1 exists. Replace it?").arg(toQt(choice.file)), tr("Replace"),
                [this, choice] { save(choice); });
    } else {
        save(choice);
    }
}

void SaveDialog::save(const SaveChoice& choice) {
    task_.start(
        tr("Saving"),
        [list = list_, entries = choices_[which_->currentIndex()], choice](const Job& job) {
            return saveCaptions(*list, entries, choice, job);
        },
        [this](const SaveReport& report) {
            model_.noteSavedBeside(*list_, report.beside);
            Q_EMIT saved(report);
            if (report.kept == 0 || report.edited > 0) {
                QDialog::accept();
                return;
            }
            confirm(this, windowTitle(),
                    tr("%1 pictures have a .txt file with other text. The rest are saved. Replace those "
                       "files too?")
                        .arg(countText(static_cast<std::int64_t>(report.kept))),
                    tr("Replace"), [this] { save({.beside = true, .overwrite = true}); });
        });
}

} // namespace crosscap

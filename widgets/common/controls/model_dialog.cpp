#include "common/controls/model_dialog.h"

#include "common/controls/controls.h"
#include "common/text/text.h"
#include "training/known_models.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>

namespace crosscap {

ModelDialog::ModelDialog(const QString& present, QWidget* parent)
    : QDialog(parent), name_(new QLineEdit(present)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Choose a pretrained model"));
    known_->setAccessibleName(tr("Known models"));
    known_->setRootIsDecorated(false);
    known_->setHeaderLabels(
        {tr("Model"), tr("Download"), tr("Licence"), tr("Memory"), tr("A picture"), tr("Cached")});
    known_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    name_->setAccessibleName(tr("Hub name or folder"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    auto* form = new QFormLayout(this);
    form->addRow(known_);
    form->addRow(paragraphLabel(tr("Memory and time are estimates for this machine's processor. Any other "
                                   "SmolVLM, Florence-2 or Qwen3-VL works too."),
                                TextStyle::Muted));
    form->addRow(name_->accessibleName(), name_);
    form->addRow(buttons);
    resizeWithinScreen(*this, {54 * fontMetrics().height(), 33 * fontMetrics().height()});

    connect(known_, &QTreeWidget::itemSelectionChanged, this, [this] {
        for (const QTreeWidgetItem* row : known_->selectedItems()) {
            name_->setText(row->text(0));
        }
    });
    connect(known_, &QTreeWidget::itemDoubleClicked, this, &QDialog::accept);
    connect(name_, &QLineEdit::textChanged, buttons, [buttons](const QString& name) {
        buttons->button(QDialogButtonBox::Ok)->setEnabled(!name.trimmed().isEmpty());
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this] { Q_EMIT chosen(name_->text().trimmed()); });
    task_.start(
        tr("Listing the models"), [](const Job& /*job*/) { return knownModels({}); },
        [this](const std::vector<KnownModel>& models) {
            const auto size = [this](std::int64_t bytes) {
                return locale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
            };
            for (const KnownModel& model : models) {
                auto* row = new QTreeWidgetItem(
                    known_, {toQt(model.name), size(model.bytes), toQt(model.licence),
                             model.fits ? size(model.memory) : tr("%1, too much").arg(size(model.memory)),
                             tr("%1 s").arg(locale().toString(model.seconds, 'f', 1)),
                             model.cached ? tr("Yes") : tr("No")});
                if (row->text(0) == name_->text()) {
                    known_->setCurrentItem(row);
                }
            }
        });
}

} // namespace crosscap

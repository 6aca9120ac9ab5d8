#include "results/rows_dialog.h"

#include "common/controls/controls.h"
#include "common/text/text.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QHeaderView>

namespace crosscap {

RowsDialog::RowsDialog(TableLayout layout, QWidget* parent) : QDialog(parent), layout_(std::move(layout)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Rows of the table"));
    list_->setAccessibleName(windowTitle());
    list_->setHeaderLabels({tr("Show"), tr("Name"), tr("Group"), tr("Baseline")});
    list_->setRootIsDecorated(false);
    list_->setAlternatingRowColors(true);
    list_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list_->header()->setStretchLastSection(false);
    list_->header()->setSectionResizeMode(QHeaderView::Stretch);
    list_->header()->setSectionResizeMode(Baseline, QHeaderView::ResizeToContents);
    for (const RowChoice& choice : layout_) {
        auto* item = new QTreeWidgetItem(list_, {toQt(choice.label),
                                                 toQt(choice.name.empty() ? choice.label : choice.name),
                                                 toQt(choice.section)});
        item->setFlags(item->flags() | Qt::ItemIsEditable);
        item->setToolTip(Label, plainToolTip(item->text(Label)));
        item->setCheckState(Label, choice.hidden ? Qt::Unchecked : Qt::Checked);
        item->setCheckState(Baseline, choice.baseline ? Qt::Checked : Qt::Unchecked);
    }
    list_->setCurrentItem(list_->topLevelItem(0));
    const auto edit = [this](QTreeWidgetItem* item, int column) {
        if (column == Name || column == Section) {
            list_->editItem(item, column);
        }
    };
    connect(list_, &QTreeWidget::itemClicked, this, edit);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* footer = new QHBoxLayout;
    const auto addButton = [&](const QString& text, const std::function<void()>& action) {
        auto* button = new QPushButton(text);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, action);
        footer->addWidget(button);
    };
    addButton(tr("Move &up"), [this] { moveCurrent(-1); });
    addButton(tr("Move &down"), [this] { moveCurrent(1); });
    addButton(tr("&Rename"), [this, edit] { edit(list_->currentItem(), Name); });
    addButton(tr("&Group"), [this, edit] { edit(list_->currentItem(), Section); });
    footer->addWidget(buttons, 1);
    auto* column = new QVBoxLayout(this);
    column->addWidget(paragraphLabel(
        tr("A choice holds for every target, and for the report command. Rows that saw different amounts of "
           "their target stay apart, and each such block is tested against its first ticked baseline."),
        TextStyle::Muted));
    column->addWidget(list_, 1);
    column->addLayout(footer);
    resizeWithinScreen(*this, {820, 440});
}

TableLayout RowsDialog::chosen() const {
    TableLayout layout;
    for (int row = 0; row < list_->topLevelItemCount(); ++row) {
        const QTreeWidgetItem& item = *list_->topLevelItem(row);
        RowChoice& choice = layout.emplace_back(layout_.at(row));
        const std::string name = item.text(Name).trimmed().toStdString();
        choice.name = name == choice.label ? "" : name;
        choice.section = item.text(Section).trimmed().toStdString();
        choice.hidden = item.checkState(Label) != Qt::Checked;
        choice.baseline = item.checkState(Baseline) == Qt::Checked;
    }
    return layout;
}

void RowsDialog::moveCurrent(int places) {
    const int from = list_->currentIndex().row();
    const int to = from + places;
    if (from >= 0 && to >= 0 && to < list_->topLevelItemCount()) {
        std::swap(layout_[from], layout_[to]);
        list_->insertTopLevelItem(to, list_->takeTopLevelItem(from));
        list_->setCurrentItem(list_->topLevelItem(to));
    }
}

} // namespace crosscap

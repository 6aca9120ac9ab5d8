#include "results/export_dialog.h"

#include "common/controls/controls.h"
#include "common/controls/file_dialogs.h"
#include "common/work/task_bar.h"
#include "inference/drafts.h"
#include "sweeps/page/report_page.h"

#include <QApplication>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QGridLayout>

namespace crosscap {

ExportDialog::ExportDialog(Session& session, Report report, std::string name, QWidget* parent)
    : QDialog(parent), session_(session), report_(std::move(report)), name_(std::move(name)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Export table"));
    format_->setAccessibleName(tr("Format"));
    format_->addItem("LaTeX", "tex");
    format_->addItem("Markdown", "md");
    format_->addItem("CSV", "csv");
    format_->addItem(tr("Web page"), "html");
    columns_->setAccessibleName(tr("Columns"));
    columns_->setMaximumWidth(230);
    const std::vector<std::string> usual = paperColumns(report_);
    const TextRows cells = reportCells(report_, {.allScores = true});
    for (const std::string& title : cells.front() | std::views::drop(2)) {
        (new QListWidgetItem(toQt(title), columns_))
            ->setCheckState(contains(usual, title) ? Qt::Checked : Qt::Unchecked);
    }
    preview_->setAccessibleName(tr("Preview"));
    preview_->setReadOnly(true);
    preview_->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* copy = buttons->addButton(tr("Copy"), QDialogButtonBox::ActionRole);
    buttons->addButton(primaryButton(tr("Save…")), QDialogButtonBox::AcceptRole);
    auto* grid = new QGridLayout(this);
    grid->addWidget(format_, 0, 0);
    grid->addWidget(columns_, 1, 0);
    grid->addWidget(preview_, 0, 1, 2, 1);
    grid->addWidget(new TaskBar(task_), 2, 0, 1, 2);
    grid->addWidget(buttons, 3, 0, 1, 2);
    grid->setColumnStretch(1, 1);

    connect(format_, &QComboBox::currentIndexChanged, this, [this, copy] {
        copy->setEnabled(format() != Format::Page);
        showPreview();
    });
    connect(columns_, &QListWidget::itemChanged, this, &ExportDialog::showPreview);
    connect(copy, &QPushButton::clicked, this,
            [this] { QApplication::clipboard()->setText(toQt(tableText())); });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        if (const QString file =
                askForSaveFile(this, windowTitle(), toQt(name_), {format_->currentData().toString()});
            !file.isEmpty()) {
            save(file.toStdString());
        }
    });
    connect(&session, &Session::workspaceChanged, this, &QDialog::reject);
    showPreview();
    resizeWithinScreen(*this, {1040, 560});
}

TableChoice ExportDialog::choice() const {
    TableChoice choice{.columns = {reportCells(report_).front().front()}, .label = "tab:" + name_};
    for (int row = 0; row < columns_->count(); ++row) {
        if (columns_->item(row)->checkState() == Qt::Checked) {
            choice.columns.push_back(columns_->item(row)->text().toStdString());
        }
    }
    return choice;
}

std::string ExportDialog::tableText() const {
    return format() == Format::Latex      ? latexReport(report_, choice())
           : format() == Format::Markdown ? markdownReport(report_, choice())
                                          : csvReport(report_);
}

void ExportDialog::showPreview() {
    columns_->setEnabled(format() == Format::Latex || format() == Format::Markdown);
    preview_->setPlainText(
        format() != Format::Page
            ? toQt(tableText())
            : tr("One file for a colleague. It has the whole table, the gap between the domains, the "
                 "curves, and for each target the failures of its best row and examples. Some of your "
                 "pictures are inside it."));
}

void ExportDialog::save(const fs::path& file) {
    task_.start(
        tr("Exporting"),
        [workspace = session_.workspace(), report = report_, file, isPage = format() == Format::Page,
         text = tableText()](const Job& job) {
            writeFileAtomically(savingPlace(file), isPage ? htmlReport(workspace, report, {}, job) : text);
        },
        [this] { accept(); });
}

} // namespace crosscap

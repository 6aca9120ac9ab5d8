#include "results/results_panel.h"

#include "common/controls/controls.h"
#include "common/pictures/figure_export.h"
#include "common/style/colors.h"
#include "common/text/core_text.h"
#include "common/work/task_bar.h"
#include "results/setting_plot.h"
#include "results/sweep_dialog.h"
#include "support/process.h"
#include "support/strings.h"
#include "sweeps/launch.h"
#include "sweeps/report_tables.h"
#include "sweeps/slurm.h"

#include <QFileDialog>
#include <QHeaderView>
#include <QMenu>

namespace crosscap {
namespace {

void refill(QComboBox& box, const std::vector<std::string>& keys, const std::string& preferred,
            const std::function<std::string(const std::string&)>& titleOf = std::identity()) {
    const QVariant current = box.count() > 0 ? box.currentData() : toQt(preferred);
    box.clear();
    for (const std::string& key : keys) {
        box.addItem(toQt(titleOf(key)), toQt(key));
    }
    box.setCurrentIndex(std::max(box.findData(current), 0));
}

} // namespace

ResultsPanel::ResultsPanel(Session& session, fs::path program)
    : Panel(session, "results", tr("Results")),
      program_(program.empty() ? siblingProgram("crosscap") : std::move(program)),
      plot_(new SettingPlot(session)) {
    table_->setAccessibleName(tr("Results of the sweep"));
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setSelectionBehavior(QAbstractItemView::SelectRows);
    table_->verticalHeader()->hide();
    table_->setShowGrid(false);
    table_->setAlternatingRowColors(true);
    table_->setToolTip(tr("Double-click a row, or press Enter, to open its runs."));
    connect(table_, &QTableWidget::cellActivated, this, &ResultsPanel::openRuns);
    auto* content = new QWidget;
    auto* inside = new QVBoxLayout(content);
    inside->setContentsMargins({});
    inside->addLayout(createToolRow());
    inside->addWidget(title_);
    inside->addWidget(table_, 3);
    QScrollArea* notes = verticalScrollArea(notes_);
    notes->setMinimumHeight(2 * fontMetrics().lineSpacing());
    notes->setMaximumHeight(8 * fontMetrics().lineSpacing());
    notes_->setAlignment(Qt::AlignTop);
    inside->addWidget(notes, 1);
    inside->addWidget(createPlot(), 3);
    stack_->addWidget(empty_);
    stack_->addWidget(content);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->addWidget(new TaskBar(launching_));
    layout->addWidget(new TaskBar(reading_));
    layout->addWidget(stack_, 1);

    connect(&session, &Session::workspaceChanged, this, [this] {
        reading_.cancel();
        launching_.cancel();
        name_.clear();
        stack_->setCurrentWidget(empty_);
    });
    const auto readAnew = [this] {
        shownState_.clear();
        requestRefresh();
    };
    connect(&session, &Session::domainsChanged, this, readAnew);
    connect(&launching_, &Task::finished, this, readAnew);
    // Other processes write the runs, and scoring one changes nothing that the session watches.
    connect(&timer_, &QTimer::timeout, this, [this] {
        if (!reading_.isRunning()) {
            requestRefresh();
        }
    });
    timer_.start(std::chrono::seconds(15));
}

QLayout* ResultsPanel::createToolRow() {
    sweeps_->setAccessibleName(tr("Sweep"));
    sweeps_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    connect(sweeps_, &QComboBox::textActivated, this, [this](const QString& name) {
        name_ = name.toStdString();
        requestRefresh();
    });
    design_ = primaryButton(tr("New sweep…"));
    auto* save = new QPushButton(tr("Export table…"));
    connect(design_, &QPushButton::clicked, this, &ResultsPanel::designSweep);
    connect(finish_, &QPushButton::clicked, this, [this] { launch(name_, std::nullopt); });
    connect(cancel_, &QPushButton::clicked, this, &ResultsPanel::cancelJobs);
    connect(save, &QPushButton::clicked, this, &ResultsPanel::exportTable);
    auto* row = new QHBoxLayout;
    row->addWidget(plainLabel(tr("Sweep")));
    row->addWidget(sweeps_);
    row->addWidget(finish_);
    row->addWidget(cancel_);
    row->addStretch();
    row->addWidget(save);
    row->addWidget(design_);
    return row;
}

QWidget* ResultsPanel::createPlot() {
    auto* row = new QHBoxLayout;
    score_->setAccessibleName(tr("Score"));
    setting_->setAccessibleName(tr("Setting"));
    for (QComboBox* box : {score_, setting_}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        connect(box, &QComboBox::activated, this, &ResultsPanel::showPlot);
        row->addWidget(plainLabel(box->accessibleName()));
        row->addWidget(box);
    }
    row->addStretch();
    row->addWidget(plot_->exportButton());
    auto* layout = new QVBoxLayout(plotArea_);
    layout->setContentsMargins({});
    layout->addLayout(row);
    layout->addWidget(plot_, 1);
    return plotArea_;
}

void ResultsPanel::refresh() {
    if (explainMissingDomains(*empty_, 2)) {
        stack_->setCurrentWidget(empty_);
        return;
    }
    reading_.start(
        tr("Reading the sweep"),
        [workspace = session().workspace(), name = name_, shown = shownState_](const Job& job) {
            Snapshot snapshot{sweepNames(workspace)};
            std::string state;
            if (!snapshot.names.empty()) {
                snapshot.name = std::ranges::count(snapshot.names, name) > 0 ? name : snapshot.names.back();
                const Sweep sweep = openSweep(workspace, snapshot.name);
                try {
                    snapshot.queued = isQueuedOnSlurm(sweep);
                } catch (const InputError& error) {
                    // The workspace was copied from a cluster to a machine without Slurm.
                    spdlog::debug("{}", error.what());
                }
                state = sweepStamp(workspace, sweep);
                if (state != shown) {
                    snapshot.report = reportSweep(workspace, sweep, job);
                }
            }
            return std::pair(std::move(snapshot), state);
        },
        [this](std::pair<Snapshot, std::string> read) {
            shownState_ = read.second;
            adopt(std::move(read.first));
        });
}

void ResultsPanel::adopt(Snapshot snapshot) {
    empty_->setMessage(tr("No sweep yet"),
                       tr("A sweep trains and scores many runs, and gives a table with their means over "
                          "seeds, as the papers do."),
                       tr("Design a sweep"), [this] { designSweep(); });
    stack_->setCurrentIndex(snapshot.names.empty() ? 0 : 1);
    name_ = snapshot.name;
    if (sweeps_->count() != std::ssize(snapshot.names) || snapshot.report) {
        sweeps_->clear();
        refill(*sweeps_, snapshot.names, name_);
    }
    design_->setEnabled(!launching_.isRunning());
    cancel_->setVisible(snapshot.queued);
    if (snapshot.report) {
        report_ = std::move(*snapshot.report);
        showTable();
        showPlot();
    }
    const bool incomplete = std::ranges::any_of(
        report_.rows, [](const ReportRow& row) { return row.runs.size() < row.plan.runs.size(); });
    finish_->setVisible(incomplete && !snapshot.queued && !launching_.isRunning());
}

void ResultsPanel::showTable() {
    const TextRows cells = reportCells(report_);
    QStringList header;
    std::ranges::transform(cells.front(), std::back_inserter(header), toQt);
    table_->setColumnCount(static_cast<int>(header.size()));
    table_->setRowCount(static_cast<int>(report_.rows.size()));
    table_->setHorizontalHeaderLabels(header);
    const auto alignmentOf = [](int column) {
        return Qt::AlignVCenter | (column < 2 ? Qt::AlignLeft : Qt::AlignRight);
    };
    for (int column = 0; column < header.size(); ++column) {
        table_->horizontalHeaderItem(column)->setTextAlignment(alignmentOf(column));
    }
    Scores scores;
    for (int row = 0; row < table_->rowCount(); ++row) {
        for (int column = 0; column < header.size(); ++column) {
            auto* cell = new QTableWidgetItem(toQt(cells[row + 1][column]));
            cell->setTextAlignment(alignmentOf(column));
            table_->setItem(row, column, cell);
        }
        table_->item(row, 0)->setIcon(colorDot(session().domainColor(report_.rows[row].plan.target)));
        for (const auto& [key, score] : report_.rows[row].scores) {
            scores[key] = score.mean;
        }
    }
    table_->resizeColumnsToContents();
    for (int column = 0; column < header.size(); ++column) {
        table_->setColumnWidth(column, table_->columnWidth(column) + 4);
    }
    title_->setText(translatedCoreText(report_.title));
    notes_->setText(toQt(joined(report_.notes, "\n")));
    refill(*score_, orderedKeys(scores), ciderKey, scoreTitle);
    refill(*setting_, sweptSettings(report_), "");
}

void ResultsPanel::showPlot() {
    plotArea_->setVisible(setting_->count() > 0);
    plot_->setReport(report_, setting_->currentText().toStdString(),
                     score_->currentData().toString().toStdString());
}

void ResultsPanel::openRuns(int row) {
    std::vector<std::string> runs = report_.rows.at(row).plan.runs;
    std::erase_if(runs, [&](const std::string& name) { return session().findRun(name) == nullptr; });
    const auto open = [this](const std::string& name) {
        session().setCurrentRun(name);
        const RunInfo* info = session().findRun(name);
        session().showPanel(info != nullptr && info->status.state == RunState::Finished ? "captions"
                                                                                        : "training");
    };
    if (runs.size() == 1) {
        open(runs.front());
    } else if (!runs.empty()) {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        for (const std::string& name : runs) {
            menu->addAction(plainButtonText(toQt(name)), this, [open, name] { open(name); });
        }
        menu->popup(
            table_->viewport()->mapToGlobal(table_->visualItemRect(table_->currentItem()).bottomLeft()));
    }
}

void ResultsPanel::designSweep() {
    auto* dialog = new SweepDialog(session(), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this,
            [this, dialog] { launch(dialog->sweep().name, dialog->sweep()); });
    dialog->open();
}

void ResultsPanel::launch(const std::string& name, const std::optional<Sweep>& fresh) {
    try {
        if (fresh) {
            saveSweep(*fresh);
        }
    } catch (const std::exception& error) {
        showErrorDialog(this, tr("The sweep cannot be saved"), toQt(error.what()));
        return;
    }
    name_ = name;
    launching_.start(
        tr("Running the sweep"),
        [workspace = session().workspace(), name, program = program_](const Job& job) {
            const Sweep sweep = bindSweep(workspace, openSweep(workspace, name), job);
            saveSweep(sweep);
            // A cluster's jobs are not waited for, so that they go on when the window closes.
            if (readOptions<LaunchOptions>(sweep.options).launcher == Launcher::Slurm) {
                submitToSlurm(workspace, sweep, program, job);
            } else {
                launchSweep(workspace, sweep, program, job);
            }
        },
        [this] { session().refreshRuns(); });
    requestRefresh();
}

void ResultsPanel::cancelJobs() {
    reading_.start(
        tr("Cancelling"),
        [workspace = session().workspace(), name = name_](const Job&) {
            cancelOnSlurm(openSweep(workspace, name));
        },
        [this] { requestRefresh(); });
}

void ResultsPanel::exportTable() {
    QString filter;
    fs::path file = QFileDialog::getSaveFileName(this, tr("Export table"), toQt(name_),
                                                 "Markdown (*.md);;LaTeX (*.tex);;CSV (*.csv)", &filter)
                        .toStdString();
    if (file.empty()) {
        return;
    }
    const std::map<std::string, std::string> texts{
        {".md", markdownReport(report_)}, {".tex", latexReport(report_)}, {".csv", csvReport(report_)}};
    try {
        if (!texts.contains(file.extension())) {
            file += filter.section('*', 1).chopped(1).toStdString();
            if (fs::exists(file)) {
                throw InputError(file, "exists. Choose it by its full name to replace it");
            }
        }
        writeFileAtomically(file, texts.at(file.extension()));
    } catch (const std::exception& error) {
        showErrorDialog(this, tr("The table cannot be saved"), toQt(error.what()));
    }
}

} // namespace crosscap

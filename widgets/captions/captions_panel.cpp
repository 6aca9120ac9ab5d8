#include "captions/captions_panel.h"

#include "captions/adaptation/adaptation_bar.h"
#include "captions/adaptation/critic_pane.h"
#include "captions/controls/dialogs.h"
#include "captions/controls/scope_bar.h"
#include "captions/controls/view_bar.h"
#include "captions/example_export.h"
#include "captions/table/caption_table.h"
#include "captions/table/score_header.h"
#include "captions/table/score_summary.h"
#include "common/controls/actions.h"
#include "common/controls/run_chooser.h"
#include "common/work/task_bar.h"
#include "evaluation/evaluation_import.h"
#include "inference/loose_images.h"
#include "support/strings.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QFileDialog>
#include <QMenu>
#include <QMimeData>

namespace crosscap {

using namespace captions;

namespace {

using Paths = std::vector<fs::path>;

Paths localFiles(const QMimeData& data) {
    Paths paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            paths.emplace_back(url.toLocalFile().toStdString());
        }
    }
    return paths;
}

/// Opens a file dialog without blocking.
QFileDialog* askForFiles(Panel& panel, const QString& title, const QString& filters,
                         QFileDialog::FileMode mode, std::function<void(const Paths&)> action) {
    auto* dialog = new QFileDialog(&panel, title, {}, filters);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(mode);
    dialog->setAcceptMode(mode == QFileDialog::AnyFile ? QFileDialog::AcceptSave : QFileDialog::AcceptOpen);
    QObject::connect(&panel.session(), &Session::workspaceChanged, dialog, &QDialog::reject);
    QObject::connect(dialog, &QFileDialog::filesSelected, &panel,
                     [action = std::move(action)](const QStringList& names) {
                         Paths paths;
                         for (const QString& name : names) {
                             paths.emplace_back(name.toStdString());
                         }
                         action(paths);
                     });
    QTimer::singleShot(0, dialog, qOverload<>(&QDialog::open));
    return dialog;
}

bool hasCaptions(const RunInfo* run) {
    return run != nullptr && (run->hasCheckpoint || run->status.state == RunState::Imported);
}

} // namespace

CaptionsPanel::CaptionsPanel(Session& session)
    : Panel(session, "captions", tr("Captions")), scopeBar_(new ScopeBar(session)), viewBar_(new ViewBar),
      table_(new CaptionTable(session, model_)), stack_(new QStackedWidget), empty_(new EmptyState),
      banner_(new Banner), add_(new QPushButton(tr("Add a column…"))),
      export_(new QPushButton(tr("Export starred…"))),
      oneReference_(new QAction(tr("Score against one reference at a time"), this)),
      imageText_(new QAction(tr("Also score against the pictures (ImageText)"), this)) {
    setAcceptDrops(true);
    banner_->setDismissable(true);
    stack_->addWidget(empty_);
    stack_->addWidget(table_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->addLayout(toolBar());
    auto* adaptation = new AdaptationBar(session);
    auto* critics = new CriticPane(session);
    layout->addWidget(adaptation);
    layout->addWidget(viewBar_);
    layout->addWidget(banner_);
    layout->addWidget(new TaskBar(fileTask_));
    layout->addWidget(new TaskBar(boardTask_));
    layout->addWidget(stack_, 1);
    layout->addWidget(critics);
    connect(adaptation, &AdaptationBar::columnsRequested, this, &CaptionsPanel::setColumns);
    connect(adaptation, &AdaptationBar::criticsToggled, critics, &QWidget::setVisible);
    connect(adaptation, &AdaptationBar::problemFound, this,
            [this](const QString& text) { banner_->showMessage(Tone::Warning, text); });
    offerImageAction(tr("Show its captions"));
    connectSignals();
    adoptWorkspace();
}

QLayout* CaptionsPanel::toolBar() {
    add_->setToolTip(tr("Put another run, checkpoint or decoder beside this one"));
    export_->setToolTip(tr("Save the starred rows as a figure or as one HTML page"));
    auto* row = new QHBoxLayout;
    row->addWidget(new RunChooser(session()));
    row->addWidget(add_);
    row->addSpacing(12);
    row->addWidget(scopeBar_);
    row->addStretch();
    row->addWidget(export_);
    row->addWidget(menuButton(moreMenu(), tr("More for captions")));
    return row;
}

QMenu* CaptionsPanel::moreMenu() {
    auto* menu = new QMenu(this);
    QAction* caption = menu->addAction(tr("Caption pictures…"), this, [this] {
        askForFiles(*this, tr("Pictures to caption"), {}, QFileDialog::ExistingFiles,
                    [this](const Paths& paths) { captionFiles(paths); });
    });
    QAction* results = menu->addAction(tr("Import COCO results as a run…"), this, [this] {
        askForFiles(*this, tr("COCO results file"), tr("JSON (*.json *.jsonl);;All files (*)"),
                    QFileDialog::ExistingFile,
                    [this](const Paths& paths) { importResultsFile(paths.at(0)); });
    });
    menu->addSeparator();
    for (QAction* option : {oneReference_, imageText_}) {
        option->setCheckable(true);
        menu->addAction(option);
        connect(option, &QAction::toggled, this, &CaptionsPanel::requestRefresh);
    }
    QAction* again = menu->addAction(tr("Caption and score again"), this, [this] { load(Reuse::Nothing); });
    connect(menu, &QMenu::aboutToShow, this, [this, caption, results, again] {
        results->setEnabled(!session().domains().empty());
        caption->setEnabled(hasCaptions(session().currentRun()));
        again->setEnabled(caption->isEnabled());
    });
    return menu;
}

void CaptionsPanel::connectSignals() {
    connect(&session(), &Session::workspaceChanged, this, &CaptionsPanel::adoptWorkspace);
    connect(&session(), &Session::runsChanged, this, &CaptionsPanel::requestRefresh);
    connect(&session(), &Session::currentRunChanged, this, &CaptionsPanel::requestRefresh);
    connect(&session(), &Session::domainsChanged, this, [this] { requested_.reset(); });
    connect(&session(), &Session::imageSelected, this,
            [this](const ImageRef& image) { table_->reveal(image.domain + '/' + image.id); });
    connect(scopeBar_, &ScopeBar::changed, this, &CaptionsPanel::requestRefresh);
    connect(viewBar_, &ViewBar::changed, this, &CaptionsPanel::applyView);
    connect(add_, &QPushButton::clicked, this, [this] { askForColumn({}); });
    connect(export_, &QPushButton::clicked, this, &CaptionsPanel::askForExport);
    connect(&model_, &CaptionModel::starsNotSaved, this, [this](const QString& cause) {
        banner_->showMessage(Tone::Error, tr("The stars were not saved: %1").arg(cause));
    });
    connect(&boardTask_, &Task::failed, this,
            [this] { showMessage(tr("There are no captions to show"), {}); });
    connect(&boardTask_, &Task::cancelled, this, [this] {
        if (model_.board()) {
            requested_ = model_.board()->request;
            columns_ = requested_->columns;
        } else {
            showMessage(tr("Captioning was cancelled"), {});
        }
    });

    const ScoreHeader* header = &table_->header();
    connect(header, &ScoreHeader::detailsRequested, this,
            [this](std::size_t column) { (new ScoreDialog(*model_.board(), column, this))->show(); });
    connect(header, &ScoreHeader::editRequested, this, [this](std::size_t column) { askForColumn(column); });
    connect(header, &ScoreHeader::spiceRequested, this, &CaptionsPanel::askForSpice);
    connect(header, &ScoreHeader::removalRequested, this, [this](std::size_t column) {
        std::vector<ColumnChoice> columns = model_.board()->request.columns;
        columns.erase(columns.begin() + static_cast<std::ptrdiff_t>(column));
        setColumns(std::move(columns));
    });
}

void CaptionsPanel::adoptWorkspace() {
    boardTask_.cancel();
    fileTask_.cancel();
    banner_->clear();
    columns_.assign(1, {});
    requested_.reset();
    wanted_.reset();
    showBoard(nullptr);
    viewBar_->clearFilters();
    model_.setStars({});
    try {
        if (session().hasWorkspace()) {
            model_.setStars(Stars(session().workspace().folder()));
        }
    } catch (const std::runtime_error& error) {
        banner_->showMessage(Tone::Error, tr("Stars are not saved until this file is mended or deleted: %1")
                                              .arg(QString::fromUtf8(error.what())));
    }
    requestRefresh();
}

void CaptionsPanel::refresh() {
    const bool ready = hasCaptions(session().currentRun());
    add_->setEnabled(ready);
    scopeBar_->setEnabled(ready);
    if (!ready) {
        boardTask_.cancel();
        requested_.reset();
        showBoard(nullptr);
        explainNothingToShow();
    } else if (request() != requested_) {
        load(Reuse::StoredScores);
    }
}

void CaptionsPanel::explainNothingToShow() {
    if (explainMissingDomains(*empty_) || explainMissingRun(*empty_)) {
        return;
    }
    const RunInfo& run = *session().currentRun();
    empty_->setMessage(tr("%1 has no checkpoint yet").arg(toQt(run.run.name())),
                       run.status.state == RunState::Running ? tr("Its captions appear here once it has one.")
                                                             : tr("Train it further, or choose another run."),
                       tr("Go to Training"), [this] { session().showPanel("training"); });
}

BoardRequest CaptionsPanel::request() {
    const Run& first = session().currentRun()->run;
    if (columns_.front().run != first.name()) {
        // A run that is already a column changes places with the first.
        const auto shown = std::ranges::find(columns_, first.name(), &ColumnChoice::run);
        if (shown == columns_.end()) {
            columns_.front() = {first.name()};
        } else {
            std::swap(columns_.front(), *shown);
        }
    }
    const auto target = first.settings().find("target");
    BoardRequest request{
        scopeBar_->scope(target == first.settings().end() ? "" : settingText(target->second))};
    request.scope.oneReference = oneReference_->isChecked();
    request.scope.imageText = imageText_->isChecked();
    for (const ColumnChoice& column : columns_) {
        if (const RunInfo* run = session().findRun(column.run)) {
            request.columns.push_back(column);
            request.states.push_back(run->status.state);
        }
    }
    return request;
}

void CaptionsPanel::load(Reuse reuse) {
    if (!hasCaptions(session().currentRun())) {
        return;
    }
    requested_ = request();
    const std::shared_ptr<const Board> previous = model_.board();
    if (!previous || previous->request.scope != requested_->scope ||
        previous->request.columns.front() != requested_->columns.front()) {
        showBoard(nullptr);
        empty_->setMessage(tr("Captioning and scoring…"), {});
    }
    boardTask_.start(
        tr("Captioning and scoring"),
        [workspace = session().workspace(), request = *requested_, previous, reuse](const Job& job) {
            return loadBoard(workspace, request, previous.get(), reuse, job);
        },
        [this](const std::shared_ptr<const Board>& board) {
            if (board->rows.empty()) {
                const BoardColumn& first = board->columns.front();
                showMessage(tr("There are no captions to show"),
                            first.evaluation ? toQt(joined(first.evaluation->notes, " ")) : first.error);
            } else {
                showBoard(board);
            }
            showWantedImage();
        });
}

void CaptionsPanel::showBoard(std::shared_ptr<const Board> board) {
    stack_->setCurrentWidget(board ? static_cast<QWidget*>(table_) : empty_);
    viewBar_->setVisible(board != nullptr);
    export_->setEnabled(board != nullptr);
    if (board) {
        viewBar_->offer(*board);
    }
    model_.show(std::move(board), viewBar_->view());
    if (const std::optional<ImageRef>& image = session().selectedImage()) {
        table_->reveal(image->domain + '/' + image->id);
    }
}

void CaptionsPanel::showMessage(const QString& title, const QString& explanation) {
    showBoard(nullptr);
    empty_->setMessage(title, explanation, tr("Try again"), [this] { load(Reuse::Nothing); });
}

void CaptionsPanel::applyView() {
    model_.show(model_.board(), viewBar_->view());
    table_->scrollToTop();
}

void CaptionsPanel::revealImage(const ImageRef& image) {
    wanted_ = image;
    if (!boardTask_.isRunning()) {
        showWantedImage();
    }
}

void CaptionsPanel::showWantedImage() {
    const std::optional<ImageRef> image = std::exchange(wanted_, {});
    if (!image || !hasCaptions(session().currentRun())) {
        return;
    }
    viewBar_->clearFilters();
    const std::shared_ptr<const Domain> domain = session().domain(image->domain);
    const std::optional<std::size_t> index = domain ? indexOfItem(*domain, image->id) : std::nullopt;
    if (index && !table_->reveal(DomainImage{domain, *index}.key())) {
        scopeBar_->pick({{domain, *index}});
    }
}

void CaptionsPanel::addColumn(const ColumnChoice& choice) {
    columns_.push_back(choice);
    requestRefresh();
}

void CaptionsPanel::setColumns(std::vector<ColumnChoice> columns) {
    columns_ = std::move(columns);
    session().setCurrentRun(columns_.front().run);
    requestRefresh();
}

void CaptionsPanel::askForColumn(std::optional<std::size_t> replaced) {
    const std::vector<ColumnChoice> shown = replaced ? model_.board()->request.columns : columns_;
    ColumnChoice suggested = shown[replaced.value_or(0)];
    for (const RunInfo& info : session().runs()) {
        if (!replaced && hasCaptions(&info) &&
            std::ranges::count(shown, info.run.name(), &ColumnChoice::run) == 0) {
            suggested = {info.run.name()};
        }
    }
    auto* dialog = new ColumnDialog(session(), suggested, this);
    connect(dialog, &QDialog::accepted, this, [this, dialog, shown, replaced] {
        std::vector<ColumnChoice> columns = shown;
        (replaced ? columns[*replaced] : columns.emplace_back()) = dialog->choice();
        setColumns(std::move(columns));
    });
    dialog->open();
}

void CaptionsPanel::captionFiles(const Paths& paths) {
    if (!hasCaptions(session().currentRun())) {
        banner_->showMessage(Tone::Warning, tr("Captioning a picture needs a trained run."));
        return;
    }
    fileTask_.start(
        tr("Reading the pictures"),
        [paths](const Job&) { return std::make_shared<const Domain>(looseImages(paths)); },
        [this](const std::shared_ptr<const Domain>& pictures) {
            std::vector<DomainImage> images;
            images.reserve(pictures->items.size());
            for (std::size_t index = 0; index < pictures->items.size(); ++index) {
                images.push_back({pictures, index});
            }
            const std::vector<std::string>& skipped = pictures->warnings;
            banner_->showMessage(Tone::Warning, skipped.empty() ? QString()
                                                                : tr("Files skipped: %1. The first is %2")
                                                                      .arg(skipped.size())
                                                                      .arg(toQt(skipped.front())));
            viewBar_->clearFilters();
            scopeBar_->pick(images);
        });
}

void CaptionsPanel::importResultsFile(const fs::path& file) {
    auto* dialog = new ImportResultsDialog(session(), file, this);
    connect(dialog, &ImportResultsDialog::imported, this,
            [this](const std::string& run, const QString& warnings) {
                banner_->showMessage(Tone::Warning, warnings);
                if (hasCaptions(session().currentRun())) {
                    addColumn({run});
                } else {
                    session().setCurrentRun(run);
                }
                session().refreshRuns();
            });
    dialog->open();
}

void CaptionsPanel::askForSpice(std::size_t column) {
    const auto evaluation = model_.board()->columns[column].evaluation;
    const auto import = [this, evaluation](const Paths& paths) {
        fileTask_.start(
            tr("Importing SPICE"),
            [evaluation, file = paths.at(0)](const Job&) {
                Evaluation stored = *evaluation;
                importOfficialSpice(stored, file);
            },
            [this] {
                showBoard(nullptr);
                load(Reuse::StoredScores);
            });
    };
    askForFiles(*this, tr("The official scorer's SPICE output"), tr("JSON (*.json);;All files (*)"),
                QFileDialog::ExistingFile, import);
}

void CaptionsPanel::askForExport() {
    if (model_.starredRows().empty()) {
        banner_->showMessage(Tone::Info,
                             tr("Star some rows first: click the star under a picture, or press Space."));
        return;
    }
    QFileDialog* dialog = askForFiles(
        *this, tr("Export the starred examples"), "PDF (*.pdf);;SVG (*.svg);;PNG (*.png);;HTML (*.html)",
        QFileDialog::AnyFile, [this](const Paths& paths) { exportStarred(paths.at(0)); });
    dialog->setDefaultSuffix("pdf");
    dialog->selectFile("captions");
    connect(dialog, &QFileDialog::filterSelected, dialog, [dialog](const QString& filter) {
        dialog->setDefaultSuffix(filter.section(' ', 0, 0).toLower());
    });
}

void CaptionsPanel::exportStarred(const fs::path& file) {
    const Examples examples{model_.board(), model_.starredRows(), model_.view().key, font()};
    if (!examples.rows.empty()) {
        fileTask_.start(
            tr("Exporting"), [file, examples](const Job& job) { writeExamples(file, examples, job); },
            [this, file] { banner_->showMessage(Tone::Success, tr("Saved %1").arg(toQt(file))); });
    }
}

void CaptionsPanel::dragEnterEvent(QDragEnterEvent* event) {
    if (!session().domains().empty() && !localFiles(*event->mimeData()).empty()) {
        event->setDropAction(Qt::CopyAction); // after a move, the file manager would delete the file
        event->accept();
    }
}

void CaptionsPanel::dropEvent(QDropEvent* event) {
    const Paths paths = localFiles(*event->mimeData());
    event->setDropAction(Qt::CopyAction);
    event->accept();
    if (paths.size() == 1 && lowerAscii(paths.front().extension().string()).starts_with(".json")) {
        importResultsFile(paths.front());
    } else {
        captionFiles(paths);
    }
}

} // namespace crosscap

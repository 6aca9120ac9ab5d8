#include "captions/captions_panel.h"

#include "captions/adaptation/adaptation_bar.h"
#include "captions/adaptation/critic_pane.h"
#include "captions/controls/dialogs.h"
#include "captions/controls/scope_bar.h"
#include "captions/controls/view_bar.h"
#include "captions/failures/failures_page.h"
#include "captions/table/caption_table.h"
#include "captions/table/score_header.h"
#include "captions/table/score_summary.h"
#include "common/controls/actions.h"
#include "common/controls/file_dialogs.h"
#include "common/controls/run_chooser.h"
#include "common/controls/server_dialog.h"
#include "common/work/task_bar.h"
#include "evaluation/evaluation_import.h"
#include "inference/loose_images.h"
#include "support/strings.h"

#include <QBoxLayout>
#include <QDropEvent>
#include <QMenu>

namespace crosscap {

using namespace captions;

namespace {

using Paths = std::vector<fs::path>;

bool hasCaptions(const RunInfo* run) {
    return run != nullptr && run->hasCaptions();
}

QString starHint() {
    return CaptionsPanel::tr("Star some rows first: click the star under a picture, or press Space.");
}

} // namespace

CaptionsPanel::CaptionsPanel(Session& session)
    : Panel(session, "captions", tr("Captions")), scopeBar_(new ScopeBar(session)), viewBar_(new ViewBar),
      table_(new CaptionTable(session, model_)), failures_(new FailuresPage(session)),
      stack_(new QStackedWidget), empty_(new EmptyState), banner_(new Banner),
      add_(new QPushButton(tr("Add a column…"))), export_(new QPushButton(tr("Export starred…"))),
      oneReference_(new QAction(tr("Score against one reference at a time"), this)),
      imageText_(new QAction(tr("Also score against the pictures (ImageText)"), this)),
      chooser_(new RunChooser(session, RunChooser::Mode::Shown)), adaptation_(new AdaptationBar(session)),
      critics_(new CriticPane(session)), columns_(session) {
    setAcceptDrops(true);
    banner_->setDismissable(true);
    stack_->addWidget(empty_);
    stack_->addWidget(pages_);
    addPages();
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->addLayout(toolBar());
    layout->addWidget(adaptation_);
    layout->addWidget(stack_, 1);
    layout->addWidget(banner_);
    layout->addWidget(new TaskBar(fileTask_));
    layout->addWidget(new TaskBar(boardTask_));
    connect(adaptation_, &AdaptationBar::columnsRequested, &columns_, &ColumnList::add);
    connect(adaptation_, &AdaptationBar::criticsToggled, critics_, &QWidget::setVisible);
    connect(adaptation_, &AdaptationBar::problemFound, this,
            [this](const QString& text) { banner_->showMessage(Tone::Warning, text); });
    offerImageAction(tr("Show its captions"));
    connectSignals();
    adoptWorkspace();
}

void CaptionsPanel::addPages() {
    auto* rows = new QWidget;
    auto* layout = new QVBoxLayout(rows);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addWidget(viewBar_);
    layout->addWidget(table_, 1);
    layout->addWidget(critics_);
    pages_->setDocumentMode(true);
    pages_->setAccessibleName(tr("Pages of Captions"));
    pages_->addTab(rows, tr("Side by side"));
    pages_->addTab(failures_, failures_->windowTitle());
    connect(failures_, &FailuresPage::rowsRequested, this,
            [this](const QString& title, const std::set<std::string>& keys) {
                viewBar_->showOnly(title, keys);
                pages_->setCurrentIndex(0);
            });
}

QLayout* CaptionsPanel::toolBar() {
    add_->setToolTip(tr("Put another run, checkpoint or decoder beside this one"));
    export_->setToolTip(tr("Save the starred rows as a figure or as one HTML page"));
    auto* row = new QHBoxLayout;
    row->addWidget(chooser_);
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
        askForPaths(session(), this, tr("Pictures to caption"), {}, QFileDialog::ExistingFiles,
                    [this](const Paths& paths) { captionFiles(paths); });
    });
    QAction* results = menu->addAction(tr("Import COCO results as a run…"), this, [this] {
        askForPaths(session(), this, tr("COCO results file"), tr("JSON (*.json *.jsonl);;All files (*)"),
                    QFileDialog::ExistingFile,
                    [this](const Paths& paths) { importResultsFile(paths.at(0)); });
    });
    QAction* server = menu->addAction(tr("Add a server as a run…"), this, [this] {
        auto* dialog = new ServerDialog(session(), {}, this);
        connect(dialog, &ServerDialog::added, this, [this](const std::string& run) { addColumn({run}); });
        dialog->open();
    });
    QAction* review =
        menu->addAction(tr("Correct and save these captions"), this, &CaptionsPanel::sendToReview);
    menu->addSeparator();
    for (QAction* option : {oneReference_, imageText_}) {
        option->setCheckable(true);
        menu->addAction(option);
        connect(option, &QAction::toggled, this, &CaptionsPanel::requestRefresh);
    }
    QAction* again = menu->addAction(tr("Caption and score again"), this, [this] { load(Reuse::Nothing); });
    connect(menu, &QMenu::aboutToShow, this, [this, caption, results, server, review, again] {
        server->setEnabled(session().hasWorkspace());
        review->setEnabled(model_.board() != nullptr && firstRun() != nullptr);
        results->setEnabled(!session().domains().empty());
        caption->setEnabled(hasCaptions(firstRun()));
        again->setEnabled(caption->isEnabled());
    });
    return menu;
}

void CaptionsPanel::connectSignals() {
    connect(&session(), &Session::workspaceChanged, this, &CaptionsPanel::adoptWorkspace);
    connect(&session(), &Session::runsChanged, this, &CaptionsPanel::requestRefresh);
    connect(&session(), &Session::currentRunChanged, this, &CaptionsPanel::requestRefresh);
    connect(&columns_, &ColumnList::changed, this, &CaptionsPanel::requestRefresh);
    connect(chooser_, &QComboBox::activated, this, [this] {
        const std::string run = chooser_->runName();
        columns_.replaceFirst(run);
        session().setCurrentRun(run);
    });
    connect(&model_, &CaptionModel::marksChanged, this,
            [this] { session().memory().keep("hidden_marks", model_.hiddenMarks()); });
    connect(&model_, &CaptionModel::starToggled, this, [this] {
        if (banner_->text() == starHint()) {
            banner_->clear();
        }
    });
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
            columns_.set(requested_->columns);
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
        columns_.set(std::move(columns));
    });
}

void CaptionsPanel::adoptWorkspace() {
    showBoard(nullptr);
    boardTask_.cancel();
    fileTask_.cancel();
    banner_->clear();
    requested_.reset();
    wanted_.reset();
    Marks hidden{Mark::Unsure, Mark::Differs, Mark::Unknown}; // all at once would mark most words
    session().memory().recall("hidden_marks", [&](const Json& kept) { kept.get_to(hidden); });
    model_.setHiddenMarks(hidden);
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
    const bool ready = hasCaptions(firstRun());
    const std::string first = firstRun() != nullptr ? firstRun()->run.name() : "";
    chooser_->showRun(first);
    adaptation_->showRun(first);
    critics_->setRun(first);
    add_->setEnabled(ready);
    scopeBar_->setEnabled(ready);
    if (!ready) {
        showBoard(nullptr);
        boardTask_.cancel();
        requested_.reset();
        explainNothingToShow();
    } else if (request() != requested_) {
        load(Reuse::StoredScores);
    }
}

void CaptionsPanel::explainNothingToShow() {
    if (explainMissingDomains(*empty_) || explainMissingRun(*empty_)) {
        return;
    }
    const RunInfo& run = firstRun() != nullptr ? *firstRun() : *session().currentRun();
    empty_->setMessage(tr("%1 has no checkpoint yet").arg(toQt(run.run.name())),
                       run.status.state == RunState::Running ? tr("Its captions appear here once it has one.")
                                                             : tr("Train it further, or choose another run."),
                       tr("Go to Training"), [this] { session().showPanel("training"); });
}

const RunInfo* CaptionsPanel::firstRun() const {
    return columns_.shown().empty() ? nullptr : session().findRun(columns_.shown().front().run);
}

BoardRequest CaptionsPanel::request() {
    const Run& first = firstRun()->run;
    const auto target = first.settings().find("target");
    BoardRequest request{
        scopeBar_->scope(target == first.settings().end() ? "" : settingText(target->second))};
    request.scope.oneReference = oneReference_->isChecked();
    request.scope.imageText = imageText_->isChecked();
    for (const ColumnChoice& column : columns_.shown()) {
        if (const RunInfo* run = session().findRun(column.run)) {
            request.columns.push_back(column);
            request.states.push_back(run->status.state);
        }
    }
    return request;
}

void CaptionsPanel::load(Reuse reuse) {
    if (!hasCaptions(firstRun())) {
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
    stack_->setCurrentWidget(board ? static_cast<QWidget*>(pages_) : empty_);
    failures_->setBoard(board);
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
    pages_->setCurrentIndex(0);
    if (!boardTask_.isRunning()) {
        showWantedImage();
    }
}

void CaptionsPanel::showWantedImage() {
    const std::optional<ImageRef> image = std::exchange(wanted_, {});
    if (!image || !hasCaptions(firstRun())) {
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
    columns_.add({choice});
}

void CaptionsPanel::askForColumn(std::optional<std::size_t> replaced) {
    const std::vector<ColumnChoice> shown = replaced ? model_.board()->request.columns : columns_.shown();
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
        columns_.set(std::move(columns));
    });
    dialog->open();
}

void CaptionsPanel::captionFiles(const Paths& paths) {
    if (!hasCaptions(firstRun())) {
        session().showReview({paths});
        return;
    }
    fileTask_.start(
        tr("Reading the pictures"),
        [paths](const Job& job) { return std::make_shared<const Domain>(looseImages(paths, job)); },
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
                addColumn({run});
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
    askForPaths(session(), this, tr("The official scorer's SPICE output"), tr("JSON (*.json);;All files (*)"),
                QFileDialog::ExistingFile, import);
}

void CaptionsPanel::askForExport() {
    if (model_.starredRows().empty()) {
        banner_->showMessage(Tone::Info, starHint());
        return;
    }
    auto* dialog = new FigureDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    offerExampleChoices(*dialog, *model_.board());
    dialog->setPreview(
        [examples = starredExamples()](const FigureChoice& choice) { return previewOf(examples, choice); });
    connect(&session(), &Session::workspaceChanged, dialog, &QDialog::reject);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        const FigureChoice choice = dialog->choice();
        if (const QString file = askForSaveFile(this, tr("Export the starred examples"), "captions",
                                                {"pdf", "svg", "png", "html"});
            !file.isEmpty()) {
            exportStarred(file.toStdString(), choice);
        }
    });
    dialog->open();
}

Examples CaptionsPanel::starredExamples() const {
    return {model_.board(), model_.starredRows(), model_.view().key, model_.hiddenMarks()};
}

void CaptionsPanel::exportStarred(const fs::path& file, const FigureChoice& choice) {
    if (const Examples examples = starredExamples(); !examples.rows.empty()) {
        fileTask_.start(
            tr("Exporting"),
            [file, examples, choice](const Job& job) { writeExamples(file, examples, choice, job); },
            [this, file] { banner_->showMessage(Tone::Success, tr("Saved %1").arg(toQt(file))); });
    }
}

void CaptionsPanel::sendToReview() {
    const Scope& scope = model_.board()->request.scope;
    ReviewRequest request{.domain = scope.domain,
                          .run =
                              firstRun()->run.plan().kind == RunKind::Imported ? "" : firstRun()->run.name()};
    for (const DomainImage& image : scope.images) {
        request.paths.push_back(image.item().file);
    }
    session().showReview(request);
}

void CaptionsPanel::dragEnterEvent(QDragEnterEvent* event) {
    if (session().hasWorkspace() && !localPaths(*event->mimeData()).empty()) {
        event->setDropAction(Qt::CopyAction); // after a move, the file manager would delete the file
        event->accept();
    }
}

void CaptionsPanel::dropEvent(QDropEvent* event) {
    const Paths paths = localPaths(*event->mimeData());
    event->setDropAction(Qt::CopyAction);
    event->accept();
    if (paths.size() == 1 && lowerAscii(paths.front().extension().string()).starts_with(".json")) {
        importResultsFile(paths.front());
    } else {
        captionFiles(paths);
    }
}

} // namespace crosscap

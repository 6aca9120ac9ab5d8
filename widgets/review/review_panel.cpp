#include "review/review_panel.h"

#include "common/controls/controls.h"
#include "common/controls/file_dialogs.h"
#include "common/style/colors.h"
#include "common/work/task_bar.h"
#include "review/caption_editor.h"
#include "review/drafting.h"
#include "review/effort_plot.h"
#include "review/find_bar.h"
#include "review/review_list.h"
#include "review/review_writing.h"
#include "review/save_dialog.h"
#include "review/source_chooser.h"
#include "review/teach_dialog.h"
#include "review/writer_dialog.h"

#include <QApplication>
#include <QDropEvent>
#include <QSplitter>

#include <spdlog/spdlog.h>

namespace crosscap {

ReviewPanel::ReviewPanel(Session& session)
    : Panel(session, "review", tr("Review")), sources_(new SourceChooser(session, model_)),
      count_(new ElidedLabel({}, TextStyle::Muted)), caption_(new QPushButton(tr("Caption…"))),
      save_(primaryButton(tr("Save…"))), fineTune_(new QPushButton(tr("Fine-tune…"))),
      drafting_(new Drafting(session, model_, this)), find_(new FindBar(session, model_)),
      list_(new ReviewList(session, model_)), editor_(new CaptionEditor(session, model_)) {
    setAcceptDrops(true);
    setFocusProxy(editor_);
    banner_->setDismissable(true);
    empty_->setMessage(tr("Caption, correct and save"),
                       tr("Drop a folder of pictures here. A pretrained model captions them, with no "
                          "training. To find wrong captions in a data set, choose its domain above."),
                       tr("Choose a folder…"), [this] { askForFolder(); });
    stack_->addWidget(empty_);
    stack_->addWidget(createContent());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->addLayout(createTools());
    layout->addWidget(stack_, 1);
    layout->addWidget(notSaved_);
    layout->addWidget(banner_);
    layout->addWidget(new TaskBar(openTask_));
    offerImageAction(tr("Correct its captions"));
    session.undoGroup().addStack(&model_.undoStack());
    connectSignals();
    adoptWorkspace();
}

ReviewPanel::~ReviewPanel() {
    model_.finishChange();
    delete stack_; // its views use the model to their end
}

QLayout* ReviewPanel::createTools() {
    auto* folder = new QPushButton(tr("Folder…"));
    connect(folder, &QPushButton::clicked, this, &ReviewPanel::askForFolder);
    save_->setToolTip(tr("Ctrl+S. Your edits are kept in the workspace anyway."));
    caption_->setToolTip(
        tr("Choose the model, the prompt and the style, and caption the pictures that are shown"));
    fineTune_->setToolTip(tr("Teach the model with the captions that you edited or accepted"));
    auto* row = new QHBoxLayout;
    row->addWidget(sources_);
    row->addWidget(folder);
    row->addWidget(count_, 1);
    row->addWidget(caption_);
    row->addWidget(fineTune_);
    row->addWidget(save_);
    return row;
}

QWidget* ReviewPanel::createContent() {
    auto* left = new QWidget;
    auto* column = new QVBoxLayout(left);
    column->setContentsMargins({});
    column->addWidget(find_->rewordingBox());
    column->addWidget(list_, 1);
    column->addWidget(new EffortPlot(model_));
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(12);
    splitter->addWidget(left);
    splitter->addWidget(editor_);
    splitter->setSizes({400, 700});
    connect(find_, &FindBar::gridChosen, splitter, [this, splitter](bool isGrid) {
        list_->showAsGrid(isGrid);
        splitter->setSizes({isGrid ? 1000 : 400, 700});
    });
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins({});
    layout->addWidget(find_);
    layout->addWidget(splitter, 1);
    layout->addWidget(new TaskBar(drafting_->task()));
    return content;
}

void ReviewPanel::connectSignals() {
    connect(&session(), &Session::workspaceChanged, this, &ReviewPanel::adoptWorkspace);
    connect(&session(), &Session::runsChanged, this, &ReviewPanel::useTaughtRun);
    connect(&session(), &Session::reviewRequested, this, &ReviewPanel::openRequest);
    connect(sources_, &SourceChooser::chosen, this, [this](const std::string& name, bool isDomain) {
        open([name = name, isDomain](const Workspace& workspace) {
            return isDomain ? reviewOfDomain(workspace, name) : name;
        });
    });
    connect(&openTask_, &Task::failed, sources_, &SourceChooser::relist);
    connect(save_, &QPushButton::clicked, this, &ReviewPanel::askToSave);
    connect(fineTune_, &QPushButton::clicked, this, &ReviewPanel::fineTune);
    connect(list_, &ReviewList::currentEntryChanged, this, &ReviewPanel::showCurrent);
    connect(caption_, &QPushButton::clicked, this, [this] { askToCaption(model_.entries()); });
    connect(editor_, &CaptionEditor::rejectRequested, this, &ReviewPanel::rejectAndGoOn);
    connect(editor_, &CaptionEditor::flagRequested, this, [this] { model_.toggleFlag(chosenEntries()); });
    connect(list_, &QAbstractItemView::clicked, editor_, qOverload<>(&QWidget::setFocus));
    connect(editor_, &CaptionEditor::acceptRequested, this, &ReviewPanel::acceptAndGoOn);
    connect(list_, &ReviewList::acceptRequested, this, &ReviewPanel::acceptAndGoOn);
    connect(find_, &FindBar::rowsChanged, this, &ReviewPanel::showRows);
    connect(find_, &FindBar::replaced, this, [this](std::size_t captions) {
        banner_->showMessage(Tone::Info, tr("Changed %1 captions. Ctrl+Z takes that back.")
                                             .arg(countText(static_cast<std::int64_t>(captions))));
        editor_->setFocus();
    });
    connect(&model_, &ReviewModel::captionsChanged, this, &ReviewPanel::showCount);
    connect(&model_, &ReviewModel::revisited, this, &ReviewPanel::goToEntry);
    connect(&model_, &ReviewModel::savingFailed, this, [this](const QString& cause) {
        notSaved_->showMessage(Tone::Error,
                               cause.isEmpty() ? cause : tr("The change was not kept: %1").arg(cause));
    });
    // Beside another panel, Undo belongs to the one that was used last.
    connect(qApp, &QApplication::focusChanged, this, [this](const QWidget*, const QWidget* now) {
        if (now != nullptr && now->window() == window() && !now->inherits("QMenuBar")) {
            (isAncestorOf(now) ? model_.undoStack() : session().undoStack()).setActive();
        }
    });
}

void ReviewPanel::adoptWorkspace() {
    openTask_.cancel();
    taught_.reset();
    lastStyle_ = {};
    recalled_ = false;
    showReview(nullptr);
    requestRefresh();
}

void ReviewPanel::refresh() {
    if (!session().hasWorkspace() || std::exchange(recalled_, true)) {
        return;
    }
    session().memory().recall("review", [this](const Json& kept) {
        const std::string name = kept.at("name");
        const auto order =
            static_cast<ReviewOrder>(kept.at("order").get<std::size_t>() % reviewOrderNames.size());
        const auto only = static_cast<Only>(
            std::min(kept.at("only").get<unsigned>(), static_cast<unsigned>(Only::Rejected)));
        if (std::ranges::count(reviewNames(session().workspace()), name) > 0) {
            open([name = std::string(name)](const Workspace&) { return name; },
                 [this, order, only, entry = kept.at("entry").get<std::size_t>()] {
                     find_->restart(order, only);
                     goToEntry(entry);
                 });
        }
    });
}

void ReviewPanel::askForFolder() {
    askForPaths(session(), this, tr("A folder of pictures"), {}, QFileDialog::Directory,
                [this](const std::vector<fs::path>& paths) { openRequest({paths}); });
}

void ReviewPanel::openRequest(const ReviewRequest& request) {
    open(
        [request](const Workspace& workspace) {
            return request.domain.empty() ? reviewOfPictures(workspace, request.paths)
                                          : reviewOfDomain(workspace, request.domain);
        },
        [this, run = request.run] {
            std::vector<std::size_t> entries = model_.entries();
            if (run.empty()) {
                std::erase_if(entries, [this](std::size_t entry) {
                    const ListedCaption caption = model_.review()->caption(entry);
                    return !caption.text.empty() || caption.doubt == Doubt::Unreadable ||
                           model_.review()->correction(entry);
                });
            }
            if (!entries.empty()) {
                askToCaption(std::move(entries), run);
            }
        });
}

void ReviewPanel::askToCaption(std::vector<std::size_t> entries, const std::string& run) {
    const Review& review = *model_.review();
    WriterChoice first = presentWriter(session().workspace(), review);
    if (!run.empty()) {
        first = {.run = run, .style = first.style};
    }
    // A team's next folder is most likely in the same style.
    if (review.file().domain.empty() && review.file().columns.empty() && review.file().style.empty() &&
        lastStyle_.isSet()) {
        first.style = lastStyle_;
    }
    auto* dialog = new WriterDialog(session(), model_, first, entries.size(), this);
    connect(dialog, &WriterDialog::captionPressed, this,
            [this, entries = std::move(entries)](const WriterChoice& choice) {
                drafting_->start(choice, entries);
                editor_->setFocus();
            });
    dialog->open();
}

void ReviewPanel::revealImage(const ImageRef& image) {
    const auto reveal = [this, id = image.id] {
        const auto entries = std::views::iota(std::size_t{0}, model_.review()->size());
        const auto found = std::ranges::find(entries, id, [this](std::size_t entry) -> const std::string& {
            return model_.review()->item(entry).id;
        });
        if (found != entries.end()) {
            goToEntry(*found);
        }
    };
    if (model_.review() != nullptr && model_.review()->file().domain == image.domain) {
        reveal();
    } else {
        open(
            [domain = image.domain](const Workspace& workspace) { return reviewOfDomain(workspace, domain); },
            reveal);
    }
}

void ReviewPanel::open(Finder find, std::function<void()> then) {
    recalled_ = true;
    // The review that shows may be the one that is read anew, which would miss what is typed meanwhile.
    showReview(nullptr);
    openTask_.start(
        tr("Reading the pictures"),
        [workspace = session().workspace(), find = std::move(find)](const Job& job) {
            return std::make_shared<Review>(workspace, find(workspace), job);
        },
        [this, then = std::move(then)](std::shared_ptr<Review> review) {
            showReview(std::move(review));
            if (then) {
                then();
            }
        });
}

void ReviewPanel::showReview(std::shared_ptr<Review> review) {
    drafting_->task().cancel();
    if (model_.review() != nullptr && model_.review()->file().domain.empty()) {
        lastStyle_ = model_.review()->style().style();
    }
    banner_->clear();
    entry_.reset();
    editor_->showEntry({});
    model_.setReview(std::move(review));
    const Review* shown = model_.review();
    stack_->setCurrentIndex(shown != nullptr ? 1 : 0);
    save_->setEnabled(shown != nullptr);
    caption_->setEnabled(shown != nullptr);
    find_->restart(ReviewOrder::Name, Only::All);
    sources_->relist();
    showRows(true);
    if (shown == nullptr) {
        return;
    }
    if (const std::vector<std::string>& skipped = shown->pictures()->warnings;
        !skipped.empty() && shown->file().domain.empty()) {
        banner_->showMessage(Tone::Warning, tr("Files skipped: %1. The first is %2")
                                                .arg(QString::number(skipped.size()), toQt(skipped.front())));
    } else if (const auto doubts = std::ranges::count_if(model_.list().captions, &ListedCaption::needsLook);
               doubts > 0) {
        banner_->showMessage(
            Tone::Warning,
            tr("Captions in doubt: %1. Choose “In doubt” to see them.").arg(countText(doubts)));
    }
    editor_->setFocus();
}

void ReviewPanel::showRows(bool fromTop) {
    list_->goToRow(entry_ && !fromTop ? model_.rowOf(*entry_).value_or(0) : 0);
    showCurrent();
    showCount();
}

void ReviewPanel::showCurrent() {
    const std::optional<std::size_t> entry = list_->currentEntry();
    editor_->showEntry(entry);
    if (!entry) {
        return;
    }
    entry_ = entry;
    const Review& review = *model_.review();
    if (const int next = list_->currentIndex().row() + 1; next < model_.rowCount()) {
        editor_->prepare(review.item(model_.entries()[next]).file);
    }
    session().memory().keep(
        "review",
        {{"name", review.name()}, {"entry", *entry}, {"order", find_->order()}, {"only", find_->only()}});
}

void ReviewPanel::showCount() {
    const Review* review = model_.review();
    fineTune_->setEnabled(review != nullptr);
    if (review == nullptr) {
        count_->clear();
        return;
    }
    const auto all = static_cast<std::int64_t>(review->size());
    const QString reviewed =
        tr("%1 of %2 reviewed")
            .arg(countText(static_cast<std::int64_t>(review->reviewedCount())), countText(all));
    count_->setText(
        model_.rowCount() == all ? reviewed : reviewed + tr(" · %1 shown").arg(countText(model_.rowCount())));
}

void ReviewPanel::goToEntry(std::size_t entry) {
    if (const std::optional<int> row = model_.rowOf(entry)) {
        list_->goToRow(*row);
    } else if (entry < model_.review()->size()) {
        entry_ = entry;
        find_->clearFilters();
    }
}

std::vector<std::size_t> ReviewPanel::chosenEntries() const {
    const std::vector<std::size_t> selected = list_->selectedEntries();
    return selected.empty() && list_->currentEntry() ? std::vector{*list_->currentEntry()} : selected;
}

void ReviewPanel::goOn() {
    if (notSaved_->isHidden()) { // else what was typed would go unseen
        list_->goToRow(list_->currentIndex().row() + 1);
    }
    editor_->setFocus();
}

void ReviewPanel::acceptAndGoOn() {
    model_.accept(chosenEntries());
    goOn();
}

void ReviewPanel::rejectAndGoOn() {
    if (model_.toggleRejection(chosenEntries())) {
        goOn();
    }
}

void ReviewPanel::askToSave() {
    auto* dialog = new SaveDialog(session(), model_, list_->selectedEntries(), this);
    connect(dialog, &SaveDialog::saved, this, [this](const SaveReport& report) {
        if (report.edited == 0) {
            showSaved(report);
            return;
        }
        // Read anew, each edited file shows beside its correction.
        open([name = model_.review()->name()](const Workspace&) { return name; },
             [this, report] { showSaved(report); });
    });
    dialog->open();
}

void ReviewPanel::showSaved(const SaveReport& report) {
    QStringList parts{tr("Saved %1 captions.").arg(countText(static_cast<std::int64_t>(report.captions)))};
    std::ranges::transform(report.notes, std::back_inserter(parts),
                           [](const std::string& note) { return toQt(note); });
    std::ranges::for_each(report.warnings, [](const std::string& warning) { spdlog::warn("{}", warning); });
    if (!report.warnings.empty()) {
        parts << tr("Left out: %1, such as %2")
                     .arg(QString::number(report.warnings.size()), toQt(report.warnings.front()));
    }
    banner_->showMessage(parts.size() == 1 && report.kept == 0 ? Tone::Success : Tone::Warning,
                         parts.join(' '));
}

void ReviewPanel::fineTune() {
    if (auto* open = findChild<TeachDialog*>(); open != nullptr && open->isVisible()) {
        open->raise();
        return;
    }
    model_.finishChange();
    const std::string review = model_.review()->name();
    auto* dialog = new TeachDialog(session(), review, this);
    connect(dialog, &TeachDialog::queued, this, [this, review](const std::string& run) {
        taught_ = {review, run};
        session().showPanel("review");
    });
    dialog->show();
}

void ReviewPanel::useTaughtRun() {
    const RunInfo* info = taught_ ? session().findRun(taught_->run) : nullptr;
    if (info == nullptr || info->status.state != RunState::Finished) {
        return;
    }
    const Taught taught = *std::exchange(taught_, {});
    if (const Review* review = model_.review(); review != nullptr && review->name() == taught.review) {
        banner_->showMessage(
            Tone::Success,
            tr("%1 has learned from your corrections, and now writes the captions.").arg(toQt(taught.run)));
        std::vector<std::size_t> entries =
            filtered(model_.entries(), [&](std::size_t entry) { return !review->correction(entry); });
        // One picture at least, so that it becomes the review's model.
        drafting_->start({.run = taught.run, .style = review->style().style()},
                         entries.empty() ? std::vector<std::size_t>{0} : entries);
    }
}

void ReviewPanel::dragEnterEvent(QDragEnterEvent* event) {
    if (session().hasWorkspace() && !localPaths(*event->mimeData()).empty()) {
        event->setDropAction(Qt::CopyAction); // after a move, the file manager would delete the pictures
        event->accept();
    }
}

void ReviewPanel::dropEvent(QDropEvent* event) {
    event->setDropAction(Qt::CopyAction);
    event->accept();
    openRequest({localPaths(*event->mimeData())});
}

} // namespace crosscap

#include "review/review_panel.h"

#include "common/controls/controls.h"
#include "common/controls/file_dialogs.h"
#include "common/style/colors.h"
#include "common/work/task_bar.h"
#include "review/caption_editor.h"
#include "review/enter_key.h"
#include "review/find_bar.h"
#include "review/fine_tuning.h"
#include "review/review_list.h"
#include "review/save_dialog.h"
#include "review/writer_bar.h"
#include "support/strings.h"

#include <QApplication>
#include <QKeyEvent>
#include <QSplitter>

#include <spdlog/spdlog.h>

namespace crosscap {
namespace {

constexpr int isDomainRole = Qt::UserRole + 1;

} // namespace

ReviewPanel::ReviewPanel(Session& session)
    : Panel(session, "review", tr("Review")), count_(new ElidedLabel({}, TextStyle::Muted)),
      save_(primaryButton(tr("Save…"))), fineTune_(new QPushButton(tr("Fine-tune"))),
      writer_(new WriterBar(session, model_)), find_(new FindBar(session, model_)),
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
    layout->addWidget(new TaskBar(tuneTask_));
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
    sources_->setAccessibleName(tr("Pictures to review"));
    sources_->setPlaceholderText(tr("Choose pictures"));
    sources_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    sources_->setMinimumContentsLength(16);
    auto* folder = new QPushButton(tr("Folder…"));
    connect(folder, &QPushButton::clicked, this, &ReviewPanel::askForFolder);
    save_->setToolTip(tr("Ctrl+S. Your edits are kept in the workspace anyway."));
    fineTune_->setToolTip(tr("Make the edited and accepted captions a domain, and fine-tune on them"));
    auto* row = new QHBoxLayout;
    row->addWidget(sources_);
    row->addWidget(folder);
    row->addWidget(count_, 1);
    row->addWidget(fineTune_);
    row->addWidget(save_);
    return row;
}

QWidget* ReviewPanel::createContent() {
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(12);
    splitter->addWidget(list_);
    splitter->addWidget(editor_);
    splitter->setSizes({400, 700});
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins({});
    layout->addWidget(writer_);
    layout->addWidget(find_);
    layout->addWidget(splitter, 1);
    layout->addWidget(new TaskBar(writer_->task()));
    return content;
}

void ReviewPanel::connectSignals() {
    connect(&session(), &Session::workspaceChanged, this, &ReviewPanel::adoptWorkspace);
    connect(&session(), &Session::domainsChanged, this, &ReviewPanel::listSources);
    connect(&session(), &Session::reviewRequested, this, &ReviewPanel::openRequest);
    connect(sources_, &QComboBox::activated, this, [this] {
        const std::string name = sources_->currentData().toString().toStdString();
        open([name, isDomain = sources_->currentData(isDomainRole).toBool()](const Workspace& workspace) {
            return isDomain ? reviewOfDomain(workspace, name) : name;
        });
    });
    connect(&openTask_, &Task::failed, this, &ReviewPanel::listSources);
    connect(save_, &QPushButton::clicked, this, &ReviewPanel::askToSave);
    connect(fineTune_, &QPushButton::clicked, this, &ReviewPanel::fineTune);
    connect(list_, &ReviewList::currentEntryChanged, this, &ReviewPanel::showCurrent);
    connect(writer_, &WriterBar::captionPressed, editor_, qOverload<>(&QWidget::setFocus));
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
    tuneTask_.cancel();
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
            std::min(kept.at("only").get<unsigned>(), static_cast<unsigned>(Only::Doubtful)));
        if (std::ranges::count(reviewNames(session().workspace()), name) > 0) {
            open([name = std::string(name)](const Workspace&) { return name; },
                 [this, order, only, entry = kept.at("entry").get<std::size_t>()] {
                     find_->restart(order, only);
                     goToEntry(entry);
                 });
        }
    });
}

void ReviewPanel::listSources() {
    sources_->clear();
    if (!session().hasWorkspace()) {
        return;
    }
    const Review* shown = model_.review();
    for (const auto& [name, file] : soundReviews(session().workspace())) {
        if (file.domain.empty()) {
            sources_->addItem(style()->standardIcon(QStyle::SP_DirIcon), toQt(name), toQt(name));
            sources_->setItemData(sources_->count() - 1, plainToolTip(toQt(file.pictures)), Qt::ToolTipRole);
        }
    }
    sources_->setCurrentIndex(shown != nullptr ? sources_->findData(toQt(shown->name())) : -1);
    for (const auto& domain : session().domains()) {
        sources_->addItem(colorDot(session().domainColor(domain->name)), session().domainTitle(domain->name),
                          toQt(domain->name));
        sources_->setItemData(sources_->count() - 1, true, isDomainRole);
        if (shown != nullptr && shown->file().domain == domain->name) {
            sources_->setCurrentIndex(sources_->count() - 1);
        }
    }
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
            } else {
                writer_->choose({run});
            }
            if (!entries.empty()) {
                writer_->caption(std::move(entries));
            }
        });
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
    writer_->task().cancel();
    banner_->clear();
    entry_.reset();
    editor_->showEntry({});
    model_.setReview(std::move(review));
    const Review* shown = model_.review();
    stack_->setCurrentIndex(shown != nullptr ? 1 : 0);
    save_->setEnabled(shown != nullptr);
    find_->restart(ReviewOrder::Name, Only::All);
    listSources();
    showRows(true);
    if (shown == nullptr) {
        return;
    }
    // Pictures go to a server only when the user picks it, or presses Caption with it in view.
    const std::vector<ReviewColumn>& columns = shown->file().columns;
    const RunInfo* last = columns.empty() ? nullptr : session().findRun(columns.front().choice.run);
    if (!columns.empty() && (last == nullptr || last->run.plan().kind != RunKind::Server)) {
        writer_->choose(columns.front().choice);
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
    fineTune_->setEnabled(review != nullptr && review->reviewedCount() > 0);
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

std::function<void()> ReviewPanel::actionOf(const QKeyEvent& key) {
    if (model_.review() == nullptr) {
        return {};
    }
    const int code = key.key();
    // The editor and the list take their own Enter. Any that comes here was meant for another control.
    if (code == Qt::Key_Escape || isEnter(key)) {
        return [this] { editor_->setFocus(); };
    }
    if (code == Qt::Key_PageUp || code == Qt::Key_PageDown) {
        return
            [this, code] { list_->goToRow(list_->currentIndex().row() + (code == Qt::Key_PageUp ? -1 : 1)); };
    }
    if (key.modifiers().testFlag(Qt::AltModifier) && code >= Qt::Key_1 && code <= Qt::Key_9) {
        return [this, code] { editor_->take(code - Qt::Key_1); };
    }
    const bool replaces = code == Qt::Key_H && key.modifiers() == Qt::ControlModifier;
    if (replaces || key.matches(QKeySequence::Find)) {
        return [this, replaces] {
            find_->showReplacing(replaces);
            find_->focusSearch();
        };
    }
    if (key.matches(QKeySequence::Save)) {
        return [this] { askToSave(); };
    }
    if (key.matches(QKeySequence::Undo) || key.matches(QKeySequence::Redo)) {
        return [&stack = model_.undoStack(), back = key.matches(QKeySequence::Undo)] {
            back ? stack.undo() : stack.redo();
        };
    }
    return {};
}

bool ReviewPanel::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && actionOf(*static_cast<QKeyEvent*>(event))) {
        event->accept(); // the window's own Ctrl+S is for the experiment
        return true;
    }
    if (event->type() == QEvent::Hide) {
        session().undoStack().setActive();
    }
    return Panel::event(event);
}

void ReviewPanel::keyPressEvent(QKeyEvent* event) {
    if (const std::function<void()> action = actionOf(*event)) {
        action();
    } else {
        Panel::keyPressEvent(event);
    }
}

void ReviewPanel::acceptAndGoOn() {
    std::vector<std::size_t> entries = list_->selectedEntries();
    if (entries.empty() && list_->currentEntry()) {
        entries = {*list_->currentEntry()};
    }
    model_.accept(entries);
    if (notSaved_->isHidden()) { // else what was typed would go unseen
        list_->goToRow(list_->currentIndex().row() + 1);
    }
    editor_->setFocus();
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
    if (tuneTask_.isRunning()) {
        return;
    }
    tuneTask_.start(
        tr("Making the corrections a domain"),
        [workspace = session().workspace(), name = model_.review()->name(),
         list = model_.list()](const Job& job) { return prepareFineTuning(workspace, name, list, job); },
        [this](const FineTuning& tuning) {
            const std::string run = freeName(tuning.run, session().queuedRuns());
            banner_->showMessage(Tone::Info,
                                 tr("%1 trains on the %2 pictures of the new domain %3. When it has "
                                    "finished, choose it here and press Caption.")
                                     .arg(toQt(run), countText(static_cast<std::int64_t>(tuning.pictures)),
                                          toQt(tuning.domain)));
            session().reloadDomains();
            session().requestTraining(run, tuning.chosen);
        });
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

#include "review/find_bar.h"

#include "common/session.h"
#include "common/work/task_bar.h"

#include <QBoxLayout>
#include <QPushButton>

namespace crosscap {

FindBar::FindBar(Session& session, ReviewModel& model) : session_(session), model_(model) {
    search_->setAccessibleName(tr("Find"));
    search_->setPlaceholderText(tr("Find in captions, file names and comments"));
    search_->setClearButtonEnabled(true);
    toggle_->setText(tr("Replace or add"));
    toggle_->setToolTip(tr("Ctrl+H"));
    toggle_->setCheckable(true);
    only_->setAccessibleName(tr("Captions to show"));
    only_->addItems({tr("All captions"), tr("Not reviewed"), tr("Edited or accepted"), tr("Edited"),
                     tr("In doubt"), tr("Breaking the style"), tr("Flagged or commented"), tr("Rejected")});
    order_->setAccessibleName(tr("Order of the review"));
    order_->addItems({tr("By name"), tr("Least sure first"), tr("Worst match first"), tr("Most varied first"),
                      tr("Most typical first")});
    order_->setToolTip(
        plainToolTip(tr("Correct the typical pictures to teach the model fastest. The last three orders are "
                        "measured in the joint space, whose model may have to be downloaded.")));
    auto* grid = new QToolButton;
    grid->setText(tr("Grid"));
    grid->setCheckable(true);
    connect(grid, &QToolButton::toggled, this, &FindBar::gridChosen);
    rewordingBox_ = createRewording();
    auto* row = new QHBoxLayout;
    row->addWidget(search_, 1);
    row->addWidget(toggle_);
    row->addWidget(only_);
    row->addWidget(order_);
    row->addWidget(grid);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(row);
    for (Task* task : {&rankTask_, &filterTask_, &replaceTask_}) {
        layout->addWidget(new TaskBar(*task));
    }

    typing_.setSingleShot(true);
    typing_.setInterval(150);
    connect(&typing_, &QTimer::timeout, this, &FindBar::filter);
    connect(search_, &QLineEdit::textChanged, &typing_, qOverload<>(&QTimer::start));
    connect(only_, &QComboBox::activated, this, &FindBar::filter);
    connect(order_, &QComboBox::activated, this, [this] {
        reordered_ = true;
        rank();
    });
    connect(&rankTask_, &Task::failed, this, [this] {
        order_->setCurrentIndex(0);
        ranking_.reset();
        filter();
    });
}

QWidget* FindBar::createRewording() {
    auto* start = new QLineEdit;
    auto* ending = new QLineEdit;
    for (const auto& [field, name] :
         {std::pair(replacement_, tr("Replace with")), std::pair(start, tr("Add before")),
          std::pair(ending, tr("Add after"))}) {
        field->setAccessibleName(name);
        field->setPlaceholderText(name);
    }
    auto* all = new QPushButton(tr("Replace in all shown"));
    all->setEnabled(false);
    auto* add = new QPushButton(tr("Add to all shown"));
    add->setToolTip(tr("A caption that has it already does not get it twice"));
    regex_->setToolTip(tr("\\1 in the replacement stands for the first group"));
    auto* options = new QHBoxLayout;
    for (QCheckBox* option : {matchCase_, wholeWords_, regex_}) {
        options->addWidget(option);
        connect(option, &QCheckBox::toggled, this, &FindBar::filter);
    }
    auto* box = new QWidget;
    auto* grid = new QGridLayout(box);
    grid->setContentsMargins({});
    grid->addLayout(options, 0, 0, 1, 3);
    grid->addWidget(replacement_, 1, 0, 1, 2);
    grid->addWidget(all, 1, 2);
    grid->addWidget(start, 2, 0);
    grid->addWidget(ending, 2, 1);
    grid->addWidget(add, 2, 2);
    connect(start, &QLineEdit::returnPressed, add, &QPushButton::click);
    connect(ending, &QLineEdit::returnPressed, add, &QPushButton::click);
    connect(add, &QPushButton::clicked, this, [this, start, ending] {
        rewordShown([before = start->text().toStdString(),
                     after = ending->text().toStdString()] { return adding(before, after); },
                    tr("adding"));
    });
    box->hide();
    connect(toggle_, &QToolButton::toggled, box, &QWidget::setVisible);
    connect(search_, &QLineEdit::textChanged, all,
            [all](const QString& text) { all->setEnabled(!text.isEmpty()); });
    connect(replacement_, &QLineEdit::returnPressed, all, &QPushButton::click);
    connect(all, &QPushButton::clicked, this, &FindBar::replaceAll);
    return box;
}

void FindBar::restart(ReviewOrder order, Only only) {
    for (Task* task : {&rankTask_, &filterTask_, &replaceTask_}) {
        task->cancel();
    }
    search_->clear();
    typing_.stop();
    order_->setCurrentIndex(static_cast<int>(order));
    only_->setCurrentIndex(static_cast<int>(only));
    ranking_.reset();
    reordered_ = false;
    rank();
}

void FindBar::clearFilters() {
    search_->clear();
    only_->setCurrentIndex(0);
    filter();
}

void FindBar::focusSearch() {
    search_->setFocus();
    search_->selectAll();
}

void FindBar::showReplacing(bool shown) {
    toggle_->setChecked(shown);
}

Search FindBar::search() const {
    return {search_->text().toStdString(), regex_->isChecked(), matchCase_->isChecked(),
            wholeWords_->isChecked()};
}

void FindBar::rank() {
    if (model_.review() == nullptr) {
        return;
    }
    rankTask_.start(
        tr("Ordering"),
        [workspace = session_.workspace(), list = model_.list(), order = order()](const Job& job) {
            return std::make_shared<const Ranking>(rankCaptions(workspace, list, order, job));
        },
        [this](std::shared_ptr<const Ranking> ranking) {
            ranking_ = std::move(ranking);
            filter();
        });
}

void FindBar::filter() {
    typing_.stop();
    if (model_.review() == nullptr) {
        return;
    }
    filterTask_.start(
        tr("Searching"),
        [list = model_.list(), ranking = ranking_, only = only(), search = search()](const Job& job) {
            Ranking shown = ranking ? *ranking : Ranking{firstIndices(list.captions.size())};
            shown.places = foundCaptions(list, std::move(shown.places), only, TextFinder(search), job);
            return shown;
        },
        [this](Ranking shown) {
            if (order() == ReviewOrder::Varied || order() == ReviewOrder::Typical) {
                shown.measures.clear();
            }
            model_.showEntries(std::move(shown.places), std::move(shown.measures));
            Q_EMIT rowsChanged(!rankTask_.isRunning() && std::exchange(reordered_, false));
        });
}

void FindBar::replaceAll() {
    rewordShown(
        [search = search(), replacement = replacement_->text().toStdString()] {
            return [finder = TextFinder(search), replacement](const std::string& text) {
                return finder.replaced(text, replacement);
            };
        },
        tr("replacing"));
}

void FindBar::rewordShown(std::function<Rewording()> make, const QString& description) {
    if (typing_.isActive()) {
        filter(); // later, it would wait for the whole change
    }
    const auto list = std::make_shared<const CaptionList>(model_.list());
    // While a search is on its way, the rows that it will show are meant.
    const bool isSearching = filterTask_.isRunning();
    replaceTask_.start(
        tr("Replacing"),
        [list, shown = model_.entries(), isSearching, only = only(), search = search(),
         make = std::move(make)](const Job& job) {
            return reworded(*list,
                            isSearching ? foundCaptions(*list, firstIndices(list->captions.size()), only,
                                                        TextFinder(search), job)
                                        : shown,
                            make());
        },
        [this, list, description](CorrectionChanges changes) {
            model_.finishChange();
            std::erase_if(changes, [&](const auto& change) { // it has changed meanwhile
                return model_.review()->caption(change.first).text != list->captions[change.first].text;
            });
            Q_EMIT replaced(changes.size());
            model_.correct(std::move(changes), description);
        });
}

} // namespace crosscap

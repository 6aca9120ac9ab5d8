#include "review/find_bar.h"

#include "common/session.h"
#include "common/work/task_bar.h"
#include "support/strings.h"

#include <QBoxLayout>
#include <QToolButton>

namespace crosscap {
namespace {

/// QString::replace would take "\1" in the user's text for a group.
QString withReplacements(const QString& text, const QRegularExpression& pattern, const QString& replacement) {
    QString result;
    qsizetype done = 0;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
        result += text.mid(done, match.capturedStart() - done) + replacement;
        done = match.capturedEnd();
        if (replacement.isEmpty() && result.endsWith(' ') && text.mid(done).startsWith(' ')) {
            ++done; // a word that goes leaves one space
        }
    }
    return result + text.mid(done);
}

} // namespace

FindBar::FindBar(Session& session, ReviewModel& model) : session_(session), model_(model) {
    search_->setAccessibleName(tr("Find"));
    search_->setPlaceholderText(tr("Find in captions and file names"));
    search_->setClearButtonEnabled(true);
    toggle_->setText(tr("Replace"));
    toggle_->setToolTip(tr("Ctrl+H"));
    toggle_->setCheckable(true);
    only_->setAccessibleName(tr("Captions to show"));
    only_->addItems(
        {tr("All captions"), tr("Not reviewed"), tr("Edited or accepted"), tr("Edited"), tr("In doubt")});
    order_->setAccessibleName(tr("Order of the review"));
    order_->addItems(
        {tr("By name"), tr("Least sure first"), tr("Worst match first"), tr("Most varied first")});
    order_->setToolTip(
        plainToolTip(tr("The match is between picture and caption. It and the variety are measured in the "
                        "joint space, whose model may have to be downloaded.")));
    auto* row = new QHBoxLayout;
    row->addWidget(search_, 1);
    row->addWidget(toggle_);
    row->addWidget(only_);
    row->addWidget(order_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(row);
    layout->addWidget(createReplacing());
    layout->addWidget(new TaskBar(rankTask_));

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

QWidget* FindBar::createReplacing() {
    replacement_->setAccessibleName(tr("Replace with"));
    replacement_->setPlaceholderText(tr("Replace with"));
    auto* all = new QPushButton(tr("Replace in all shown"));
    all->setEnabled(false);
    auto* box = new QWidget;
    auto* row = new QHBoxLayout(box);
    row->setContentsMargins({});
    row->addWidget(replacement_, 1);
    for (QCheckBox* option : {matchCase_, wholeWords_}) {
        row->addWidget(option);
        connect(option, &QCheckBox::toggled, this, &FindBar::filter);
    }
    row->addWidget(all);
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

QRegularExpression FindBar::pattern() const {
    const QString text = QRegularExpression::escape(search_->text());
    QRegularExpression::PatternOptions options = QRegularExpression::UseUnicodePropertiesOption;
    options.setFlag(QRegularExpression::CaseInsensitiveOption, !matchCase_->isChecked());
    return QRegularExpression(
        wholeWords_->isChecked() && !text.isEmpty() ? "(?<!\\w)" + text + "(?!\\w)" : text, options);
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
        [list = model_.list(), ranking = ranking_, only = only(), pattern = pattern()](const Job& job) {
            Ranking shown = ranking ? *ranking : Ranking{firstIndices(list.captions.size())};
            std::erase_if(shown.places, [&](std::size_t entry) {
                job.throwIfStopped();
                const ListedCaption& caption = list.captions[entry];
                const auto holdsIt = [&](const std::string& text) { return toQt(text).contains(pattern); };
                return !isAmong(caption, only) || !(pattern.pattern().isEmpty() || holdsIt(caption.text) ||
                                                    holdsIt(list.itemOf(caption).id));
            });
            return shown;
        },
        [this](Ranking shown) {
            if (order() == ReviewOrder::Varied) {
                shown.measures.clear();
            }
            model_.showEntries(std::move(shown.places), std::move(shown.measures));
            Q_EMIT rowsChanged(!rankTask_.isRunning() && std::exchange(reordered_, false));
        });
}

void FindBar::replaceAll() {
    struct Replaced {
        std::size_t entry;
        std::string before;
        Correction after;
    };
    if (typing_.isActive()) {
        filter(); // later, it would wait for the whole change
    }
    replaceTask_.start(
        tr("Replacing"),
        [list = model_.list(), only = only(), pattern = pattern(),
         replacement = replacement_->text()](const Job&) {
            std::vector<Replaced> all;
            for (std::size_t entry = 0; entry < list.captions.size(); ++entry) {
                const ListedCaption& caption = list.captions[entry];
                const QString before = toQt(caption.text);
                if (const QString after = withReplacements(before, pattern, replacement);
                    after != before && isAmong(caption, only) && caption.doubt != Doubt::Conflict) {
                    all.push_back(
                        {entry,
                         caption.text,
                         {onOneLine(after.toStdString()),
                          caption.isReviewed() ? Origin::Edited : Origin::Replaced, caption.writer}});
                }
            }
            return all;
        },
        [this](std::vector<Replaced> all) {
            model_.finishChange();
            CorrectionChanges changes;
            changes.reserve(all.size());
            for (Replaced& one : all) {
                if (model_.review()->caption(one.entry).text == one.before) { // else it has changed meanwhile
                    changes.emplace_back(one.entry, std::move(one.after));
                }
            }
            Q_EMIT replaced(changes.size());
            model_.correct(std::move(changes), tr("replacing"));
        });
}

} // namespace crosscap

#include "splits/vocabulary_page.h"

#include "common/controls/controls.h"
#include "common/work/task_bar.h"

#include <QBoxLayout>

#include <ranges>

namespace crosscap {
namespace {

constexpr std::size_t mostWords = 2000;

} // namespace

VocabularyPage::VocabularyPage(Session& session, Design& design)
    : Panel(session, "splits.vocabulary", tr("Vocabulary")), design_(design), stack_(new QStackedWidget),
      empty_(new EmptyState), content_(new QWidget), summary_(paragraphLabel({}, TextStyle::Muted)),
      missingTitle_(paragraphLabel({}, TextStyle::Heading)), missing_(new QListWidget) {
    const std::array meanings{tr("of the target's running words are known"),
                              tr("of its distinct words are known"),
                              tr("of its captions have no unknown word")};
    auto* figures = new QHBoxLayout;
    for (std::size_t index = 0; index < shares_.size(); ++index) {
        auto* card = new Card;
        auto* column = new QVBoxLayout(card);
        column->setContentsMargins(14, 10, 14, 12);
        column->setSpacing(2);
        shares_[index] = plainLabel({}, TextStyle::Title);
        column->addWidget(shares_[index]);
        column->addWidget(paragraphLabel(meanings[index], TextStyle::Muted));
        figures->addWidget(card, 1);
    }
    missing_->setAccessibleName(tr("Unknown words"));
    missing_->setFlow(QListView::LeftToRight);
    missing_->setWrapping(true);
    missing_->setResizeMode(QListView::Adjust);
    missing_->setGridSize({150, fontMetrics().height() + 10});
    missing_->setToolTip(tr("Double-click a word to see its images"));
    connect(missing_, &QListWidget::itemActivated, this, [this](const QListWidgetItem* item) {
        Q_EMIT searchRequested(design_.options().target, item->data(Qt::UserRole).toString());
    });

    auto* column = new QVBoxLayout(content_);
    column->setContentsMargins({});
    column->addLayout(figures);
    column->addWidget(summary_);
    column->addSpacing(4);
    column->addWidget(missingTitle_);
    column->addWidget(missing_, 1);
    column->addStretch();
    stack_->addWidget(empty_);
    stack_->addWidget(content_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 10, 0, 0);
    layout->addWidget(stack_, 1);
    layout->addWidget(new TaskBar(task_));

    connect(&design, &Design::changed, this, &VocabularyPage::requestRefresh);
    connect(&session, &Session::workspaceChanged, &task_, &Task::cancel);
    const auto offerAgain = [this] {
        shown_.reset();
        empty_->setMessage(tr("The vocabularies were not compared"), {}, tr("Compare them"),
                           [this] { requestRefresh(); });
    };
    connect(&task_, &Task::cancelled, this, offerAgain);
    connect(&task_, &Task::failed, this, offerAgain);
}

void VocabularyPage::refresh() {
    const DataChoice& data = design_.data();
    const auto setting = design_.values().find("vocabulary.min_count");
    const std::int64_t minCount =
        setting == design_.values().end() ? 1 : std::get<std::int64_t>(setting->second);
    if (shown_ == data && minCount == minCount_) {
        return;
    }
    task_.cancel();
    shown_ = data;
    minCount_ = minCount;
    stack_->setCurrentWidget(empty_);
    if (data.sources.empty() || !data.target) {
        empty_->setMessage(tr("Choose the sources and a target"),
                           tr("This page then shows how much of the target's text a captioner could write."),
                           tr("Go to the domains"), [this] { session().showPanel("splits.domains"); });
        return;
    }
    empty_->setMessage(tr("Comparing the vocabularies…"), {});
    task_.start(
        tr("Comparing the vocabularies"),
        [data, minCount](const Job& job) {
            return vocabularyCoverage(data.sources, *data.target, data.split, minCount, job);
        },
        [this](const VocabularyCoverage& coverage) { showCoverage(coverage); });
}

void VocabularyPage::showCoverage(const VocabularyCoverage& coverage) {
    const QString target = session().domainTitle(shown_->target->name);
    if (coverage.targetWords == 0) {
        empty_->setMessage(tr("The target has no text"), tr("%1 has images alone.").arg(target));
        return;
    }
    const std::array shares{coverage.runningShare, coverage.distinctShare, coverage.captionShare};
    for (std::size_t index = 0; index < shares.size(); ++index) {
        shares_[index]->setText(tr("%1%").arg(QLocale().toString(100 * shares[index], 'f', 1)));
    }
    summary_->setText(
        tr("The sources' training captions have %1 words that occur at least %2 times. The target, "
           "%3, uses %4. This page is for you alone: it gives nothing to training.")
            .arg(countText(coverage.sourceWords), countText(minCount_), target,
                 countText(coverage.targetWords)));
    const std::size_t unknown = coverage.missing.size();
    missingTitle_->setText(
        unknown == 0 ? tr("The sources have every word of the target.")
        : unknown <= mostWords
            ? tr("Words that the sources lack (%1), with their counts").arg(countText(unknown))
            : tr("The most frequent %1 of the %2 words that the sources lack")
                  .arg(countText(mostWords), countText(unknown)));
    missing_->clear();
    missing_->setVisible(unknown > 0);
    for (const WordCount& word : coverage.missing | std::views::take(mostWords)) {
        auto* item =
            new QListWidgetItem(tr("%1  (%2)").arg(toQt(word.word), countText(word.count)), missing_);
        item->setData(Qt::UserRole, toQt(word.word));
    }
    stack_->setCurrentWidget(content_);
}

} // namespace crosscap

#include "splits/advice_page.h"

#include "common/controls/controls.h"
#include "common/text/choice_names.h"
#include "common/work/task_bar.h"
#include "support/strings.h"

namespace crosscap {

AdvicePage::AdvicePage(Session& session, Design& design)
    : Panel(session, "splits-advice", tr("Advice")), design_(design) {
    unseen_->setToolTip(tr("Read nothing of the target, as a study of generalization must"));
    queue_->setToolTip(tr("Train and score all of these. Results then has their table."));
    auto* bar = new QHBoxLayout;
    bar->addWidget(unseen_);
    bar->addStretch();
    bar->addWidget(queue_);
    auto* content = new QWidget;
    column_ = new QVBoxLayout(content);
    column_->setContentsMargins({});
    column_->addStretch();
    stack_->addWidget(empty_);
    stack_->addWidget(verticalScrollArea(content));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 10, 0, 0);
    layout->addLayout(bar);
    layout->addWidget(stack_, 1);
    layout->addWidget(new TaskBar(task_));

    connect(&design, &Design::changed, this, &AdvicePage::requestRefresh);
    connect(unseen_, &QCheckBox::toggled, this, &AdvicePage::requestRefresh);
    connect(queue_, &QPushButton::clicked, this, &AdvicePage::queueAll);
    connect(&session, &Session::workspaceChanged, &task_, &Task::cancel);
    const auto offerAgain = [this] {
        empty_->setMessage(tr("There is no advice"), {}, tr("Try again"), [this] { requestRefresh(); });
    };
    connect(&task_, &Task::failed, this, offerAgain);
    connect(&task_, &Task::cancelled, this, offerAgain);
}

void AdvicePage::refresh() {
    queue_->setEnabled(false);
    stack_->setCurrentWidget(empty_);
    if (design_.options().target.empty()) {
        task_.cancel();
        empty_->setMessage(tr("Mark one domain as the target"),
                           tr("The advice ranks what that domain allows."));
        return;
    }
    empty_->setMessage(tr("Measuring the domains…"), {});
    AdviceRequest request{design_.chosen(), unseen_->isChecked(), MayDownload::No};
    if (design_.options().sourcesByGap) {
        request.given.erase("sources"); // earlier advice chose them
    }
    task_.start(
        tr("Measuring the domains"),
        [workspace = session().workspace(), request](const Job& job) {
            return advise(workspace, request, job);
        },
        [this](AdviceList list) { showAdvice(std::move(list)); });
}

void AdvicePage::showAdvice(AdviceList list) {
    list_ = std::move(list);
    delete cards_;
    cards_ = new QWidget;
    auto* layout = new QVBoxLayout(cards_);
    layout->setContentsMargins({});
    for (std::size_t rank = 0; rank < list_.ranked.size(); ++rank) {
        layout->addWidget(cardOf(list_.ranked[rank], rank));
    }
    layout->addWidget(paragraphLabel(toQt(joined(list_.notes, "\n")), TextStyle::Muted));
    column_->insertWidget(0, cards_);
    queue_->setEnabled(!list_.ranked.empty());
    stack_->setCurrentIndex(1);
}

QWidget* AdvicePage::cardOf(const Advice& advice, std::size_t rank) {
    const ExperimentOptions& named = advice.named;
    QStringList facts{std::array{tr("Generalization"), tr("Adaptation"), tr("Upper bound")}.at(
        static_cast<std::size_t>(advice.protocol))};
    if (!named.model.empty()) {
        facts << modelTitle(named.model);
    }
    if (!named.sources.empty()) {
        facts << tr("from %1").arg(toQt(joined(named.sources, ", ")));
    }
    if (advice.seconds > 0) {
        facts << tr("about %1").arg(durationText(std::ceil(advice.seconds.value_or(0) / 60) * 60));
    }
    const QString title = QString::number(rank + 1) + ". " + methodTitle(named.method);
    auto* use = new QPushButton(tr("Use"));
    use->setAccessibleName(tr("Use advice %1").arg(rank + 1));
    use->setToolTip(tr("Make this the experiment"));
    connect(use, &QPushButton::clicked, this,
            [this, chosen = advice.chosen] { session().setDraft(chosen, tr("taking advice")); });

    auto* card = new Card;
    auto* grid = new QGridLayout(card);
    grid->setContentsMargins(12, 8, 12, 8);
    grid->setVerticalSpacing(1);
    grid->setColumnStretch(0, 1);
    grid->addWidget(
        new ElidedLabel(named.sourcesByGap ? tr("%1 (oracle)").arg(title) : title, TextStyle::Heading), 0, 0);
    grid->addWidget(new ElidedLabel(facts.join(" · "), TextStyle::Muted), 1, 0);
    grid->addWidget(paragraphLabel(toQt(advice.reason)), 2, 0, 1, 2);
    grid->addWidget(use, 0, 1, 2, 1);
    return card;
}

void AdvicePage::queueAll() {
    std::vector<std::string> taken = session().queuedRuns();
    append(taken, mapped(session().runs(), [](const RunInfo& info) { return info.run.name(); }));
    for (const Advice& advice : list_.ranked) {
        session().requestTraining(taken.emplace_back(freeName(advice.runName(), taken)), advice.chosen);
    }
}

} // namespace crosscap

#include "captions/adaptation/adaptation_bar.h"

#include "captions/adaptation/pairs_dialog.h"
#include "evaluation/adaptation.h"
#include "training/experiment.h"

#include <QBoxLayout>

namespace crosscap::captions {

AdaptationBar::AdaptationBar(Session& session)
    : session_(session), before_(new QPushButton(tr("Before and after"))),
      decoders_(new QPushButton(tr("Greedy, beam and planning"))),
      critics_(new QPushButton(tr("Ask the critics"))), pairs_(new QPushButton(tr("Pseudo-pairs…"))) {
    before_->setToolTip(tr("Put the captioner as the sources left it beside this run"));
    decoders_->setToolTip(
        tr("Show the three decoders side by side, with the words that the critics decided"));
    critics_->setToolTip(
        tr("See both critics' verdicts and each word's Q, for the selected image and any sentence"));
    critics_->setCheckable(true);
    pairs_->setToolTip(tr("Browse the sentences that each target image was trained with"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(0, 0, 0, 0);
    row->addWidget(plainLabel(tr("Adaptation"), TextStyle::Muted));
    for (QPushButton* button : {before_, decoders_, critics_, pairs_}) {
        row->addWidget(button);
    }
    row->addStretch();

    connect(before_, &QPushButton::clicked, this, &AdaptationBar::compareWithBefore);
    connect(decoders_, &QPushButton::clicked, this, &AdaptationBar::compareDecoders);
    connect(critics_, &QPushButton::toggled, this, &AdaptationBar::criticsToggled);
    connect(pairs_, &QPushButton::clicked, this,
            [this] { (new PairsDialog(session_, session_.findRun(run_)->run, this))->show(); });
    connect(&task_, &Task::failed, this, &AdaptationBar::problemFound);
    connect(&session, &Session::workspaceChanged, &task_, &Task::cancel);
    hide();
}

void AdaptationBar::showRun(const std::string& run) {
    if (std::exchange(run_, run) != run) {
        task_.cancel();
    }
    const RunInfo* info = session_.findRun(run_);
    const bool adapted = info != nullptr && info->hasCheckpoint &&
                         info->run.plan().protocol != Protocol::Generalization && info->run.plan().trains();
    const bool withCritics = adapted && info->run.plan().critics;
    setVisible(adapted);
    decoders_->setVisible(withCritics);
    critics_->setVisible(withCritics);
    critics_->setChecked(withCritics && critics_->isChecked());
    pairs_->setVisible(adapted && info->run.plan().pseudoPairs);
}

void AdaptationBar::compareWithBefore() {
    const Run run = session_.findRun(run_)->run;
    task_.start(
        tr("Finding the earlier captioner"), [run](const Job&) { return beforeAdaptation(run); },
        [this, name = run.name()](const std::optional<EarlierCaptioner>& before) {
            if (before && session_.findRun(before->run) != nullptr) {
                Q_EMIT columnsRequested({{before->run, before->step}});
            } else {
                Q_EMIT problemFound(
                    tr("No captioner is kept from before %1 saw its target. Train the method xe on the "
                       "same sources, and add that run as a column.")
                        .arg(toQt(name)));
            }
        });
}

void AdaptationBar::compareDecoders() {
    std::vector<ColumnChoice> columns;
    for (const std::string decoder : {"greedy", "beam", "planning"}) {
        const bool isOwn =
            decoder == settingText(session_.findRun(run_)->run.settings().at("decode.decoder"));
        columns.push_back({run_, {}, isOwn ? Settings() : Settings{{"decode.decoder", decoder}}});
    }
    Q_EMIT columnsRequested(columns);
}

} // namespace crosscap::captions

#include "review/teach_dialog.h"

#include "common/controls/controls.h"
#include "common/pictures/picture_view.h"
#include "common/text/download_text.h"
#include "common/work/task_bar.h"
#include "support/strings.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QScreen>

namespace crosscap {
namespace {

QString learnerTitle(const Learner& learner) {
    if (learner.kind == Learner::Kind::Nearest) {
        return TeachDialog::tr("The nearest caption");
    }
    const QString title = learner.kind == Learner::Kind::Gentle ? TeachDialog::tr("Gentle fine-tuning")
                                                                : TeachDialog::tr("Thorough fine-tuning");
    return learner.spread > 0 ? TeachDialog::tr("%1, with spread captions").arg(title) : title;
}

} // namespace

TeachDialog::TeachDialog(Session& session, std::string review, QWidget* parent)
    : QDialog(parent), session_(session), review_(std::move(review)), summary_(paragraphLabel()),
      start_(primaryButton(tr("Start"))), close_(new QPushButton(tr("Cancel"))) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Fine-tune on %1").arg(toQt(review_)));
    (new QVBoxLayout(folders_))->setContentsMargins({});
    auto* buttons = new QDialogButtonBox;
    buttons->addButton(start_, QDialogButtonBox::ActionRole);
    buttons->addButton(close_, QDialogButtonBox::RejectRole);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(summary_);
    layout->addWidget(folders_);
    layout->addWidget(verdict_);
    layout->addLayout(results_, 1);
    layout->addWidget(new TaskBar(task_));
    layout->addWidget(buttons);
    resizeWithinScreen(*this, {620, 200});
    connect(start_, &QPushButton::clicked, this, &TeachDialog::compare);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&session, &Session::workspaceChanged, this, &QDialog::reject);
    connect(this, &QDialog::finished, &task_, &Task::cancel);
    makePlan();
}

void TeachDialog::makePlan() {
    start_->setEnabled(false);
    task_.start(
        tr("Gathering the corrections"),
        [workspace = session_.workspace(), name = review_, choice = choice_](const Job& job) {
            Lesson lesson = planLesson(workspace, Review(workspace, name, job), choice, job);
            Plan plan{.seconds = secondsToTeach(workspace, lesson),
                      .downloads = downloadsToTeach(workspace, lesson, job)};
            plan.lesson = std::make_shared<const Lesson>(std::move(lesson));
            return plan;
        },
        [this](const Plan& plan) { showPlan(plan); });
}

void TeachDialog::showPlan(const Plan& plan) {
    lesson_ = plan.lesson;
    QStringList lines{tr("It learns from %1 corrected pictures. A few learners are tried on pictures that "
                         "they have not seen. The best is trained on all, if it beats the present model.")
                          .arg(countText(std::ssize(lesson_->corrected)))};
    if (plan.seconds) {
        lines << tr("That takes about %1 min, and less if the pictures were read before. You can go on "
                    "reviewing meanwhile.")
                     .arg(std::ceil(*plan.seconds / 60));
    }
    if (!plan.downloads.empty()) {
        lines << tr("This downloads %1.").arg(downloadsText(plan.downloads));
    }
    std::ranges::transform(lesson_->notes, std::back_inserter(lines), toQt);
    summary_->setText(lines.join(QStringLiteral("\n\n")));
    start_->setEnabled(true);
    if (!folders_->layout()->isEmpty()) {
        return;
    }
    for (const Lesson::Part& part : lesson_->parts) {
        auto* box = new QCheckBox(plainButtonText(
            tr("%1: %2 pictures")
                .arg(toQt(part.review), countText(static_cast<std::int64_t>(part.pictures)))));
        box->setChecked(true);
        box->setEnabled(part.review != review_);
        folders_->layout()->addWidget(box);
        connect(box, &QCheckBox::toggled, this, [this, name = part.review](bool used) {
            std::erase(choice_.without, name);
            if (!used) {
                choice_.without.push_back(name);
            }
            makePlan();
        });
    }
}

void TeachDialog::compare() {
    start_->hide();
    folders_->setEnabled(false);
    task_.start(
        tr("Comparing the learners"),
        [workspace = session_.workspace(), lesson = lesson_](const Job& job) {
            return compareLearners(workspace, *lesson, job);
        },
        [this](const LearnerComparison& comparison) { showComparison(comparison); });
}

void TeachDialog::showComparison(const LearnerComparison& comparison) {
    QStringList lines{
        tr("These are the results on %1 of your %2 corrected pictures. No learner had seen the picture that "
           "it captioned.")
            .arg(countText(std::ssize(comparison.heldOut)), countText(std::ssize(lesson_->corrected)))};
    std::ranges::transform(comparison.notes, std::back_inserter(lines), toQt);
    summary_->setText(lines.join(' '));
    folders_->hide();
    results_->addLayout(scoreTable(comparison));
    results_->addWidget(verticalScrollArea(examples(comparison)), 1);
    resizeWithinScreen(*this, {940, 680});
    move(screen()->availableGeometry().center() - rect().center());
    if (comparison.isBetter()) {
        train(comparison.learners[comparison.best]);
    } else {
        verdict_->showMessage(
            Tone::Warning,
            tr("No learner did better, so the present model is kept. Correct more captions, and try again."));
        close_->setText(tr("Close"));
    }
}

QLayout* TeachDialog::scoreTable(const LearnerComparison& comparison) const {
    auto* table = new QGridLayout;
    table->setHorizontalSpacing(24);
    table->setColumnStretch(3, 1);
    QLabel* agreement = plainLabel(tr("Agreement"), TextStyle::Muted);
    agreement->setToolTip(plainToolTip(tr("CIDEr-D times 100 against your captions. It is lowered where a "
                                          "word is missing that nearly all of them have.")));
    table->addWidget(agreement, 0, 1);
    table->addWidget(plainLabel(tr("Words to change"), TextStyle::Muted), 0, 2);
    const Attempt* winner = comparison.isBetter() ? &comparison.after() : &comparison.before;
    const auto addRow = [&](const QString& title, const Attempt& attempt) {
        const int row = table->rowCount();
        const TextStyle style = &attempt == winner ? TextStyle::Heading : TextStyle::Body;
        table->addWidget(plainLabel(title, style), row, 0);
        table->addWidget(plainLabel(QString::number(100 * attempt.agreement, 'f', 1), style), row, 1,
                         Qt::AlignRight);
        table->addWidget(plainLabel(QString::number(qRound(100 * attempt.changed)) + '%', style), row, 2,
                         Qt::AlignRight);
    };
    constexpr int mostTitleWidth = 400;
    addRow(fontMetrics().elidedText(tr("Before: %1").arg(toQt(comparison.before.name)), Qt::ElideRight,
                                    mostTitleWidth),
           comparison.before);
    for (std::size_t learner = 0; learner < comparison.learners.size(); ++learner) {
        addRow(learnerTitle(comparison.learners[learner]), comparison.attempts[learner]);
    }
    return table;
}

QWidget* TeachDialog::examples(const LearnerComparison& comparison) const {
    auto* page = new QWidget;
    auto* grid = new QGridLayout(page);
    grid->setContentsMargins(0, 8, 8, 0);
    grid->setHorizontalSpacing(14);
    const auto addTexts = [&](int row, const QStringList& texts, TextStyle style) {
        for (int column = 1; column <= texts.size(); ++column) {
            grid->addWidget(paragraphLabel(texts[column - 1], style), row, column);
            grid->setColumnStretch(column, 1);
        }
    };
    addTexts(0, {tr("Yours"), tr("Before"), tr("After")}, TextStyle::Heading);
    for (std::size_t turn = 0; turn < comparison.heldOut.size(); ++turn) {
        const LessonPicture& held = lesson_->corrected[comparison.heldOut[turn]];
        const int row = grid->rowCount();
        auto* picture = new PictureView(session_);
        picture->setFile(held.item.file);
        picture->setFixedSize(96, 72);
        grid->addWidget(picture, row, 0);
        addTexts(row,
                 {toQt(held.captions.front().text), toQt(comparison.before.captions[turn]),
                  toQt(comparison.after().captions[turn])},
                 TextStyle::Body);
    }
    grid->setRowStretch(grid->rowCount(), 1);
    return page;
}

void TeachDialog::train(const Learner& learner) {
    task_.start(
        tr("Making the corrections a domain"),
        [workspace = session_.workspace(), lesson = lesson_, learner](const Job& job) {
            return prepareFineTuning(workspace, *lesson, learner, job);
        },
        [this](const FineTuning& tuning) {
            const std::string run = freeName(tuning.run, session_.queuedRuns());
            verdict_->showMessage(Tone::Success,
                                  tr("The best learner is trained on all corrections, as %1. It then "
                                     "captions the pictures that you have not reviewed.")
                                      .arg(toQt(run)));
            close_->setText(tr("Close"));
            session_.reloadDomains();
            session_.requestTraining(run, tuning.chosen);
            Q_EMIT queued(run);
        });
}

} // namespace crosscap

#include "gap/maps/checkpoint_chooser.h"

namespace crosscap {

CheckpointChooser::CheckpointChooser(Session& session, RunChooser::Mode mode)
    : session_(session), run_(new RunChooser(session, mode)), slider_(new QSlider(Qt::Horizontal)),
      stepLabel_(plainLabel({}, TextStyle::Muted)) {
    slider_->setMinimumWidth(70);
    slider_->setAccessibleName(mode == RunChooser::Mode::CurrentRun ? tr("Checkpoint")
                                                                    : tr("Other checkpoint"));
    slider_->setTracking(false);
    slider_->setPageStep(1);
    slider_->setTickPosition(QSlider::TicksBelow);
    stepLabel_->setMinimumWidth(fontMetrics().horizontalAdvance(tr("step %1").arg(countText(100'000))));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(plainLabel(run_->accessibleName(), TextStyle::Muted));
    row->addWidget(run_, 2);
    row->addWidget(slider_, 3);
    row->addWidget(stepLabel_);

    connect(slider_, &QSlider::sliderMoved, this, &CheckpointChooser::describe);
    connect(slider_, &QSlider::valueChanged, this, &CheckpointChooser::describe);
    connect(slider_, &QSlider::valueChanged, this, [this] {
        moved_ = true;
        Q_EMIT changed();
    });
    connect(run_, &RunChooser::runChanged, this, &CheckpointChooser::listCheckpoints);
    connect(&session, &Session::currentRunChanged, this, &CheckpointChooser::listCheckpoints);
    connect(&session, &Session::runsChanged, this, &CheckpointChooser::listCheckpoints);
    connect(&session, &Session::runsAdvanced, this, [this] {
        if (isVisible() && !slider_->isSliderDown()) {
            listCheckpoints();
        }
    });
    listCheckpoints();
}

std::optional<GapSpace> CheckpointChooser::space() const {
    if (steps_.empty()) {
        return std::nullopt;
    }
    return GapSpace{GapSpace::Kind::Learned, listedRun_, steps_[slider_->value()]};
}

void CheckpointChooser::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    listCheckpoints();
    watched_ = true;
}

void CheckpointChooser::hideEvent(QHideEvent* event) {
    QWidget::hideEvent(event);
    watched_ = false;
}

void CheckpointChooser::listCheckpoints() {
    const std::optional<GapSpace> before = space();
    listedRun_ = run_->runName();
    const RunInfo* info = session_.findRun(listedRun_);
    steps_ = info != nullptr ? info->run.checkpointSteps() : std::vector<std::int64_t>();
    auto position = steps_.begin();
    if (!steps_.empty()) {
        // It shows the run's own choice, but does not jump from under the user's hand or eyes.
        const bool sameRun = before && before->run == listedRun_;
        moved_ = moved_ && sameRun;
        const std::int64_t wanted =
            sameRun && (moved_ || watched_) ? *before->step : info->status.selectedStep;
        position = std::min(std::ranges::lower_bound(steps_, wanted), steps_.end() - 1);
    }
    {
        const QSignalBlocker blocker(slider_);
        slider_->setRange(0, std::max(0, static_cast<int>(steps_.size()) - 1));
        slider_->setValue(static_cast<int>(position - steps_.begin()));
    }
    slider_->setEnabled(steps_.size() > 1);
    describe(slider_->value());
    if (space() != before) {
        Q_EMIT changed();
    }
}

void CheckpointChooser::describe(int position) {
    if (steps_.empty()) {
        stepLabel_->setText(listedRun_.empty() ? QString() : tr("no checkpoint"));
    } else {
        stepLabel_->setText(tr("step %1").arg(countText(steps_[position])));
    }
}

} // namespace crosscap

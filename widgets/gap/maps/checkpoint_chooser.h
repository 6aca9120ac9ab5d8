#pragma once

#include "analysis/gap_sample.h"
#include "common/controls/run_chooser.h"

#include <QSlider>

namespace crosscap {

/// A run, and a slider over its checkpoints.
class CheckpointChooser : public QWidget {
    Q_OBJECT

public:
    CheckpointChooser(Session& session, RunChooser::Mode mode);

    /// The run's embeddings at that checkpoint. Nothing without a run, or before its first checkpoint.
    std::optional<GapSpace> space() const;

Q_SIGNALS:
    /// space() may be another.
    void changed();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void listCheckpoints();
    void describe(int position);

    Session& session_;
    RunChooser* run_;
    QSlider* slider_;
    QLabel* stepLabel_;
    std::string listedRun_;
    std::vector<std::int64_t> steps_;
    bool moved_ = false; ///< by the user, for this run
    bool watched_ = false;
};

} // namespace crosscap

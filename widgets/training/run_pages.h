#pragma once

#include "common/controls/run_chooser.h"
#include "training/run_logs.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QStackedWidget>
#include <QTreeWidget>

namespace crosscap {

/// How the captions of a few validation images changed during training.
class SamplesPage : public QStackedWidget {
    Q_OBJECT

public:
    explicit SamplesPage(Session& session);

    void showSamples(const std::vector<SampleHistory>& samples);

private:
    QWidget* createCard(const SampleHistory& sample);

    Session& session_;
    QVBoxLayout* cards_;
    std::vector<SampleHistory> shown_;
};

/// The current run's settings, or how they differ from another run's.
class SettingsPage : public QWidget {
    Q_OBJECT

public:
    explicit SettingsPage(Session& session);

private:
    void showSettings();

    Session& session_;
    RunChooser* other_;
    QCheckBox* differencesOnly_;
    QLabel* count_;
    QTreeWidget* table_;
};

} // namespace crosscap

#pragma once

#include "common/panel.h"
#include "sweeps/report.h"

#include <QComboBox>
#include <QStackedWidget>
#include <QTableWidget>

namespace crosscap {

class SettingPlot;

/// Starts sweeps, and shows their tables.
class ResultsPanel : public Panel {
    Q_OBJECT

public:
    /// `program` is the `crosscap` that trains the runs; by default the one beside this program.
    explicit ResultsPanel(Session& session, fs::path program = {});

protected:
    void refresh() override;

private:
    struct Snapshot {
        std::vector<std::string> names;
        std::string name;
        bool queued = false;          ///< on Slurm
        std::optional<Report> report; ///< none if it is as before
    };

    QLayout* createToolRow();
    QWidget* createPlot();
    void designSweep();
    void launch(const std::string& name, const std::optional<Sweep>& fresh);
    void cancelJobs();
    void adopt(Snapshot snapshot);
    void showTable();
    void showPlot();
    void openRuns(int row);
    void exportTable();

    fs::path program_;
    std::string name_; ///< of the sweep in view
    std::string shownState_;
    Report report_;
    Task reading_;
    Task launching_;
    QTimer timer_;
    QStackedWidget* stack_ = new QStackedWidget;
    EmptyState* empty_ = new EmptyState;
    QComboBox* sweeps_ = new QComboBox;
    QPushButton* design_ = nullptr;
    QPushButton* finish_ = new QPushButton(tr("Run what is missing"));
    QPushButton* cancel_ = new QPushButton(tr("Cancel its Slurm jobs"));
    QLabel* title_ = new ElidedLabel({}, TextStyle::Heading);
    QTableWidget* table_ = new QTableWidget;
    QLabel* notes_ = paragraphLabel({}, TextStyle::Muted);
    QWidget* plotArea_ = new QWidget;
    QComboBox* setting_ = new QComboBox;
    QComboBox* score_ = new QComboBox;
    SettingPlot* plot_;
};

} // namespace crosscap

#pragma once

#include "common/panel.h"
#include "sweeps/report.h"

#include <QComboBox>
#include <QStackedWidget>

namespace crosscap {

class KeptActions;
class PlanDialog;
class ReportTable;
class SettingPlot;

/// Shows the table of all scored runs, or of a sweep or a tuning, and starts those.
class ResultsPanel : public Panel {
    Q_OBJECT

public:
    /// `program` is the `crosscap` that trains the runs; by default the one beside this program.
    explicit ResultsPanel(Session& session, fs::path program = {});

protected:
    void refresh() override;
    void showEvent(QShowEvent* event) override;

private:
    struct Snapshot {
        std::vector<std::string> names;
        std::string name;
        std::string state;            ///< changes whenever the report might
        bool queued = false;          ///< on Slurm
        std::optional<Report> report; ///< none if it is as before
    };

    static Snapshot read(const Workspace& workspace, const std::string& name, const std::string& shownState,
                         const Job& job);

    QWidget* createContent();
    QWidget* createTools();
    QWidget* createPlot();
    void design(PlanDialog* dialog);
    void launch(const std::string& name, const std::optional<Sweep>& fresh);
    void cancelJobs();
    void adopt(Snapshot snapshot);
    void showSweep(const std::string& name);
    void remember();
    void scoreTheRest();
    /// The run of the current row, or else of the first, whose adapter's share can be varied; empty for none.
    std::string runWithAdapter() const;
    void compareShares();
    void offerPlots();
    void showPlot();
    void openRuns(int row);
    void arrangeRows();

    fs::path program_;
    std::string name_; ///< of the sweep in view; empty for all runs
    std::string shownSetting_;
    std::string shownState_;
    Report report_;
    Task reading_;
    Task launching_;
    QTimer timer_;
    QStackedWidget* stack_ = new QStackedWidget;
    EmptyState* empty_ = new EmptyState;
    QWidget* tools_ = new QWidget;
    QPushButton* export_ = new QPushButton(tr("Export table…"));
    QComboBox* sweeps_ = new QComboBox;
    QPushButton* design_ = nullptr;
    QPushButton* tune_ = new QPushButton(tr("New tuning…"));
    QPushButton* finish_ = new QPushButton(tr("Run what is missing"));
    QPushButton* shares_ = new QPushButton(tr("Compare shares"));
    QPushButton* cancel_ = new QPushButton(tr("Cancel its Slurm jobs"));
    QLabel* title_ = new ElidedLabel({}, TextStyle::Heading);
    QPushButton* rows_ = new QPushButton(tr("Rows…"));
    QPushButton* columns_ = new QPushButton(tr("Columns"));
    QLabel* notes_ = paragraphLabel({}, TextStyle::Muted);
    QLabel* intervalsNote_ = new ElidedLabel({}, TextStyle::Muted);
    QWidget* plotArea_ = new QWidget;
    QComboBox* setting_ = new QComboBox;
    QComboBox* score_ = new QComboBox;
    SettingPlot* plot_;
    ReportTable* table_;
    KeptActions* kept_;
};

} // namespace crosscap

#pragma once

#include "common/session.h"
#include "plots/plot.h"
#include "sweeps/report.h"

namespace crosscap {

/// In place of a setting: a point for each row of the table.
inline constexpr const char* eachRow = "row";

/// The settings that take more than one value among scored rows of one target, method, model and decoder.
/// "sources" stands for their number.
std::vector<std::string> sweptSettings(const Report& report);

/// A score against one setting.
class SettingPlot : public Plot {
    Q_OBJECT

public:
    explicit SettingPlot(const Session& session, QWidget* parent = nullptr);

    /// With 95% intervals, a line for all that is otherwise the same, and the image-blind controls.
    void setReport(const Report& report, const std::string& setting, const std::string& score);
    /// A dot for each trial.
    void setTuning(const TuningResult& tuning, const std::string& setting);

    NumberTable numbers() const override { return numbers_; }

protected:
    void fitView() override;

private:
    void addControls(const std::vector<const ReportRow*>& rows, const std::string& score,
                     const QCPRange& across);
    void showAxes(const QSharedPointer<QCPAxisTicker>& ticker, const QString& setting, const QString& score);

    const Session& session_;
    NumberTable numbers_;
};

} // namespace crosscap

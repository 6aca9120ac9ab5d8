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

/// A score against one swept setting, with its standard error: a line for all that is otherwise the same.
class SettingPlot : public Plot {
    Q_OBJECT

public:
    explicit SettingPlot(const Session& session, QWidget* parent = nullptr);

    void setReport(const Report& report, const std::string& setting, const std::string& score);

    NumberTable numbers() const override { return numbers_; }

protected:
    void fitView() override;

private:
    const Session& session_;
    NumberTable numbers_;
};

} // namespace crosscap

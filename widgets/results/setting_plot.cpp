#include "results/setting_plot.h"

#include "common/style/colors.h"
#include "models/language/adapter_share.h"
#include "support/strings.h"
#include "training/experiment.h"

namespace crosscap {
namespace {

/// As text, with the number of sources among them.
std::map<std::string, std::string> sweptValues(const ReportRow& row) {
    std::map<std::string, std::string> values{{"sources", std::to_string(row.plan.sources.size())}};
    for (const auto& [key, value] : row.plan.settings) {
        if (key != adapterShareSetting || settingText(value) != shareByPictureText) {
            values[key] = settingText(value);
        }
    }
    return values;
}

/// What was trained and how it was decoded. Only rows that agree in this are comparable along a setting.
std::vector<std::string> subjectOf(const ReportRow& row) {
    const bool isSource = contains(row.plan.sources, row.plan.target);
    return {row.plan.target + (isSource ? " (source)" : "") + (row.scope.empty() ? "" : ", " + row.scope),
            markedLabel(row.plan.method, row.upperBound), row.plan.model, row.plan.decoder};
}

/// All that sets a row apart but `setting`.
std::vector<std::string> traitsOf(const ReportRow& row, const std::string& setting) {
    std::vector<std::string> traits = subjectOf(row);
    for (const auto& [key, value] : row.plan.settings) {
        if (key != setting) {
            traits.push_back(key + '=' + settingText(value));
        }
    }
    return traits;
}

/// The target and the method, and those other traits that not every row has.
QString lineName(const ReportRow& row, const std::vector<const ReportRow*>& rows,
                 const std::string& setting) {
    std::vector<std::string> traits = traitsOf(row, setting);
    const auto isShared = [&](const std::string& trait) {
        return std::ranges::all_of(rows, [&](const ReportRow* other) {
            return std::ranges::count(traitsOf(*other, setting), trait) > 0;
        });
    };
    traits.erase(std::remove_if(traits.begin() + 2, traits.end(), isShared), traits.end());
    return toQt(joined(traits, ", "));
}

std::string rowName(const ReportRow& row) {
    return markedLabel(row.label, row.upperBound) +
           (row.gave == TargetGave::References ? " (saw the references)" : "");
}

/// Where `value` stands on the axis. One that is no number gets the next free place.
double placeOf(const std::string& value, bool asNumber, QCPAxisTickerText& names) {
    const double x = (asNumber ? parseReal(value) : std::nullopt)
                         .value_or(names.ticks().key(toQt(value), static_cast<double>(names.ticks().size())));
    names.addTick(x, toQt(value));
    return x;
}

} // namespace

std::vector<std::string> sweptSettings(const Report& report) {
    std::map<std::pair<std::vector<std::string>, std::string>, std::string> firstValues;
    std::set<std::string> swept;
    for (const ReportRow& row : report.rows) {
        for (const auto& [key, value] :
             row.runs.empty() ? std::map<std::string, std::string>() : sweptValues(row)) {
            if (firstValues.try_emplace({subjectOf(row), key}, value).first->second != value) {
                swept.insert(key);
            }
        }
    }
    return {swept.begin(), swept.end()};
}

SettingPlot::SettingPlot(const Session& session, QWidget* parent)
    : Plot(tr("Score against a setting"), parent), session_(session) {
    setMinimumHeight(150);
    placeLegendBelow();
}

void SettingPlot::setReport(const Report& report, const std::string& setting, const std::string& score) {
    struct Point {
        double x = 0;
        const ReportRow* row = nullptr;
    };
    struct Line {
        std::string target;
        std::vector<Point> points;
        bool oracle = false; ///< at any of them
    };
    clearPlottables();
    numbers_ = {{tr("Line"), toQt(setting), toQt(score), tr("Standard error"), tr("Low"), tr("High")}, {}};
    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    std::map<QString, Line> lines;
    std::vector<const ReportRow*> rows;
    for (const ReportRow& row : report.rows) {
        if (row.scores.contains(score)) {
            rows.push_back(&row);
        }
    }
    const bool byRow = setting == eachRow;
    // Rows without the setting, such as a baseline, come last, and are drawn level across the others.
    const auto others = std::ranges::stable_partition(
        rows, [&](const ReportRow* row) { return byRow || sweptValues(*row).contains(setting); });
    const std::vector<const ReportRow*> levels(others.begin(), others.end());
    rows.erase(others.begin(), others.end());
    for (const ReportRow* row : rows) {
        const std::string value = byRow ? rowName(*row) : sweptValues(*row).at(setting);
        const double x = placeOf(value, !byRow, *names);
        auto& [target, points, oracle] =
            lines[byRow ? toQt(subjectOf(*row).front()) : lineName(*row, rows, setting)];
        target = row->plan.target;
        oracle = oracle || row->oracle;
        points.push_back({x, row});
    }
    for (const ReportRow* row : rows.empty() ? rows : levels) {
        lines[toQt(subjectOf(*row).front() + ", " + markedLabel(row->label, row->upperBound))] = {
            row->plan.target,
            {{names->ticks().firstKey(), row}, {names->ticks().lastKey(), row}},
            row->oracle};
    }
    std::map<std::string, int> linesOfTarget;
    for (auto& [subject, line] : lines) {
        auto& [target, points, oracle] = line;
        const QString name = toQt(markedLabel(subject.toStdString(), false, oracle));
        std::ranges::stable_sort(points, {}, &Point::x);
        QCPGraph* graph = addLine(name, session_.domainColor(target));
        QPen pen = graph->pen();
        pen.setStyle(static_cast<Qt::PenStyle>(Qt::SolidLine + linesOfTarget[target]++ % 5));
        graph->setPen(pen);
        graph->setLineStyle(byRow ? QCPGraph::lsNone : QCPGraph::lsLine);
        graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, 7));
        auto* errors = new QCPErrorBars(xAxis, yAxis);
        errors->removeFromLegend();
        errors->setPen(pen.color());
        // Side by side, so that the intervals of several targets do not cover each other.
        const double shift =
            byRow
                ? 0.4 * ((static_cast<double>(graphCount()) - 0.5) / static_cast<double>(lines.size()) - 0.5)
                : 0;
        for (const auto& [x, row] : points) {
            const auto& [mean, error] = row->scores.at(score);
            const Interval interval =
                row->intervals.contains(score) ? row->intervals.at(score) : Interval{mean, mean};
            graph->addData(x + shift, 100 * mean);
            errors->addData(100 * (mean - interval.low), 100 * (interval.high - mean));
            numbers_.rows.push_back({name, x, mean, error.value_or(NAN), interval.low, interval.high});
        }
        errors->setDataPlottable(graph);
    }
    if (!rows.empty()) {
        const double margin = byRow ? 0.3 : 0;
        addControls(rows, score, {names->ticks().firstKey() - margin, names->ticks().lastKey() + margin});
    }
    constexpr int mostLevelNames = 4;
    xAxis->setTickLabelRotation(byRow && names->ticks().size() > mostLevelNames ? 20 : 0);
    showAxes(names, byRow ? QString() : toQt(setting), tr("%1 × 100").arg(toQt(scoreTitle(score))));
    setFootnote((footnote() + ' ' + tr("Bars: 95% intervals.")).trimmed());
}

void SettingPlot::addControls(const std::vector<const ReportRow*>& rows, const std::string& score,
                              const QCPRange& across) {
    std::map<std::string, std::map<QString, double>> byTarget; // the highest of each control
    for (const ReportRow* row : rows) {
        for (const auto& [name, control] :
             {std::pair{tr("constant caption"), &row->constant}, {tr("shuffled captions"), &row->shuffled}}) {
            if (control->contains(score)) {
                double& level = byTarget[row->plan.target][name];
                level = std::max(level, control->at(score));
            }
        }
    }
    for (const auto& [target, controls] : byTarget) {
        const double highest = std::ranges::max(std::views::values(controls));
        for (const auto& [name, level] : controls) {
            if (byTarget.size() == 1 || level == highest) { // several targets have room for one line each
                QCPGraph* graph = addLine(toQt(target) + ": " + name, session_.domainColor(target));
                graph->setPen(QPen(graph->pen().color(), 1, level == highest ? Qt::DashLine : Qt::DotLine));
                graph->setData({across.lower, across.upper}, {100 * level, 100 * level});
            }
        }
    }
}

void SettingPlot::setTuning(const TuningResult& tuning, const std::string& setting) {
    clearPlottables();
    numbers_ = {{tr("Line"), toQt(setting), toQt(tuning.scoreKey)}, {}};
    const auto addDots = [this](const QString& name, const QColor& color, const QCPScatterStyle& style) {
        QCPGraph* graph = addLine(name, color);
        graph->setLineStyle(QCPGraph::lsNone);
        graph->setScatterStyle(style);
        return graph;
    };
    QCPGraph* finished = addDots(tr("Finished"), seriesColor(0), {QCPScatterStyle::ssDisc, 7});
    QCPGraph* stopped = addDots(tr("Stopped early"), Qt::gray, {QCPScatterStyle::ssCross, 8});
    QCPGraph* best = addDots(tr("Best"), seriesColor(1), {QCPScatterStyle::ssCircle, 13});
    const auto spec = std::ranges::find(allSettings(), setting, &SettingSpec::key);
    const bool numeric = spec != allSettings().end() && spec->range;
    bool logarithmic = numeric && spec->search && spec->search->logarithmic;
    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    for (std::size_t index = 0; index < tuning.trials.size(); ++index) {
        const Trial& trial = tuning.trials[index];
        if (!trial.score || !trial.settings.contains(setting)) {
            continue;
        }
        const double x = placeOf(settingText(trial.settings.at(setting)), true, *names);
        logarithmic = logarithmic && x > 0; // a default may lie outside the searched range
        QCPGraph* graph = trial.state == TrialState::Finished ? finished : stopped;
        graph->addData(x, tuning.shown(*trial.score));
        numbers_.rows.push_back({graph->name(), x, *trial.score});
        if (tuning.best == index) {
            best->addData(x, tuning.shown(*trial.score));
        }
    }
    QSharedPointer<QCPAxisTicker> ticker =
        numeric ? QSharedPointer<QCPAxisTicker>::create() : names.staticCast<QCPAxisTicker>();
    if (logarithmic) {
        ticker = QSharedPointer<QCPAxisTickerLog>::create();
    }
    const QString score = tuning.scoreKey == TuningResult::lossKey
                              ? tr("Validation loss")
                              : tr("%1 × 100").arg(toQt(tuning.shownTitle()));
    xAxis->setTickLabelRotation(0);
    showAxes(ticker, toQt(setting), tuning.rule == TuningRule::Oracle ? tr("%1 (oracle)").arg(score) : score);
}

void SettingPlot::showAxes(const QSharedPointer<QCPAxisTicker>& ticker, const QString& setting,
                           const QString& score) {
    xAxis->setScaleType(ticker.dynamicCast<QCPAxisTickerLog>() ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    xAxis->setTicker(ticker);
    xAxis->setLabel(setting);
    yAxis->setLabel(score);
    setFootnote(session_.isSynthetic() ? tr("Synthetic data.") : QString());
    resetView();
}

void SettingPlot::fitView() {
    Plot::fitView();
    xAxis->scaleRange(1.25);
}

} // namespace crosscap

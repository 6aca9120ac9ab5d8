#include "results/trial_plot.h"

#include "common/style/colors.h"
#include "common/text/text.h"
#include "support/strings.h"
#include "training/experiment.h"

namespace crosscap {

TrialPlot::TrialPlot(QWidget* parent)
    : Plot(tr("Trials against a setting"), parent),
      finished_(addDots(tr("Finished"), seriesColor(0), QCPScatterStyle::ssDisc, 7)),
      stopped_(addDots(tr("Stopped early"), Qt::gray, QCPScatterStyle::ssCross, 8)),
      best_(addDots(tr("Best"), seriesColor(1), QCPScatterStyle::ssCircle, 13)) {
    setMinimumHeight(150);
    placeLegendBelow();
}

QCPGraph* TrialPlot::addDots(const QString& name, const QColor& color, QCPScatterStyle::ScatterShape shape,
                             double size) {
    QCPGraph* graph = addLine(name, color);
    graph->setLineStyle(QCPGraph::lsNone);
    graph->setScatterStyle(QCPScatterStyle(shape, size));
    return graph;
}

void TrialPlot::setTuning(const TuningResult& tuning, const std::string& setting) {
    const auto spec = std::ranges::find(allSettings(), setting, &SettingSpec::key);
    const bool known = spec != allSettings().end();
    const bool numeric = known && spec->range;
    bool logarithmic = known && spec->search && spec->search->logarithmic;
    const auto names = QSharedPointer<QCPAxisTickerText>::create();
    for (QCPGraph* graph : {finished_, stopped_, best_}) {
        graph->data()->clear();
    }
    for (std::size_t index = 0; index < tuning.trials.size(); ++index) {
        const Trial& trial = tuning.trials[index];
        if (!trial.score || !trial.settings.contains(setting)) {
            continue;
        }
        const std::string text = settingText(trial.settings.at(setting));
        const double x = parseReal(text).value_or(
            names->ticks().key(toQt(text), static_cast<double>(names->ticks().size())));
        names->addTick(x, toQt(text));
        logarithmic = logarithmic && x > 0; // a default may lie outside the searched range
        (trial.state == TrialState::Finished ? finished_ : stopped_)->addData(x, tuning.shown(*trial.score));
        if (tuning.best == index) {
            best_->addData(x, tuning.shown(*trial.score));
        }
    }
    xAxis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    if (logarithmic) {
        xAxis->setTicker(QSharedPointer<QCPAxisTickerLog>::create());
    } else {
        xAxis->setTicker(numeric ? QSharedPointer<QCPAxisTicker>::create()
                                 : names.staticCast<QCPAxisTicker>());
    }
    xAxis->setLabel(toQt(setting));
    const QString score = tuning.scoreKey == TuningResult::lossKey
                              ? tr("Validation loss")
                              : tr("%1 × 100").arg(toQt(tuning.shownTitle()));
    yAxis->setLabel(tuning.rule == TuningRule::Oracle ? tr("%1 (oracle)").arg(score) : score);
    resetView();
}

void TrialPlot::fitView() {
    Plot::fitView();
    xAxis->scaleRange(1.2);
}

} // namespace crosscap

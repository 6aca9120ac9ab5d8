#include "review/effort_plot.h"

#include "common/style/colors.h"
#include "common/text/text.h"

namespace crosscap {
namespace {

class PercentPlot : public Plot {
public:
    using Plot::Plot;

protected:
    void fitView() override {
        xAxis->rescale();
        yAxis->setRange(0, 105);
    }
};

} // namespace

EffortPlot::EffortPlot(ReviewModel& model)
    : model_(model), summary_(new ElidedLabel({}, TextStyle::Muted)),
      plot_(new PercentPlot(tr("Words changed"))), curve_(plot_->addLine({}, seriesColor(0))) {
    plot_->setFixedHeight(5 * fontMetrics().height());
    const auto halves = QSharedPointer<QCPAxisTickerText>::create();
    halves->addTicks({0, 50, 100}, {"0%", "50%", "100%"});
    plot_->yAxis->setTicker(halves);
    const auto whole = QSharedPointer<QCPAxisTickerFixed>::create();
    whole->setTickStep(1);
    whole->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    plot_->xAxis->setTicker(whole);
    setToolTip(plainToolTip(tr("The share of words that you changed, in the order of your review. Once it "
                               "stays low, the model has learned your style.")));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(summary_);
    layout->addWidget(plot_);
    hide();
    delay_.setSingleShot(true);
    delay_.setInterval(300);
    connect(&delay_, &QTimer::timeout, this, &EffortPlot::redraw);
    connect(&model, &ReviewModel::captionsChanged, &delay_, qOverload<>(&QTimer::start));
    connect(&model, &ReviewModel::reviewReplaced, this, &EffortPlot::redraw);
}

void EffortPlot::redraw() {
    constexpr std::size_t fewest = 3;
    constexpr std::size_t window = 10;
    const std::vector<double> shares =
        model_.review() != nullptr ? model_.review()->effort() : std::vector<double>();
    setVisible(shares.size() >= fewest);
    QVector<double> counts;
    QVector<double> percents;
    for (std::size_t count = 1; count <= shares.size(); ++count) {
        const std::span last = std::span(shares).first(count).last(std::min(count, window));
        counts << static_cast<double>(count);
        percents << 100 * std::reduce(last.begin(), last.end()) / static_cast<double>(last.size());
    }
    curve_->setData(counts, percents, true);
    plot_->refresh();
    summary_->setText(shares.empty() ? QString()
                                     : tr("You changed %1% of the words in your last %2 captions")
                                           .arg(qRound(percents.back()))
                                           .arg(std::min(shares.size(), window)));
}

} // namespace crosscap

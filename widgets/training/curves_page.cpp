#include "training/curves_page.h"

#include "common/controls/actions.h"
#include "common/controls/controls.h"
#include "common/style/colors.h"
#include "evaluation/adaptation.h"
#include "training/curve_plot.h"

#include <algorithm>
#include <limits>
#include <ranges>

namespace crosscap {
namespace {

constexpr int chartWidth = 290;
constexpr int chartHeight = 190;
/// The loss and the score come first, and larger than the others.
constexpr int leadingCharts = 2;
constexpr int leadingHeight = 340;

/// In the order in which they are shown. Any other group follows, under its own name. While a run adapts, its
/// scores on the sources fall by design, so they come late and say so.
std::vector<std::pair<std::string, QString>> knownGroups(bool adapting) {
    std::vector<std::pair<std::string, QString>> groups{
        {"image_text", CurvesPage::tr("ImageText on the target × 100")},
        {"loss", CurvesPage::tr("Training loss")}};
    if (adapting) {
        groups.insert(groups.end(), {{"reward", CurvesPage::tr("Reward")},
                                     {"critic_accuracy", CurvesPage::tr("Critics' accuracy")},
                                     {"captions", CurvesPage::tr("Share of different captions")},
                                     {"critic_loss", CurvesPage::tr("Critics' loss")},
                                     {"score", CurvesPage::tr("Sources' CIDEr-D × 100 (expected to fall)")},
                                     {"val", CurvesPage::tr("Sources' validation loss (expected to rise)")},
                                     {"domain_loss", CurvesPage::tr("Loss of each source")}});
    } else {
        groups.insert(groups.end(), {{"score", CurvesPage::tr("Validation CIDEr-D × 100")},
                                     {"domain_loss", CurvesPage::tr("Loss of each source")},
                                     {"val", CurvesPage::tr("Validation loss")}});
    }
    groups.insert(groups.end(), {{"triplets", CurvesPage::tr("Share of anchors")},
                                 {"adapter_share", CurvesPage::tr("Adapter's share for each source")},
                                 {"distance", CurvesPage::tr("Distance to the anchor")},
                                 {"rate", CurvesPage::tr("Learning rate")},
                                 {"gradient", CurvesPage::tr("Gradient norm")}});
    return groups;
}

/// Where a group is shown: the known ones first, and the others by name.
std::pair<std::ptrdiff_t, std::string> placeOf(const std::string& group, bool adapting) {
    const auto known = knownGroups(adapting);
    return {std::ranges::find(known, group, [](const auto& entry) { return entry.first; }) - known.begin(),
            group};
}

QString groupTitle(const std::string& group, bool adapting) {
    // A run that adapts may be compared with one that does not.
    for (const bool kind : {adapting, true}) {
        for (const auto& [name, title] : knownGroups(kind)) {
            if (name == group) {
                return title;
            }
        }
    }
    const QString words = toQt(group).replace('_', ' ');
    return words.left(1).toUpper() + words.mid(1);
}

/// Empty unless the metric is of one domain, as "coco" and "coco_loss" are.
std::string domainOf(const Session& session, const std::string& metric) {
    for (const std::string& name : {metric, metric.substr(0, metric.rfind('_'))}) {
        if (contains(session.domainNames(), name)) {
            return name;
        }
    }
    return {};
}

bool isMean(const std::string& metric) {
    return metric == "loss" || metric == "val_CIDEr";
}

QString metricTitle(const Session& session, const std::string& metric) {
    if (const std::string domain = domainOf(session, metric); !domain.empty()) {
        return toQt(domain);
    }
    return isMean(metric) ? CurvesPage::tr("mean") : toQt(metric).replace('_', ' ');
}

std::vector<CurvePlot::Line> linesOf(Session& session, const CurveRequest& request, CurveGroup group) {
    std::vector<CurvePlot::Line> lines;
    std::size_t nextColor = session.domainNames().size(); // the ones before are the domains'
    for (Curve& curve : group.curves) {
        CurvePlot::Line line{.series = std::move(curve.line), .raw = std::move(curve.raw)};
        if (request.isComparison()) {
            const Cohort& cohort = request.cohorts[curve.cohort];
            line.name = toQt(cohort.front().name());
            if (cohort.size() > 1) {
                line.name = CurvesPage::tr("%1 (%2 seeds)").arg(line.name, countText(std::ssize(cohort)));
            }
            line.color = session.runColor(cohort.front().name());
        } else {
            line.name = metricTitle(session, curve.metric);
            if (const std::string domain = domainOf(session, curve.metric); !domain.empty()) {
                line.color = session.domainColor(domain);
            } else if (group.curves.size() > 1 && curve.metric != "total" && !isMean(curve.metric)) {
                line.color = seriesColor(nextColor++);
            }
        }
        if (line.series.size() > 0) {
            lines.push_back(std::move(line));
        }
    }
    return lines;
}

} // namespace

class CurvesPage::Chart : public Card {
public:
    explicit Chart(const QString& title) : plot(new CurvePlot(title)), metric(new QComboBox) {
        metric->setAccessibleName(CurvesPage::tr("What to compare in %1").arg(title));
        metric->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        QToolButton* save = plot->exportButton();
        save->setAutoRaise(true);
        auto* header = new QHBoxLayout;
        header->setContentsMargins(8, 0, 0, 0);
        header->addWidget(new ElidedLabel(title, TextStyle::Heading), 1);
        header->addWidget(metric);
        header->addWidget(save);
        auto* layout = new QVBoxLayout(this);
        layout->setContentsMargins(4, 6, 6, 4);
        layout->setSpacing(0);
        layout->addLayout(header);
        layout->addWidget(plot, 1);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // so that the columns are equal
    }

    void offerMetrics(const Session& session, const std::vector<std::string>& names) {
        if (names == std::exchange(metrics_, names)) {
            return;
        }
        const QVariant before = metric->currentData();
        metric->clear();
        for (const std::string& name : names) {
            metric->addItem(metricTitle(session, name), toQt(name));
        }
        metric->setCurrentIndex(std::max(0, metric->findData(before)));
    }

    CurvePlot* plot;
    QComboBox* metric;

private:
    std::vector<std::string> metrics_;
};

CurvesPage::CurvesPage(Session& session, std::shared_ptr<const RunLogs> logs)
    : session_(session), logs_(std::move(logs)), smoothing_(new QSlider(Qt::Horizontal)),
      logarithmic_(new QCheckBox(tr("Log axis"))), meanOverSeeds_(new QCheckBox(tr("Mean over seeds"))),
      stack_(new QStackedWidget), grid_(new QGridLayout) {
    auto* content = new QWidget;
    content->setLayout(grid_);
    grid_->setContentsMargins({});
    auto* empty = new EmptyState;
    empty->setMessage(tr("No curves yet"), tr("They appear with the run's first step."));
    stack_->addWidget(empty);
    stack_->addWidget(verticalScrollArea(content));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addLayout(createBar());
    layout->addWidget(stack_, 1);
    moreCharts_.setSingleShot(true);
    connect(&moreCharts_, &QTimer::timeout, this, &CurvesPage::addCharts);
}

CurveRequest CurvesPage::request(const std::vector<Run>& runs) const {
    CurveRequest request{.smoothing = smoothing()};
    if (meanOverSeeds_->isChecked()) {
        request.cohorts = groupedBySeed(runs);
    } else {
        for (const Run& run : runs) {
            request.cohorts.push_back({run});
        }
    }
    for (const auto& [group, chart] : charts_) {
        request.groups[group] = {chart->metric->currentData().toString().toStdString(),
                                 chart->plot->zoomedRange()};
        request.columns = std::max<std::size_t>(request.columns, chart->plot->width());
    }
    return request;
}

void CurvesPage::showCurves(const CurveRequest& request, const std::map<std::string, CurveGroup>& groups) {
    std::vector<std::string> runs;
    bool adapting = !request.cohorts.empty();
    for (const Cohort& cohort : request.cohorts) {
        for (const Run& run : cohort) {
            runs.push_back(run.name());
            adapting = adapting && run.plan().protocol == Protocol::Adaptation;
        }
    }
    const bool otherRuns = runs != std::exchange(shownRuns_, runs);
    const bool sameTitles = adapting == std::exchange(adapting_, adapting);
    meanOverSeeds_->setEnabled(runs.size() > 1);
    const bool lostCharts = std::erase_if(charts_, [&](const auto& entry) {
                                if (sameTitles && groups.contains(entry.first)) {
                                    return false;
                                }
                                grid_->removeWidget(entry.second);
                                entry.second->hide();
                                entry.second->deleteLater();
                                return true;
                            }) > 0;
    if (lostCharts) {
        arrangeCharts();
    }
    shownRequest_ = request;
    uncharted_.clear();
    for (const auto& [name, group] : groups) {
        if (!charts_.contains(name)) {
            uncharted_[placeOf(name, adapting_)] = group;
            continue;
        }
        if (otherRuns) {
            charts_.at(name)->plot->resetView();
        }
        fillChart(name, group);
    }
    addCharts();
    stack_->setCurrentIndex(groups.empty() ? 0 : 1);
}

void CurvesPage::addCharts() {
    if (uncharted_.empty()) {
        return;
    }
    // Making all of a run's charts in one turn of the event loop would stall it.
    for (int made = 0; made < 3 && !uncharted_.empty(); ++made) {
        const auto next = uncharted_.extract(uncharted_.begin());
        const std::string& name = next.key().second;
        charts_[name] = createChart(name);
        fillChart(name, next.mapped());
    }
    arrangeCharts();
    moreCharts_.start();
}

void CurvesPage::fillChart(const std::string& name, const CurveGroup& group) {
    Chart& chart = *charts_.at(name);
    chart.offerMetrics(session_, group.metrics);
    chart.metric->setVisible(shownRequest_.isComparison() && group.metrics.size() > 1);
    chart.plot->setFootnote(footnote(shownRequest_, group));
    chart.plot->setStages(group.stages);
    chart.plot->setLines(linesOf(session_, shownRequest_, group));
    chart.plot->wholeLines = [this, whole = shownRequest_, name]() mutable {
        whole.columns = std::numeric_limits<std::size_t>::max();
        return linesOf(session_, whole, logs_->curves(whole, name));
    };
}

void CurvesPage::resizeEvent(QResizeEvent* event) {
    QWidget::resizeEvent(event);
    arrangeCharts();
}

QLayout* CurvesPage::createBar() {
    auto* weight = plainLabel({}, TextStyle::Muted);
    weight->setMinimumWidth(fontMetrics().horizontalAdvance("0.9999"));
    smoothing_->setAccessibleName(tr("Smoothing"));
    smoothing_->setToolTip(tr("The weight of the past in a moving average"));
    smoothing_->setRange(0, 40);
    smoothing_->setFixedWidth(80);
    connect(smoothing_, &QSlider::valueChanged, this, [this, weight] {
        weight->setText(smoothing() == 0 ? tr("off") : QLocale().toString(smoothing()));
        Q_EMIT requestChanged();
    });
    smoothing_->setValue(8);
    meanOverSeeds_->setToolTip(tr(
        "Draws ticked runs that differ only in their seed as their mean, with a band of one standard error"));
    connect(meanOverSeeds_, &QCheckBox::toggled, this, &CurvesPage::requestChanged);

    auto* bar = new QHBoxLayout;
    bar->addWidget(plainLabel(tr("Smoothing")));
    bar->addWidget(smoothing_);
    bar->addWidget(weight);
    bar->addWidget(logarithmic_);
    bar->addSpacing(6);
    bar->addWidget(meanOverSeeds_);
    auto* hint = new ElidedLabel(tr("By step. Ctrl and the wheel zoom; a click on a name hides it."),
                                 TextStyle::Muted);
    hint->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    bar->addWidget(hint, 1);
    return bar;
}

CurvesPage::Chart* CurvesPage::createChart(const std::string& group) {
    auto* chart = new Chart(groupTitle(group, adapting_));
    chart->plot->setLogarithmic(logarithmic_->isChecked());
    connect(logarithmic_, &QCheckBox::toggled, chart->plot, &CurvePlot::setLogarithmic);
    connect(chart->plot, &CurvePlot::viewMoved, this, &CurvesPage::requestChanged);
    connect(chart->metric, &QComboBox::activated, this, &CurvesPage::requestChanged);
    return chart;
}

void CurvesPage::arrangeCharts() {
    std::map<Place, QWidget*> placed;
    for (const auto& [group, chart] : charts_) {
        placed[placeOf(group, adapting_)] = chart;
    }
    const auto charts = placed | std::views::values;
    const std::vector<QWidget*> ordered(charts.begin(), charts.end());
    constexpr int cells = 6; // in a row, which one, two or three charts share
    const int columns = std::clamp(width() / chartWidth, 1, 3);
    for (int column = 0; column < cells; ++column) {
        grid_->setColumnStretch(column, 1);
    }
    int cell = 0;
    for (int place = 0; place < std::ssize(ordered); ++place) {
        const bool leads = place < leadingCharts;
        const int span = cells / (leads ? std::min(columns, leadingCharts) : columns);
        ordered[place]->setMinimumHeight(leads ? leadingHeight : chartHeight);
        grid_->removeWidget(ordered[place]);
        grid_->addWidget(ordered[place], cell / cells, cell % cells, 1, span);
        cell += span;
    }
    chainTabOrder(meanOverSeeds_, ordered);
}

double CurvesPage::smoothing() const {
    // From 0 to 0.9999, with no more digits than the label shows.
    const double rest = std::pow(10, -smoothing_->value() / 10.0);
    const double unit = rest >= 0.1 ? 100 : rest >= 0.01 ? 1000 : 100'000;
    return 1 - std::round(rest * unit) / unit;
}

QString CurvesPage::footnote(const CurveRequest& request, const CurveGroup& group) const {
    QStringList notes;
    if (session_.isSynthetic()) {
        notes << tr("Synthetic data.");
    }
    if (std::ranges::any_of(group.curves, &Curve::smoothed)) {
        notes << tr("Values of single steps are smoothed with weight %L1.").arg(request.smoothing);
    }
    if (request.cohorts.size() < shownRuns_.size()) {
        notes << tr("Bands: one standard error over seeds.");
    }
    return notes.join(' ');
}

} // namespace crosscap

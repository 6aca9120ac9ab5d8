#include "triplets/probes_page.h"

#include "triplets/partner_colors.h"

#include <QBoxLayout>
#include <QHeaderView>

namespace crosscap {

ProbesPage::ProbesPage(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), view_(new TripletView(session)) {
    plot_->xAxis->setLabel(tr("Step"));
    plot_->yAxis->setLabel(tr("Distance"));
    plot_->setMinimumHeight(170);
    plot_->placeLegendBelow();
    means_ = {plot_->addLine(tr("Positives, mean"), positiveColor),
              plot_->addLine(tr("Negatives, mean"), negativeColor)};
    chosen_ = {plot_->addLine(tr("This positive"), positiveColor),
               plot_->addLine(tr("This negative"), negativeColor)};
    for (QCPGraph* line : chosen_) {
        line->setPen(QPen(line->pen().color(), 1, Qt::DashLine));
    }
    probe_->setAccessibleName(tr("Probe"));
    record_->setAccessibleName(tr("Step"));
    record_->setRange(0, 0);
    step_->setMinimumWidth(90);
    view_->setObjectName("probeTriplet");
    supply_->setObjectName("positiveSupply");
    supply_->setAccessibleName(tr("Where positives come from"));
    supply_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    supply_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    supply_->verticalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    connect(probe_, &QSpinBox::valueChanged, this, &ProbesPage::showProbe);
    connect(record_, &QSlider::valueChanged, this, &ProbesPage::showProbe);

    auto* matrix = new QVBoxLayout;
    matrix->addWidget(plainLabel(tr("Where positives come from"), TextStyle::Heading));
    matrix->addWidget(
        paragraphLabel(tr("Each row: one domain's anchors, and the domains of their inter-domain positives."),
                       TextStyle::Muted));
    matrix->addWidget(supply_, 1);
    matrix->addWidget(crossing_);
    auto* top = new QHBoxLayout;
    top->addWidget(plot_, 3);
    top->addLayout(matrix, 2);
    auto* controls = new QHBoxLayout;
    controls->addWidget(plainLabel(tr("Probe")));
    controls->addWidget(probe_);
    controls->addWidget(record_, 1);
    controls->addWidget(step_);
    controls->addWidget(plot_->exportButton());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addLayout(top, 2);
    layout->addLayout(controls);
    layout->addWidget(view_, 3);
}

void ProbesPage::setRecord(const TripletRecord& record, const LsmlOptions& options) {
    options_ = options;
    records_.clear();
    for (const Triplet& probe : record.probes) {
        if (records_.empty() || records_.back().front().step != probe.step) {
            records_.emplace_back();
        }
        records_.back().push_back(probe);
    }
    for (std::size_t side = 0; side < means_.size(); ++side) {
        means_[side]->data()->clear();
        for (const std::vector<Triplet>& probes : records_) {
            double sum = 0;
            for (const Triplet& probe : probes) {
                sum += memberOf(probe, allRoles.at(side + 1)).distance;
            }
            means_[side]->addData(static_cast<double>(probes.front().step),
                                  sum / static_cast<double>(probes.size()));
        }
    }
    const bool following = record_->value() == record_->maximum();
    probe_->setRange(1, records_.empty() ? 1 : static_cast<int>(records_.front().size()));
    record_->setMaximum(std::max(static_cast<int>(records_.size()) - 1, 0));
    if (following) {
        record_->setValue(record_->maximum());
    }
    plot_->setFootnote(session_.isSynthetic() ? tr("Synthetic data") : QString());
    showSupply(record);
    showCrossing(record);
    showProbe();
}

void ProbesPage::showSupply(const TripletRecord& record) {
    QStringList names;
    for (const auto& [domain, counts] : record.supply) {
        names.push_back(toQt(domain));
    }
    supply_->clear();
    supply_->setRowCount(static_cast<int>(names.size()));
    supply_->setColumnCount(static_cast<int>(names.size()));
    supply_->setHorizontalHeaderLabels(names);
    supply_->setVerticalHeaderLabels(names);
    for (const auto& [domain, counts] : record.supply) {
        std::int64_t total = 0;
        for (const auto& [supplier, count] : counts) {
            total += count;
        }
        for (const auto& [supplier, count] : counts) {
            const double share = total > 0 ? static_cast<double>(count) / static_cast<double>(total) : 0;
            auto* cell =
                new QTableWidgetItem(total > 0 ? QString::number(100 * share, 'f', 1) + '%' : QString("–"));
            QColor tint = positiveColor;
            tint.setAlphaF(static_cast<float>(0.6 * std::sqrt(share)));
            cell->setBackground(tint);
            cell->setTextAlignment(Qt::AlignCenter);
            cell->setToolTip(tr("%1 positives").arg(countText(count)));
            supply_->setItem(static_cast<int>(names.indexOf(toQt(domain))),
                             static_cast<int>(names.indexOf(toQt(supplier))), cell);
        }
    }
}

void ProbesPage::showCrossing(const TripletRecord& record) {
    QStringList lines;
    for (const auto& [kind, crossing] : crossingOf(record.triplets)) {
        lines.push_back(
            tr("%1: %2% of positives and %3% of negatives are from other domains, in %4 recorded triplets.")
                .arg(TripletText::kindName(kind), QString::number(100 * crossing.positives, 'f', 0),
                     QString::number(100 * crossing.negatives, 'f', 0),
                     countText(static_cast<std::int64_t>(crossing.triplets))));
    }
    crossing_->setText(lines.join('\n'));
}

void ProbesPage::showProbe() {
    const auto probe = static_cast<std::size_t>(probe_->value() - 1);
    Triplet current;
    for (QCPGraph* line : chosen_) {
        line->data()->clear();
    }
    for (int index = 0; index < std::ssize(records_); ++index) {
        if (probe < records_[index].size()) {
            const Triplet& triplet = records_[index][probe];
            chosen_[0]->addData(static_cast<double>(triplet.step), triplet.positive.distance);
            chosen_[1]->addData(static_cast<double>(triplet.step), triplet.negative.distance);
            current = index == record_->value() ? triplet : current;
        }
    }
    step_->setText(records_.empty() ? tr("No probes") : tr("at step %1").arg(countText(current.step)));
    view_->setTriplet(current, options_);
    plot_->refresh();
}

} // namespace crosscap

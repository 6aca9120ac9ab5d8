#pragma once

#include "plots/plot.h"
#include "triplets/triplet_view.h"

#include <QSlider>
#include <QSpinBox>
#include <QTableWidget>

namespace crosscap {

/// A run's fixed triplets through training, and which domains supplied positives to which.
class ProbesPage : public QWidget {
    Q_OBJECT

public:
    explicit ProbesPage(Session& session, QWidget* parent = nullptr);

    void setRecord(const TripletRecord& record, const LsmlOptions& options);

private:
    void showSupply(const TripletRecord& record);
    void showCrossing(const TripletRecord& record);
    void showProbe();

    Session& session_;
    std::vector<std::vector<Triplet>> records_; ///< the probes at each recorded step
    LsmlOptions options_;
    Plot* plot_ = new Plot(tr("Distances of the probe triplets"));
    std::array<QCPGraph*, 2> means_{};  ///< positive, negative
    std::array<QCPGraph*, 2> chosen_{}; ///< of the probe in view
    QSpinBox* probe_ = new QSpinBox;
    QSlider* record_ = new QSlider(Qt::Horizontal);
    QLabel* step_ = plainLabel();
    QTableWidget* supply_ = new QTableWidget;
    QLabel* crossing_ = paragraphLabel({});
    TripletView* view_;
};

} // namespace crosscap

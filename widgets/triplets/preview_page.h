#pragma once

#include "analysis/triplets.h"
#include "common/controls/empty_state.h"
#include "triplets/threshold_plot.h"
#include "triplets/triplet_view.h"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QStackedWidget>
#include <QTreeWidget>

namespace crosscap {

/// What LSML would choose for the experiment being designed, while the user moves its thresholds.
class PreviewPage : public QWidget {
    Q_OBJECT

public:
    explicit PreviewPage(Session& session, QWidget* parent = nullptr);

private:
    QWidget* createContent();
    QLayout* createThresholdRow();
    QWidget* createFixedFields();
    QWidget* createShareFields();
    QLayout* createAnchorRow();

    /// Reads the draft. A change to anything but guidance and thresholds makes the samples stale.
    void followDraft();
    void offerToCompute(const QString& problem);
    void compute();
    void adopt(std::shared_ptr<const TripletPreview> preview);

    void setThresholds(const Thresholds& thresholds);
    void showGuidance();
    void showLacking();
    void showExamples();
    void writeToDraft();

    Session& session_;
    Task task_;
    std::shared_ptr<const TripletPreview> preview_;
    Settings basis_; ///< the settings that the samples depend on
    LsmlOptions options_;
    std::uint64_t draw_ = 0;
    QStackedWidget* stack_ = new QStackedWidget;
    EmptyState* empty_ = new EmptyState;
    ThresholdPlot* plot_ = new ThresholdPlot;
    QComboBox* guidance_ = new QComboBox;
    QComboBox* rule_ = new QComboBox;
    QStackedWidget* ruleFields_ = new QStackedWidget; ///< for each ThresholdRule
    QDoubleSpinBox* positiveShare_ = new QDoubleSpinBox;
    QDoubleSpinBox* negativeShare_ = new QDoubleSpinBox;
    QDoubleSpinBox* negativeLow_ = new QDoubleSpinBox;
    QDoubleSpinBox* negativeHigh_ = new QDoubleSpinBox;
    QDoubleSpinBox* positive_ = new QDoubleSpinBox;
    QTreeWidget* lacking_ = new QTreeWidget;
    QComboBox* anchor_ = new QComboBox;
    QPushButton* compare_ = new QPushButton;
    TripletView* example_;
    QWidget* comparison_ = new QWidget;
    std::vector<TripletView*> compared_; ///< by image, sentence and word guidance
};

} // namespace crosscap

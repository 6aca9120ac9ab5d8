#pragma once

#include "common/controls/banner.h"
#include "common/pictures/image_grid.h"
#include "gap/maps/map_plot.h"
#include "gap/maps/point_table.h"

namespace crosscap {

/// The images and sentences that were selected on a map, and the form that saves them as a domain.
class SelectionView : public QWidget {
    Q_OBJECT

public:
    explicit SelectionView(Session& session);

    /// `sample` is one over the points' domains, and may be null if there are no points.
    void setSelection(const std::shared_ptr<const GapSample>& sample, const PointSet& points);

private:
    void saveAsDomain();

    Session& session_;
    QLabel* heading_;
    QLabel* hint_;
    ImageGrid* images_;
    PointTable* sentences_;
    QWidget* form_;
    QComboBox* parent_;
    QLineEdit* name_;
    Banner* saved_;
    Task saveTask_;
};

} // namespace crosscap

#pragma once

#include "common/controls/banner.h"
#include "gap/charts/heat_map.h"

namespace crosscap {

/// Measures two gap matrices, and shows them in one heat map with the method of each.
class GapMatrixView : public QWidget {
    Q_OBJECT

public:
    GapMatrixView(Session& session, const QString& name, bool sharedScale);

    /// Blanks the triangle until its matrix is ready. Both triangles must be over the same domains.
    void measure(HeatMap::Triangle triangle, const QString& title, const GapSpace& space,
                 const GapOptions& options);
    /// Stops the work too.
    void clear();

    /// Its encoder, kernel, bandwidth, estimator and n.
    static QString methodText(const QString& title, const GapMatrix& matrix);

    HeatMap& heatMap() const { return *heatMap_; }

Q_SIGNALS:
    /// A triangle was filled or blanked.
    void changed();

private:
    void start(HeatMap::Triangle triangle, const QString& title, const GapSpace& space,
               const GapOptions& options, bool fewFirst);
    void showTriangle(HeatMap::Triangle triangle, const QString& title,
                      std::shared_ptr<const GapMatrix> matrix);

    Session& session_;
    HeatMap* heatMap_;
    QLabel* method_;
    Banner* notes_;
    std::array<Task, 2> tasks_;
    std::array<std::function<void()>, 2> restart_;
};

} // namespace crosscap

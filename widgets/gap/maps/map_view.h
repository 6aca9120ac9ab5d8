#pragma once

#include "analysis/domain_gap.h"
#include "common/controls/banner.h"
#include "gap/maps/map_plot.h"

namespace crosscap {

/// Computes the map of one space, and shows it while it converges.
class MapView : public QWidget {
    Q_OBJECT

public:
    enum class Coloring { Domain, Split, Class, Score };

    MapView(Session& session, const QString& name);

    /// The map before stays in sight until the new one begins.
    void compute(const QString& title, const GapSpace& space, const GapOptions& options,
                 const ProjectionOptions& projection);
    /// Stops the work too.
    void clear();

    /// A learned space takes its scores from its own run, and any other from the current run.
    void setColoring(Coloring coloring);

    MapPlot& plot() const { return *plot_; }
    /// Whether the map has converged.
    bool isFinished() const { return finished_; }

Q_SIGNALS:
    /// The plot has another sample, or none.
    void sampleChanged();
    void finished();

private:
    struct LatestFrame;

    void showMap(std::shared_ptr<const GapSample> sample, Matrix map);
    void showQuality(const GapMap& result);
    void recolor();
    void colorByScore(const Run& run);

    Session& session_;
    QLabel* title_;
    MapPlot* plot_;
    QLabel* quality_;
    Banner* notes_;
    Coloring coloring_ = Coloring::Domain;
    bool finished_ = false;
    std::shared_ptr<LatestFrame> latest_;
    QTimer frameTimer_;
    Task mapTask_;
    Task colorTask_;
    GapOptions options_;
    ProjectionOptions projection_;
    std::function<void()> restartMap_;
    std::function<void()> restartColors_;
};

} // namespace crosscap

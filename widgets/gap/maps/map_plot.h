#pragma once

#include "common/session.h"
#include "gap/charts/painted_plot.h"
#include "gap/maps/dots.h"
#include "gap/maps/map_coloring.h"

namespace crosscap {

/// Points in ascending order.
using PointSet = std::vector<GapPoint>;

/// A two-dimensional map of a sample. Dragging pans, the wheel zooms, and Shift with a drag draws a lasso.
/// map_plot.cpp paints it, and map_plot_input.cpp takes the mouse and the keys.
class MapPlot : public PaintedPlot {
    Q_OBJECT

public:
    MapPlot(Session& session, const QString& name);

    /// `map` has a row for each point. Another sample is coloured by domain, and shown whole.
    void setMap(std::shared_ptr<const GapSample> sample, Matrix map);
    /// Null while there is no map.
    const std::shared_ptr<const GapSample>& sample() const { return sample_; }
    const Matrix& map() const { return map_; }

    /// It must be of the present sample.
    void setColoring(MapColoring coloring);
    const std::optional<MapColoring>& coloring() const { return coloring_; }
    /// All other points fade. Without `points`, none do.
    void setEmphasis(const std::optional<PointSet>& points);
    /// Rings the chosen point, and moves the view to it if it is out of sight.
    void setMark(const std::optional<GapPoint>& point);
    /// Rings the point that the pointer is on in another map.
    void setEcho(const std::optional<GapPoint>& point);
    /// Whether a plain drag draws a lasso.
    void setLassoing(bool lassoing);

    /// Centres the view on a point, close enough to see its picture. False if the map lacks it.
    bool zoomTo(const GapPoint& point);
    /// In the widget's pixels, by index into the sample's points.
    QPointF positionOf(std::size_t index) const;
    /// How many pictures stood in for dots when the map was last drawn.
    std::size_t thumbnailCount() const { return thumbnails_.size(); }

    NumberTable numbers() const override;

Q_SIGNALS:
    void hovered(const std::optional<crosscap::GapPoint>& point);
    void picked(const crosscap::GapPoint& point);
    /// Empty for a click on nothing, and for Escape.
    void lassoed(const crosscap::PointSet& points);

protected:
    void fitView() override;
    void paint(QPainter& painter, const QRectF& area) override;
    void paintOverlay(QPainter& painter, const QRectF& area) override;

    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void leaveEvent(QEvent* event) override;

private:
    /// From the map's coordinates to pixels, with one scale for both axes.
    struct View {
        QRectF frame;
        QPointF origin;
        double scale = 1;

        QPointF operator()(const float* place) const {
            return {origin.x() + scale * place[0], origin.y() - scale * place[1]};
        }
    };
    struct Thumbnail {
        std::size_t index = 0;
        QRectF box;
    };

    View view() const;
    std::vector<QRectF> legendBoxes() const;
    bool isFaded(std::size_t index) const;
    QRgb colorOf(std::size_t index) const;
    void paintThumbnails(QPainter& painter, const View& toPixels, const std::vector<std::uint32_t>& inSight);
    void paintLandmarks(QPainter& painter, const View& toPixels);
    void paintLegend(QPainter& painter, const QRectF& strip);
    void paintCard(QPainter& painter, const QRectF& area, std::size_t index);

    std::optional<std::size_t> indexAt(const QPointF& position) const;
    void setHovered(const std::optional<std::size_t>& index);
    void pan(const QPointF& pixels);
    void zoom(double factor, const QPointF& fixed);
    PointSet pointsWithin(const QPolygonF& outline) const;

    Session& session_;
    std::shared_ptr<const GapSample> sample_;
    Matrix map_;
    QRectF bounds_;
    std::vector<std::uint32_t> order_; ///< shuffled, so that no domain is painted over the others
    std::optional<MapColoring> coloring_;
    std::vector<bool> emphasized_; ///< empty without emphasis
    std::vector<Thumbnail> thumbnails_;

    QPointF centre_;
    double zoom_ = 1;

    std::optional<GapPoint> mark_;
    std::optional<GapPoint> echo_;
    std::optional<std::size_t> hovered_;
    bool lassoing_ = false;
    QPolygonF lasso_;
    std::optional<QPointF> grabbed_; ///< where the pointer was last, while its button is down
    bool dragged_ = false;
};

} // namespace crosscap

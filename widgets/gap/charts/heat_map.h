#pragma once

#include "analysis/domain_gap.h"
#include "common/session.h"
#include "gap/charts/painted_plot.h"

namespace crosscap {

/// Two gap matrices over the same domains, one in each triangle.
class HeatMap : public PaintedPlot {
    Q_OBJECT

public:
    enum Triangle { Upper, Lower };

    struct Cell {
        std::size_t row = 0;
        std::size_t column = 0;

        Triangle triangle() const { return column > row ? Upper : Lower; }
        bool operator==(const Cell&) const = default;
    };

    /// With `sharedScale`, equal values get equally strong colours in both triangles.
    HeatMap(Session& session, const QString& name, bool sharedScale);

    /// A null `matrix` leaves the triangle blank.
    void setTriangle(Triangle triangle, const QString& title, std::shared_ptr<const GapMatrix> matrix);
    const std::shared_ptr<const GapMatrix>& matrix(Triangle triangle) const { return matrices_[triangle]; }
    const QString& title(Triangle triangle) const { return titles_[triangle]; }

    /// Null on the diagonal, and for a cell that has no value.
    const MmdCell* valueOf(const Cell& cell) const;
    /// Its estimate, interval and p-value.
    static QString describe(const MmdCell& value);

    const std::optional<Cell>& currentCell() const { return current_; }
    void setCurrentCell(const std::optional<Cell>& cell);
    QRectF cellRect(const Cell& cell) const;

    NumberTable numbers() const override;

Q_SIGNALS:
    /// By a click or by Enter, and only if it has a value.
    void cellChosen();

protected:
    void paint(QPainter& painter, const QRectF& area) override;
    void paintOverlay(QPainter& painter, const QRectF& area) override;

    bool event(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::vector<std::string> domainNames() const;
    QRectF gridRect() const;
    std::optional<Cell> cellAt(const QPointF& position) const;
    std::optional<QCPRange> scaleOf(Triangle triangle) const;
    QColor shade(Triangle triangle, double share) const;
    void paintCell(QPainter& painter, const QRectF& box, const MmdCell& value, const QColor& fill) const;
    void paintScale(QPainter& painter, const QRectF& box, Triangle triangle) const;

    Session& session_;
    bool sharedScale_;
    std::array<QString, 2> titles_;
    std::array<std::shared_ptr<const GapMatrix>, 2> matrices_;
    std::optional<Cell> current_;
};

} // namespace crosscap

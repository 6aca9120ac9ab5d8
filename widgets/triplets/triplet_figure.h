#pragma once

#include "common/pictures/figure_export.h"
#include "common/session.h"
#include "triplets/triplet_text.h"

#include <QImage>

namespace crosscap {

/// Chosen triplets as a figure, one a row. It holds all that it paints, so a worker can read its pictures.
class TripletFigure {
public:
    TripletFigure(const Session& session, const std::vector<Triplet>& triplets, const LsmlOptions& options);

    /// A picture that cannot be read leaves its place empty.
    void readPictures(const Job& job);

    QSize size() const;
    void paint(QPainter& painter) const;

private:
    struct Cell {
        fs::path file;
        QImage picture;
        QString html;
    };

    std::vector<Cell> cells_; ///< three for each triplet
};

} // namespace crosscap

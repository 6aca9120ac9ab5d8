#pragma once

#include "common/pictures/shared_search.h"
#include "gap/maps/map_view.h"
#include "gap/maps/selection_view.h"

#include <QComboBox>

namespace crosscap {

/// Two maps of the same domains side by side, with one colouring, one search, one selection and one pointer.
class LinkedMaps : public QWidget {
    Q_OBJECT

public:
    LinkedMaps(Session& session, SelectionView& selectionView, const QString& leftName,
               const QString& rightName);

    MapView& view(std::size_t side) const { return *views_[side]; }
    /// Both maps, and the selection, whose points would mean others in a map of other domains.
    void clear();
    /// Zooms both maps to the image, as soon as they have converged.
    void reveal(const ImageRef& image);

Q_SIGNALS:
    void pointsSelected();

private:
    void link(std::size_t side);
    std::shared_ptr<const GapSample> anySample() const;
    std::optional<GapPoint> pointOf(const ImageRef& image) const;
    void markSelectedImage();
    void revealWhenFinished();
    void search();
    void searchPictures(const std::string& description);
    void showMatches(PointSet found);
    bool searchesPictures() const { return mode_->currentIndex() == 1; }
    void select(const PointSet& points);
    void emphasize();

    Session& session_;
    SelectionView& selectionView_;
    std::array<MapView*, 2> views_;
    QComboBox* mode_;
    QLineEdit* phrase_;
    std::string description_; ///< as it was when Enter was pressed
    SharedSearch pictureSearch_;
    QLabel* matchCount_;
    Banner* absent_;
    PointSet selection_;
    std::optional<PointSet> matches_;
    bool selectMatches_ = false; ///< Enter was pressed, and the search has yet to end
    std::optional<ImageRef> toReveal_;
    Task searchTask_;
};

} // namespace crosscap

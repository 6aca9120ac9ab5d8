#pragma once

#include "common/panel.h"
#include "common/pictures/image_grid.h"
#include "common/pictures/picture_view.h"
#include "common/pictures/shared_search.h"
#include "splits/design.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QStackedWidget>

namespace crosscap {

/// A browser of every image, searchable by words or by what the pictures show, with the captions of the
/// selected one.
class ImagesPage : public Panel {
    Q_OBJECT

public:
    ImagesPage(Session& session, Design& design);

    /// `domain` is empty for all of them.
    void browse(const std::string& domain, const QString& query = {});
    /// Scrolls to `image`, and clears the search if that hides it.
    void reveal(const ImageRef& image);

protected:
    void refresh() override;

private:
    QWidget* createDetails();
    void listDomains();
    void showImages(std::vector<GridImage> images, ImageGrid::Captioner text = {});
    void showMatches(const std::vector<SearchMatch>& matches);
    void findLike(const Item& item);
    bool searchesPictures() const { return mode_->currentIndex() == 1; }
    /// Those that are selected in the grid if there are several, and else the session's.
    std::vector<ImageRef> chosenImages() const;
    QString splitOf(const ImageRef& image) const;
    void showSelection();

    Design& design_;
    QComboBox* domain_;
    QComboBox* part_;
    QComboBox* mode_;
    QLineEdit* search_;
    QLabel* count_;
    QStackedWidget* stack_;
    ImageGrid* grid_;
    EmptyState* empty_;
    PictureView* picture_;
    QLabel* name_;
    QLabel* origin_;
    QWidget* captions_;
    QCheckBox* excluded_;
    QVBoxLayout* links_;
    std::optional<ImageRef> toReveal_;
    std::string description_;     ///< as it was when Enter was pressed
    std::optional<Item> example_; ///< in its place, the picture to find the like of
    SharedSearch pictureSearch_;
    QTimer typing_;
    Task searchTask_;
};

} // namespace crosscap

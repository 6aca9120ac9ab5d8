#pragma once

#include "common/panel.h"
#include "common/pictures/image_grid.h"
#include "common/pictures/picture_view.h"
#include "splits/design.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QStackedWidget>

namespace crosscap {

/// A searchable browser of every image, with the captions of the selected one.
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
    void showImages(std::vector<GridImage> images);
    void showSelection();

    Design& design_;
    QComboBox* domain_;
    QComboBox* part_;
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
    QTimer typing_;
    Task searchTask_;
};

} // namespace crosscap

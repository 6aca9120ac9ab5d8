#pragma once

#include "common/pictures/image_grid.h"
#include "common/pictures/picture_view.h"
#include "evaluation/adaptation.h"

#include <QDialog>
#include <QLineEdit>
#include <QTreeWidget>

namespace crosscap::captions {

/// A run's pseudo-pairs: the target's images, and for the selected one the sentences it was trained with.
class PairsDialog : public QDialog {
    Q_OBJECT

public:
    PairsDialog(Session& session, const Run& run, QWidget* parent);

private:
    void showImages();
    void showSentences(int row);

    Session& session_;
    QLineEdit* search_;
    QLabel* summary_;
    ImageGrid* grid_;
    PictureView* picture_;
    QLabel* detected_;
    QTreeWidget* sentences_;
    std::optional<PseudoPairRecord> record_;
    std::vector<std::size_t> shown_; ///< for each row of the grid, its image in the record
    Task task_;
};

} // namespace crosscap::captions

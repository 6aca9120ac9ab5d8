#pragma once

#include "common/controls/controls.h"
#include "common/pictures/picture_view.h"
#include "triplets/triplet_text.h"

namespace crosscap {

/// Anchor, positive and negative side by side, with why they were chosen.
class TripletView : public QWidget {
    Q_OBJECT

public:
    explicit TripletView(Session& session, QWidget* parent = nullptr);

    /// A member without a domain shows as missing. Distances show if `measured`.
    void setTriplet(const Triplet& triplet, const LsmlOptions& options, bool measured = true);

    const Triplet& triplet() const { return triplet_; }

protected:
    void changeEvent(QEvent* event) override;

private:
    struct Column {
        Card* card = nullptr;
        QLabel* title = nullptr;
        PictureView* picture = nullptr;
        QLabel* caption = nullptr;
        QLabel* reason = nullptr;
    };

    void fill();

    Session& session_;
    std::vector<Column> columns_;
    QLabel* outcome_;
    Triplet triplet_;
    LsmlOptions options_;
    bool measured_ = false;
};

} // namespace crosscap

#pragma once

#include "gap/gap_page.h"
#include "gap/maps/checkpoint_chooser.h"
#include "gap/maps/linked_maps.h"
#include "gap/matrix/matrix_view.h"

namespace crosscap {

/// The map and the matrix of a run's embeddings, beside another run's or the frozen features'.
class LearnedPage : public GapPage {
    Q_OBJECT

public:
    LearnedPage(Session& session, GapControls& controls);

protected:
    void refresh() override;
    void resizeEvent(QResizeEvent* event) override;

private:
    void summarize();

    std::array<CheckpointChooser*, 2> choosers_;
    QBoxLayout* chooserRow_ = new QHBoxLayout;
    SelectionView* selection_;
    LinkedMaps* maps_;
    GapMatrixView* matrix_;
    QLabel* summary_;
    std::array<std::optional<GapSpace>, 2> mapped_; ///< what each side was last started for
    std::array<std::optional<GapSpace>, 2> measured_;
};

} // namespace crosscap

#pragma once

#include "gap/gap_page.h"
#include "gap/maps/linked_maps.h"

namespace crosscap {

/// The visual and the linguistic map, and what is selected on them.
class MapsPage : public GapPage {
    Q_OBJECT

public:
    MapsPage(Session& session, GapControls& controls);

    void reveal(const ImageRef& image) { maps_->reveal(image); }

protected:
    void refresh() override;

private:
    SelectionView* selection_;
    LinkedMaps* maps_;
    bool started_ = false;
};

} // namespace crosscap

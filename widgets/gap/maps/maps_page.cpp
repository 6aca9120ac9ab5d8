#include "gap/maps/maps_page.h"

namespace crosscap {

MapsPage::MapsPage(Session& session, GapControls& controls)
    : GapPage(session, controls, "gap-maps", tr("Maps")), selection_(new SelectionView(session)),
      maps_(new LinkedMaps(session, *selection_, tr("Visual map"), tr("Linguistic map"))) {
    setContent(sideBySide(maps_, 15, selection_, 4));
    connect(&controls, &GapControls::pointsChanged, this, [this] {
        started_ = false;
        maps_->clear();
    });
    connect(&controls, &GapControls::projectionChanged, this, [this] {
        started_ = false;
        requestRefresh();
    });
}

void MapsPage::refresh() {
    if (showContent(!explainTooFewDomains(1) && !explainDownloads()) && !std::exchange(started_, true)) {
        const GapOptions options = controls().options();
        maps_->view(0).compute(tr("Visual"), {GapSpace::Kind::Visual}, options, controls().projection());
        maps_->view(1).compute(tr("Linguistic"), {GapSpace::Kind::Linguistic}, options,
                               controls().projection());
    }
}

} // namespace crosscap

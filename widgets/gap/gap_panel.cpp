#include "gap/gap_panel.h"

#include "gap/joint_page.h"
#include "gap/maps/learned_page.h"
#include "gap/maps/maps_page.h"
#include "gap/matrix/matrix_page.h"
#include "gap/transfer_page.h"

namespace crosscap {

GapPanel::GapPanel(Session& session) : Panel(session, "gap", tr("Gap")), tabs_(new QTabWidget) {
    auto* controls = new GapControls(session);
    maps_ = new MapsPage(session, *controls);
    tabs_->setDocumentMode(true);
    tabs_->setAccessibleName(tr("Pages of Gap"));
    for (QWidget* page : std::initializer_list<QWidget*>{
             new MatrixPage(session, *controls), maps_, new LearnedPage(session, *controls),
             new TransferPage(session, *controls), new JointPage(session, *controls)}) {
        tabs_->addTab(page, page->windowTitle());
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->addWidget(controls);
    layout->addWidget(tabs_, 1);
    offerImageAction(tr("Show on the map"));
}

void GapPanel::revealImage(const ImageRef& image) {
    tabs_->setCurrentWidget(maps_);
    maps_->reveal(image);
}

} // namespace crosscap

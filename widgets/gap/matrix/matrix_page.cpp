#include "gap/matrix/matrix_page.h"

#include "gap/matrix/explanation_view.h"

namespace crosscap {

MatrixPage::MatrixPage(Session& session, GapControls& controls)
    : GapPage(session, controls, "gap-matrix", tr("Matrix")),
      matrix_(new GapMatrixView(session, tr("MMD matrix"), false)) {
    setContent(sideBySide(matrix_, 4, new ExplanationView(session, *matrix_), 5));
    const auto outdate = [this] {
        started_ = false;
        matrix_->clear();
        requestRefresh();
    };
    connect(&controls, &GapControls::kernelChanged, this, outdate);
    connect(&controls, &GapControls::pointsChanged, this, outdate);
}

void MatrixPage::refresh() {
    if (showContent(!explainTooFewDomains(2) && !explainDownloads()) && !std::exchange(started_, true)) {
        matrix_->measure(HeatMap::Upper, tr("Visual"), {GapSpace::Kind::Visual}, controls().options());
        matrix_->measure(HeatMap::Lower, tr("Linguistic"), {GapSpace::Kind::Linguistic},
                         controls().options());
    }
}

} // namespace crosscap

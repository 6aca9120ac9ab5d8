#pragma once

#include "gap/gap_page.h"
#include "gap/matrix/matrix_view.h"

namespace crosscap {

/// The visual and the linguistic gap between every two domains, beside what makes one of them.
class MatrixPage : public GapPage {
    Q_OBJECT

public:
    MatrixPage(Session& session, GapControls& controls);

protected:
    void refresh() override;

private:
    GapMatrixView* matrix_;
    bool started_ = false;
};

} // namespace crosscap

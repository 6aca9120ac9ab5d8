#pragma once

#include "common/controls/banner.h"
#include "common/panel.h"
#include "common/pictures/picture_view.h"
#include "data/leaks.h"
#include "splits/design.h"

#include <QStackedWidget>
#include <QTreeWidget>

#include <array>

namespace crosscap {

/// The pictures that training would see although they are scored, and the button that excludes them.
class LeaksPage : public Panel {
    Q_OBJECT

public:
    LeaksPage(Session& session, Design& design);

protected:
    void refresh() override;

private:
    void showAudit(LeakAudit audit);
    void showPair();

    Design& design_;
    std::optional<DataChoice> shown_;
    LeakAudit audit_;
    QStackedWidget* stack_;
    EmptyState* empty_;
    QWidget* content_;
    Banner* summary_;
    QTreeWidget* table_;
    std::array<PictureView*, 2> pictures_{};
    std::array<QLabel*, 2> labels_{};
    Task task_;
};

} // namespace crosscap

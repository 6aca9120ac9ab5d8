#pragma once

#include "common/panel.h"
#include "gap/gap_controls.h"

#include <QSplitter>
#include <QStackedWidget>

namespace crosscap {

/// One tab of the Gap panel. Like any panel, it computes only while it is in sight.
class GapPage : public Panel {
    Q_OBJECT

protected:
    GapPage(Session& session, GapControls& controls, const QString& id, const QString& title);

    GapControls& controls() const { return controls_; }
    EmptyState& emptyState() const { return *empty_; }

    void setContent(QWidget* content);
    /// The content, or else the empty state. Returns `shown`.
    bool showContent(bool shown);
    /// As explainMissingDomains, counting only the domains that are ticked.
    bool explainTooFewDomains(std::size_t least);
    enum class Needs { Encoders, JointSpace };
    /// The same until those models are known to be on this machine, or the user has agreed to download them.
    bool explainDownloads(Needs needs = Needs::Encoders);

    /// `left` and `right` in a splitter, at first in these proportions.
    static QSplitter* sideBySide(QWidget* left, int leftShare, QWidget* right, int rightShare);

private:
    GapControls& controls_;
    QStackedWidget* stack_;
    EmptyState* empty_;
    std::optional<Settings> allowedEncoders_;
    Task lookup_;
};

} // namespace crosscap

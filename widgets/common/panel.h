#pragma once

#include "common/controls/empty_state.h"
#include "common/session.h"

#include <QWidget>

namespace crosscap {

/// One dock of the workbench. A subclass takes `Session&` as its only constructor argument, and joins the
/// window by one line (and its #include) in shell/panels.cpp:
///
///     new GapPanel(session),
///
/// It is created once, before a workspace is open, and must work with none.
class Panel : public QWidget {
    Q_OBJECT

public:
    /// `id` is the name of the panel's folder, and becomes its objectName.
    Panel(Session& session, const QString& id, const QString& title);

    Session& session() const { return session_; }

protected:
    /// Brings the view up to date. Called soon after requestRefresh(), once for any number of requests, and
    /// not until the panel is in sight: so a panel that nobody looks at computes nothing.
    /// It is also called when the panel is first shown.
    virtual void refresh() {}
    /// Connect the session's signals to this.
    void requestRefresh();

    /// Puts `text`, such as "Show on the map", into the menu of every image in the other panels.
    void offerImageAction(const QString& text);
    /// The user chose that entry. The panel is in front, and any refresh that was due has been called.
    virtual void revealImage(const ImageRef& /*image*/) {}

    /// Fills `state` with the reason and the next step, and returns true, if there are fewer than `least`
    /// domains.
    bool explainMissingDomains(EmptyState& state, std::size_t least = 1) const;
    /// The same if there is no current run.
    bool explainMissingRun(EmptyState& state) const;

    void showEvent(QShowEvent* event) override;

private:
    void refreshIfDue();

    Session& session_;
    bool stale_ = true;
};

} // namespace crosscap

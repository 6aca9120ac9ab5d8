#pragma once

#include "common/panel.h"

#include <QStackedWidget>
#include <QTabWidget>

namespace crosscap {

class ProbesPage;
class SampledPage;

/// Why LSML chose each triplet: those of the current run, and a preview for the experiment being designed.
class TripletsPanel : public Panel {
    Q_OBJECT

public:
    explicit TripletsPanel(Session& session);

protected:
    void refresh() override;
    void revealImage(const ImageRef& image) override;

private:
    /// `page` as a tab that gives way to an explanation while the run has no triplets.
    void addRunTab(QWidget* page, const QString& title);
    void updateRunTabs();
    void explainEmpty(EmptyState& state);

    QTabWidget* tabs_ = new QTabWidget;
    SampledPage* sampled_;
    ProbesPage* probes_;
    std::vector<std::pair<QStackedWidget*, EmptyState*>> runTabs_;
    Task task_;
    bool hasTriplets_ = false;
    fs::path shownFile_;
    std::optional<std::uintmax_t> shownBytes_; ///< nothing if the file is to be read again
};

} // namespace crosscap

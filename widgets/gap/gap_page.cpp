#include "gap/gap_page.h"

#include "common/text/download_text.h"
#include "training/experiment.h"

namespace crosscap {

GapPage::GapPage(Session& session, GapControls& controls, const QString& id, const QString& title)
    : Panel(session, id, title), controls_(controls), stack_(new QStackedWidget), empty_(new EmptyState) {
    stack_->addWidget(empty_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addWidget(stack_);
    connect(&controls, &GapControls::pointsChanged, this, &GapPage::requestRefresh);
    connect(&session.domainsTask(), &Task::finished, this, &GapPage::requestRefresh);
    connect(&session, &Session::workspaceChanged, this, [this] {
        lookup_.cancel();
        allowedEncoders_.reset();
    });
}

void GapPage::setContent(QWidget* content) {
    stack_->addWidget(content);
}

bool GapPage::showContent(bool shown) {
    stack_->setCurrentIndex(shown ? 1 : 0);
    return shown;
}

bool GapPage::explainTooFewDomains(std::size_t least) {
    if (explainMissingDomains(*empty_, least)) {
        return true;
    }
    if (controls_.options().domains.size() >= least) {
        return false;
    }
    empty_->setMessage(tr("Too few domains are ticked"),
                       tr("Tick at least %1 in the list above.").arg(least));
    return true;
}

bool GapPage::explainDownloads(Needs needs) {
    const Settings chosen = controls_.options().encoders;
    if (allowedEncoders_ == chosen) {
        return false;
    }
    empty_->setMessage(tr("Looking up the models…"), {});
    const auto lookUp = [workspace = session().workspace(), chosen, needs](const Job& job) {
        try {
            const EncoderOptions encoders = workspaceEncoders(workspace, chosen);
            return pendingDownloads(workspace,
                                    needs == Needs::JointSpace
                                        ? NeededModels{{}, encoders.image}
                                        : NeededModels{{encoders.image, encoders.sentence}},
                                    job);
        } catch (const std::runtime_error&) {
            job.throwIfStopped();
            return std::vector<Download>(); // the page's own work fails for the same cause, and shows it
        }
    };
    lookup_.start(tr("Looking up the models"), lookUp,
                  [this, chosen](const std::vector<Download>& downloads) {
                      const auto allow = [this, chosen] {
                          allowedEncoders_ = chosen;
                          requestRefresh();
                      };
                      if (downloads.empty()) {
                          allow();
                      } else {
                          empty_->setMessage(tr("This needs a download"),
                                             tr("The gap is measured with %1.").arg(downloadsText(downloads)),
                                             tr("Download and measure"), allow);
                      }
                  });
    return true;
}

QSplitter* GapPage::sideBySide(QWidget* left, int leftShare, QWidget* right, int rightShare) {
    auto* splitter = new QSplitter;
    splitter->setHandleWidth(12);
    splitter->addWidget(left);
    splitter->addWidget(right);
    // Sizes beyond any screen's are scaled down in proportion, whatever the widgets' least widths.
    constexpr int unit = 10'000;
    splitter->setSizes({unit * leftShare, unit * rightShare});
    return splitter;
}

} // namespace crosscap

#include "splits/download_note.h"

#include "common/text/download_text.h"

namespace crosscap {

DownloadNote::DownloadNote(Session& session, Design& design) : session_(session), design_(design) {
    setTextFormat(Qt::PlainText);
    setWordWrap(true);
    hide();
    connect(&design, &Design::changed, this, &DownloadNote::refresh);
    connect(&session, &Session::runsChanged, this, [this] {
        if (!isHidden() && !task_.isRunning()) { // a run may have fetched them
            asked_ = {};
            refresh();
        }
    });
    refresh();
}

void DownloadNote::refresh() {
    NeededModels needed = session_.hasWorkspace() ? modelsNeededBy(design_.values()) : NeededModels();
    if (needed == asked_) {
        return;
    }
    asked_ = std::move(needed);
    if (asked_ == NeededModels()) {
        task_.cancel();
        hide();
        return;
    }
    const auto ask = [workspace = session_.workspace(), models = asked_](const Job& job) {
        try {
            const std::vector<Download> downloads = pendingDownloads(workspace, models, job);
            return downloads.empty() ? QString()
                                     : tr("The first run downloads %1.").arg(downloadsText(downloads));
        } catch (const Cancelled&) {
            throw;
        } catch (const std::runtime_error& error) {
            return tr("A pretrained model cannot be looked up: %1").arg(QString::fromUtf8(error.what()));
        }
    };
    task_.start(tr("Looking up the models"), ask, [this](const QString& text) {
        setText(text);
        setVisible(!text.isEmpty());
    });
}

} // namespace crosscap

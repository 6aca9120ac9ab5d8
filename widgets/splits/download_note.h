#pragma once

#include "common/work/task.h"
#include "splits/design.h"
#include "training/pretrained_models.h"

#include <QLabel>

namespace crosscap {

/// Says which pretrained models the experiment will download, and how large they are. Hidden if none.
class DownloadNote : public QLabel {
    Q_OBJECT

public:
    DownloadNote(Session& session, Design& design);

private:
    void refresh();

    Session& session_;
    Design& design_;
    NeededModels asked_; ///< the models that the text is about
    Task task_;
};

} // namespace crosscap

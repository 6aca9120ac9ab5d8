#pragma once

#include "captions/board/board.h"
#include "common/session.h"

#include <QPushButton>

namespace crosscap::captions {

/// What the Captions panel offers for a run that adapted to its target. It is hidden for any other.
class AdaptationBar : public QWidget {
    Q_OBJECT

public:
    explicit AdaptationBar(Session& session);

Q_SIGNALS:
    void columnsRequested(const std::vector<crosscap::captions::ColumnChoice>& columns);
    void criticsToggled(bool shown);
    void problemFound(const QString& text);

private:
    void showRun();
    void compareWithBefore();
    void compareDecoders();

    Session& session_;
    QPushButton* before_;
    QPushButton* decoders_;
    QPushButton* critics_;
    QPushButton* pairs_;
    Task task_;
};

} // namespace crosscap::captions

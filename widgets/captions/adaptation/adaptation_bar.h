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

    void showRun(const std::string& run);

Q_SIGNALS:
    /// Beside those that are there.
    void columnsRequested(const std::vector<crosscap::captions::ColumnChoice>& columns);
    void criticsToggled(bool shown);
    void problemFound(const QString& text);

private:
    void compareWithBefore();
    void compareDecoders();

    Session& session_;
    std::string run_;
    QPushButton* before_;
    QPushButton* decoders_;
    QPushButton* critics_;
    QPushButton* pairs_;
    Task task_;
};

} // namespace crosscap::captions

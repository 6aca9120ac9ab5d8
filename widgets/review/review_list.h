#pragma once

#include "common/session.h"
#include "review/review_model.h"

#include <QListView>

namespace crosscap {

/// A row or a tile for each entry of a ReviewModel. All have one size, so their number costs little.
class ReviewList : public QListView {
    Q_OBJECT

public:
    ReviewList(Session& session, ReviewModel& model);

    std::optional<std::size_t> currentEntry() const;
    std::vector<std::size_t> selectedEntries() const;
    /// Makes it the only selected one, if there is such a row.
    void goToRow(int row);
    void showAsGrid(bool isGrid);

Q_SIGNALS:
    void currentEntryChanged();
    void acceptRequested();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    class Delegate;

    ReviewModel& model_;
};

} // namespace crosscap

#pragma once

#include "common/work/task.h"
#include "review/review_model.h"
#include "review/review_order.h"
#include "review/rewording.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QToolButton>

namespace crosscap {

class Session;

/// Chooses which entries a ReviewModel shows, and in what order, and replaces text in them. The rows stay as
/// they are while captions are corrected, until one of these choices is made again.
class FindBar : public QWidget {
    Q_OBJECT

public:
    FindBar(Session& session, ReviewModel& model);

    /// For another review: it forgets the search, and ranks anew.
    void restart(ReviewOrder order, Only only);
    ReviewOrder order() const { return static_cast<ReviewOrder>(order_->currentIndex()); }
    Only only() const { return static_cast<Only>(only_->currentIndex()); }
    /// So that every entry shows.
    void clearFilters();

    /// The controls that replace and add text, for the owner to place. They show on request.
    QWidget* rewordingBox() const { return rewordingBox_; }
    void focusSearch();
    void showReplacing(bool shown);
    bool isBusy() const { return rankTask_.isRunning() || filterTask_.isRunning() || typing_.isActive(); }

Q_SIGNALS:
    /// The model has other rows; with `reordered`, in another order.
    void rowsChanged(bool reordered);
    void replaced(std::size_t captions);
    void gridChosen(bool isGrid);

private:
    QWidget* createRewording();
    Search search() const;
    void rank();
    void filter();
    void replaceAll();
    /// `make` is called on a worker thread, and may throw.
    void rewordShown(std::function<Rewording()> make, const QString& description);

    Session& session_;
    ReviewModel& model_;
    QLineEdit* search_ = new QLineEdit;
    QComboBox* only_ = new QComboBox;
    QComboBox* order_ = new QComboBox;
    QToolButton* toggle_ = new QToolButton;
    QLineEdit* replacement_ = new QLineEdit;
    QCheckBox* matchCase_ = new QCheckBox(tr("Match case"));
    QCheckBox* wholeWords_ = new QCheckBox(tr("Whole words"));
    QCheckBox* regex_ = new QCheckBox(tr("Regular expression"));
    QWidget* rewordingBox_ = nullptr;
    std::shared_ptr<const Ranking> ranking_; ///< null for the order of names
    bool reordered_ = false;
    QTimer typing_;
    Task rankTask_;
    Task filterTask_;
    Task replaceTask_;
};

} // namespace crosscap

#pragma once

#include "review/review.h"

#include <QAbstractListModel>
#include <QTimer>
#include <QUndoStack>

namespace crosscap {

/// A review's entries in the chosen order, and every change to them, each of which can be undone.
class ReviewModel : public QAbstractListModel {
    Q_OBJECT

public:
    /// A change of more captions than this goes on in later turns of the event loop, so that the window
    /// lives.
    static constexpr std::size_t captionsPerTurn = 2000;

    ReviewModel();

    /// May be null.
    void setReview(std::shared_ptr<Review> review);
    const Review* review() const { return review_.get(); }

    /// `measures` are by entry, or empty.
    void showEntries(std::vector<std::size_t> entries, std::vector<std::optional<float>> measures);
    const std::vector<std::size_t>& entries() const { return entries_; }
    std::optional<int> rowOf(std::size_t entry) const;
    std::optional<float> measureOf(std::size_t entry) const {
        return measures_.empty() ? std::nullopt : measures_[entry];
    }

    /// Changes of one entry with the same `visit` above 0 are undone together, as typing is.
    void correct(CorrectionChanges changes, const QString& description, int visit = 0);
    /// Marks those that have a caption as accepted, unless they are edited.
    void accept(const std::vector<std::size_t>& entries);
    /// With `visit` as for correct().
    void setComment(std::size_t entry, const std::string& comment, int visit);
    /// These two mark all of the entries or, if all are marked already, none. Returns which.
    bool toggleRejection(const std::vector<std::size_t>& entries);
    bool toggleFlag(const std::vector<std::size_t>& entries);
    /// Throws if it is refused, or cannot be stored.
    void setStyle(const HouseStyle& style);
    QUndoStack& undoStack() { return undoStack_; }
    /// Makes the rest of a large change now.
    void finishChange();
    /// Of every entry, with no change half made.
    CaptionList list();

    /// Throws if the review's file cannot be written.
    void takeDrafts(const ReviewColumn& column, const DraftBatch& batch);

    void noteSavedBeside(const CaptionList& list, const std::vector<std::size_t>& entries);

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

Q_SIGNALS:
    void reviewReplaced();
    void captionsChanged();
    /// An undo or a redo changed this entry.
    void revisited(std::size_t entry);
    /// Empty once a change has been saved again.
    void savingFailed(const QString& cause);

private:
    class Change;
    class Marking;

    bool toggle(const std::vector<std::size_t>& entries, bool Marks::* mark, const QString& description);
    void announce();

    std::shared_ptr<Review> review_;
    std::vector<std::size_t> entries_;
    std::vector<std::optional<float>> measures_;
    QUndoStack undoStack_;
    Change* unfinished_ = nullptr; ///< in the stack
    QTimer nextTurn_;
};

QString flawTitle(Flaw flaw);

/// "Has 3 sentences" and so on.
QString breachTitle(const Breach& breach);

/// "Edited", "By a model" and so on, unless the caption is in doubt.
QString originText(const ListedCaption& caption);

} // namespace crosscap

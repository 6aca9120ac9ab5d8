#include "review/review_model.h"

#include "common/text/text.h"
#include "review/rewording.h"

namespace crosscap {

class ReviewModel::Change : public QUndoCommand {
public:
    Change(ReviewModel& model, CorrectionChanges other, const QString& description, int visit)
        : QUndoCommand(description), model_(model), other_(std::move(other)), visit_(visit) {}

    int id() const override { return visit_ > 0 ? visit_ : -1; }
    /// What this one holds is what was there before both.
    bool mergeWith(const QUndoCommand* later) override { return !later->isObsolete(); }

    void undo() override { redo(); }
    void redo() override {
        model_.finishChange();
        swapped_ = 0;
        model_.unfinished_ = this;
        swapSome(captionsPerTurn);
        setObsolete(other_.empty());
        if (std::exchange(wasDone_, true) && other_.size() == 1) {
            Q_EMIT model_.revisited(other_.front().first);
        }
    }

    /// After a failure it is the change of only those that were saved.
    void swapSome(std::size_t most) {
        const auto some = std::span(other_).subspan(swapped_, std::min(most, other_.size() - swapped_));
        QString failure;
        try {
            std::ranges::move(model_.review_->correct({some.begin(), some.end()}), some.begin());
            swapped_ += some.size();
        } catch (const std::runtime_error& error) {
            failure = QString::fromUtf8(error.what());
            other_.resize(swapped_);
        }
        if (swapped_ == other_.size()) {
            model_.unfinished_ = nullptr;
        } else {
            model_.nextTurn_.start();
        }
        Q_EMIT model_.savingFailed(failure);
        if (failure.isEmpty()) {
            model_.announce();
        }
    }

private:
    ReviewModel& model_;
    CorrectionChanges other_;
    std::size_t swapped_ = 0;
    int visit_;
    bool wasDone_ = false;
};

class ReviewModel::Marking : public QUndoCommand {
public:
    Marking(ReviewModel& model, MarkChanges other, const QString& description, int visit = 0)
        : QUndoCommand(description), model_(model), other_(std::move(other)), visit_(visit) {}

    /// Below -1, so that it is never that of a Change.
    int id() const override { return -1 - visit_; }
    bool mergeWith(const QUndoCommand* later) override { return !later->isObsolete(); }

    void undo() override { redo(); }
    void redo() override {
        try {
            other_ = model_.review_->mark(other_);
        } catch (const std::runtime_error& error) {
            setObsolete(true);
            Q_EMIT model_.savingFailed(QString::fromUtf8(error.what()));
            return;
        }
        Q_EMIT model_.savingFailed({});
        model_.announce();
        if (std::exchange(wasDone_, true) && other_.size() == 1) {
            Q_EMIT model_.revisited(other_.front().first);
        }
    }

private:
    ReviewModel& model_;
    MarkChanges other_;
    int visit_;
    bool wasDone_ = false;
};

ReviewModel::ReviewModel() {
    nextTurn_.setSingleShot(true);
    connect(&nextTurn_, &QTimer::timeout, this, [this] {
        if (unfinished_ != nullptr) {
            unfinished_->swapSome(captionsPerTurn);
        }
    });
}

void ReviewModel::finishChange() {
    if (unfinished_ != nullptr) {
        unfinished_->swapSome(review_->size());
    }
}

CaptionList ReviewModel::list() {
    finishChange();
    return review_->list();
}

void ReviewModel::setReview(std::shared_ptr<Review> review) {
    finishChange();
    beginResetModel();
    undoStack_.clear();
    review_ = std::move(review);
    entries_ = firstIndices(review_ ? review_->size() : 0);
    measures_.clear();
    endResetModel();
    Q_EMIT reviewReplaced();
}

void ReviewModel::showEntries(std::vector<std::size_t> entries, std::vector<std::optional<float>> measures) {
    beginResetModel();
    entries_ = std::move(entries);
    measures_ = std::move(measures);
    endResetModel();
}

std::optional<int> ReviewModel::rowOf(std::size_t entry) const {
    const auto found = std::ranges::find(entries_, entry);
    return found == entries_.end() ? std::nullopt : std::optional(static_cast<int>(found - entries_.begin()));
}

void ReviewModel::correct(CorrectionChanges changes, const QString& description, int visit) {
    finishChange();
    std::erase_if(changes,
                  [this](const auto& change) { return review_->correction(change.first) == change.second; });
    if (!changes.empty()) {
        undoStack_.push(new Change(*this, std::move(changes), description, visit));
    }
}

void ReviewModel::accept(const std::vector<std::size_t>& entries) {
    finishChange();
    correct(accepting(*review_, entries), tr("accepting"));
}

void ReviewModel::setComment(std::size_t entry, const std::string& comment, int visit) {
    finishChange();
    Marks marks = review_->marksOf(entry);
    marks.comment = comment;
    undoStack_.push(new Marking(*this, {{entry, std::move(marks)}}, tr("commenting"), visit));
}

bool ReviewModel::toggle(const std::vector<std::size_t>& entries, bool Marks::* mark,
                         const QString& description) {
    finishChange();
    MarkChanges changes =
        mapped(entries, [this](std::size_t entry) { return std::pair(entry, review_->marksOf(entry)); });
    const bool marks = !std::ranges::all_of(changes | std::views::values, mark);
    std::ranges::for_each(changes, [&](auto& change) { change.second.*mark = marks; });
    if (!changes.empty()) {
        undoStack_.push(new Marking(*this, std::move(changes), description));
    }
    return marks;
}

bool ReviewModel::toggleRejection(const std::vector<std::size_t>& entries) {
    return toggle(entries, &Marks::rejected, tr("rejecting"));
}

bool ReviewModel::toggleFlag(const std::vector<std::size_t>& entries) {
    return toggle(entries, &Marks::flagged, tr("flagging"));
}

void ReviewModel::setStyle(const HouseStyle& style) {
    if (style != review_->style().style()) {
        review_->setStyle(style.asSettings());
        announce();
    }
}

void ReviewModel::takeDrafts(const ReviewColumn& column, const DraftBatch& batch) {
    review_->takeDrafts(column, batch);
    announce();
}

void ReviewModel::noteSavedBeside(const CaptionList& list, const std::vector<std::size_t>& entries) {
    finishChange();
    try {
        review_->noteSavedBeside(list, entries);
    } catch (const std::runtime_error& error) {
        Q_EMIT savingFailed(QString::fromUtf8(error.what()));
    }
    announce();
}

void ReviewModel::announce() {
    if (!entries_.empty()) {
        Q_EMIT dataChanged(index(0), index(rowCount() - 1));
    }
    Q_EMIT captionsChanged();
}

int ReviewModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(entries_.size());
}

QVariant ReviewModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::AccessibleDescriptionRole)) {
        return {};
    }
    const std::size_t entry = entries_[index.row()];
    const ListedCaption caption = review_->caption(entry);
    return role == Qt::DisplayRole ? toQt(caption.text)
                                   : toQt(review_->item(entry).id) + ", " + originText(caption);
}

QString flawTitle(Flaw flaw) {
    const std::array titles{ReviewModel::tr("Cut off"),
                            ReviewModel::tr("Only thoughts"),
                            ReviewModel::tr("Repeats itself"),
                            ReviewModel::tr("Refused"),
                            ReviewModel::tr("The model got no picture"),
                            ReviewModel::tr("Empty answer"),
                            ReviewModel::tr("The server failed"),
                            ReviewModel::tr("Breaks the style")};
    return titles.at(static_cast<std::size_t>(flaw));
}

QString breachTitle(const Breach& breach) {
    const std::array titles{ReviewModel::tr("Does not begin with “%1”"),
                            ReviewModel::tr("Does not end with “%1”"), ReviewModel::tr("Has the banned “%1”"),
                            ReviewModel::tr("Has %1 sentences"), ReviewModel::tr("Has %1 words")};
    return titles.at(static_cast<std::size_t>(breach.rule)).arg(toQt(breach.detail));
}

QString originText(const ListedCaption& caption) {
    if (caption.marks.rejected) {
        return ReviewModel::tr("Rejected");
    }
    if (caption.doubt != Doubt::None) {
        return caption.doubt == Doubt::Conflict     ? ReviewModel::tr("Edited after your correction")
               : caption.doubt == Doubt::Suggestion ? ReviewModel::tr("Changed or copied picture")
                                                    : ReviewModel::tr("Its text file was not read");
    }
    if (caption.flaw) {
        return flawTitle(*caption.flaw);
    }
    switch (caption.origin) {
    case Origin::Data:
        return caption.text.empty() ? ReviewModel::tr("No caption") : ReviewModel::tr("From the data");
    case Origin::Model:
        return ReviewModel::tr("By a model");
    case Origin::Edited:
        return ReviewModel::tr("Edited");
    case Origin::Accepted:
        return ReviewModel::tr("Accepted");
    case Origin::Replaced:
        return ReviewModel::tr("Replaced, not reviewed");
    }
    return {};
}

} // namespace crosscap

#pragma once

#include "captions/board/marks.h"
#include "captions/board/stars.h"

#include <QAbstractTableModel>

#include <unordered_map>

namespace crosscap::captions {

/// Which rows of a board show, and in what order.
struct RowView {
    enum class Order { AsListed, Score, Lead };
    enum class Only { All, Starred, Differing, Listed };

    std::string key = ciderKey; ///< the score that is shown and sorted by
    Order order = Order::AsListed;
    std::size_t column = 0; ///< whose score, or whose lead over the first column
    bool descending = true;
    Only only = Only::All;
    std::set<std::string> listed; ///< by DomainImage::key
    QString search;               ///< each of its words must occur in the row
};

/// One image a row: its picture, its references, then the board's columns.
class CaptionModel : public QAbstractTableModel {
    Q_OBJECT

public:
    static constexpr int pictureColumn = 0;
    static constexpr int referencesColumn = 1;
    static constexpr int firstCaptionColumn = 2;

    using QAbstractTableModel::QAbstractTableModel;

    /// `board` may be null.
    void show(std::shared_ptr<const Board> board, RowView view);
    const std::shared_ptr<const Board>& board() const { return board_; }
    const RowView& view() const { return view_; }

    std::size_t boardRow(int row) const { return rows_[row]; }
    const DomainImage& image(int row) const { return board_->rows[rows_[row]].image; }
    /// Over the rows that show. Nothing if the column has that score for none of them.
    std::optional<double> scoreOfShown(std::size_t column) const;
    std::optional<int> rowOf(const std::string& key) const;
    /// Valid until the next call.
    const MarkedRow& marks(int row) const;
    const Marks& hiddenMarks() const { return hidden_; }
    void setHiddenMarks(Marks hidden);

    void setStars(Stars stars) { stars_ = std::move(stars); }
    bool isStarred(int row) const { return stars_.contains(image(row).key()); }
    void toggleStar(int row);
    /// Rows of the board, in the view's order, whatever it filters out.
    std::vector<std::size_t> starredRows() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

Q_SIGNALS:
    void marksChanged();
    void starToggled();
    void starsNotSaved(const QString& cause);

private:
    bool passes(std::size_t row, const QStringList& words) const;
    void arrange(std::vector<std::size_t>& rows) const;

    std::shared_ptr<const Board> board_;
    RowView view_;
    Stars stars_;
    Marks hidden_;
    std::vector<std::size_t> rows_;
    mutable std::unordered_map<std::size_t, MarkedRow> marks_;
};

/// "CIDEr-D 112.0", and after the first column also its lead over that. Empty without a score.
QString imageScoreText(const Board& board, std::size_t row, std::size_t column, const std::string& key);

} // namespace crosscap::captions

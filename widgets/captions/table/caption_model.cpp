#include "captions/table/caption_model.h"

#include "common/text/text.h"
#include "support/strings.h"

#include <algorithm>

namespace crosscap::captions {
namespace {

std::optional<double> leadOf(const Board& board, std::size_t row, std::size_t column,
                             const std::string& key) {
    const std::optional<double> own = board.score(row, column, key);
    const std::optional<double> first = board.score(row, 0, key);
    return own && first && column > 0 ? std::optional(*own - *first) : std::nullopt;
}

bool captionsDiffer(const Board& board, std::size_t row) {
    const GeneratedCaption* first = board.caption(row, 0);
    for (std::size_t column = 1; column < board.columns.size(); ++column) {
        const GeneratedCaption* other = board.caption(row, column);
        if (first != nullptr && other != nullptr && first->text != other->text &&
            tokenize(first->text) != tokenize(other->text)) {
            return true;
        }
    }
    return false;
}

} // namespace

void CaptionModel::show(std::shared_ptr<const Board> board, RowView view) {
    beginResetModel();
    if (board != board_) {
        marks_.clear();
    }
    board_ = std::move(board);
    view_ = std::move(view);
    rows_.clear();
    if (board_) {
        const QStringList words = view_.search.toCaseFolded().split(' ', Qt::SkipEmptyParts);
        for (std::size_t row = 0; row < board_->rows.size(); ++row) {
            if (passes(row, words)) {
                rows_.push_back(row);
            }
        }
        arrange(rows_);
    }
    endResetModel();
}

bool CaptionModel::passes(std::size_t row, const QStringList& words) const {
    const BoardRow& shown = board_->rows[row];
    return std::ranges::all_of(words, [&](const QString& word) { return shown.searchText.contains(word); }) &&
           (view_.only != RowView::Only::Starred || stars_.contains(shown.image.key())) &&
           (view_.only != RowView::Only::Listed || view_.listed.contains(shown.image.key())) &&
           (view_.only != RowView::Only::Differing || captionsDiffer(*board_, row));
}

void CaptionModel::arrange(std::vector<std::size_t>& rows) const {
    if (view_.order == RowView::Order::AsListed || view_.column >= board_->columns.size()) {
        return;
    }
    std::vector<double> ranks(board_->rows.size());
    for (const std::size_t row : rows) {
        const std::optional<double> value = view_.order == RowView::Order::Score
                                                ? board_->score(row, view_.column, view_.key)
                                                : leadOf(*board_, row, view_.column, view_.key);
        ranks[row] = !value ? std::numeric_limits<double>::infinity() : view_.descending ? -*value : *value;
    }
    std::ranges::stable_sort(rows, {}, [&](std::size_t row) { return ranks[row]; });
}

std::optional<double> CaptionModel::scoreOfShown(std::size_t column) const {
    std::vector<std::size_t> places;
    for (const std::size_t row : rows_) {
        if (const auto place = board_->rows[row].places[column];
            place && board_->score(row, column, view_.key)) {
            places.push_back(*place);
        }
    }
    return places.empty()
               ? std::nullopt
               : std::optional(board_->columns[column].evaluation->sheet.ofImages(places).at(view_.key));
}

std::optional<int> CaptionModel::rowOf(const std::string& key) const {
    for (int row = 0; row < rowCount(); ++row) {
        if (key.ends_with(image(row).item().id) && image(row).key() == key) {
            return row;
        }
    }
    return {};
}

const MarkedRow& CaptionModel::marks(int row) const {
    constexpr std::size_t mostKept = 2000;
    if (!marks_.contains(rows_[row])) {
        if (marks_.size() >= mostKept) {
            marks_.clear();
        }
        marks_.emplace(rows_[row], markRow(*board_, rows_[row], hidden_));
    }
    return marks_.at(rows_[row]);
}

void CaptionModel::setHiddenMarks(Marks hidden) {
    hidden_ = std::move(hidden);
    marks_.clear();
    Q_EMIT marksChanged();
}

void CaptionModel::toggleStar(int row) {
    stars_.toggle(image(row).key());
    Q_EMIT dataChanged(index(row, pictureColumn), index(row, pictureColumn));
    Q_EMIT starToggled();
    try {
        stars_.save();
    } catch (const std::runtime_error& error) {
        Q_EMIT starsNotSaved(QString::fromUtf8(error.what()));
    }
}

std::vector<std::size_t> CaptionModel::starredRows() const {
    std::vector<std::size_t> rows;
    if (board_) {
        for (std::size_t row = 0; row < board_->rows.size(); ++row) {
            if (stars_.contains(board_->rows[row].image.key())) {
                rows.push_back(row);
            }
        }
        arrange(rows);
    }
    return rows;
}

int CaptionModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int CaptionModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() || !board_ ? 0 : firstCaptionColumn + static_cast<int>(board_->columns.size());
}

QVariant CaptionModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::AccessibleDescriptionRole)) {
        return {};
    }
    const bool display = role == Qt::DisplayRole;
    const Item& item = image(index.row()).item();
    if (index.column() == pictureColumn) {
        return display ? toQt(fs::path(item.image.empty() ? item.id : item.image).filename())
                       : (isStarred(index.row()) ? tr("Starred") : QString());
    }
    if (index.column() == referencesColumn) {
        return display ? toQt(joined(item.captions, "\n")) : QString();
    }
    const std::size_t column = index.column() - firstCaptionColumn;
    if (!display) {
        return imageScoreText(*board_, rows_[index.row()], column, view_.key);
    }
    const GeneratedCaption* caption = board_->caption(rows_[index.row()], column);
    return caption != nullptr ? toQt(caption->text) : QString();
}

QVariant CaptionModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount() ||
        (role != Qt::DisplayRole && role != Qt::AccessibleTextRole)) {
        return {};
    }
    if (section < firstCaptionColumn) {
        return section == pictureColumn ? tr("Image") : tr("References");
    }
    return board_->columns[section - firstCaptionColumn].title;
}

QString imageScoreText(const Board& board, std::size_t row, std::size_t column, const std::string& key) {
    const std::optional<double> score = board.score(row, column, key);
    if (!score) {
        return {};
    }
    const std::optional<double> lead = leadOf(board, row, column, key);
    return toQt(scoreTitle(key)) + ' ' + scoreText(*score) +
           (lead ? " (" + leadText(*lead) + ')' : QString());
}

} // namespace crosscap::captions

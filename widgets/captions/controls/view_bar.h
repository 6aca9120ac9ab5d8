#pragma once

#include "captions/table/caption_model.h"

#include <QComboBox>
#include <QLineEdit>

namespace crosscap::captions {

/// The controls of a RowView.
class ViewBar : public QWidget {
    Q_OBJECT

public:
    ViewBar();

    /// Offers the scores and the orders that `board` allows, and keeps what was chosen where it can.
    void offer(const Board& board);
    RowView view() const;
    /// So that every row shows.
    void clearFilters();
    /// So that just the rows with these keys show, as a choice of that name.
    void showOnly(const QString& title, std::set<std::string> keys);

Q_SIGNALS:
    void changed();

private:
    void addOrder(const QString& text, RowView::Order order, std::size_t column, bool descending);

    QLineEdit* search_;
    QComboBox* only_;
    QComboBox* key_;
    QComboBox* order_;
    std::vector<RowView> orders_;
    QString wantedKey_;
    std::set<std::string> listed_;
};

} // namespace crosscap::captions

#pragma once

#include "captions/table/caption_model.h"
#include "common/session.h"

#include <QHeaderView>

namespace crosscap::captions {

/// The table's header: above each column its corpus scores, interval, paired test and controls.
class ScoreHeader : public QHeaderView {
    Q_OBJECT

public:
    ScoreHeader(Session& session, CaptionModel& model);

    /// Puts each card over its column. True if the header needs another height for that.
    bool fitCards();

    QSize sizeHint() const override { return {length(), height_}; }

Q_SIGNALS:
    void detailsRequested(std::size_t column);
    void editRequested(std::size_t column);
    void spiceRequested(std::size_t column);
    void removalRequested(std::size_t column);

protected:
    void paintSection(QPainter* painter, const QRect& box, int section) const override;

private:
    void rebuild();
    QWidget* imagesCard();
    QWidget* columnCard(std::size_t column);

    Session& session_;
    CaptionModel& model_;
    std::shared_ptr<const Board> board_; ///< what the cards show
    std::string key_;
    QLabel* count_ = nullptr;
    std::vector<QLabel*> shownScores_; ///< of each column, while some rows are filtered out
    std::vector<QWidget*> cards_;      ///< the first spans the pictures and the references
    int height_ = 0;
};

} // namespace crosscap::captions

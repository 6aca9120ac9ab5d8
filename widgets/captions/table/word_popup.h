#pragma once

#include "captions/board/marks.h"
#include "common/session.h"

#include <QWidget>

namespace crosscap::captions {

/// One word of a board.
struct BoardWord {
    std::size_t row = 0;
    std::size_t column = 0;
    std::size_t word = 0;
};

/// Floats beside a word: what else the model might have said, and where in the picture it looked.
/// Beside a retrieved caption, it shows the sentences that voted.
class WordPopup : public QWidget {
    Q_OBJECT

public:
    WordPopup(Session& session, QWidget* parent);

    /// `beside` is the part of the screen to leave uncovered.
    void showWord(const std::shared_ptr<const Board>& board, const BoardWord& word, const MarkedText& caption,
                  const QRect& beside);

    /// Null until the model has answered, and for imported captions.
    const WordInsight* insight() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Models;
    struct Explanation {
        std::vector<WordInsight> words;
        std::optional<double> centralShare; ///< as centralShareSeen gives it
    };

    void explain();
    void place();
    QString remarks() const;
    std::span<const NeighbourSentence> neighbours() const;
    int lineHeight() const { return fontMetrics().height() + 8; }
    void paintNeighbours(QPainter& painter, const QRect& box) const;
    void paintShare(QPainter& painter, const QRectF& line, const QString& text, float share,
                    bool chosen) const;
    void paintAttention(QPainter& painter, const QRectF& box, const WordInsight& insight) const;
    void paintAlternatives(QPainter& painter, const QRectF& box, const WordInsight& insight) const;

    Session& session_;
    std::shared_ptr<const Board> board_;
    BoardWord word_;
    MarkedWord marks_;
    QString text_;
    QRect beside_;
    Explanation explanation_;
    QString status_;
    std::shared_ptr<Models> models_; ///< of that board; only the task's works use it
    Task task_{this};
};

} // namespace crosscap::captions

#pragma once

#include "captions/board/board.h"
#include "common/style/colors.h"
#include "common/text/text.h"

#include <QDialog>

namespace crosscap::captions {

/// "flickr8k, test split".
QString scopeTitle(const Board& board);
/// How the scores are scaled, and what they were scored against.
QString scaleText(const Board& board);
/// The checkpoint and the decoder.
QString sourceText(const BoardColumn& column);

struct SummaryLine {
    QString text;
    TextStyle style = TextStyle::Body;
    std::optional<Tone> tone;
    QString detail; ///< for a tool tip
};

/// What a reader must know of a column, with the score `key` in front.
std::vector<SummaryLine> summaryLines(const Board& board, std::size_t column, const std::string& key);

/// Every score of a column with its interval, controls and paired test, and the diversity of its captions.
class ScoreDialog : public QDialog {
    Q_OBJECT

public:
    ScoreDialog(const Board& board, std::size_t column, QWidget* parent);
};

} // namespace crosscap::captions

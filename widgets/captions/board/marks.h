#pragma once

#include "captions/board/board.h"

#include <QStringList>

#include <set>

namespace crosscap::captions {

/// One token of a caption.
struct MarkedWord {
    int start = 0; ///< in MarkedText::text
    int length = 0;
    std::optional<float> confidence; ///< the probability that the model gave it
    bool differs = false;            ///< from every other column
    bool unsupported = false;        ///< a noun, verb, adjective or number that no reference has in any form
    QStringList unknownTo;           ///< of a reference: the columns whose models cannot say it
    Decider decider = Decider::Captioner;
};

struct MarkedText {
    QString text; ///< as written, with spaces for line breaks and control characters
    std::vector<MarkedWord> words;
};

struct MarkedRow {
    std::vector<MarkedText> references;
    std::vector<std::optional<MarkedText>> captions; ///< one for each column
};

enum class Mark { Unsure, Differs, Unsupported, Unknown, Critics };
using Marks = std::set<Mark>;

inline const Marks allMarks{Mark::Unsure, Mark::Differs, Mark::Unsupported, Mark::Unknown, Mark::Critics};

MarkedRow markRow(const Board& board, std::size_t row, const Marks& hidden = {});

/// Users' text on one line, and fit for XML.
QString oneLine(const std::string& text);

} // namespace crosscap::captions

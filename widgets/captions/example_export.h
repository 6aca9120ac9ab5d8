#pragma once

#include "captions/board/marks.h"
#include "common/pictures/figure_dialog.h"

#include <QFont>

namespace crosscap::captions {

/// Rows of a board, to be shown elsewhere.
struct Examples {
    std::shared_ptr<const Board> board;
    std::vector<std::size_t> rows;
    std::string key; ///< the score under each caption
    Marks hidden;
};

void offerExampleChoices(FigureDialog& dialog, const Board& board);

/// Of the first rows.
QImage previewOf(Examples examples, const FigureChoice& choice);

/// Writes a figure (.pdf, .svg, .png) or one self-contained page (.html). Reads the pictures, so it is for a
/// worker thread. Throws InputError for any other extension.
void writeExamples(const fs::path& file, const Examples& examples, const FigureChoice& choice,
                   const Job& job);

} // namespace crosscap::captions

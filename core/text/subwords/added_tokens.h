#pragma once

#include "text/subwords/piece_models.h"

namespace crosscap {

/// A word that a model's makers put into its vocabulary afterwards. It is never cut into pieces.
struct AddedToken {
    std::string text;
    std::int64_t id = 0;
    bool normalized = true; ///< looked for in the normalized text, and not in the text as written
    bool wholeWord = false;
};

/// `model`, on the text between the added tokens.
std::function<TokenIds(std::string_view)> splitterOf(PieceModel model, const std::vector<AddedToken>& added);

} // namespace crosscap

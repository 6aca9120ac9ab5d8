#pragma once

#include "data/splits.h"

namespace crosscap {

/// Its sentences without a picture, and the captions of its training pictures.
std::vector<std::string_view> trainingText(const Domain& domain, const SplitOptions& split);

/// What decides whether a target is better learned by a small captioner or by a pretrained one.
struct TextStyle {
    static constexpr std::size_t commonestWords = 50;

    /// The share of the running words that the commonest make. It hardly depends on the text's length.
    double repetitiveness = 0;
    /// Short English sentences, as a pretrained captioner writes them: no tags, reports or other languages.
    bool isPlainEnglish = false;

    /// Only its own text teaches such a style.
    bool isNarrow() const { return repetitiveness >= 2.0 / 3; }
    bool suitsPretrained() const { return isPlainEnglish && !isNarrow(); }
};

TextStyle styleOf(const std::vector<std::string_view>& sentences);

} // namespace crosscap

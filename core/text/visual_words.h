#pragma once

#include "support/settings.h"
#include "text/tag.h"
#include "text/tokenizer.h"

#include <cstddef>
#include <string>
#include <vector>

namespace crosscap {

struct VisualWordOptions {
    std::vector<std::string> excluded{"be", "have", "do"};

    void declare(SettingsBinder& settings) {
        settings.list("words.excluded", excluded, "Lemmas that never count as visual words.");
    }
};

struct VisualWord {
    std::size_t position = 0; ///< among the caption's tokens
    std::string lemma;
    Tag tag = Tag::Noun;
};

/// The nouns, verbs and adjectives of a caption, tagged in context, in order. The parts of a hyphenated token
/// count apart and share its position. Safe on any thread. Throws InputError if WordNet is missing.
std::vector<VisualWord> visualWords(const Tokens& tokens, const VisualWordOptions& options = {});

} // namespace crosscap

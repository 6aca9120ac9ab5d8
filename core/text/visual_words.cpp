#include "text/visual_words.h"

#include "text/characters.h"
#include "text/tagger.h"

#include <algorithm>

namespace crosscap {

std::vector<VisualWord> visualWords(const Tokens& tokens, const VisualWordOptions& options) {
    // "Black-and-white" shares its words with "black and white", so compounds are taken apart.
    Tokens parts;
    std::vector<std::size_t> positions;
    parts.reserve(tokens.size());
    positions.reserve(tokens.size());
    for (std::size_t position = 0; position < tokens.size(); ++position) {
        const std::string& token = tokens[position];
        const bool isCompound = !token.starts_with('-') && token.find_first_of(":<") == std::string::npos;
        for (std::size_t begin = 0; begin < token.size();) {
            const std::size_t end =
                std::min(isCompound ? token.find_first_of("-/", begin) : token.size(), token.size());
            if (end > begin) {
                parts.push_back(token.substr(begin, end - begin));
                positions.push_back(position);
            }
            begin = end + 1;
        }
    }

    const Tokens excluded = mapped(options.excluded, lowerCase);
    const auto isExcluded = [&](const std::string& word) { return contains(excluded, word); };

    std::vector<TaggedWord> tagged = tagWords(parts);
    std::vector<VisualWord> words;
    for (std::size_t index = 0; index < tagged.size(); ++index) {
        TaggedWord& word = tagged[index];
        if ((isNoun(word.tag) || isVerb(word.tag) || word.tag == Tag::Adjective) && !isExcluded(word.lemma) &&
            !isExcluded(parts[index])) {
            words.push_back({positions[index], std::move(word.lemma), word.tag});
        }
    }
    return words;
}

} // namespace crosscap

#include "text/pieces.h"

#include "support/error.h"

#include <cctype>

namespace crosscap {

Pieces::Pieces(BytePieces model) : model_(std::move(model)), ownIds_(model_.pieces.size()) {
    const auto append = [&](bool markers) {
        for (std::int64_t id = 0; id < std::ssize(model_.pieces); ++id) {
            if (model_.pieces[id].marker == markers) {
                ownIds_[id] = static_cast<WordId>(Vocabulary::firstWord + modelIds_.size());
                modelIds_.push_back(id);
            }
        }
    };
    append(false);
    sayable_ = Vocabulary::firstWord + std::ssize(modelIds_);
    append(true);
}

WordIds Pieces::split(std::string_view text) const {
    WordIds tokens;
    for (const std::int64_t id : model_.split(text)) {
        // Only a vocabulary whose merges spell a marker could give one.
        if (ownIds_[id] < sayable_) {
            tokens.push_back(ownIds_[id]);
        }
    }
    return tokens;
}

std::optional<WordId> Pieces::findMarker(const std::string& name) const {
    for (auto token = static_cast<WordId>(sayable_); token < Vocabulary::firstWord + std::ssize(modelIds_);
         ++token) {
        if (bytes(token) == name) {
            return token;
        }
    }
    return {};
}

WordId Pieces::marker(const std::string& name) const {
    if (const std::optional<WordId> found = findMarker(name)) {
        return *found;
    }
    throw InputError("the model's tokenizer has no special token " + name);
}

WordIds Pieces::opening() const {
    WordIds tokens;
    for (const std::int64_t id : model_.opening) {
        if (id < 0 || id >= std::ssize(ownIds_)) {
            throw InputError("the model's tokenizer begins its texts with a token that it lacks");
        }
        tokens.push_back(ownIds_[id]);
    }
    return tokens;
}

const std::string& Pieces::bytes(WordId token) const {
    return model_.pieces[modelIds_.at(token - Vocabulary::firstWord)].bytes;
}

bool Pieces::startsWord(WordId token) const {
    if (token < Vocabulary::firstWord) {
        return false;
    }
    // A space alone comes before a digit, or before a character that takes several tokens.
    const std::string& piece = bytes(token);
    return piece == " " ||
           (piece.starts_with(' ') && std::isspace(static_cast<unsigned char>(piece[1])) == 0 &&
            std::ispunct(static_cast<unsigned char>(piece[1])) == 0);
}

} // namespace crosscap

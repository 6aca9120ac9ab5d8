#include "captions/board/marks.h"

#include "common/text/text.h"
#include "scoring/word_marks.h"

#include <algorithm>

namespace crosscap::captions {
namespace {

MarkedText unmarked(const std::string& text) {
    const auto lengthOf = [&](std::size_t begin, std::size_t end) {
        return static_cast<int>(toQt(text.substr(begin, end - begin)).size());
    };
    MarkedText marked{oneLine(text)};
    std::size_t bytes = 0;
    int characters = 0;
    for (const TokenSpan& span : tokenSpans(text)) {
        marked.words.push_back({characters + lengthOf(bytes, span.begin), lengthOf(span.begin, span.end)});
        bytes = span.end;
        characters = marked.words.back().start + marked.words.back().length;
    }
    return marked;
}

MarkedText markReference(const Board& board, const std::string& text, const Tokens& tokens) {
    MarkedText marked = unmarked(text);
    for (const BoardColumn& column : board.columns) {
        for (std::size_t word = 0; column.evaluation && word < tokens.size(); ++word) {
            if (std::ranges::binary_search(column.evaluation->wordsOutsideVocabulary, tokens[word])) {
                marked.words[word].unknownTo << column.title;
            }
        }
    }
    return marked;
}

MarkedText markCaption(const GeneratedCaption& caption, const std::vector<Tokens>& references) {
    MarkedText marked = unmarked(caption.text);
    if (caption.words.size() == marked.words.size()) {
        for (std::size_t word = 0; word < marked.words.size(); ++word) {
            marked.words[word].confidence = caption.words[word].probability;
            marked.words[word].decider = caption.words[word].decider;
        }
    }
    if (!references.empty()) {
        for (const std::size_t word : unsupportedWords(tokenize(caption.text), references)) {
            marked.words[word].unsupported = true;
        }
    }
    return marked;
}

} // namespace

MarkedRow markRow(const Board& board, std::size_t row) {
    MarkedRow marked;
    std::vector<Tokens> references;
    for (const std::string& reference : board.rows[row].image.item().captions) {
        marked.references.push_back(
            markReference(board, reference, references.emplace_back(tokenize(reference))));
    }
    const GeneratedCaption* first = board.caption(row, 0);
    for (std::size_t column = 0; column < board.columns.size(); ++column) {
        const GeneratedCaption* caption = board.caption(row, column);
        marked.captions.push_back(caption ? std::optional(markCaption(*caption, references)) : std::nullopt);
        if (column > 0 && first != nullptr && caption != nullptr) {
            const WordDifferences differences =
                differingWords(tokenize(first->text), tokenize(caption->text));
            for (const std::size_t word : differences.inFirst) {
                marked.captions.front()->words[word].differs = true;
            }
            for (const std::size_t word : differences.inSecond) {
                marked.captions.back()->words[word].differs = true;
            }
        }
    }
    return marked;
}

QString oneLine(const std::string& text) {
    QString line = toQt(text);
    for (QChar& character : line) {
        if (character.category() == QChar::Other_Control || character.isNonCharacter() ||
            character == QChar::LineSeparator || character == QChar::ParagraphSeparator) {
            character = ' ';
        }
    }
    return line;
}

} // namespace crosscap::captions

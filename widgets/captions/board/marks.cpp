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

/// Only the words that no other column shares, or with several columns nearly all would be marked.
void markDifferences(const Board& board, std::size_t row, std::size_t column, MarkedText& marked) {
    const Tokens own = tokenize(board.caption(row, column)->text);
    std::vector<std::size_t> lackedBy(marked.words.size());
    std::size_t others = 0;
    for (std::size_t other = 0; other < board.columns.size(); ++other) {
        if (const GeneratedCaption* caption = board.caption(row, other);
            caption != nullptr && other != column) {
            ++others;
            // In the columns' order, so that both get the same alignment.
            const Tokens theirs = tokenize(caption->text);
            for (const std::size_t word : column < other ? differingWords(own, theirs).inFirst
                                                         : differingWords(theirs, own).inSecond) {
                ++lackedBy[word];
            }
        }
    }
    for (std::size_t word = 0; word < marked.words.size(); ++word) {
        marked.words[word].differs = others > 0 && lackedBy[word] == others;
    }
}

void hideMarks(MarkedText& marked, const Marks& hidden) {
    for (MarkedWord& word : marked.words) {
        word.confidence = hidden.contains(Mark::Unsure) ? std::nullopt : word.confidence;
        word.differs = word.differs && !hidden.contains(Mark::Differs);
        word.unsupported = word.unsupported && !hidden.contains(Mark::Unsupported);
        word.unknownTo = hidden.contains(Mark::Unknown) ? QStringList() : word.unknownTo;
        word.decider = hidden.contains(Mark::Critics) ? Decider::Captioner : word.decider;
    }
}

} // namespace

MarkedRow markRow(const Board& board, std::size_t row, const Marks& hidden) {
    MarkedRow marked;
    std::vector<Tokens> references;
    for (const std::string& reference : board.rows[row].image.item().captions) {
        marked.references.push_back(
            markReference(board, reference, references.emplace_back(tokenize(reference))));
    }
    for (std::size_t column = 0; column < board.columns.size(); ++column) {
        std::optional<MarkedText>& text = marked.captions.emplace_back();
        if (const GeneratedCaption* caption = board.caption(row, column)) {
            text = markCaption(*caption, references);
            markDifferences(board, row, column, *text);
            hideMarks(*text, hidden);
        }
    }
    for (MarkedText& reference : marked.references) {
        hideMarks(reference, hidden);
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

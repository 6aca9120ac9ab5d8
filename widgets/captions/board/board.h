#pragma once

#include "evaluation/evaluation_comparison.h"

#include <QString>

#include <map>
#include <memory>
#include <optional>
#include <vector>

namespace crosscap::captions {

/// Whose captions a column shows.
struct ColumnChoice {
    std::string run;
    std::optional<std::int64_t> step;
    Settings decoding;

    bool operator==(const ColumnChoice&) const = default;
};

/// Which images the rows show.
struct Scope {
    enum class Kind {
        Split,     ///< of `domain`
        Selection, ///< `images`, scored together
        Picked,    ///< `images`, only captioned
    };

    Kind kind = Kind::Split;
    std::string domain;
    EvaluatedSplit split = EvaluatedSplit::Test;
    std::vector<DomainImage> images;
    bool oneReference = false;
    bool imageText = false; ///< also where there are references

    bool operator==(const Scope&) const = default;
};

struct BoardRequest {
    Scope scope;
    std::vector<ColumnChoice> columns;
    std::vector<RunState> states; ///< of their runs: a run that has ended since is scored anew

    bool operator==(const BoardRequest&) const = default;
};

struct BoardColumn {
    ColumnChoice choice;
    QString title; ///< the run's name, with whatever else was chosen
    std::shared_ptr<const Evaluation> evaluation;
    QString error;                                          ///< why there is no evaluation
    std::optional<Comparison> lead;                         ///< over the first column
    std::map<std::string, std::vector<double>> imageScores; ///< by key, then by place in the evaluation
};

struct BoardRow {
    DomainImage image;
    std::vector<std::optional<std::size_t>> places; ///< in each column's evaluation
    QString searchText;                             ///< in folded case
};

/// Everything that the panel shows. It never changes, so a worker may read it too.
struct Board {
    BoardRequest request;
    std::vector<BoardColumn> columns;
    std::vector<BoardRow> rows;

    /// Null where a column has none for that image.
    const GeneratedCaption* caption(std::size_t row, std::size_t column) const;
    std::optional<double> score(std::size_t row, std::size_t column, const std::string& key) const;
    /// Those that any column has for single images, in the papers' order.
    std::vector<std::string> scoreKeys() const;
    bool isSynthetic() const;
};

enum class Reuse { StoredScores, Nothing };

/// For a worker thread. A column that cannot be evaluated gets an error, and the others still show.
/// Columns that `previous` has for the same images are taken from it.
std::shared_ptr<const Board> loadBoard(const Workspace& workspace, const BoardRequest& request,
                                       const Board* previous, Reuse reuse, const Job& job);

/// Times 100, with a decimal point in every locale, as in a paper.
QString scoreText(double score);
/// The same with its sign.
QString leadText(double difference);

} // namespace crosscap::captions

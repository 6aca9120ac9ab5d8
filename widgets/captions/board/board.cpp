#include "captions/board/board.h"

#include "common/session.h"
#include "common/work/log_subject.h"
#include "hub/http.h"

#include <QCoreApplication>

#include <algorithm>
#include <set>
#include <unordered_map>

namespace crosscap::captions {
namespace {

struct BoardText {
    Q_DECLARE_TR_FUNCTIONS(BoardText)
};

QString titleOf(const ColumnChoice& choice) {
    QStringList parts{toQt(choice.run)};
    if (choice.step) {
        parts << BoardText::tr("step %1").arg(*choice.step);
    }
    for (const auto& [key, value] : choice.decoding) {
        const QString text = toQt(settingText(value));
        parts << (key == "decode.decoder" ? text : toQt(key).section('.', 1) + ' ' + text);
    }
    return parts.join(", ");
}

/// Says in the titles what a reader of two columns could else mistake for a difference between the runs.
void completeTitles(Board& board) {
    std::set<std::string> decoders;
    for (const BoardColumn& column : board.columns) {
        if (column.evaluation && !column.evaluation->decoder.empty()) {
            decoders.insert(column.evaluation->decoder);
        }
    }
    for (BoardColumn& column : board.columns) {
        if (!column.evaluation) {
            continue;
        }
        const std::string& decoder = column.evaluation->decoder;
        if (decoders.size() > 1 && !decoder.empty() && !column.choice.decoding.contains("decode.decoder")) {
            column.title += ", " + toQt(decoder);
        }
        const TargetGave gave = column.evaluation->gave;
        if (gave == TargetGave::References) {
            column.title = BoardText::tr("%1 (saw the references)").arg(column.title);
        } else if (column.evaluation->upperBound) {
            column.title = BoardText::tr("%1 (upper bound)").arg(column.title);
        } else if (gave == TargetGave::Pairs) {
            column.title = BoardText::tr("%1 (saw pairs)").arg(column.title);
        } else if (gave == TargetGave::Unpaired) {
            column.title = BoardText::tr("%1 (adapted)").arg(column.title);
        }
    }
}

/// Its scored images come first, then the others.
const EvaluatedImage& imageAt(const Evaluation& evaluation, std::size_t place) {
    return place < evaluation.images.size() ? evaluation.images[place]
                                            : evaluation.unscored[place - evaluation.images.size()];
}

Evaluation evaluateColumn(DataSurvey& survey, const Scope& scope, const ColumnChoice& choice, Reuse reuse) {
    const Run run = Run::open(survey.workspace(), choice.run);
    EvaluationRequest request{
        scope.domain, scope.split, choice.step, choice.decoding, {.oneReference = scope.oneReference}};
    if (scope.imageText) {
        request.scoring.metrics.insert(Metric::ImageText);
    }
    if (scope.kind == Scope::Kind::Split) {
        return reuse == Reuse::Nothing ? evaluate(survey, run, request)
                                       : findOrEvaluate(survey, run, request);
    }
    if (scope.kind == Scope::Kind::Picked) {
        request.scoring.metrics.clear();
    }
    return evaluateImages(survey.workspace(), run, scope.images, request, survey.job());
}

std::shared_ptr<const Evaluation> knownEvaluation(const Board* previous, const BoardRequest& request,
                                                  std::size_t column) {
    // A split's scores are stored, and only the store knows whether they still hold.
    if (previous == nullptr || previous->request.scope != request.scope ||
        request.scope.kind == Scope::Kind::Split) {
        return nullptr;
    }
    for (std::size_t other = 0; other < previous->columns.size(); ++other) {
        if (previous->columns[other].choice == request.columns[column] &&
            previous->request.states[other] == request.states[column]) {
            return previous->columns[other].evaluation;
        }
    }
    return nullptr;
}

void addImageScores(BoardColumn& column) {
    const ScoreSheet& sheet = column.evaluation->sheet;
    for (std::size_t image = 0; image < sheet.size(); ++image) {
        for (const auto& [key, score] : sheet.ofImage(image)) {
            if (!isBreakdown(key)) {
                column.imageScores[key].push_back(score);
            }
        }
    }
}

void addLead(BoardColumn& column, const BoardColumn& first, const Job& job) {
    if (first.evaluation && !first.evaluation->scores.empty() && !column.evaluation->scores.empty()) {
        column.lead = compareEvaluations({column.evaluation.get()}, {first.evaluation.get()}, job);
    }
}

/// By the ids that evaluations of `scope` give them.
std::unordered_map<std::string, DomainImage> imagesById(const Workspace& workspace, const Scope& scope,
                                                        const Job& job) {
    std::unordered_map<std::string, DomainImage> images;
    for (const DomainImage& image : scope.images) {
        images.emplace(image.key(), image);
    }
    if (scope.kind == Scope::Kind::Split) {
        const std::shared_ptr<const Domain> domain = workspace.domain(scope.domain, job);
        for (std::size_t index = 0; index < domain->items.size(); ++index) {
            images.emplace(domain->items[index].id, DomainImage{domain, index});
        }
    }
    return images;
}

void addRows(Board& board, const std::unordered_map<std::string, DomainImage>& images) {
    std::unordered_map<std::string_view, std::size_t> rowOfId;
    for (std::size_t column = 0; column < board.columns.size(); ++column) {
        const Evaluation* evaluation = board.columns[column].evaluation.get();
        const std::size_t count =
            evaluation != nullptr ? evaluation->images.size() + evaluation->unscored.size() : 0;
        for (std::size_t place = 0; place < count; ++place) {
            const EvaluatedImage& evaluated = imageAt(*evaluation, place);
            const auto image = images.find(evaluated.id);
            if (image == images.end()) {
                continue; // it has left the domain since it was scored
            }
            const auto [entry, added] = rowOfId.try_emplace(evaluated.id, board.rows.size());
            if (added) {
                BoardRow& row = board.rows.emplace_back(BoardRow{image->second});
                row.places.resize(board.columns.size());
                row.searchText = toQt(row.image.key() + '\n' + row.image.item().image).toCaseFolded();
                for (const std::string& reference : row.image.item().captions) {
                    row.searchText += '\n' + toQt(reference).toCaseFolded();
                }
            }
            BoardRow& row = board.rows[entry->second];
            row.places[column] = place;
            row.searchText += '\n' + toQt(evaluated.caption.text).toCaseFolded();
        }
    }
}

void keepChosenOrder(Board& board) {
    std::unordered_map<std::string, std::size_t> places;
    for (const DomainImage& image : board.request.scope.images) {
        places.emplace(image.key(), places.size());
    }
    std::ranges::stable_sort(board.rows, {}, [&](const BoardRow& row) { return places.at(row.image.key()); });
}

} // namespace

const GeneratedCaption* Board::caption(std::size_t row, std::size_t column) const {
    const std::optional<std::size_t> place = rows[row].places[column];
    return place ? &imageAt(*columns[column].evaluation, *place).caption : nullptr;
}

std::optional<double> Board::score(std::size_t row, std::size_t column, const std::string& key) const {
    const std::optional<std::size_t> place = rows[row].places[column];
    const auto scores = columns[column].imageScores.find(key);
    if (!place || scores == columns[column].imageScores.end() || *place >= scores->second.size()) {
        return {};
    }
    return scores->second[*place];
}

std::vector<std::string> Board::scoreKeys() const {
    Scores all;
    for (const BoardColumn& column : columns) {
        for (const auto& [key, scores] : column.imageScores) {
            all[key] = 0;
        }
    }
    return orderedKeys(all);
}

bool Board::isSynthetic() const {
    return std::ranges::any_of(
        columns, [](const BoardColumn& column) { return column.evaluation && column.evaluation->synthetic; });
}

std::shared_ptr<const Board> loadBoard(const Workspace& workspace, const BoardRequest& request,
                                       const Board* previous, Reuse reuse, const Job& job) {
    auto board = std::make_shared<Board>(Board{request});
    DataSurvey survey(workspace, job);
    for (std::size_t index = 0; index < request.columns.size(); ++index) {
        const ColumnChoice& choice = request.columns[index];
        BoardColumn& column = board->columns.emplace_back(BoardColumn{choice, titleOf(choice)});
        const LogSubject subject(choice.run);
        try {
            column.evaluation = reuse == Reuse::Nothing ? nullptr : knownEvaluation(previous, request, index);
            if (!column.evaluation) {
                column.evaluation =
                    std::make_shared<Evaluation>(evaluateColumn(survey, request.scope, choice, reuse));
            }
            addImageScores(column);
            if (index > 0) {
                addLead(column, board->columns.front(), job);
            }
        } catch (const InputError& error) {
            column.error = QString::fromUtf8(error.what());
        } catch (const hub::NetworkError& error) {
            column.error = QString::fromUtf8(error.what());
        }
    }
    completeTitles(*board);
    if (std::ranges::any_of(board->columns,
                            [](const BoardColumn& one) { return one.evaluation != nullptr; })) {
        addRows(*board, imagesById(workspace, request.scope, job));
    }
    if (request.scope.kind != Scope::Kind::Split) {
        keepChosenOrder(*board);
    }
    return board;
}

QString scoreText(double score) {
    return QString::number(100 * score, 'f', 1);
}

QString leadText(double difference) {
    const QString size = scoreText(std::abs(difference));
    return size == "0.0" ? size : (difference < 0 ? QChar(u'−') : QChar('+')) + size;
}

} // namespace crosscap::captions

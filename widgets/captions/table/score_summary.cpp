#include "captions/table/score_summary.h"

#include "common/controls/banner.h"
#include "common/controls/controls.h"
#include "support/strings.h"
#include "training/pretrained_models.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QPushButton>
#include <QTableWidget>

namespace crosscap::captions {
namespace {

struct Summary {
    Q_DECLARE_TR_FUNCTIONS(Summary)
};

const QString dash = QStringLiteral("–");

QString intervalText(const Intervals& intervals, const std::string& key) {
    const auto found = intervals.find(key);
    return found == intervals.end()
               ? dash
               : Summary::tr("%1 to %2").arg(scoreText(found->second.low), scoreText(found->second.high));
}

QString intervalText(const Difference& difference) {
    return Summary::tr("%1 to %2").arg(leadText(difference.interval.low), leadText(difference.interval.high));
}

QString pText(const Difference& difference) {
    return (difference.pIsBound() ? QStringLiteral("≤ ") : QString()) + QString::number(difference.p, 'f', 3);
}

QString controlText(const std::optional<Control>& control, const std::string& key) {
    return control && control->scores.contains(key) ? scoreText(control->scores.at(key)) : dash;
}

QString linesOf(const std::vector<std::string>& lines) {
    QStringList list;
    for (const std::string& line : lines) {
        list << toQt(line);
    }
    return list.join('\n');
}

const Difference* leadOn(const BoardColumn& column, const std::string& key) {
    return column.lead && column.lead->differences.contains(key) ? &column.lead->differences.at(key)
                                                                 : nullptr;
}

QString controlsExplained(const Controls& controls) {
    QString text =
        Summary::tr("The controls never see the image. Shuffled: the same captions, each on another image.");
    if (controls.constant) {
        text += ' ' + Summary::tr("Constant: “%1” on every image.").arg(toQt(controls.constantCaption));
    }
    return text;
}

QString diversityText(const Evaluation& evaluation) {
    const Diversity& diversity = evaluation.diversity;
    QString text =
        Summary::tr(
            "%1 distinct captions of %2, %3 different words, mean length %4, %5% with a broken ending")
            .arg(diversity.distinctCaptions)
            .arg(evaluation.images.size())
            .arg(diversity.vocabulary)
            .arg(diversity.meanLength, 0, 'f', 1)
            .arg(scoreText(diversity.brokenEndingShare));
    if (diversity.copiedShare) {
        text = Summary::tr("%1, %2% copied from training").arg(text, scoreText(*diversity.copiedShare));
    }
    return text;
}

QString titleWithCaveat(const Evaluation& evaluation, const std::string& key) {
    const QString title = toQt(scoreTitle(key));
    return evaluation.usesScoringEncoder && key.ends_with(imageTextKey)
               ? Summary::tr("%1 (own encoder)").arg(title)
               : title;
}

QString otherScores(const Evaluation& evaluation, const std::string& shown) {
    const Scores& scores = evaluation.scores;
    QStringList parts;
    for (const std::string& key : orderedKeys(scores)) {
        if (key != shown && !isBreakdown(key) && (!key.starts_with(bleuTally) || key.ends_with('4'))) {
            // No-break characters keep a name and its value on one line.
            parts << titleWithCaveat(evaluation, key).replace('-', QChar(0x2011)) + QChar::Nbsp +
                         scoreText(scores.at(key));
        }
    }
    return parts.join("   ");
}

SummaryLine leadLine(const Board& board, const BoardColumn& column, const Difference& lead) {
    const QString text =
        Summary::tr("Lead %1 (%2), p %3")
            .arg(leadText(lead.value), intervalText(lead), (lead.pIsBound() ? "" : "= ") + pText(lead));
    const QString detail = Summary::tr("Its lead over the first column, %1, by a paired bootstrap.")
                               .arg(board.columns.front().title) +
                           '\n' + linesOf(column.lead->notes);
    return {.text = text, .detail = detail};
}

std::vector<QStringList> scoreRows(const BoardColumn& column) {
    const Evaluation& evaluation = *column.evaluation;
    std::vector<QStringList> rows{{Summary::tr("Metric"), Summary::tr("Score"), Summary::tr("95% interval"),
                                   Summary::tr("Shuffled"), Summary::tr("Constant")}};
    if (column.lead) {
        rows.front() << Summary::tr("Lead on the first") << Summary::tr("95% interval") << Summary::tr("p");
    }
    for (const std::string& key : orderedKeys(evaluation.scores)) {
        rows.push_back({titleWithCaveat(evaluation, key), scoreText(evaluation.scores.at(key)),
                        intervalText(evaluation.intervals, key),
                        controlText(evaluation.controls.shuffled, key),
                        controlText(evaluation.controls.constant, key)});
        if (const Difference* lead = leadOn(column, key)) {
            rows.back() << leadText(lead->value) << intervalText(*lead) << pText(*lead);
        }
    }
    return rows;
}

QTableWidget* tableOf(const std::vector<QStringList>& rows) {
    auto* table = new QTableWidget(static_cast<int>(rows.size()) - 1, static_cast<int>(rows.front().size()));
    table->setAccessibleName(Summary::tr("All scores"));
    table->setHorizontalHeaderLabels(rows.front());
    for (int row = 0; row < table->rowCount(); ++row) {
        for (int field = 0; field < rows[row + 1].size(); ++field) {
            auto* item = new QTableWidgetItem(rows[row + 1][field]);
            item->setTextAlignment(field == 0 ? Qt::AlignLeft | Qt::AlignVCenter : Qt::AlignCenter);
            table->setItem(row, field, item);
        }
    }
    table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table->setTabKeyNavigation(false);
    table->setShowGrid(false);
    table->setAlternatingRowColors(true);
    table->verticalHeader()->hide();
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 8);
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table->horizontalHeader()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    table->setMinimumHeight(table->verticalHeader()->length() +
                            table->horizontalHeader()->sizeHint().height() + 4);
    return table;
}

} // namespace

QString scopeTitle(const Board& board) {
    const Scope& scope = board.request.scope;
    QString title =
        scope.kind == Scope::Kind::Selection ? Summary::tr("Selection from the map")
        : scope.kind == Scope::Kind::Picked  ? Summary::tr("Picked pictures")
        : scope.split == EvaluatedSplit::All ? Summary::tr("%1, all images").arg(toQt(scope.domain))
        : scope.split == EvaluatedSplit::Val ? Summary::tr("%1, validation split").arg(toQt(scope.domain))
                                             : Summary::tr("%1, test split").arg(toQt(scope.domain));
    return board.isSynthetic() ? Summary::tr("%1 (synthetic)").arg(title) : title;
}

QString scaleText(const Board& board) {
    if (!board.rows.empty() && board.rows.front().image.item().captions.empty()) {
        return Summary::tr("Scores are times 100, and compare each caption with its picture. Intervals are "
                           "95%, over images only.");
    }
    return board.request.scope.oneReference
               ? Summary::tr(
                     "Scores are times 100, against one reference at a time: not comparable with the usual "
                     "ones. Intervals are 95%, over images only.")
               : Summary::tr(
                     "Scores are times 100, against all references. Intervals are 95%, over images only.");
}

QString sourceText(const BoardColumn& column) {
    if (!column.evaluation) {
        return {};
    }
    if (column.evaluation->step && column.evaluation->decoder.empty()) {
        return Summary::tr("Retrieved sentences");
    }
    return column.evaluation->step                 ? Summary::tr("Step %1, %2 decoder")
                                                         .arg(*column.evaluation->step)
                                                         .arg(toQt(column.evaluation->decoder))
           : column.evaluation->pretrained.empty() ? Summary::tr("Imported captions")
                                                   : Summary::tr("A server's captions");
}

std::vector<SummaryLine> summaryLines(const Board& board, std::size_t column, const std::string& key) {
    const BoardColumn& shown = board.columns[column];
    std::vector<SummaryLine> lines;
    if (!shown.error.isEmpty()) {
        lines.push_back({.text = shown.error, .tone = Tone::Error});
    }
    if (!shown.evaluation) {
        return lines;
    }
    const Evaluation& evaluation = *shown.evaluation;
    if (evaluation.scores.contains(key)) {
        lines.push_back(
            {.text = QString("%1 %2 (%3)")
                         .arg(titleWithCaveat(evaluation, key), scoreText(evaluation.scores.at(key)),
                              intervalText(evaluation.intervals, key)),
             .style = TextStyle::Heading,
             .detail = otherScores(evaluation, key) + '\n' + diversityText(evaluation)});
        lines.push_back({.text = Summary::tr("Image-blind: shuffled %1, constant %2")
                                     .arg(controlText(evaluation.controls.shuffled, key),
                                          controlText(evaluation.controls.constant, key)),
                         .detail = controlsExplained(evaluation.controls)});
    }
    if (const Difference* lead = leadOn(shown, key)) {
        lines.push_back(leadLine(board, shown, *lead));
    }
    if (!evaluation.scores.contains(key)) {
        lines.push_back({sourceText(shown), TextStyle::Muted});
    }
    if (const std::vector<std::string> flags = evaluation.flags(); !flags.empty()) {
        lines.push_back({.text = flags.size() == 1
                                     ? Summary::tr("Does not clearly beat an image-blind control.")
                                     : Summary::tr("Clearly beats neither image-blind control."),
                         .tone = Tone::Warning,
                         .detail = linesOf(flags)});
    }
    // The name METEOR_no_paraphrase says as much as its note.
    std::vector<std::string> notes = evaluation.notes;
    std::erase_if(notes, [](const std::string& note) { return note.starts_with(meteorNoParaphraseKey); });
    if (!notes.empty()) {
        const QString more = notes.size() > 1 ? ' ' + Summary::tr("(and %1 more)").arg(notes.size() - 1) : "";
        lines.push_back(
            {.text = toQt(notes.front()) + more, .style = TextStyle::Muted, .detail = linesOf(notes)});
    }
    return lines;
}

ScoreDialog::ScoreDialog(const Board& board, std::size_t column, QWidget* parent) : QDialog(parent) {
    const BoardColumn& shown = board.columns[column];
    const Evaluation& evaluation = *shown.evaluation;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Scores of %1").arg(shown.title));
    const std::vector<QStringList> rows = scoreRows(shown);

    auto* flags = new Banner;
    QStringList notes{diversityText(evaluation), controlsExplained(evaluation.controls),
                      linesOf(evaluation.notes)};
    if (!evaluation.pretrained.empty()) {
        notes << tr("Pretrained: %1.").arg(toQt(joined(evaluation.pretrained, ", "))) + ' ' +
                     toQt(pretrainedCaveat);
    }
    if (shown.lead) {
        notes << linesOf(shown.lead->notes);
    }
    if (!evaluation.folder.empty()) {
        notes << tr("COCO files for the official scorer: %1").arg(toQt(evaluation.folder));
    }
    notes.removeAll({});
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons->addButton(tr("Copy the table"), QDialogButtonBox::ActionRole), &QPushButton::clicked,
            this, [rows] {
                QString text;
                for (const QStringList& row : rows) {
                    text += row.join('\t') + '\n';
                }
                QApplication::clipboard()->setText(text);
            });

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(paragraphLabel(tr("%1 on %2").arg(shown.title, scopeTitle(board)), TextStyle::Heading));
    layout->addWidget(paragraphLabel(sourceText(shown) + ". " + scaleText(board), TextStyle::Muted));
    layout->addWidget(flags);
    layout->addWidget(tableOf(rows), 1);
    layout->addWidget(paragraphLabel(notes.join('\n')));
    layout->addWidget(buttons);
    flags->showMessage(Tone::Warning, linesOf(evaluation.flags()));
    const int width = shown.lead ? 1080 : 720;
    resizeWithinScreen(*this, {width, layout->totalHeightForWidth(width)});
}

} // namespace crosscap::captions

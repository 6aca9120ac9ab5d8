#include "captions/table/score_header.h"

#include "captions/table/score_summary.h"
#include "captions/table/text_block.h"
#include "common/controls/actions.h"
#include "common/style/colors.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QMenu>
#include <QStyleOptionButton>

namespace crosscap::captions {
namespace {

/// A mark's meaning, marked with it, beside a box that switches it.
class MarkSwitch : public QCheckBox {
public:
    explicit MarkSwitch(MarkedText sample) : sample_(std::move(sample)) {
        setText(sample_.text.trimmed());
        setAccessibleName(text().replace(QChar::Nbsp, ' '));
    }

    QSize sizeHint() const override { return QCheckBox::sizeHint() + QSize(12, 0); } // bold text is wider

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QStyleOptionButton option;
        initStyleOption(&option);
        const QRect label = style()->subElementRect(QStyle::SE_CheckBoxContents, &option, this);
        option.text.clear();
        QPainter painter(this);
        style()->drawControl(QStyle::CE_CheckBox, &option, &painter, this);
        constexpr double unwrapped = 10'000;
        TextBlock({&sample_, 1}, font(), unwrapped, MarkColors(palette()))
            .paint(painter, QPointF(label.left() + 2, (height() - fontMetrics().height()) / 2.0));
    }

private:
    MarkedText sample_;
};

QLayout* legendOf(const Board& board, CaptionModel& model) {
    auto* grid = new QGridLayout;
    grid->setVerticalSpacing(0);
    grid->setColumnStretch(2, 1);
    for (const Mark mark : allMarks) {
        Marks others = allMarks;
        others.erase(mark);
        MarkedText sample = legendLine(board, others);
        if (sample.words.empty()) {
            continue;
        }
        auto* box = new MarkSwitch(std::move(sample));
        box->setChecked(!model.hiddenMarks().contains(mark));
        QObject::connect(box, &QCheckBox::toggled, &model, [&model, mark](bool shown) {
            Marks hidden = model.hiddenMarks();
            hidden.erase(mark);
            if (!shown) {
                hidden.insert(mark);
            }
            model.setHiddenMarks(std::move(hidden));
        });
        const int place = static_cast<int>(mark);
        grid->addWidget(box, place / 2, place % 2, 1, mark == Mark::Critics ? 3 : 1);
    }
    return grid;
}

/// Takes its colour as it paints, so it follows the theme.
class TonedLabel : public QLabel {
public:
    TonedLabel(const QString& text, Tone tone) : tone_(tone) {
        setTextFormat(Qt::PlainText);
        setText(text);
        setWordWrap(true);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setPen(toneColor(tone_, palette()));
        painter.drawText(contentsRect(), Qt::TextWordWrap, text());
    }

private:
    Tone tone_;
};

QVBoxLayout* cardLayout(QWidget* card) {
    auto* layout = new QVBoxLayout(card);
    layout->setContentsMargins(10, 6, 8, 8);
    layout->setSpacing(2);
    return layout;
}

} // namespace

ScoreHeader::ScoreHeader(Session& session, CaptionModel& model)
    : QHeaderView(Qt::Horizontal), session_(session), model_(model) {
    setSectionResizeMode(Fixed);
    connect(&model, &CaptionModel::modelReset, this, &ScoreHeader::rebuild);
}

bool ScoreHeader::fitCards() {
    if (std::ssize(cards_) != count() - 1) {
        return false;
    }
    std::vector<QRect> boxes;
    int needed = 0;
    for (int section = 1; section < count(); ++section) {
        const int left = sectionViewportPosition(section == 1 ? 0 : section);
        const int width = sectionViewportPosition(section) + sectionSize(section) - left;
        const QWidget* card = cards_[section - 1];
        needed = std::max(needed, card->hasHeightForWidth() ? card->heightForWidth(width)
                                                            : card->sizeHint().height());
        boxes.emplace_back(left, 0, width, 0);
    }
    for (std::size_t index = 0; index < cards_.size(); ++index) {
        cards_[index]->setGeometry(boxes[index].adjusted(0, 0, 0, needed));
        cards_[index]->show();
    }
    return std::exchange(height_, needed) != needed;
}

void ScoreHeader::paintSection(QPainter* painter, const QRect& box, int section) const {
    painter->fillRect(box, palette().color(QPalette::AlternateBase));
    painter->fillRect(box.left(), box.bottom(), box.width(), 1, palette().color(QPalette::Mid));
    if (section >= CaptionModel::firstCaptionColumn) {
        painter->fillRect(box.left(), box.top(), 1, box.height(), lineColor(palette()));
    }
}

void ScoreHeader::rebuild() {
    if (model_.board() != board_ || model_.view().key != key_) {
        board_ = model_.board();
        key_ = model_.view().key;
        for (QWidget* card : std::exchange(cards_, {})) {
            card->hide();
            card->deleteLater(); // its menu may be what asked for the change
        }
        shownScores_.clear();
        if (board_) {
            cards_.push_back(imagesCard());
            for (std::size_t column = 0; column < board_->columns.size(); ++column) {
                cards_.push_back(columnCard(column));
            }
        }
    }
    if (board_) {
        const std::size_t all = board_->rows.size();
        const std::size_t shown = model_.rowCount();
        const QString count =
            shown == all ? tr("Images: %1").arg(all) : tr("Images: %1 of %2").arg(shown).arg(all);
        count_->setText(board_->scoreKeys().empty() ? count : count + ". " + scaleText(*board_));
        count_->setToolTip(plainToolTip(count_->text()));
        for (std::size_t column = 0; column < shownScores_.size(); ++column) {
            const std::optional<double> score = shown < all ? model_.scoreOfShown(column) : std::nullopt;
            shownScores_[column]->setText(tr("%1 on the rows shown").arg(scoreText(score.value_or(0))));
            shownScores_[column]->setVisible(score.has_value());
        }
    }
}

QWidget* ScoreHeader::imagesCard() {
    auto* card = new QWidget(viewport());
    QVBoxLayout* layout = cardLayout(card);
    layout->addSpacing(4);
    layout->addWidget(new ElidedLabel(scopeTitle(*board_), TextStyle::Heading));
    count_ = new ElidedLabel({}, TextStyle::Muted);
    layout->addWidget(count_);
    layout->addStretch();
    layout->addLayout(legendOf(*board_, model_));
    return card;
}

QWidget* ScoreHeader::columnCard(std::size_t column) {
    const BoardColumn& shown = board_->columns[column];
    const bool scored = shown.evaluation && !shown.evaluation->scores.empty();
    const RunInfo* run = session_.findRun(shown.choice.run);
    auto* card = new QWidget(viewport());

    auto* menu = new QMenu(card);
    menu->addAction(tr("All scores…"), this, [this, column] { Q_EMIT detailsRequested(column); })
        ->setEnabled(scored);
    menu->addAction(tr("Run, checkpoint and decoder…"), this,
                    [this, column] { Q_EMIT editRequested(column); })
        ->setEnabled(run != nullptr);
    menu->addAction(tr("Import official SPICE…"), this, [this, column] { Q_EMIT spiceRequested(column); })
        ->setEnabled(scored && !shown.evaluation->folder.empty());
    menu->addAction(tr("Remove the column"), this, [this, column] { Q_EMIT removalRequested(column); })
        ->setEnabled(board_->columns.size() > 1);

    auto* title = new ElidedLabel(shown.title, TextStyle::Heading);
    title->setToolTip(plainToolTip(shown.title + '\n' + sourceText(shown)));
    auto* top = new QHBoxLayout;
    top->addWidget(title, 1);
    top->addWidget(menuButton(menu, tr("Options of column %1").arg(column + 1)));
    QVBoxLayout* layout = cardLayout(card);
    layout->addLayout(top);
    layout->addWidget(shownScores_.emplace_back(paragraphLabel({}, TextStyle::Heading)));
    for (const SummaryLine& line : summaryLines(*board_, column, key_)) {
        QLabel* label = line.tone                        ? new TonedLabel(line.text, *line.tone)
                        : line.style == TextStyle::Muted ? new ElidedLabel(line.text, line.style)
                                                         : paragraphLabel(line.text, line.style);
        label->setToolTip(plainToolTip(line.detail));
        layout->addWidget(label);
    }
    layout->addStretch();
    return card;
}

} // namespace crosscap::captions

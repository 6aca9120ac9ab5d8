#include "review/caption_editor.h"

#include "common/controls/actions.h"
#include "common/controls/controls.h"
#include "common/style/colors.h"
#include "common/work/task_bar.h"
#include "review/enter_key.h"
#include "support/strings.h"

#include <QKeyEvent>
#include <QScopedValueRollback>

namespace crosscap {
namespace {

constexpr std::size_t mostCandidates = 9;
constexpr int shadedWord = QTextFormat::UserProperty;

/// It grows with a long caption.
class CaptionField : public QPlainTextEdit {
public:
    CaptionField() {
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
        connect(document(), &QTextDocument::contentsChanged, this, &QWidget::updateGeometry);
    }

    QSize sizeHint() const override {
        constexpr int fewestLines = 2;
        constexpr int mostLines = 10;
        constexpr int margins = 16;
        const int line = fontMetrics().lineSpacing();
        const QRect text =
            fontMetrics().boundingRect({0, 0, width() - margins, 0}, Qt::TextWordWrap, toPlainText());
        return {0, std::clamp(text.height(), fewestLines * line, mostLines * line) + margins};
    }
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void resizeEvent(QResizeEvent* event) override {
        QPlainTextEdit::resizeEvent(event);
        updateGeometry();
    }

    void keyPressEvent(QKeyEvent* event) override {
        const int key = event->key();
        // On X11 these two would delete text.
        const bool marks =
            event->modifiers() == Qt::ControlModifier && (key == Qt::Key_D || key == Qt::Key_K);
        const bool isPanels = marks || isEnter(*event) || key == Qt::Key_PageUp || key == Qt::Key_PageDown ||
                              event->modifiers().testFlag(Qt::AltModifier) ||
                              event->matches(QKeySequence::Undo) || event->matches(QKeySequence::Redo);
        if (isPanels) {
            event->ignore();
        } else {
            QPlainTextEdit::keyPressEvent(event);
        }
    }
};

QString titleOf(const Candidate& candidate) {
    if (candidate.kind == Candidate::Kind::Similar) {
        return CaptionEditor::tr("Like %1").arg(toQt(candidate.picture));
    }
    if (candidate.kind != Candidate::Kind::Model) {
        return candidate.kind == Candidate::Kind::Data ? CaptionEditor::tr("From the data")
                                                       : CaptionEditor::tr("Your earlier correction");
    }
    return (candidate.flaw ? flawTitle(*candidate.flaw) + QStringLiteral(" · ") : QString()) +
           toQt(candidate.taken.writer);
}

} // namespace

CaptionEditor::CaptionEditor(Session& session, ReviewModel& model)
    : session_(session), model_(model), picture_(new PictureView(session)),
      name_(new ElidedLabel({}, TextStyle::Heading)), origin_(new ElidedLabel({}, TextStyle::Muted)),
      text_(new CaptionField), breaches_(new ElidedLabel), offers_(new Offers(session, model, this)) {
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.25);
    text_->setFont(large);
    text_->setAccessibleName(tr("Caption"));
    text_->setPlaceholderText(tr("Type a caption"));
    text_->setTabChangesFocus(true);
    text_->setUndoRedoEnabled(false);
    text_->setAcceptDrops(false);
    setFocusProxy(text_);
    origin_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);

    auto* titles = new QHBoxLayout;
    titles->addWidget(name_, 1);
    titles->addWidget(origin_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(picture_, 1);
    layout->addLayout(titles);
    layout->addWidget(text_);
    layout->addWidget(breaches_);
    layout->addLayout(createActions());
    layout->addWidget(createCandidates());
    layout->addWidget(new TaskBar(offers_->writingTask()));
    layout->addWidget(new TaskBar(offers_->downloadTask()));

    connect(text_, &QPlainTextEdit::textChanged, this, &CaptionEditor::storeTyping);
    connect(&model, &ReviewModel::captionsChanged, this, &CaptionEditor::showCaption);
    connect(offers_, &Offers::changed, this, &CaptionEditor::showCandidates);
    showEntry({});
}

QLayout* CaptionEditor::createActions() {
    comment_->setAccessibleName(tr("Comment"));
    comment_->setPlaceholderText(tr("Comment"));
    comment_->setToolTip(tr("Ctrl+K"));
    auto* again = new QPushButton(tr("Again"));
    again->setToolTip(tr("Ctrl+R. Caption this one again, with alternatives."));
    flag_->setToolTip(tr("Ctrl+M. Mark it for a later look."));
    reject_->setToolTip(tr("Ctrl+D. It is then neither saved nor learned from."));
    QPushButton* accept = primaryButton(tr("Accept"));
    accept->setToolTip(tr("Enter"));
    auto* row = new QHBoxLayout;
    row->addWidget(comment_, 1);
    for (QPushButton* button : {again, flag_, reject_, accept}) {
        button->setFocusPolicy(Qt::NoFocus);
        row->addWidget(button);
    }
    connect(again, &QPushButton::clicked, offers_, &Offers::captionAgain);
    connect(flag_, &QPushButton::clicked, this, &CaptionEditor::flagRequested);
    connect(reject_, &QPushButton::clicked, this, &CaptionEditor::rejectRequested);
    connect(accept, &QPushButton::clicked, this, &CaptionEditor::acceptRequested);
    connect(comment_, &QLineEdit::textEdited, this, [this](const QString& comment) {
        if (entry_) {
            model_.setComment(*entry_, comment.toStdString(), visit_);
        }
    });
    return row;
}

QWidget* CaptionEditor::createCandidates() {
    candidates_->setSpacing(4);
    download_->setFocusPolicy(Qt::NoFocus);
    connect(download_, &QPushButton::clicked, this, [this] {
        confirm(this, download_->text(), tr("This downloads %1.").arg(offers_->download()), tr("Download"),
                [this] { offers_->allowDownload(); });
    });
    auto* others = new QWidget;
    auto* column = new QVBoxLayout(others);
    column->setContentsMargins({});
    column->addLayout(candidates_);
    column->addWidget(download_, 0, Qt::AlignLeft);
    column->addStretch();
    // Of a fixed height, so that the picture and the field stand still from one entry to the next.
    QScrollArea* area = verticalScrollArea(others);
    area->setFixedHeight(8 * fontMetrics().height());
    return area;
}

void CaptionEditor::showEntry(std::optional<std::size_t> entry) {
    entry_ = entry;
    ++visit_;
    text_->setReadOnly(!entry);
    comment_->setReadOnly(!entry);
    offers_->showEntry(entry);
    if (entry) {
        const Item& item = model_.review()->item(*entry);
        picture_->setFile(item.file);
        name_->setText(toQt(item.id));
        name_->setToolTip(plainToolTip(toQt(item.file)));
    } else {
        picture_->clear();
        name_->clear();
    }
    showCaption();
}

void CaptionEditor::prepare(const fs::path& file) {
    session_.thumbnails().find(file,
                               qRound(std::max(picture_->width(), picture_->height()) * devicePixelRatioF()));
}

void CaptionEditor::keyPressEvent(QKeyEvent* event) {
    if (!isEnter(*event)) {
        QWidget::keyPressEvent(event);
    } else if (comment_->hasFocus()) {
        text_->setFocus();
    } else if (!event->isAutoRepeat()) { // a key that is held down reads nothing
        Q_EMIT acceptRequested();
    }
}

void CaptionEditor::showCaption() {
    const ListedCaption caption = entry_ ? model_.review()->caption(*entry_) : ListedCaption();
    const QString writer = caption.writer.empty() ? QString() : QStringLiteral(" · ") + toQt(caption.writer);
    origin_->setText(entry_ ? originText(caption) + writer : QString());
    showMarks(caption);
    showCandidates();
    if (typing_) {
        return;
    }
    const std::optional<Correction> correction = entry_ ? model_.review()->correction(*entry_) : std::nullopt;
    const bool isAsTyped = onOneLine(text_->toPlainText().toStdString()) == onOneLine(caption.text);
    if (!isAsTyped) {
        const QSignalBlocker blocker(text_);
        text_->setPlainText(toQt(caption.text));
        text_->moveCursor(QTextCursor::End);
        ++visit_;
    }
    if (startVisit_ != visit_) {
        startVisit_ = visit_;
        start_ = caption;
        startCorrection_ = correction;
        shadeUnsureWords(caption.text);
    }
}

void CaptionEditor::showMarks(const ListedCaption& caption) {
    if (const QString comment = toQt(caption.marks.comment); comment != comment_->text()) {
        comment_->setText(comment);
    }
    flag_->setText(caption.marks.flagged ? tr("Unflag") : tr("Flag"));
    reject_->setText(caption.marks.rejected ? tr("Restore") : tr("Reject"));
    const std::vector<Breach> breaches =
        entry_ ? model_.review()->style().breaches(caption.text) : std::vector<Breach>();
    QStringList titles;
    std::ranges::transform(breaches, std::back_inserter(titles), breachTitle);
    breaches_->setText(breaches.empty() ? tr("Enter accepts and goes on · Page Up and Down only move · The "
                                             "model is unsure of shaded words")
                                        : titles.join(QStringLiteral(" · ")));
    QPalette colors;
    colors.setColor(QPalette::WindowText, breaches.empty() ? palette().color(QPalette::PlaceholderText)
                                                           : toneColor(Tone::Warning, palette()));
    breaches_->setPalette(colors);
}

/// The shades move with their words as the text around them is edited, and go when those change.
void CaptionEditor::shadeUnsureWords(const std::string& caption) {
    const std::vector<TokenSpan> spans = tokenSpans(caption);
    const auto positionOf = [&](std::size_t byte) {
        return static_cast<int>(toQt(caption.substr(0, byte)).size());
    };
    QColor shade = toneColor(Tone::Warning, palette());
    shade.setAlphaF(0.25F);
    QList<QTextEdit::ExtraSelection> shaded;
    for (const std::size_t word :
         entry_ ? model_.review()->unsureWords(*entry_) : std::vector<std::uint16_t>()) {
        if (word < spans.size()) {
            QTextEdit::ExtraSelection selection{QTextCursor(text_->document())};
            selection.cursor.setPosition(positionOf(spans[word].begin));
            selection.cursor.setPosition(positionOf(spans[word].end), QTextCursor::KeepAnchor);
            selection.cursor.setKeepPositionOnInsert(true);
            selection.format.setBackground(shade);
            selection.format.setProperty(shadedWord, selection.cursor.selectedText());
            shaded << selection;
        }
    }
    text_->setExtraSelections(shaded);
}

void CaptionEditor::showCandidates() {
    std::vector<Candidate> candidates =
        entry_ ? model_.review()->candidates(*entry_) : std::vector<Candidate>();
    for (const Candidate& offered : offers_->candidates()) {
        if (!contains(candidates, offered.taken.text, [](const Candidate& one) { return one.taken.text; })) {
            candidates.push_back(offered);
        }
    }
    download_->setVisible(!offers_->download().isEmpty());
    candidates.resize(std::min(candidates.size(), mostCandidates));
    if (candidates == shownCandidates_) {
        return;
    }
    shownCandidates_ = std::move(candidates);
    while (QLayoutItem* row = candidates_->takeAt(0)) {
        row->widget()->hide();
        row->widget()->deleteLater();
        delete row;
    }
    for (std::size_t place = 0; place < shownCandidates_.size(); ++place) {
        const Candidate& candidate = shownCandidates_[place];
        auto* button = new QPushButton(tr("Alt+%1").arg(place + 1));
        button->setToolTip(tr("Take this caption"));
        button->setFocusPolicy(Qt::NoFocus);
        connect(button, &QPushButton::clicked, this, [this, place] { take(place); });
        auto* title = new ElidedLabel(titleOf(candidate), TextStyle::Muted);
        title->setToolTip(plainToolTip(title->text()));
        auto* row = new QWidget;
        auto* layout = new QHBoxLayout(row);
        layout->setContentsMargins({});
        layout->addWidget(button);
        layout->addWidget(title, 1);
        layout->addWidget(paragraphLabel(toQt(candidate.taken.text)), 3);
        title->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // so that the texts line up
        candidates_->addWidget(row);
    }
}

void CaptionEditor::take(std::size_t place) {
    if (entry_ && place < shownCandidates_.size()) {
        Correction taken = shownCandidates_[place].taken;
        taken.origin = isReviewed(taken.origin) ? taken.origin : Origin::Edited;
        ++visit_;
        model_.correct({{*entry_, std::move(taken)}}, tr("taking a caption"));
    }
}

void CaptionEditor::storeTyping() {
    if (!entry_) {
        return;
    }
    QList<QTextEdit::ExtraSelection> shaded = text_->extraSelections();
    shaded.removeIf(
        [](const auto& one) { return one.cursor.selectedText() != one.format.stringProperty(shadedWord); });
    text_->setExtraSelections(shaded);
    const QScopedValueRollback whileTyping(typing_, true);
    std::string text = onOneLine(text_->toPlainText().toStdString());
    const bool isAsBefore = text == onOneLine(start_.text);
    model_.correct({{*entry_, isAsBefore ? startCorrection_
                                         : Correction{std::move(text), Origin::Edited, start_.writer}}},
                   tr("typing"), visit_);
}

} // namespace crosscap

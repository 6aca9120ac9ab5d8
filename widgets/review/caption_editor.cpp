#include "review/caption_editor.h"

#include "common/controls/controls.h"
#include "review/enter_key.h"
#include "support/strings.h"

#include <QKeyEvent>
#include <QScopedValueRollback>

namespace crosscap {
namespace {

constexpr std::size_t mostCandidates = 9;

class CaptionField : public QPlainTextEdit {
protected:
    void keyPressEvent(QKeyEvent* event) override {
        const int key = event->key();
        const bool isPanels = isEnter(*event) || key == Qt::Key_PageUp || key == Qt::Key_PageDown ||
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
      text_(new CaptionField) {
    QFont large = font();
    large.setPointSizeF(large.pointSizeF() * 1.25);
    text_->setFont(large);
    text_->setAccessibleName(tr("Caption"));
    text_->setPlaceholderText(tr("Type a caption"));
    text_->setFixedHeight(3 * QFontMetrics(large).lineSpacing() + 14);
    text_->setTabChangesFocus(true);
    text_->setUndoRedoEnabled(false);
    text_->setAcceptDrops(false);
    setFocusProxy(text_);
    origin_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    QPushButton* accept = primaryButton(tr("Accept"));
    accept->setFocusPolicy(Qt::NoFocus);

    auto* titles = new QHBoxLayout;
    titles->addWidget(name_, 1);
    titles->addWidget(origin_, 1);
    auto* keys = new QHBoxLayout;
    keys->addWidget(
        paragraphLabel(tr("Enter accepts and goes on · Page Up and Down only move · Ctrl+Z undoes"),
                       TextStyle::Muted),
        1);
    keys->addWidget(accept);
    candidates_->setSpacing(4);
    auto* others = new QWidget;
    auto* othersColumn = new QVBoxLayout(others);
    othersColumn->setContentsMargins({});
    othersColumn->addLayout(candidates_);
    othersColumn->addStretch();
    // Of a fixed height, so that the picture and the field stand still from one entry to the next.
    QScrollArea* area = verticalScrollArea(others);
    area->setFixedHeight(7 * fontMetrics().height());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(picture_, 1);
    layout->addLayout(titles);
    layout->addWidget(text_);
    layout->addLayout(keys);
    layout->addWidget(area);

    connect(accept, &QPushButton::clicked, this, &CaptionEditor::acceptRequested);
    connect(text_, &QPlainTextEdit::textChanged, this, &CaptionEditor::storeTyping);
    connect(&model, &ReviewModel::captionsChanged, this, &CaptionEditor::showCaption);
    showEntry({});
}

void CaptionEditor::showEntry(std::optional<std::size_t> entry) {
    entry_ = entry;
    ++visit_;
    text_->setReadOnly(!entry);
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
    } else if (!event->isAutoRepeat()) { // a key that is held down reads nothing
        Q_EMIT acceptRequested();
    }
}

void CaptionEditor::showCaption() {
    const ListedCaption caption = entry_ ? model_.review()->caption(*entry_) : ListedCaption();
    const QString writer = caption.writer.empty() ? QString() : QStringLiteral(" · ") + toQt(caption.writer);
    origin_->setText(entry_ ? originText(caption) + writer : QString());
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
    }
}

void CaptionEditor::showCandidates() {
    std::vector<Candidate> candidates =
        entry_ ? model_.review()->candidates(*entry_) : std::vector<Candidate>();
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
    const QScopedValueRollback whileTyping(typing_, true);
    std::string text = onOneLine(text_->toPlainText().toStdString());
    const bool isAsBefore = text == onOneLine(start_.text);
    model_.correct({{*entry_, isAsBefore ? startCorrection_
                                         : Correction{std::move(text), Origin::Edited, start_.writer}}},
                   tr("typing"), visit_);
}

} // namespace crosscap

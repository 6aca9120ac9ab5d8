#pragma once

#include "common/pictures/picture_view.h"
#include "review/offers.h"

#include <QBoxLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>

namespace crosscap {

/// One entry's picture, as large as fits, over its caption and the other texts that it could have. Every
/// keystroke is a change of the model. It leaves the keys that move, mark and undo to its parent.
class CaptionEditor : public QWidget {
    Q_OBJECT

public:
    CaptionEditor(Session& session, ReviewModel& model);

    void showEntry(std::optional<std::size_t> entry);
    /// Decodes a picture at the size that it will be shown in.
    void prepare(const fs::path& file);
    /// Accepts the candidate at that place, from 0, if there is one.
    void take(std::size_t place);
    void focusComment() { comment_->setFocus(); }
    Offers& offers() { return *offers_; }

Q_SIGNALS:
    void acceptRequested();
    void rejectRequested();
    void flagRequested();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLayout* createActions();
    QWidget* createCandidates();
    void showCaption();
    void showMarks(const ListedCaption& caption);
    void shadeUnsureWords(const std::string& caption);
    void showCandidates();
    void storeTyping();

    Session& session_;
    ReviewModel& model_;
    PictureView* picture_;
    QLabel* name_;
    QLabel* origin_;
    QPlainTextEdit* text_;
    QLabel* breaches_;
    QLineEdit* comment_ = new QLineEdit;
    QPushButton* reject_ = new QPushButton(tr("Reject"));
    QPushButton* flag_ = new QPushButton(tr("Flag"));
    QPushButton* download_ = new QPushButton(tr("Offer the captions of similar pictures"));
    Offers* offers_;
    QVBoxLayout* candidates_ = new QVBoxLayout;
    std::optional<std::size_t> entry_;
    std::vector<Candidate> shownCandidates_;
    // How the entry was before the typing began, which has the number `visit_`.
    ListedCaption start_;
    std::optional<Correction> startCorrection_;
    int visit_ = 0;
    int startVisit_ = 0;
    bool typing_ = false;
};

} // namespace crosscap

#pragma once

#include "common/session.h"
#include "review/review_model.h"

#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace crosscap {

/// Chooses who writes a review's captions, and has them written.
class WriterBar : public QWidget {
    Q_OBJECT

public:
    WriterBar(Session& session, ReviewModel& model);

    /// A run that is about to appear is chosen once it does.
    void choose(const WriterChoice& choice);
    /// Captions the pictures of these entries, in that order but with the reviewed ones last.
    void caption(std::vector<std::size_t> entries);
    Task& task() { return task_; }

Q_SIGNALS:
    void captionPressed();

private:
    struct Inbox;

    void listWriters();
    void showPrompt();
    /// The setting that holds the chosen writer's prompt; empty if it has none.
    std::string promptKey() const;
    WriterChoice choice() const;
    void takeDrafts();

    Session& session_;
    ReviewModel& model_;
    QComboBox* writers_ = new QComboBox;
    QLineEdit* prompt_ = new QLineEdit;
    std::string run_; ///< empty for the pretrained model
    std::shared_ptr<Inbox> inbox_;
    QTimer poll_;
    Task task_;
};

} // namespace crosscap

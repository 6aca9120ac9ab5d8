#pragma once

#include "common/controls/banner.h"
#include "common/session.h"
#include "review/teaching/fine_tuning.h"

#include <QBoxLayout>
#include <QDialog>
#include <QPushButton>

namespace crosscap {

/// Says what fine-tuning will learn from, compares the learners, shows before and after, and queues the best
/// if it is better. The review can go on meanwhile. It deletes itself when closed.
class TeachDialog : public QDialog {
    Q_OBJECT

public:
    TeachDialog(Session& session, std::string review, QWidget* parent);

Q_SIGNALS:
    void queued(const std::string& run);

private:
    struct Plan {
        std::shared_ptr<const Lesson> lesson;
        std::optional<double> seconds;
        std::vector<Download> downloads;
    };

    void makePlan();
    void showPlan(const Plan& plan);
    void compare();
    void showComparison(const LearnerComparison& comparison);
    QLayout* scoreTable(const LearnerComparison& comparison) const;
    QWidget* examples(const LearnerComparison& comparison) const;
    void train(const Learner& learner);

    Session& session_;
    std::string review_;
    LessonChoice choice_;
    std::shared_ptr<const Lesson> lesson_;
    QLabel* summary_;
    QWidget* folders_ = new QWidget;
    QVBoxLayout* results_ = new QVBoxLayout;
    Banner* verdict_ = new Banner;
    QPushButton* start_;
    QPushButton* close_;
    Task task_;
};

} // namespace crosscap

#pragma once

#include "common/session.h"
#include "review/review_model.h"
#include "review/saving.h"

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>

namespace crosscap {

/// Saves all or some of a review's captions, and asks before it replaces anything. It deletes itself when
/// closed.
class SaveDialog : public QDialog {
    Q_OBJECT

public:
    SaveDialog(Session& session, ReviewModel& model, const std::vector<std::size_t>& selected,
               QWidget* parent);

    /// Stays open until the captions are saved.
    void accept() override;

Q_SIGNALS:
    void saved(const crosscap::SaveReport& report);

private:
    void offer(const QString& text, std::vector<std::size_t> entries);
    void save(const SaveChoice& choice);

    ReviewModel& model_;
    std::shared_ptr<const CaptionList> list_;
    std::vector<std::vector<std::size_t>> choices_; ///< of entries, as `which_` has them
    fs::path folder_;
    QComboBox* which_ = new QComboBox;
    QComboBox* format_ = new QComboBox;
    QLineEdit* file_ = new QLineEdit;
    Task task_;
};

} // namespace crosscap

#pragma once

#include "common/controls/banner.h"
#include "common/session.h"
#include "review/review_model.h"

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace crosscap {

/// Chooses who writes a review's captions, with which prompt and in which style. The style is stored with the
/// review. It deletes itself when closed.
class WriterDialog : public QDialog {
    Q_OBJECT

public:
    /// `count` captions are to be written.
    WriterDialog(Session& session, ReviewModel& model, const WriterChoice& first, std::size_t count,
                 QWidget* parent);

Q_SIGNALS:
    void captionPressed(const crosscap::WriterChoice& choice);

private:
    void addWriterRows(QFormLayout& form);
    QWidget* pretrainedButton();
    QWidget* lengthButton(const QString& text, const char* prompt);
    void addStyleRows(QFormLayout& form);
    void listWriters();
    void showPrompt();
    /// The setting that holds the chosen writer's prompt; empty if it has none.
    std::string promptKey() const;
    WriterChoice choice() const;
    /// False if it is refused, which the dialog then says.
    bool storeStyle();

    Session& session_;
    ReviewModel& model_;
    WriterChoice first_;
    std::string run_;        ///< empty for the pretrained model; it is chosen once it appears
    std::string pretrained_; ///< the model that was chosen in place of the workspace's
    QComboBox* writers_ = new QComboBox;
    QLineEdit* prompt_ = new QLineEdit;
    QLineEdit* start_ = new QLineEdit;
    QLineEdit* ending_ = new QLineEdit;
    QPlainTextEdit* banned_ = new QPlainTextEdit;
    QSpinBox* sentences_ = new QSpinBox;
    QSpinBox* words_ = new QSpinBox;
    Banner* refusal_ = new Banner;
};

} // namespace crosscap

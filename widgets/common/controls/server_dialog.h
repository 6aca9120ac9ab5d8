#pragma once

#include "common/session.h"

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>

namespace crosscap {

/// Makes a run of a model behind the OpenAI chat API, or gives such a run its key. It deletes itself when
/// closed.
class ServerDialog : public QDialog {
    Q_OBJECT

public:
    /// If `run` stands for a server, the fields start with its values.
    ServerDialog(Session& session, const std::string& run, QWidget* parent);

    /// Stays open until the run exists.
    void accept() override;

Q_SIGNALS:
    void added(const std::string& run);

private:
    Session& session_;
    QLineEdit* name_;
    QLineEdit* address_;
    QLineEdit* model_;
    QLineEdit* key_;
    QLineEdit* prompt_;
    QComboBox* target_ = new QComboBox;
    Task task_;
};

} // namespace crosscap

#pragma once

#include "support/files.h"

#include <QDialog>
#include <QLineEdit>

namespace crosscap {

/// Asks for a workspace's name and place. It deletes itself when closed.
class NewWorkspaceDialog : public QDialog {
    Q_OBJECT

public:
    explicit NewWorkspaceDialog(QWidget* parent);

    /// It need not exist.
    fs::path folder() const;

private:
    QLineEdit* name_ = new QLineEdit;
    QLineEdit* place_ = new QLineEdit;
};

} // namespace crosscap

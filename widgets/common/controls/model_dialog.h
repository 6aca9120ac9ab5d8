#pragma once

#include "common/work/task.h"

#include <QDialog>
#include <QLineEdit>
#include <QTreeWidget>

namespace crosscap {

/// Chooses a pretrained captioner: a known one, or any hub name or folder. It deletes itself when closed.
class ModelDialog : public QDialog {
    Q_OBJECT

public:
    ModelDialog(const QString& present, QWidget* parent);

Q_SIGNALS:
    void chosen(const QString& model);

private:
    QTreeWidget* known_ = new QTreeWidget;
    QLineEdit* name_;
    Task task_;
};

} // namespace crosscap

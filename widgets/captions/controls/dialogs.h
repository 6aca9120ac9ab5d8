#pragma once

#include "captions/board/board.h"
#include "common/session.h"

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>

namespace crosscap {
class SettingsForm;
}

namespace crosscap::captions {

/// Chooses the run, the checkpoint and the decoder of a column. It deletes itself when closed.
class ColumnDialog : public QDialog {
    Q_OBJECT

public:
    ColumnDialog(Session& session, ColumnChoice choice, QWidget* parent);

    const ColumnChoice& choice() const { return choice_; }
    void accept() override;

private:
    void showRun();

    Session& session_;
    ColumnChoice choice_;
    std::vector<SettingSpec> specs_; ///< of decoding, with the run's values as their defaults
    QComboBox* run_;
    QComboBox* step_;
    SettingsForm* decoding_;
};

/// Makes a run of another tool's COCO results file. It deletes itself when closed.
class ImportResultsDialog : public QDialog {
    Q_OBJECT

public:
    ImportResultsDialog(Session& session, fs::path file, QWidget* parent);

    /// Stays open until the import has worked.
    void accept() override;

Q_SIGNALS:
    void imported(const std::string& run, const QString& warnings);

private:
    Session& session_;
    fs::path file_;
    QLineEdit* name_;
    QComboBox* domain_;
    QLineEdit* imageColumn_ = new QLineEdit;
    QLineEdit* captionColumn_ = new QLineEdit;
    Task task_;
};

} // namespace crosscap::captions

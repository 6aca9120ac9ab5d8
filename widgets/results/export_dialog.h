#pragma once

#include "common/session.h"
#include "sweeps/report_tables.h"

#include <QComboBox>
#include <QDialog>
#include <QListWidget>
#include <QPlainTextEdit>

namespace crosscap {

/// Shows a table as it will be saved, in a format and with the columns that the user chooses.
class ExportDialog : public QDialog {
    Q_OBJECT

public:
    /// `name` is that of the file, and of the LaTeX label.
    ExportDialog(Session& session, Report report, std::string name, QWidget* parent);

    /// In the background. The dialog closes once that is done.
    void save(const fs::path& file);

private:
    enum class Format { Latex, Markdown, Csv, Page };

    Format format() const { return static_cast<Format>(format_->currentIndex()); }
    TableChoice choice() const;
    /// Not taken from the preview, which changes no-break spaces and line separators.
    std::string tableText() const;
    void showPreview();

    Session& session_;
    Report report_;
    std::string name_;
    QComboBox* format_ = new QComboBox;
    QListWidget* columns_ = new QListWidget;
    QPlainTextEdit* preview_ = new QPlainTextEdit;
    Task task_;
};

} // namespace crosscap

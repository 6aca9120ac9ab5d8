#pragma once

#include "common/controls/banner.h"
#include "common/controls/empty_state.h"
#include "common/pictures/image_grid.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QStackedWidget>

namespace crosscap {

/// Shows what is understood of a data set, and changes the workspace only when the user accepts it.
class ImportDialog : public QDialog {
    Q_OBJECT

public:
    /// With `domain`, it gives that domain another place or other options. Otherwise it adds one.
    ImportDialog(Session& session, const DataSource& source, const std::string& domain, QWidget* parent);
    ~ImportDialog() override;

    void accept() override;

private:
    struct Preview;

    QWidget* createForm(const DataSource& source);
    QLineEdit* addPathRow(const QString& label, const QString& hint, const fs::path& path, bool files);
    QWidget* createPreview();
    DataSource source() const;
    void changePath();
    void read();
    void showPreview(const Preview& preview);
    void offerColumns(const std::vector<std::string>& columns);
    void offerDataSets(const std::vector<fs::path>& folders);
    void chooseDataSet();
    void checkName();

    Session& session_;
    Session previewSession_; ///< so that clicking a preview selects nothing in the workspace
    bool adding_;
    bool understood_ = false;
    std::optional<DataSource> lastRead_;
    QFormLayout* form_ = nullptr;
    QLineEdit* name_ = nullptr;
    QLineEdit* path_ = nullptr;
    QLineEdit* images_ = nullptr;
    QLineEdit* splitFile_ = nullptr;
    QLineEdit* regions_ = nullptr;
    QComboBox* imageColumn_ = nullptr;
    QComboBox* captionColumn_ = nullptr;
    QComboBox* groupColumn_ = nullptr;
    QComboBox* split_ = nullptr;
    QComboBox* encoding_ = nullptr;
    QComboBox* dataSet_ = nullptr;
    bool merge_ = false;
    QCheckBox* keepFlagged_ = nullptr;
    Banner* nameProblem_;
    QStackedWidget* stack_;
    EmptyState* empty_;
    QLabel* summary_;
    QPlainTextEdit* details_;
    ImageGrid* grid_;
    QPushButton* accept_;
    Task readTask_;
    Task saveTask_;
};

} // namespace crosscap

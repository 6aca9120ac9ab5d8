#pragma once

#include "captions/table/caption_model.h"
#include "common/controls/banner.h"
#include "common/panel.h"

#include <QStackedWidget>

namespace crosscap {

namespace captions {
class CaptionTable;
class ScopeBar;
class ViewBar;
} // namespace captions

/// The captions of runs side by side, with their references and scores. Its first column is the current run.
class CaptionsPanel : public Panel {
    Q_OBJECT

public:
    explicit CaptionsPanel(Session& session);

    void addColumn(const captions::ColumnChoice& choice);
    /// Captions picture files, and those under folders, with every column's run.
    void captionFiles(const std::vector<fs::path>& paths);
    /// Asks for a name and a domain, makes a run of a COCO results file, and shows it.
    void importResultsFile(const fs::path& file);
    /// The starred rows, as a figure or a page by the file's extension.
    void exportStarred(const fs::path& file);

protected:
    void refresh() override;
    void revealImage(const ImageRef& image) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    QLayout* toolBar();
    QMenu* moreMenu();
    void connectSignals();
    void adoptWorkspace();

    void explainNothingToShow();
    captions::BoardRequest request();
    void load(captions::Reuse reuse);
    void showBoard(std::shared_ptr<const captions::Board> board);
    void showMessage(const QString& title, const QString& explanation);
    void applyView();
    void showWantedImage();

    void askForColumn(std::optional<std::size_t> replaced);
    void setColumns(std::vector<captions::ColumnChoice> columns);
    void askForSpice(std::size_t column);
    void askForExport();

    captions::CaptionModel model_;
    captions::ScopeBar* scopeBar_;
    captions::ViewBar* viewBar_;
    captions::CaptionTable* table_;
    QStackedWidget* stack_;
    EmptyState* empty_;
    Banner* banner_;
    QPushButton* add_;
    QPushButton* export_;
    QAction* oneReference_;
    QAction* imageText_;

    std::vector<captions::ColumnChoice> columns_{1};
    std::optional<captions::BoardRequest> requested_;
    std::optional<ImageRef> wanted_; ///< to be revealed once the board is there
    Task boardTask_;
    Task fileTask_;
};

} // namespace crosscap

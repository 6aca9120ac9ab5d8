#pragma once

#include "captions/board/column_list.h"
#include "captions/example_export.h"
#include "captions/table/caption_model.h"
#include "common/controls/banner.h"
#include "common/panel.h"

#include <QStackedWidget>
#include <QTabWidget>

namespace crosscap {

class RunChooser;

namespace captions {
class AdaptationBar;
class CriticPane;
class CaptionTable;
class FailuresPage;
class ScopeBar;
class ViewBar;
} // namespace captions

/// The captions of runs side by side, with their references and scores.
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
    void exportStarred(const fs::path& file, const FigureChoice& choice);

protected:
    void refresh() override;
    void revealImage(const ImageRef& image) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addPages();
    QLayout* toolBar();
    QMenu* moreMenu();
    void connectSignals();
    void adoptWorkspace();

    void explainNothingToShow();
    /// Of the first column; null if there is none.
    const RunInfo* firstRun() const;
    captions::BoardRequest request();
    void load(captions::Reuse reuse);
    void showBoard(std::shared_ptr<const captions::Board> board);
    void showMessage(const QString& title, const QString& explanation);
    void applyView();
    void showWantedImage();

    void askForColumn(std::optional<std::size_t> replaced);
    void askForSpice(std::size_t column);
    void askForExport();
    captions::Examples starredExamples() const;
    void sendToReview();

    captions::CaptionModel model_;
    captions::ScopeBar* scopeBar_;
    captions::ViewBar* viewBar_;
    captions::CaptionTable* table_;
    captions::FailuresPage* failures_;
    QTabWidget* pages_ = new QTabWidget;
    QStackedWidget* stack_;
    EmptyState* empty_;
    Banner* banner_;
    QPushButton* add_;
    QPushButton* export_;
    QAction* oneReference_;
    QAction* imageText_;
    RunChooser* chooser_;
    captions::AdaptationBar* adaptation_;
    captions::CriticPane* critics_;

    captions::ColumnList columns_;
    std::optional<captions::BoardRequest> requested_;
    std::optional<ImageRef> wanted_; ///< to be revealed once the board is there
    Task boardTask_;
    Task fileTask_;
};

} // namespace crosscap

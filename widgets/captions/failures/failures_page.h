#pragma once

#include "captions/board/board.h"
#include "captions/failures/failure_list.h"
#include "common/panel.h"
#include "common/pictures/image_grid.h"

#include <QStackedWidget>
#include <QTabBar>

namespace crosscap::captions {

/// Where and why the board's first column fails, and how it differs from the second.
class FailuresPage : public Panel {
    Q_OBJECT

public:
    explicit FailuresPage(Session& session);

    /// It may be null.
    void setBoard(std::shared_ptr<const Board> board);

Q_SIGNALS:
    /// By their DomainImage::key.
    void rowsRequested(const QString& title, const std::set<std::string>& keys);

protected:
    void refresh() override;

private:
    QWidget* createLists();
    void examine(MayDownload mayDownload);
    void showReport(FailureReport report);
    void showImages(const QString& title, const ImagePlaces& places);
    void openRows();

    std::shared_ptr<const Board> board_;
    FailureReport report_;
    std::vector<FailureTable> wordTables_;
    QStackedWidget* stack_ = new QStackedWidget;
    EmptyState* empty_ = new EmptyState;
    QLabel* headline_ = paragraphLabel({}, TextStyle::Heading);
    QLabel* findings_ = paragraphLabel();
    QLabel* notes_ = new ElidedLabel({}, TextStyle::Muted);
    QPushButton* download_ = new QPushButton;
    FailureList* kinds_ = new FailureList(tr("Kinds of picture"));
    QTabBar* wordTabs_ = new QTabBar;
    FailureList* words_ = new FailureList(tr("Words"));
    QLabel* chosen_ = new ElidedLabel({}, TextStyle::Heading);
    QPushButton* open_ = new QPushButton(tr("Show their rows"));
    ImageGrid* grid_;
    Task task_;
};

} // namespace crosscap::captions

#pragma once

#include "common/controls/banner.h"
#include "common/panel.h"
#include "review/review_model.h"
#include "review/save_report.h"

#include <QComboBox>
#include <QStackedWidget>

namespace crosscap {

class CaptionEditor;
class FindBar;
class ReviewList;
class WriterBar;

/// Captions a folder of pictures or a domain, has a person correct them by keyboard, and saves them.
class ReviewPanel : public Panel {
    Q_OBJECT

public:
    explicit ReviewPanel(Session& session);
    ~ReviewPanel() override;

    ReviewModel& model() { return model_; }

protected:
    void refresh() override;
    void revealImage(const ImageRef& image) override;
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    using Finder = std::function<std::string(const Workspace&)>;

    QLayout* createTools();
    QWidget* createContent();
    void connectSignals();
    void adoptWorkspace();
    void listSources();
    void askForFolder();
    void openRequest(const ReviewRequest& request);
    /// `find` gives the review's name on a worker thread, and `then` is called once the review shows.
    void open(Finder find, std::function<void()> then = {});
    void showReview(std::shared_ptr<Review> review);
    void showRows(bool fromTop);
    void showCurrent();
    void showCount();
    void goToEntry(std::size_t entry);
    /// What a key does here; empty if nothing.
    std::function<void()> actionOf(const QKeyEvent& key);
    void acceptAndGoOn();
    void askToSave();
    void showSaved(const SaveReport& report);
    void fineTune();

    ReviewModel model_;
    QComboBox* sources_ = new QComboBox;
    QLabel* count_;
    QPushButton* save_;
    QPushButton* fineTune_;
    Banner* banner_ = new Banner;
    Banner* notSaved_ = new Banner;
    QStackedWidget* stack_ = new QStackedWidget;
    EmptyState* empty_ = new EmptyState;
    WriterBar* writer_;
    FindBar* find_;
    ReviewList* list_;
    CaptionEditor* editor_;
    std::optional<std::size_t> entry_; ///< the one that the user is at, even while no row shows it
    bool recalled_ = false;
    Task openTask_;
    Task tuneTask_;
};

} // namespace crosscap

#pragma once

#include "common/controls/banner.h"
#include "common/panel.h"
#include "review/review_model.h"
#include "review/save_report.h"

#include <QStackedWidget>

namespace crosscap {

class CaptionEditor;
class Drafting;
class FindBar;
class ReviewList;
class SourceChooser;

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

    /// A run that is being trained on a review's corrections.
    struct Taught {
        std::string review;
        std::string run;
    };

    QLayout* createTools();
    QWidget* createContent();
    void connectSignals();
    void adoptWorkspace();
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
    /// The selected ones, or else the current.
    std::vector<std::size_t> chosenEntries() const;
    void goOn();
    void acceptAndGoOn();
    void rejectAndGoOn();
    /// `run` is offered as the writer, if it is not empty.
    void askToCaption(std::vector<std::size_t> entries, const std::string& run = {});
    void askToSave();
    void showSaved(const SaveReport& report);
    void fineTune();
    void useTaughtRun();

    ReviewModel model_;
    SourceChooser* sources_;
    QLabel* count_;
    QPushButton* caption_;
    QPushButton* save_;
    QPushButton* fineTune_;
    Banner* banner_ = new Banner;
    Banner* notSaved_ = new Banner;
    QStackedWidget* stack_ = new QStackedWidget;
    EmptyState* empty_ = new EmptyState;
    Drafting* drafting_;
    FindBar* find_;
    ReviewList* list_;
    CaptionEditor* editor_;
    std::optional<std::size_t> entry_; ///< the one that the user is at, even while no row shows it
    HouseStyle lastStyle_;             ///< of the folder that showed before
    std::optional<Taught> taught_;
    bool recalled_ = false;
    Task openTask_;
};

} // namespace crosscap

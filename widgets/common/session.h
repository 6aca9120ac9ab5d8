#pragma once

#include "common/memory.h"
#include "common/pictures/thumbnails.h"
#include "common/text/text.h"
#include "common/work/task.h"
#include "runs/run.h"
#include "workspace/workspace.h"

#include <QColor>
#include <QUndoGroup>
#include <QUndoStack>

#include <map>
#include <optional>

class QMenu;

namespace crosscap {

/// Names one image of the workspace.
struct ImageRef {
    std::string domain;
    std::string id; ///< Item::id

    bool operator==(const ImageRef&) const = default;
};

/// The index of the item with this id.
std::optional<std::size_t> indexOfItem(const Domain& domain, const std::string& id);

/// A run as it was when the session last looked, which it does every second or two.
struct RunInfo {
    Run run;
    RunStatus status;
    bool hasCheckpoint = false;
    fs::file_time_type modified; ///< of its folder
    std::string note;

    bool hasCaptions() const { return hasCheckpoint || !run.plan().isExperiment(); }
};

/// Pictures whose captions are to be corrected: files and folders, or else a domain.
struct ReviewRequest {
    std::vector<fs::path> paths;
    std::string domain;
    std::string run; ///< that is to caption them; empty to leave the choice as it is
};

/// "Finished", "Stopped" and so on.
QString runStateText(const RunInfo& info);

/// What all panels share: the open workspace with its domains and runs, the draft experiment, and the
/// selection. Panels talk to each other through it alone. It lives on the GUI thread, and no call blocks.
/// Hand a worker a copy of workspace(), of a Run or of a domain's pointer, never the session.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(QObject* parent = nullptr);

    // The workspace

    /// Forgets everything of the one before, and starts to read the domains and the runs.
    void setWorkspace(std::optional<Workspace> workspace);
    bool hasWorkspace() const { return workspace_.has_value(); }
    /// Only if hasWorkspace().
    const Workspace& workspace() const { return workspace_.value(); }
    /// Whether the domains and the list of runs have been read.
    bool isLoaded() const { return hasWorkspace() && !domainsTask_.isRunning() && runsKnown_; }

    /// What the window was like when this workspace was last open.
    Memory& memory() { return memory_; }

    // Its domains

    /// Those that have been read, in the workspace's order.
    const std::vector<std::shared_ptr<const Domain>>& domains() const { return domains_; }
    /// Known before the domains are read.
    const std::vector<std::string>& domainNames() const { return domainNames_; }
    /// Null while it is being read, and for one that is missing or broken.
    std::shared_ptr<const Domain> domain(const std::string& name) const;
    /// Null likewise. Valid until domainsChanged.
    const Item* item(const ImageRef& image) const;
    /// Why each of the others could not be read, by name.
    const std::map<std::string, QString>& domainErrors() const { return domainErrors_; }
    QColor domainColor(const std::string& name) const;
    /// Its name, with "(synthetic)" where that is due.
    QString domainTitle(const std::string& name) const;
    /// Whether any domain is generated. Exported figures must then say so.
    bool isSynthetic() const;
    /// Call after the workspace gained or lost a domain.
    void reloadDomains();
    /// Reloads them if a file of theirs has changed.
    void noticeEdits();
    Task& domainsTask() { return domainsTask_; }

    // Its runs, whichever process writes them

    /// In order of name.
    const std::vector<RunInfo>& runs() const { return runs_; }
    /// Null if there is none of that name. Valid until control returns to the event loop.
    const RunInfo* findRun(const std::string& name) const;
    /// The run that the panels show: at first the newest. Null if there is none.
    const RunInfo* currentRun() const { return findRun(currentRunName_); }
    /// The run may be one that is about to appear.
    void setCurrentRun(const std::string& name);
    /// Looks at the runs folder now, for after a change to it.
    void refreshRuns();
    /// Call after renaming one, so that the panels follow.
    void followRenamedRun(const std::string& name, const std::string& newName);
    /// The same for as long as the run exists.
    QColor runColor(const std::string& name);
    /// The runs that this window trains or has waiting. The queue sets them.
    const std::vector<std::string>& queuedRuns() const { return queuedRuns_; }
    void setQueuedRuns(std::vector<std::string> names) { queuedRuns_ = std::move(names); }

    // The draft: the experiment being designed, as resolveExperiment's `chosen`

    const Settings& draft() const { return draft_; }
    /// One step that the user can undo. `description` ends "Undo ...".
    void setDraft(const Settings& draft, const QString& description);
    /// The same for one key. Without a value, the key goes back to its default.
    void setDraftValue(const std::string& key, const std::optional<SettingValue>& value);
    QUndoStack& undoStack() { return undoStack_; }
    /// For the Edit menu. A panel with edits of its own makes its stack the active one while it is used.
    QUndoGroup& undoGroup() { return undoGroup_; }
    /// Asks the Training panel to queue a run.
    void requestTraining(const std::string& name, const Settings& chosen);

    // The selection, and moving between panels. A panel's id is its folder's name, such as "gap".

    const std::optional<ImageRef>& selectedImage() const { return selectedImage_; }
    void selectImage(const ImageRef& image);
    /// The images that a lasso on the map holds. The Captions panel can show just these.
    const std::vector<ImageRef>& selectedImages() const { return selectedImages_; }
    void selectImages(std::vector<ImageRef> images);
    void showPanel(const QString& panelId);
    /// Brings the Captions panel forward, with this run in its first column.
    void showCaptions(const std::string& run);
    /// Brings the Review panel forward, with these pictures.
    void showReview(const ReviewRequest& request);
    /// Selects `image`, brings the panel forward, and calls its revealImage.
    void showImage(const QString& panelId, const ImageRef& image);
    /// Adds an entry that enlarges the image, and one for each panel that can show it but the one that `from`
    /// is in.
    void addImageActions(QMenu& menu, const ImageRef& image, const QWidget* from = nullptr);
    /// Pops up a menu of just those entries.
    void showImageMenu(const ImageRef& image, QWidget* from, const QPoint& globalPosition);
    /// Panel::offerImageAction calls this.
    void registerImageAction(const QString& panelId, const QString& text);

    ThumbnailCache& thumbnails() { return thumbnails_; }

Q_SIGNALS:
    /// Another workspace, or none. Cancel tasks and drop results. The other signals follow.
    void workspaceChanged();
    void domainsChanged();
    /// A run came or went, changed its state, or got its first checkpoint.
    void runsChanged();
    /// Only the step of a run changed.
    void runsAdvanced();
    /// Another run is current, or the current one changed as for runsChanged.
    void currentRunChanged();
    void runRenamed(const std::string& name, const std::string& newName);
    void draftChanged();
    void imageSelected(const crosscap::ImageRef& image);
    void selectedImagesChanged();

    void panelRequested(const QString& panelId);
    void captionsRequested(const std::string& run);
    void reviewRequested(const crosscap::ReviewRequest& request);
    void imageRequested(const QString& panelId, const crosscap::ImageRef& image);
    void trainingRequested(const std::string& name, const crosscap::Settings& chosen);

private:
    class DraftEdit;

    void adoptRuns(std::vector<RunInfo> runs);

    std::optional<Workspace> workspace_;
    Memory memory_;
    std::vector<std::string> domainNames_;
    std::vector<std::shared_ptr<const Domain>> domains_;
    std::map<std::string, QString> domainErrors_;
    std::vector<RunInfo> runs_;
    bool runsKnown_ = false;
    std::string currentRunName_;
    std::map<std::string, std::size_t> runColors_; ///< places among the series' colours
    std::vector<std::string> queuedRuns_;
    Settings draft_;
    std::optional<ImageRef> selectedImage_;
    std::vector<ImageRef> selectedImages_;
    std::vector<std::pair<QString, QString>> imageActions_;
    QUndoGroup undoGroup_;
    QUndoStack undoStack_;
    ThumbnailCache thumbnails_;
    Task domainsTask_;
    Task editsTask_;
    Task runsTask_;
    QTimer runsTimer_;
};

} // namespace crosscap

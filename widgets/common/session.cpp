#include "common/session.h"

#include "common/pictures/enlarged_picture.h"
#include "common/style/colors.h"
#include "support/settings_file.h"
#include "sweeps/housekeeping.h"

#include <QApplication>
#include <QMenu>

#include <spdlog/spdlog.h>

#include <algorithm>

namespace crosscap {
namespace {

constexpr int runsIntervalMs = 1000;

struct LoadedDomains {
    std::vector<std::shared_ptr<const Domain>> domains;
    std::map<std::string, QString> errors;
};

LoadedDomains loadDomains(const Workspace& workspace, const Job& job) {
    workspace.forgetChanged();
    workspace.readAhead(workspace.domainNames(), job);
    LoadedDomains loaded;
    for (const std::string& name : workspace.domainNames()) {
        job.throwIfStopped();
        try {
            loaded.domains.push_back(workspace.domain(name, job));
        } catch (const InputError& error) {
            spdlog::warn("{}", error.what());
            loaded.errors[name] = QString::fromUtf8(error.what());
        }
    }
    return loaded;
}

std::vector<RunInfo> loadRuns(const Workspace& workspace, const Job& job) {
    std::vector<RunInfo> runs;
    for (const std::string& name : runNames(workspace)) {
        job.throwIfStopped();
        try {
            const Run run = Run::open(workspace, name);
            runs.push_back({run, run.status(), !run.checkpointSteps().empty(),
                            fs::last_write_time(run.folder()), readNote(workspace, Kept::Run, name)});
        } catch (const std::runtime_error& error) {
            // It may be in the middle of being created or deleted, and must not hide the others.
            spdlog::debug("{}", error.what());
        }
    }
    return runs;
}

bool sameState(const RunInfo& first, const RunInfo& second) {
    return first.run.name() == second.run.name() && first.status.state == second.status.state &&
           first.hasCheckpoint == second.hasCheckpoint && first.note == second.note;
}

} // namespace

std::optional<std::size_t> indexOfItem(const Domain& domain, const std::string& id) {
    auto found = std::ranges::lower_bound(domain.items, id, {}, &Item::id);
    if (found == domain.items.end() || found->id != id) {
        return std::nullopt;
    }
    return found - domain.items.begin();
}

QString runStateText(const RunInfo& info) {
    if (!info.run.plan().isExperiment()) {
        return info.run.plan().kind == RunKind::Server ? Session::tr("Server") : Session::tr("Imported");
    }
    switch (info.status.state) {
    case RunState::Running:
        return Session::tr("Running");
    case RunState::Stopped:
        return Session::tr("Stopped");
    case RunState::Failed:
        return Session::tr("Failed");
    case RunState::Finished:
        return Session::tr("Finished");
    }
    return {};
}

class Session::DraftEdit : public QUndoCommand {
public:
    DraftEdit(Session& session, Settings other, const QString& description)
        : QUndoCommand(description), session_(session), other_(std::move(other)) {}

    void undo() override { redo(); }
    void redo() override {
        session_.draft_.swap(other_);
        session_.memory_.keep("experiment", Json(session_.draft_));
        Q_EMIT session_.draftChanged();
    }

private:
    Session& session_;
    Settings other_;
};

Session::Session(QObject* parent) : QObject(parent) {
    undoGroup_.addStack(&undoStack_);
    undoStack_.setActive();
    runsTimer_.setSingleShot(true);
    runsTimer_.setInterval(runsIntervalMs);
    connect(&runsTimer_, &QTimer::timeout, this, &Session::refreshRuns);
    // Coming back from another program is when captions may have been edited.
    connect(qGuiApp, &QGuiApplication::applicationStateChanged, this, [this](Qt::ApplicationState state) {
        if (state == Qt::ApplicationActive) {
            noticeEdits();
        }
    });
}

void Session::setWorkspace(std::optional<Workspace> workspace) {
    domainsTask_.cancel();
    runsTask_.cancel();
    editsTask_.cancel();
    workspace_ = std::move(workspace);
    domainNames_.clear();
    domains_.clear();
    domainErrors_.clear();
    runs_.clear();
    runsKnown_ = false;
    currentRunName_.clear();
    draft_.clear();
    selectedImage_.reset();
    selectedImages_.clear();
    undoStack_.clear();
    thumbnails_.clear();
    runColors_.clear();
    memory_.open(workspace_ ? workspace_->folder() : fs::path());
    memory_.recall("experiment", [this](const Json& kept) { draft_ = kept.get<Settings>(); });
    memory_.recall("run", [this](const Json& kept) { kept.get_to(currentRunName_); });
    memory_.recall("colors", [this](const Json& kept) { kept.get_to(runColors_); });
    reloadDomains();
    refreshRuns();
    Q_EMIT workspaceChanged();
    Q_EMIT domainsChanged();
    Q_EMIT runsChanged();
    Q_EMIT currentRunChanged();
    Q_EMIT draftChanged();
}

std::shared_ptr<const Domain> Session::domain(const std::string& name) const {
    const auto found = std::ranges::find(domains_, name, &Domain::name);
    return found == domains_.end() ? nullptr : *found;
}

const Item* Session::item(const ImageRef& image) const {
    const std::shared_ptr<const Domain> owner = domain(image.domain);
    const std::optional<std::size_t> index = owner ? indexOfItem(*owner, image.id) : std::nullopt;
    return index ? &owner->items[*index] : nullptr;
}

QColor Session::domainColor(const std::string& name) const {
    const auto found = std::ranges::find(domainNames_, name);
    return found == domainNames_.end() ? QColor(Qt::gray) : seriesColor(found - domainNames_.begin());
}

QString Session::domainTitle(const std::string& name) const {
    const std::shared_ptr<const Domain> found = domain(name);
    return found && found->synthetic ? tr("%1 (synthetic)").arg(toQt(name)) : toQt(name);
}

bool Session::isSynthetic() const {
    return std::ranges::any_of(domains_, &Domain::synthetic);
}

void Session::reloadDomains() {
    if (!workspace_) {
        return;
    }
    domainNames_ = workspace_->domainNames();
    domainsTask_.start(
        tr("Reading the domains"),
        [workspace = *workspace_](const Job& job) { return loadDomains(workspace, job); },
        [this](LoadedDomains loaded) {
            domains_ = std::move(loaded.domains);
            domainErrors_ = std::move(loaded.errors);
            Q_EMIT domainsChanged();
        });
}

void Session::noticeEdits() {
    if (!isLoaded()) {
        return;
    }
    editsTask_.start(
        tr("Reading the domains"),
        [workspace = *workspace_](const Job& job) { return loadDomains(workspace, job); },
        [this](const LoadedDomains& loaded) {
            if (loaded.domains != domains_) {
                reloadDomains();
            }
        });
}

const RunInfo* Session::findRun(const std::string& name) const {
    const auto found =
        std::ranges::find_if(runs_, [&](const RunInfo& info) { return info.run.name() == name; });
    return found == runs_.end() ? nullptr : &*found;
}

void Session::setCurrentRun(const std::string& name) {
    if (name != currentRunName_) {
        currentRunName_ = name;
        memory_.keep("run", name);
        Q_EMIT currentRunChanged();
    }
}

void Session::refreshRuns() {
    runsTimer_.stop();
    if (workspace_) {
        runsTask_.start(
            tr("Listing the runs"),
            [workspace = *workspace_](const Job& job) { return loadRuns(workspace, job); },
            [this](std::vector<RunInfo> runs) {
                runsTimer_.start();
                adoptRuns(std::move(runs));
            });
    }
}

void Session::followRenamedRun(const std::string& name, const std::string& newName) {
    if (const auto color = runColors_.extract(name)) {
        runColors_[newName] = color.mapped();
        memory_.keep("colors", runColors_);
    }
    if (draft_.contains("from") && settingText(draft_.at("from")) == name) {
        setDraftValue("from", newName);
    }
    Q_EMIT runRenamed(name, newName);
    if (currentRunName_ == name) {
        setCurrentRun(newName);
    }
    refreshRuns();
}

QColor Session::runColor(const std::string& name) {
    if (!runColors_.contains(name)) {
        std::erase_if(runColors_, [this](const auto& entry) { return findRun(entry.first) == nullptr; });
        std::size_t place = 0;
        while (std::ranges::count(runColors_ | std::views::values, place) > 0) {
            ++place;
        }
        runColors_[name] = place;
        memory_.keep("colors", runColors_);
    }
    return seriesColor(runColors_.at(name));
}

void Session::adoptRuns(std::vector<RunInfo> runs) {
    const auto step = [](const RunInfo& info) { return info.status.step; };
    const bool changed = !runsKnown_ || !std::ranges::equal(runs, runs_, sameState);
    const bool advanced = !std::ranges::equal(runs, runs_, {}, step, step);
    const std::optional<RunInfo> before = currentRun() ? std::optional(*currentRun()) : std::nullopt;
    runs_ = std::move(runs);
    const bool isFirstLook = !std::exchange(runsKnown_, true);
    const bool isAwaited = std::ranges::count(queuedRuns_, currentRunName_) > 0;
    if (!currentRun() && (before || currentRunName_.empty() || (isFirstLook && !isAwaited))) {
        const auto newest = std::ranges::max_element(runs_, {}, &RunInfo::modified);
        currentRunName_ = newest == runs_.end() ? "" : newest->run.name();
    }
    const RunInfo* after = currentRun();
    const bool currentChanged = before && after ? !sameState(*before, *after) : before || after;
    if (changed) {
        Q_EMIT runsChanged();
    } else if (advanced) {
        Q_EMIT runsAdvanced();
    }
    if (currentChanged) {
        Q_EMIT currentRunChanged();
    }
}

void Session::setDraft(const Settings& draft, const QString& description) {
    if (draft != draft_) {
        undoStack_.push(new DraftEdit(*this, draft, description));
    }
}

void Session::setDraftValue(const std::string& key, const std::optional<SettingValue>& value) {
    Settings edited = draft_;
    if (value) {
        edited[key] = *value;
    } else {
        edited.erase(key);
    }
    setDraft(edited, tr("change of %1").arg(toQt(key)));
}

void Session::requestTraining(const std::string& name, const Settings& chosen) {
    Q_EMIT trainingRequested(name, chosen);
}

void Session::selectImage(const ImageRef& image) {
    if (selectedImage_ != image) {
        selectedImage_ = image;
        Q_EMIT imageSelected(image);
    }
}

void Session::selectImages(std::vector<ImageRef> images) {
    if (selectedImages_ != images) {
        selectedImages_ = std::move(images);
        Q_EMIT selectedImagesChanged();
    }
}

void Session::showPanel(const QString& panelId) {
    Q_EMIT panelRequested(panelId);
}

void Session::showCaptions(const std::string& run) {
    setCurrentRun(run);
    Q_EMIT captionsRequested(run);
    showPanel("captions");
}

void Session::showReview(const ReviewRequest& request) {
    showPanel("review");
    Q_EMIT reviewRequested(request);
}

void Session::showImage(const QString& panelId, const ImageRef& image) {
    selectImage(image);
    showPanel(panelId);
    Q_EMIT imageRequested(panelId, image);
}

void Session::addImageActions(QMenu& menu, const ImageRef& image, const QWidget* from) {
    if (const Item* shown = item(image); shown != nullptr && !shown->file.empty()) {
        menu.addAction(tr("Enlarge"), this, [this, file = shown->file] {
            showEnlarged(*this, file, QApplication::activeWindow());
        });
    }
    while (from != nullptr && !from->inherits("crosscap::Panel")) {
        from = from->parentWidget();
    }
    for (const auto& [panelId, text] : imageActions_) {
        if (from == nullptr || from->objectName() != panelId) {
            menu.addAction(text, this, [this, id = panelId, image] { showImage(id, image); });
        }
    }
}

void Session::showImageMenu(const ImageRef& image, QWidget* from, const QPoint& globalPosition) {
    auto* menu = new QMenu(from);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addImageActions(*menu, image, from);
    menu->popup(globalPosition);
}

void Session::registerImageAction(const QString& panelId, const QString& text) {
    imageActions_.emplace_back(panelId, text);
}

} // namespace crosscap

#include "review/writer_bar.h"

#include "common/controls/server_dialog.h"
#include "common/work/log_subject.h"

#include <QBoxLayout>

#include <spdlog/spdlog.h>

#include <mutex>

namespace crosscap {

/// What the worker has written, until the window takes it.
struct WriterBar::Inbox {
    std::mutex mutex;
    ReviewColumn column;
    DraftBatch drafts;
};

WriterBar::WriterBar(Session& session, ReviewModel& model) : session_(session), model_(model) {
    writers_->setAccessibleName(tr("Who writes the captions"));
    writers_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    writers_->setMinimumContentsLength(16);
    prompt_->setAccessibleName(tr("Prompt"));
    auto* start = new QPushButton(tr("Caption"));
    start->setToolTip(tr("Caption the pictures that are shown. What you edited or accepted stays."));
    auto* server = new QPushButton(tr("Server…"));
    server->setToolTip(tr("Add a server that speaks the OpenAI chat API, or give one its key"));
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(writers_, 1);
    row->addWidget(prompt_, 2);
    row->addWidget(start);
    row->addWidget(server);

    connect(start, &QPushButton::clicked, this, [this] { caption(model_.entries()); });
    connect(start, &QPushButton::clicked, this, &WriterBar::captionPressed);
    connect(prompt_, &QLineEdit::returnPressed, start, &QPushButton::click);
    connect(server, &QPushButton::clicked, this, [this] {
        auto* dialog = new ServerDialog(session_, run_, this);
        connect(dialog, &ServerDialog::added, this, [this](const std::string& run) { choose({run}); });
        dialog->open();
    });
    connect(writers_, &QComboBox::activated, this,
            [this] { choose({writers_->currentData().toString().toStdString()}); });
    connect(&session, &Session::runsChanged, this, &WriterBar::listWriters);
    connect(&session, &Session::workspaceChanged, this, [this] { choose({}); });
    connect(&session, &Session::runRenamed, this,
            [this](const std::string& name, const std::string& newName) {
                run_ = run_ == name ? newName : run_;
            });
    poll_.setInterval(200);
    connect(&poll_, &QTimer::timeout, this, &WriterBar::takeDrafts);
    connect(&task_, &Task::finished, this, [this] {
        poll_.stop();
        takeDrafts();
    });
    listWriters();
}

void WriterBar::choose(const WriterChoice& choice) {
    run_ = choice.run;
    prompt_->clear();
    for (const auto& [key, value] : choice.settings) {
        if (key.ends_with(".prompt")) {
            prompt_->setText(toQt(settingText(value)));
        }
    }
    listWriters();
}

void WriterBar::listWriters() {
    writers_->clear();
    writers_->addItem(tr("The pretrained model"), QString());
    for (const RunInfo& info : session_.runs()) {
        if (info.hasCheckpoint || info.run.plan().kind == RunKind::Server) {
            writers_->addItem(toQt(info.run.name()), toQt(info.run.name()));
        }
    }
    writers_->setCurrentIndex(std::max(0, writers_->findData(toQt(run_))));
    showPrompt();
}

std::string WriterBar::promptKey() const {
    const RunInfo* info = session_.findRun(writers_->currentData().toString().toStdString());
    for (const char* key : {"vlm.prompt", "server.prompt"}) {
        if (info == nullptr || info->run.settings().contains(key)) {
            return key;
        }
    }
    return {};
}

void WriterBar::showPrompt() {
    const std::string key = promptKey();
    prompt_->setEnabled(!key.empty());
    prompt_->setPlaceholderText(key.empty() ? tr("This run takes no prompt") : tr("Its usual prompt"));
    const RunInfo* info = session_.findRun(writers_->currentData().toString().toStdString());
    try {
        if (!key.empty() && session_.hasWorkspace()) {
            const Settings own =
                info != nullptr ? info->run.settings() : pretrainedSettings(session_.workspace(), {});
            prompt_->setPlaceholderText(toQt(settingText(own.at(key))));
        }
    } catch (const InputError& error) {
        spdlog::debug("{}", error.what()); // captioning will say it
    }
}

WriterChoice WriterBar::choice() const {
    WriterChoice choice{writers_->currentData().toString().toStdString()};
    if (const QString prompt = prompt_->text().trimmed(); !prompt.isEmpty() && !promptKey().empty()) {
        choice.settings[promptKey()] = prompt.toStdString();
    }
    return choice;
}

void WriterBar::caption(std::vector<std::size_t> entries) {
    const Review& review = *model_.review();
    std::ranges::stable_partition(entries, [&](std::size_t entry) { return !review.correction(entry); });
    std::vector<std::size_t> items;
    std::vector<bool> listed(review.pictures()->items.size());
    for (const std::size_t entry : entries) {
        const std::size_t item = &review.item(entry) - review.pictures()->items.data();
        if (!listed[item]) {
            listed[item] = true;
            items.push_back(item);
        }
    }
    task_.cancel();
    inbox_ = std::make_shared<Inbox>();
    poll_.start();
    task_.start(
        tr("Captioning"),
        [workspace = session_.workspace(), choice = choice(), folder = review.draftsFolder(),
         pictures = review.pictures(), items = std::move(items), inbox = inbox_](const Job& job) {
            const LogSubject subject(choice.run);
            const std::unique_ptr<CaptionSource> writer = openWriter(workspace, choice, job);
            const ReviewColumn column{writerTitle(workspace, choice), writer->identity(job), choice};
            const auto post = [&](const DraftBatch& batch) {
                const std::scoped_lock lock(inbox->mutex);
                inbox->column = column;
                inbox->drafts.insert(inbox->drafts.end(), batch.begin(), batch.end());
            };
            const Drafts drafts =
                completeDrafts(*writer, folder, workspace.cacheFolder(), *pictures, items, post, job);
            int missing = 0;
            for (const std::size_t item : items) {
                if (!drafts[item] || drafts[item]->flaw) {
                    ++missing;
                    spdlog::warn("{}: got no caption; {}", pictures->items[item].image,
                                 whyNoCaption(drafts[item]));
                }
            }
            if (missing > 0) {
                throw InputError(
                    tr("%1 pictures got no caption. The log says why.").arg(missing).toStdString());
            }
        },
        [] {});
}

void WriterBar::takeDrafts() {
    std::unique_lock lock(inbox_->mutex);
    const DraftBatch drafts = std::exchange(inbox_->drafts, {});
    const ReviewColumn column = inbox_->column;
    lock.unlock();
    try {
        if (!drafts.empty()) {
            model_.takeDrafts(column, drafts);
        }
    } catch (const std::runtime_error& error) {
        Q_EMIT model_.savingFailed(QString::fromUtf8(error.what()));
    }
}

} // namespace crosscap

#include "review/writer_dialog.h"

#include "common/controls/controls.h"
#include "common/controls/model_dialog.h"
#include "common/controls/server_dialog.h"
#include "pretrained/encoder_choices.h"

#include <QDialogButtonBox>

namespace crosscap {
namespace {

void addNamedRow(QFormLayout& form, const QString& name, QWidget* field) {
    field->setAccessibleName(name);
    form.addRow(name, field);
}

} // namespace

WriterDialog::WriterDialog(Session& session, ReviewModel& model, const WriterChoice& first, std::size_t count,
                           QWidget* parent)
    : QDialog(parent), session_(session), model_(model), first_(first), run_(first.run) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Caption %1").arg(toQt(model.review()->name())));
    auto* form = new QFormLayout(this);
    addWriterRows(*form);
    addStyleRows(*form);
    form->addRow(refusal_);
    form->addRow(paragraphLabel(tr("Captions to write: %1. What you edited or accepted stays.")
                                    .arg(countText(static_cast<std::int64_t>(count))),
                                TextStyle::Muted));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    QPushButton* start = primaryButton(tr("Caption"));
    buttons->addButton(start, QDialogButtonBox::ActionRole);
    QPushButton* keep = buttons->addButton(tr("Only set the style"), QDialogButtonBox::ActionRole);
    form->addRow(buttons);
    start->setDefault(true);
    prompt_->setFocus();
    resizeWithinScreen(*this, {700, 32 * fontMetrics().height()});

    connect(start, &QPushButton::clicked, this, [this] {
        if (storeStyle()) {
            accept();
            Q_EMIT captionPressed(choice());
        }
    });
    connect(keep, &QPushButton::clicked, this, [this] {
        if (storeStyle()) {
            accept();
        }
    });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&model, &ReviewModel::reviewReplaced, this, &QDialog::reject);
    connect(&session, &Session::runsChanged, this, &WriterDialog::listWriters);
    listWriters();
}

void WriterDialog::addWriterRows(QFormLayout& form) {
    writers_->setAccessibleName(tr("Who writes the captions"));
    auto* server = new QPushButton(tr("Server…"));
    server->setAutoDefault(false);
    server->setToolTip(tr("Add a server that speaks the OpenAI chat API, or give one its key"));
    auto* row = new QHBoxLayout;
    row->addWidget(writers_, 1);
    row->addWidget(pretrainedButton());
    row->addWidget(server);
    form.addRow(tr("Model"), row);
    prompt_->setAccessibleName(tr("Prompt"));
    auto* asking = new QHBoxLayout;
    asking->addWidget(prompt_, 1);
    asking->addWidget(lengthButton(tr("Short"), shortCaptionPrompt));
    asking->addWidget(lengthButton(tr("Detailed"), detailedCaptionPrompt));
    form.addRow(tr("Prompt"), asking);
    form.addRow(QString(), paragraphLabel(tr("{name} stands for a picture's file name, {folder} for its "
                                             "folder, and {tags} for the .tags or .txt file beside it."),
                                          TextStyle::Muted));
    for (const auto& [key, value] : first_.settings) {
        if (key.ends_with(".prompt")) {
            prompt_->setText(toQt(settingText(value)));
        } else if (key == visionLanguageSetting && first_.run.empty()) {
            pretrained_ = settingText(value);
        }
    }
    const auto choose = [this](const std::string& run) {
        run_ = run;
        listWriters();
    };
    connect(server, &QPushButton::clicked, this, [this, choose] {
        auto* dialog = new ServerDialog(session_, run_, this);
        connect(dialog, &ServerDialog::added, this, choose);
        dialog->open();
    });
    connect(writers_, &QComboBox::activated, this,
            [this, choose] { choose(writers_->currentData().toString().toStdString()); });
}

QWidget* WriterDialog::pretrainedButton() {
    auto* button = new QPushButton(tr("Pretrained…"));
    button->setAutoDefault(false);
    button->setToolTip(tr("Choose a pretrained model"));
    connect(button, &QPushButton::clicked, this, [this] {
        std::string present = pretrained_;
        ignoreInputError([&] { // captioning will say it
            present =
                present.empty()
                    ? settingText(pretrainedSettings(session_.workspace(), {}).at(visionLanguageSetting))
                    : present;
        });
        auto* dialog = new ModelDialog(toQt(present), this);
        connect(dialog, &ModelDialog::chosen, this, [this](const QString& model) {
            pretrained_ = model.toStdString();
            run_.clear();
            listWriters();
        });
        dialog->open();
    });
    return button;
}

QWidget* WriterDialog::lengthButton(const QString& text, const char* prompt) {
    auto* button = new QPushButton(text);
    button->setAutoDefault(false);
    button->setToolTip(tr("Fill in the prompt that asks any model for such a caption"));
    connect(button, &QPushButton::clicked, this, [this, prompt] {
        if (prompt_->isEnabled()) {
            prompt_->setText(QString::fromUtf8(prompt));
        }
    });
    return button;
}

void WriterDialog::addStyleRows(QFormLayout& form) {
    const HouseStyle& style = first_.style;
    const std::vector<SettingSpec> specs = describeOptions<HouseStyle>();
    const auto addLimit = [&](const QString& name, QSpinBox* box, const char* key, std::int64_t value) {
        box->setMaximum(static_cast<int>(findSetting(specs, key).range.value().high));
        box->setSpecialValueText(tr("Any number"));
        box->setValue(static_cast<int>(value));
        addNamedRow(form, name, box);
    };
    form.addRow(plainLabel(tr("House style"), TextStyle::Heading));
    start_->setText(toQt(style.start));
    start_->setPlaceholderText(tr("A trigger word, or a phrase such as “A photo of”"));
    addNamedRow(form, tr("Start"), start_);
    ending_->setText(toQt(style.end));
    addNamedRow(form, tr("Ending"), ending_);
    std::ranges::for_each(style.banned,
                          [this](const std::string& phrase) { banned_->appendPlainText(toQt(phrase)); });
    banned_->setPlaceholderText(tr("A word or a phrase on each line"));
    banned_->setTabChangesFocus(true);
    banned_->setFixedHeight(5 * fontMetrics().height());
    addNamedRow(form, tr("Banned"), banned_);
    addLimit(tr("Most sentences"), sentences_, "style.sentences", style.sentences);
    addLimit(tr("Most words"), words_, "style.max_words", style.maxWords);
}

void WriterDialog::listWriters() {
    writers_->clear();
    writers_->addItem(pretrained_.empty() ? tr("The pretrained model") : toQt(pretrained_), QString());
    for (const RunInfo& info : session_.runs()) {
        if (info.hasCheckpoint || info.run.plan().kind == RunKind::Server) {
            writers_->addItem(toQt(info.run.name()), toQt(info.run.name()));
        }
    }
    writers_->setCurrentIndex(std::max(0, writers_->findData(toQt(run_))));
    showPrompt();
}

std::string WriterDialog::promptKey() const {
    const RunInfo* info = session_.findRun(writers_->currentData().toString().toStdString());
    for (const char* key : {"vlm.prompt", "server.prompt"}) {
        if (info == nullptr || info->run.settings().contains(key)) {
            return key;
        }
    }
    return {};
}

void WriterDialog::showPrompt() {
    const std::string key = promptKey();
    prompt_->setEnabled(!key.empty());
    prompt_->setPlaceholderText(key.empty() ? tr("This run takes no prompt") : tr("Its usual prompt"));
    const RunInfo* info = session_.findRun(writers_->currentData().toString().toStdString());
    ignoreInputError([&] { // captioning will say it
        if (!key.empty() && session_.hasWorkspace()) {
            const Settings own =
                info != nullptr ? info->run.settings() : pretrainedSettings(session_.workspace(), {});
            prompt_->setPlaceholderText(toQt(settingText(own.at(key))));
        }
    });
}

WriterChoice WriterDialog::choice() const {
    const std::string run = writers_->currentData().toString().toStdString();
    WriterChoice choice = run == first_.run ? first_ : WriterChoice{run};
    choice.style = model_.review()->style().style();
    if (run.empty() && !pretrained_.empty()) {
        choice.settings[visionLanguageSetting] = pretrained_;
    }
    choice.settings.erase(promptKey());
    if (const QString prompt = prompt_->text().trimmed(); !prompt.isEmpty() && !promptKey().empty()) {
        choice.settings[promptKey()] = prompt.toStdString();
    }
    return choice;
}

bool WriterDialog::storeStyle() {
    const HouseStyle style{
        start_->text().toStdString(), ending_->text().toStdString(),
        mapped(banned_->toPlainText().split('\n', Qt::SkipEmptyParts), &QString::toStdString),
        sentences_->value(), words_->value()};
    try {
        model_.setStyle(style);
        return true;
    } catch (const std::runtime_error& error) {
        refusal_->showMessage(Tone::Error, QString::fromUtf8(error.what()));
        return false;
    }
}

} // namespace crosscap

#include "common/controls/server_dialog.h"

#include "common/controls/controls.h"
#include "common/work/task_bar.h"
#include "inference/server_run.h"
#include "support/strings.h"

#include <QDialogButtonBox>
#include <QFormLayout>

namespace crosscap {

ServerDialog::ServerDialog(Session& session, const std::string& run, QWidget* parent)
    : QDialog(parent), session_(session) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Add a server"));
    const RunInfo* known = session.findRun(run);
    const bool isServer = known != nullptr && known->run.plan().kind == RunKind::Server;
    const auto options = readOptions<hub::ChatOptions>(isServer ? known->run.settings() : Settings());
    auto* form = new QFormLayout(this);
    form->addRow(paragraphLabel(
        tr("A server that speaks the OpenAI chat API, such as vLLM, Ollama or llama.cpp, becomes a run. "
           "The pictures that it is to caption are sent to this address."),
        TextStyle::Muted));
    const auto addField = [form](const QString& label, const std::string& text, const QString& placeholder) {
        auto* field = new QLineEdit(toQt(text));
        field->setAccessibleName(label);
        field->setPlaceholderText(placeholder);
        form->addRow(label, field);
        return field;
    };
    address_ = addField(tr("Address"), options.url, "http://localhost:8080/v1");
    model_ = addField(tr("Model"), options.model, tr("The only one that it has"));
    key_ = addField(tr("Key"), {}, tr("Kept until the program ends, and never stored"));
    key_->setEchoMode(QLineEdit::Password);
    prompt_ = addField(tr("Prompt"), options.prompt, {});
    name_ = addField(tr("Name of the run"),
                     isServer ? run : freeName("server", runNames(session.workspace())), {});
    target_->setAccessibleName(tr("Target"));
    target_->addItem(tr("None"));
    for (const auto& domain : session.domains()) {
        target_->addItem(session.domainTitle(domain->name), toQt(domain->name));
    }
    const Settings& withTarget = isServer ? known->run.settings() : session.draft();
    if (withTarget.contains("target")) {
        target_->setCurrentIndex(std::max(0, target_->findData(toQt(settingText(withTarget.at("target"))))));
    }
    form->addRow(tr("Target"), target_);
    form->addRow(new TaskBar(task_));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(primaryButton(tr("Add the server")), QDialogButtonBox::AcceptRole);
    connect(buttons, &QDialogButtonBox::accepted, this, &ServerDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&session, &Session::workspaceChanged, this, &QDialog::reject);
    form->addRow(buttons);
    constexpr int width = 560;
    resize(width, heightForWidth(width));
}

void ServerDialog::accept() {
    const auto typed = [](const QLineEdit* field) { return field->text().trimmed().toStdString(); };
    const Settings chosen{
        {"server.url", typed(address_)}, {"server.model", typed(model_)}, {"server.prompt", typed(prompt_)}};
    task_.start(
        tr("Asking the server"),
        [workspace = session_.workspace(), name = typed(name_),
         target = target_->currentData().toString().toStdString(), chosen,
         key = typed(key_)](const Job& job) {
            if (!key.empty()) {
                hub::useChatKey(hub::chatAddress(settingText(chosen.at("server.url"))), key);
            }
            return addServer(workspace, name, target, chosen, job).name();
        },
        [this](const std::string& run) {
            session_.refreshRuns();
            Q_EMIT added(run);
            QDialog::accept();
        });
}

} // namespace crosscap

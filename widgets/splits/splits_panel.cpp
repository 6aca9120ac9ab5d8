#include "splits/splits_panel.h"

#include "common/work/task_bar.h"
#include "splits/advice_page.h"
#include "splits/domains_page.h"
#include "splits/import_dialog.h"
#include "splits/leaks_page.h"
#include "splits/vocabulary_page.h"

#include <algorithm>

namespace crosscap {

SplitsPanel::SplitsPanel(Session& session)
    : Panel(session, "splits", tr("Splits")), design_(new Design(session, this)), stack_(new QStackedWidget),
      empty_(new EmptyState), tabs_(new QTabWidget), images_(new ImagesPage(session, *design_)),
      settings_(new SettingsForm),
      experiment_(new ExperimentForm(session, *design_, *settings_, methodInfos())) {
    addPages();
    experiment_->setMinimumWidth(300);
    experiment_->setMaximumWidth(400);
    tabs_->setMinimumWidth(340); // so that the panel fits half of a small screen
    auto* content = new QWidget;
    auto* row = new QHBoxLayout(content);
    row->setContentsMargins({});
    row->setSpacing(12);
    row->addWidget(tabs_, 3);
    row->addWidget(experiment_, 1);
    stack_->addWidget(empty_);
    stack_->addWidget(content);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 10, 12, 10);
    layout->addWidget(stack_, 1);
    layout->addWidget(new TaskBar(session.domainsTask()));

    offerImageAction(tr("Show in the data set"));
    connect(&session, &Session::domainsChanged, this, &SplitsPanel::requestRefresh);
    connect(&session.domainsTask(), &Task::finished, this, &SplitsPanel::requestRefresh);
    connect(&session, &Session::workspaceChanged, this, [this] { tabs_->setCurrentIndex(0); });
    connect(&session, &Session::panelRequested, this, [this](const QString& id) {
        if (auto* page = tabs_->findChild<Panel*>(id)) {
            tabs_->setCurrentWidget(page);
        }
    });
    connect(design_, &Design::changed, this, &SplitsPanel::showSettings);
    connect(settings_, &SettingsForm::edited, &session, &Session::setDraftValue);
    showSettings();
}

void SplitsPanel::addData(std::vector<fs::path> paths) {
    DataSource source;
    if (!paths.empty()) {
        source.path = paths.front();
        paths.erase(paths.begin());
    }
    session().showPanel(objectName());
    tabs_->setCurrentIndex(0);
    auto* dialog = new ImportDialog(session(), source, {}, this);
    if (!paths.empty()) {
        connect(dialog, &QDialog::accepted, this, [this, paths] { addData(paths); });
    }
    dialog->open();
}

void SplitsPanel::refresh() {
    const bool hasCards = !session().domains().empty() || !session().domainErrors().empty();
    stack_->setCurrentIndex(hasCards ? 1 : 0);
    if (session().domainsTask().isRunning()) {
        empty_->setMessage(tr("Reading the domains…"), {});
    } else if (!session().hasWorkspace()) {
        empty_->setMessage(tr("No workspace is open"), {});
    } else if (!session().workspace().domainNames().empty()) {
        empty_->setMessage(tr("The domains were not read"), {}, tr("Read them"), [this] {
            session().reloadDomains();
            requestRefresh();
        });
    } else {
        empty_->setMessage(tr("Add your first domain"),
                           tr("Drop a data set's folder or annotation file on this window. You see what was "
                              "understood before anything is added, and the files stay where they are."),
                           tr("Add data…"), [this] { addData(); });
    }
}

void SplitsPanel::revealImage(const ImageRef& image) {
    tabs_->setCurrentWidget(images_);
    images_->reveal(image);
}

void SplitsPanel::addPages() {
    auto* domains = new DomainsPage(session(), *design_);
    auto* vocabulary = new VocabularyPage(session(), *design_);
    settings_->setWindowTitle(tr("Settings"));
    settings_->layout()->setContentsMargins(0, 10, 0, 0);
    tabs_->setDocumentMode(true);
    tabs_->setAccessibleName(tr("Pages of Splits"));
    for (QWidget* page :
         std::initializer_list<QWidget*>{domains, images_, vocabulary, new LeaksPage(session(), *design_),
                                         settings_, new AdvicePage(session(), *design_)}) {
        tabs_->addTab(page, page->windowTitle());
    }

    const auto browse = [this](const std::string& domain, const QString& query) {
        tabs_->setCurrentWidget(images_);
        images_->browse(domain, query);
    };
    connect(vocabulary, &VocabularyPage::searchRequested, this, browse);
    connect(domains, &DomainsPage::browseRequested, this,
            [browse](const std::string& domain) { browse(domain, {}); });
    connect(domains, &DomainsPage::addRequested, this, [this] { addData(); });
    connect(domains, &DomainsPage::optionsRequested, this, [this](const std::string& domain) {
        (new ImportDialog(session(), session().workspace().entry(domain).source, domain, this))->open();
    });
}

void SplitsPanel::showSettings() {
    // The cards and the experiment's form edit these.
    static const std::vector<SettingSpec> elsewhere = describeOptions<ExperimentOptions>();
    std::vector<SettingSpec> specs = design_->specs();
    std::erase_if(specs, [](const SettingSpec& spec) {
        return std::ranges::count(elsewhere, spec.key, &SettingSpec::key) > 0;
    });
    settings_->setSettings(specs, design_->chosen());
    const auto changed = std::ranges::count_if(specs, [this](const SettingSpec& spec) {
        const auto found = design_->chosen().find(spec.key);
        return found != design_->chosen().end() && found->second != spec.defaultValue;
    });
    tabs_->setTabText(tabs_->indexOf(settings_),
                      changed == 0 ? tr("Settings") : tr("Settings (%1 changed)").arg(changed));
}

} // namespace crosscap

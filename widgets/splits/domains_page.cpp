#include "splits/domains_page.h"

#include "common/controls/actions.h"
#include "common/work/task_bar.h"

#include <QBoxLayout>

namespace crosscap {
namespace {

constexpr int cardWidth = 340;

QDoubleSpinBox* shareBox(const QString& name) {
    auto* box = new QDoubleSpinBox;
    box->setRange(0, 50);
    box->setDecimals(1);
    box->setSuffix(QStringLiteral(" %"));
    box->setKeyboardTracking(false);
    box->setAccessibleName(name);
    box->setToolTip(DomainsPage::tr("Used where a data set has no such split of its own"));
    return box;
}

} // namespace

DomainsPage::DomainsPage(Session& session, Design& design)
    : Panel(session, "splits.domains", tr("Domains")), design_(design),
      validation_(shareBox(tr("Validation share"))), test_(shareBox(tr("Test share"))), cap_(new QSpinBox),
      grid_(new QGridLayout) {
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins({});
    column->addLayout(grid_);
    column->addStretch();
    grid_->setSpacing(10);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 10, 0, 0);
    layout->addLayout(createBar());
    layout->addWidget(verticalScrollArea(content), 1);
    layout->addWidget(new TaskBar(factsTask_));

    connect(&design, &Design::changed, this, &DomainsPage::requestRefresh);
    connect(&session, &Session::domainsChanged, this, [this] {
        factsTask_.cancel();
        splitsTask_.cancel();
        for (DomainCard* card : std::exchange(cards_, {})) {
            card->hide();
            card->deleteLater();
        }
        cardsStale_ = true;
    });
}

QLayout* DomainsPage::createBar() {
    auto* add = new QPushButton(tr("Add data…"));
    add->setToolTip(tr("Or drop a folder or an annotation file on the window"));
    connect(add, &QPushButton::clicked, this, &DomainsPage::addRequested);
    cap_->setRange(0, 10'000'000);
    cap_->setSingleStep(100);
    cap_->setSpecialValueText(tr("all"));
    cap_->setKeyboardTracking(false);
    cap_->setAccessibleName(tr("Most training images from one domain"));
    cap_->setToolTip(cap_->accessibleName());
    connect(validation_, &QDoubleSpinBox::valueChanged, this,
            [this](double percent) { session().setDraftValue("split.val", qRound(percent * 10) / 1000.0); });
    connect(test_, &QDoubleSpinBox::valueChanged, this,
            [this](double percent) { session().setDraftValue("split.test", qRound(percent * 10) / 1000.0); });
    connect(cap_, &QSpinBox::valueChanged, this,
            [this](int images) { session().setDraftValue("split.train_cap", std::int64_t{images}); });

    auto* bar = new QHBoxLayout;
    bar->addWidget(add);
    bar->addStretch();
    const auto addField = [bar](const QString& text, QWidget* field) {
        bar->addSpacing(6);
        bar->addWidget(new ElidedLabel(text, TextStyle::Muted));
        bar->addWidget(field);
    };
    addField(tr("Validation"), validation_);
    addField(tr("Test"), test_);
    addField(tr("Training images a domain"), cap_);
    return bar;
}

void DomainsPage::refresh() {
    if (std::exchange(cardsStale_, false) && session().hasWorkspace()) {
        createCards();
    }
    const SplitOptions& split = design_.data().split;
    const QSignalBlocker blockValidation(validation_);
    const QSignalBlocker blockTest(test_);
    const QSignalBlocker blockCap(cap_);
    validation_->setValue(100 * split.validationShare);
    test_->setValue(100 * split.testShare);
    cap_->setValue(static_cast<int>(split.trainCap));
    countSplits();
}

void DomainsPage::resizeEvent(QResizeEvent* event) {
    Panel::resizeEvent(event);
    arrangeCards();
}

void DomainsPage::createCards() {
    for (const std::string& name : session().workspace().domainNames()) {
        if (session().domain(name) || session().domainErrors().contains(name)) {
            auto* card = new DomainCard(session(), design_, name);
            connect(card, &DomainCard::browseRequested, this, [this, name] { Q_EMIT browseRequested(name); });
            connect(card, &DomainCard::optionsRequested, this,
                    [this, name] { Q_EMIT optionsRequested(name); });
            cards_.push_back(card);
        }
    }
    columns_ = 0;
    arrangeCards();
    chainTabOrder(cap_, {cards_.begin(), cards_.end()});

    factsTask_.start(
        tr("Counting words"),
        [workspace = session().workspace(), domains = session().domains()](const Job& job) {
            std::map<std::string, DomainFacts> facts;
            for (const auto& domain : domains) {
                facts[domain->name] = {domainStatistics(*domain, job), workspace.report(domain->name, job)};
            }
            return facts;
        },
        [this](const std::map<std::string, DomainFacts>& facts) {
            for (DomainCard* card : cards_) {
                if (facts.contains(card->name())) {
                    card->setFacts(facts.at(card->name()));
                }
            }
        });
}

void DomainsPage::arrangeCards() {
    // A few cards share the width, though one alone does not take it all.
    const int columns =
        std::clamp(width() / (cardWidth + grid_->spacing()), 1, std::max(2, static_cast<int>(cards_.size())));
    if (columns == std::exchange(columns_, columns)) {
        return;
    }
    for (int column = 0; column < std::max(columns, grid_->columnCount()); ++column) {
        grid_->setColumnStretch(column, column < columns ? 1 : 0);
    }
    int place = 0;
    for (DomainCard* card : cards_) {
        card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred); // so that the columns are equal
        grid_->removeWidget(card);
        grid_->addWidget(card, place / columns, place % columns);
        ++place;
    }
}

void DomainsPage::countSplits() {
    splitsTask_.start(
        tr("Splitting"),
        [domains = session().domains(), options = design_.data().split](const Job& job) {
            std::map<std::string, DomainSplit> splits;
            for (const auto& domain : domains) {
                job.throwIfStopped();
                splits[domain->name] = splitDomain(*domain, options);
            }
            return splits;
        },
        [this](const std::map<std::string, DomainSplit>& splits) {
            for (DomainCard* card : cards_) {
                if (splits.contains(card->name())) {
                    card->setSplit(splits.at(card->name()));
                }
            }
        });
}

} // namespace crosscap

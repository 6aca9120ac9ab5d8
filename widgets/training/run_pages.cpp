#include "training/run_pages.h"

#include "common/controls/controls.h"
#include "common/controls/empty_state.h"
#include "common/pictures/picture_view.h"
#include "common/style/colors.h"
#include "common/text/core_text.h"
#include "training/experiment.h"

#include <QHeaderView>

#include <algorithm>
#include <set>

namespace crosscap {
namespace {

constexpr std::size_t mostCaptions = 12;

QString valueText(const RunInfo* run, const std::string& key) {
    const bool has = run != nullptr && run->run.settings().contains(key);
    return has ? toQt(settingText(run->run.settings().at(key))) : QStringLiteral("—");
}

} // namespace

SamplesPage::SamplesPage(Session& session) : session_(session), cards_(new QVBoxLayout) {
    auto* empty = new EmptyState;
    empty->setMessage(tr("No sample captions yet"),
                      tr("At each validation, the run captions the same few images."));
    addWidget(empty);
    auto* content = new QWidget;
    auto* column = new QVBoxLayout(content);
    column->setContentsMargins(0, 8, 0, 0);
    column->addLayout(cards_);
    column->addStretch();
    addWidget(verticalScrollArea(content));
    connect(&session, &Session::domainsChanged, this, [this] { showSamples({}); });
}

void SamplesPage::showSamples(const std::vector<SampleHistory>& samples) {
    if (samples == shown_) {
        return;
    }
    shown_ = samples;
    while (QLayoutItem* card = cards_->takeAt(0)) {
        card->widget()->hide();
        card->widget()->deleteLater();
        delete card;
    }
    for (const SampleHistory& sample : samples) {
        QWidget* card = createCard(sample);
        cards_->addWidget(card);
        card->show(); // at once, or the page would shrink and lose its place
    }
    setCurrentIndex(samples.empty() ? 0 : 1);
}

QWidget* SamplesPage::createCard(const SampleHistory& sample) {
    const ImageRef image{sample.domain, sample.image};
    auto* picture = new PictureView(session_);
    picture->setImage(image);
    picture->setFixedSize(150, 120);
    auto* dot = new QLabel;
    dot->setPixmap(colorDot(session_.domainColor(sample.domain)).pixmap(16));
    auto* header = new QHBoxLayout;
    header->addWidget(dot);
    header->addWidget(new ElidedLabel(session_.domainTitle(sample.domain), TextStyle::Heading), 1);

    auto* lines = new QGridLayout;
    lines->setVerticalSpacing(2);
    lines->setHorizontalSpacing(14);
    lines->setColumnStretch(1, 1);
    const auto addLine = [lines](const QString& when, const std::string& caption, TextStyle style) {
        const int row = lines->rowCount();
        lines->addWidget(plainLabel(when, TextStyle::Muted), row, 0, Qt::AlignTop);
        lines->addWidget(paragraphLabel(toQt(caption).simplified(), style), row, 1);
    };
    const std::size_t count = sample.captions.size();
    const std::size_t shown = std::min(count, mostCaptions);
    for (std::size_t place = 0; place < shown; ++place) {
        const auto& [step, caption] = sample.captions[shown == 1 ? 0 : place * (count - 1) / (shown - 1)];
        addLine(tr("Step %1").arg(countText(step)), caption,
                place + 1 == shown ? TextStyle::Heading : TextStyle::Body);
    }
    if (const Item* item = session_.item(image); item != nullptr && !item->captions.empty()) {
        addLine(tr("A reference"), item->captions.front(), TextStyle::Muted);
    }

    auto* text = new QVBoxLayout;
    text->setSpacing(2);
    text->addLayout(header);
    text->addLayout(lines);
    text->addStretch();
    auto* card = new Card;
    auto* row = new QHBoxLayout(card);
    row->setSpacing(14);
    row->addWidget(picture, 0, Qt::AlignTop);
    row->addLayout(text, 1);
    return card;
}

SettingsPage::SettingsPage(Session& session)
    : session_(session), other_(new RunChooser(session, RunChooser::Mode::OtherRun)),
      differencesOnly_(new QCheckBox(tr("Differences only"))), count_(plainLabel({}, TextStyle::Muted)),
      table_(new QTreeWidget) {
    differencesOnly_->setChecked(true);
    table_->setAccessibleName(tr("Settings of the run"));
    explainWhenEmpty(*table_, tr("No setting to show."));
    table_->setRootIsDecorated(false);
    table_->setUniformRowHeights(true);
    table_->setAlternatingRowColors(true);
    table_->header()->setSectionResizeMode(QHeaderView::Stretch);
    auto* bar = new QHBoxLayout;
    bar->addWidget(plainLabel(tr("Compare with")));
    bar->addWidget(other_);
    bar->addWidget(differencesOnly_);
    bar->addStretch();
    bar->addWidget(count_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addLayout(bar);
    layout->addWidget(table_, 1);
    connect(&session, &Session::currentRunChanged, this, &SettingsPage::showSettings);
    connect(other_, &RunChooser::runChanged, this, &SettingsPage::showSettings);
    connect(differencesOnly_, &QCheckBox::toggled, this, &SettingsPage::showSettings);
}

void SettingsPage::showSettings() {
    const RunInfo* run = session_.currentRun();
    const RunInfo* other = session_.findRun(other_->runName());
    QStringList headers{tr("Setting")};
    std::set<std::string> keys;
    for (const RunInfo* info : {run, other}) {
        if (info != nullptr) {
            headers << toQt(info->run.name());
            for (const auto& [key, value] : info->run.settings()) {
                keys.insert(key);
            }
        }
    }
    table_->clear();
    table_->setColumnCount(static_cast<int>(headers.size()));
    table_->setHeaderLabels(headers);
    QFont strong = font();
    strong.setWeight(QFont::DemiBold);
    int differences = 0;
    for (const std::string& key : keys) {
        const bool differs = other != nullptr && valueText(run, key) != valueText(other, key);
        differences += differs ? 1 : 0;
        if (other != nullptr && !differs && differencesOnly_->isChecked()) {
            continue;
        }
        auto* row = new QTreeWidgetItem(table_, {toQt(key), valueText(run, key), valueText(other, key)});
        if (const auto spec = std::ranges::find(allSettings(), key, &SettingSpec::key);
            spec != allSettings().end()) {
            row->setToolTip(0, plainToolTip(translatedCoreText(spec->help)));
        }
        for (int column = 1; column < row->columnCount(); ++column) {
            row->setToolTip(column, plainToolTip(row->text(column).left(1000)));
            row->setFont(column, differs && !differencesOnly_->isChecked() ? strong : font());
        }
    }
    differencesOnly_->setEnabled(other != nullptr);
    count_->setText(other == nullptr ? QString() : tr("Settings that differ: %1").arg(differences));
}

} // namespace crosscap

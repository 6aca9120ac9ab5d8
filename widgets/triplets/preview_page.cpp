#include "triplets/preview_page.h"

#include "common/style/colors.h"
#include "common/work/task_bar.h"
#include "training/experiment.h"

#include <QBoxLayout>
#include <QHeaderView>

namespace crosscap {
namespace {

constexpr std::size_t histogramBins = 200;

QWidget* rowOf(std::initializer_list<QWidget*> widgets) {
    auto* holder = new QWidget;
    auto* row = new QHBoxLayout(holder);
    row->setContentsMargins({});
    for (QWidget* widget : widgets) {
        row->addWidget(widget);
    }
    row->addStretch();
    return holder;
}

void showQuietly(QDoubleSpinBox& box, double low, double value, double high) {
    const QSignalBlocker quiet(box);
    box.setRange(low, high);
    box.setValue(value);
}

template <class Enum>
std::string choiceName(const std::string& key, Enum value) {
    return findSetting(allSettings(), key).choices.at(static_cast<std::size_t>(value));
}

Settings samplingSettings(Settings settings) {
    std::erase_if(settings, [](const auto& entry) {
        const std::string& key = entry.first;
        return key != "sources" && key != "target" && key != "lsml.bank" && key != "lsml.text" &&
               key != "train.images" && !key.starts_with("words.") && !key.starts_with("encoder.") &&
               !key.starts_with("split.");
    });
    return settings;
}

} // namespace

PreviewPage::PreviewPage(Session& session, QWidget* parent)
    : QWidget(parent), session_(session), example_(new TripletView(session)) {
    empty_->setObjectName("previewStart");
    stack_->addWidget(empty_);
    stack_->addWidget(verticalScrollArea(createContent()));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 8, 0, 0);
    layout->addWidget(stack_, 1);
    layout->addWidget(new TaskBar(task_));
    connect(&session, &Session::workspaceChanged, this, [this] { basis_.clear(); });
    connect(&session, &Session::domainsChanged, this, &PreviewPage::followDraft);
    connect(&session, &Session::draftChanged, this, &PreviewPage::followDraft);
    connect(&task_, &Task::finished, this, [this] { empty_->setEnabled(true); });
    followDraft();
}

QLayout* PreviewPage::createThresholdRow() {
    guidance_->setObjectName("previewGuidance");
    guidance_->setAccessibleName(tr("Guidance"));
    connect(guidance_, &QComboBox::activated, this, [this](int index) {
        options_.guidance = static_cast<Guidance>(index);
        showGuidance();
    });
    rule_->setAccessibleName(tr("Thresholds"));
    rule_->addItems({tr("Fixed thresholds (the paper's)"), tr("Shares of each source (ours)")});
    connect(rule_, &QComboBox::activated, this, [this](int index) {
        options_.rule = static_cast<ThresholdRule>(index);
        showGuidance();
    });
    ruleFields_->addWidget(createFixedFields());
    ruleFields_->addWidget(createShareFields());
    ruleFields_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    auto* row = new QHBoxLayout;
    row->addWidget(guidance_);
    row->addWidget(rule_);
    row->addWidget(ruleFields_, 1);
    return row;
}

QWidget* PreviewPage::createFixedFields() {
    negativeLow_->setAccessibleName(tr("Least similarity of a negative"));
    negativeHigh_->setAccessibleName(tr("Upper end of the negative band"));
    positive_->setAccessibleName(tr("Least similarity of a positive"));
    positive_->setObjectName("previewPositive");
    for (QDoubleSpinBox* box : {negativeLow_, negativeHigh_, positive_}) {
        box->setDecimals(3);
        box->setSingleStep(0.01);
        box->setKeyboardTracking(false);
        connect(box, &QDoubleSpinBox::valueChanged, this, [this] {
            setThresholds({positive_->value(), negativeLow_->value(), negativeHigh_->value()});
        });
    }
    return rowOf({plainLabel(tr("Negatives from")), negativeLow_, plainLabel(tr("to")), negativeHigh_,
                  plainLabel(tr("Positives from")), positive_});
}

QWidget* PreviewPage::createShareFields() {
    negativeShare_->setAccessibleName(tr("Negatives: the least similar"));
    positiveShare_->setAccessibleName(tr("Positives: the most similar"));
    for (const auto& [box, share] :
         {std::pair(negativeShare_, &options_.negativeShare), {positiveShare_, &options_.positiveShare}}) {
        box->setSuffix("%");
        box->setKeyboardTracking(false);
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, share = share](double percent) {
            *share = percent / 100;
            showGuidance();
        });
    }
    return rowOf({plainLabel(negativeShare_->accessibleName()), negativeShare_,
                  plainLabel(positiveShare_->accessibleName()), positiveShare_});
}

QLayout* PreviewPage::createAnchorRow() {
    anchor_->setAccessibleName(tr("Anchor"));
    anchor_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    compare_->setText(tr("Compare guidance"));
    compare_->setObjectName("previewCompare");
    compare_->setCheckable(true);
    compare_->setToolTip(
        tr("Shows what image, sentence and word guidance would each choose for this anchor."));
    auto* again = new QPushButton(tr("Other partners"));
    connect(anchor_, &QComboBox::activated, this, &PreviewPage::showExamples);
    connect(compare_, &QPushButton::toggled, this, &PreviewPage::showExamples);
    connect(again, &QPushButton::clicked, this, [this] {
        ++draw_;
        showExamples();
    });
    auto* row = new QHBoxLayout;
    row->addWidget(plainLabel(tr("Anchor")));
    row->addWidget(anchor_, 1);
    row->addWidget(again);
    row->addWidget(compare_);
    return row;
}

QWidget* PreviewPage::createContent() {
    connect(plot_, &ThresholdPlot::dragged, this, &PreviewPage::setThresholds);
    lacking_->setObjectName("previewLacking");
    lacking_->setAccessibleName(tr("Anchors left without partners"));
    lacking_->setHeaderLabels(
        {tr("Anchors of"), tr("No positive"), tr("No negative"), tr("No intra triplet")});
    lacking_->setRootIsDecorated(false);
    lacking_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    lacking_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Ignored);
    QPushButton* apply = primaryButton(tr("Use in the experiment"));
    apply->setObjectName("previewApply");
    connect(apply, &QPushButton::clicked, this, &PreviewPage::writeToDraft);
    auto* outcome = new QVBoxLayout;
    outcome->addWidget(lacking_, 1);
    outcome->addWidget(apply, 0, Qt::AlignRight);
    auto* top = new QHBoxLayout;
    top->addWidget(plot_, 3);
    top->addLayout(outcome, 2);

    example_->setObjectName("previewTriplet");
    example_->setMinimumHeight(260);
    auto* rows = new QVBoxLayout(comparison_);
    rows->setContentsMargins({});
    for (const QString& title : {tr("By the image"), tr("By the sentence"), tr("By the words")}) {
        rows->addWidget(plainLabel(title, TextStyle::Heading));
        rows->addWidget(compared_.emplace_back(new TripletView(session_)));
        compared_.back()->setFixedHeight(280);
    }
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins({});
    layout->addLayout(createThresholdRow());
    layout->addLayout(top, 2);
    layout->addLayout(createAnchorRow());
    layout->addWidget(example_, 3);
    layout->addWidget(comparison_);
    return content;
}

void PreviewPage::offerToCompute(const QString& problem) {
    task_.cancel();
    preview_.reset();
    stack_->setCurrentWidget(empty_);
    if (problem.isEmpty()) {
        empty_->setMessage(
            tr("See what LSML would choose"),
            tr("The preview compares samples of the sources that the Splits panel marks, before any "
               "training. It computes their features if they are missing."),
            tr("Preview the triplets"), [this] { compute(); });
    } else {
        empty_->setMessage(tr("The experiment is not ready"), problem, tr("Go to Splits"),
                           [this] { session_.showPanel("splits"); });
    }
}

void PreviewPage::followDraft() {
    if (!session_.hasWorkspace()) {
        offerToCompute(tr("Open a workspace first."));
        return;
    }
    try {
        Settings chosen = session_.draft();
        chosen["method"] = "lsml";
        const Settings resolved = resolveExperiment(session_.workspace(), chosen);
        options_ = readOptions<LsmlOptions>(resolved);
        const bool stale = std::exchange(basis_, samplingSettings(resolved)) != samplingSettings(resolved);
        if (stale || (preview_ && !preview_->offers(options_.guidance))) {
            offerToCompute({});
        } else if (preview_) {
            showGuidance();
        }
    } catch (const InputError& error) {
        basis_.clear();
        offerToCompute(toQt(error.what()));
    }
}

void PreviewPage::compute() {
    task_.start(
        tr("Comparing samples"),
        [workspace = session_.workspace(), chosen = session_.draft()](const Job& job) {
            return std::make_shared<const TripletPreview>(workspace, chosen, job);
        },
        [this](std::shared_ptr<const TripletPreview> preview) { adopt(std::move(preview)); });
    empty_->setEnabled(false);
}

void PreviewPage::adopt(std::shared_ptr<const TripletPreview> preview) {
    preview_ = std::move(preview);
    if (!preview_->offers(options_.guidance)) { // the draft has changed meanwhile
        offerToCompute({});
        return;
    }
    guidance_->clear();
    guidance_->addItems(
        {tr("Image guidance"), tr("Sentence guidance"), tr("Word guidance"), tr("Words and sentence")});
    if (preview_->offers(Guidance::Joint)) {
        guidance_->addItem(tr("Joint guidance (ours)"));
    }
    anchor_->clear();
    for (std::size_t index = 0; index < preview_->anchors(); ++index) {
        const TripletMember& sample = preview_->samples()[index];
        anchor_->addItem(colorDot(session_.domainColor(sample.domain)), toQt(sample.caption).simplified());
    }
    plot_->setFootnote(session_.isSynthetic() ? tr("Synthetic data") : QString());
    stack_->setCurrentIndex(1);
    showGuidance();
}

void PreviewPage::showGuidance() {
    if (options_.guidance == Guidance::Joint) {
        options_.rule = ThresholdRule::Quantiles;
    }
    guidance_->setCurrentIndex(static_cast<int>(options_.guidance));
    rule_->setEnabled(options_.guidance != Guidance::Joint);
    rule_->setCurrentIndex(static_cast<int>(options_.rule));
    ruleFields_->setCurrentIndex(rule_->currentIndex());
    showQuietly(*positiveShare_, 0.01, 100 * options_.positiveShare,
                std::min(50.0, 100 * (1 - options_.negativeShare)));
    showQuietly(*negativeShare_, 0.01, 100 * options_.negativeShare, 100 * (1 - options_.positiveShare));
    plot_->showBands(options_.rule == ThresholdRule::Paper);
    plot_->setHistogram(preview_->histogram(options_, histogramBins));
    setThresholds(Thresholds(options_.thresholds()));
}

void PreviewPage::setThresholds(const Thresholds& thresholds) {
    (options_.guidance == Guidance::Image ? options_.imageThresholds : options_.textThresholds) = thresholds;
    showQuietly(*negativeLow_, 0, thresholds.negativeLow, thresholds.negativeHigh - 0.001);
    showQuietly(*negativeHigh_, thresholds.negativeLow + 0.001, thresholds.negativeHigh, thresholds.positive);
    showQuietly(*positive_, thresholds.negativeHigh, thresholds.positive, 1);
    plot_->setThresholds(thresholds);
    showLacking();
    showExamples();
}

void PreviewPage::showLacking() {
    const std::vector<TripletPreview::Lacking> shares = preview_->lacking(options_);
    lacking_->clear();
    for (std::size_t index = 0; index < shares.size(); ++index) {
        const std::string& domain = preview_->domains()[index];
        auto* row = new QTreeWidgetItem(lacking_, {toQt(domain)});
        row->setIcon(0, colorDot(session_.domainColor(domain)));
        int column = 0;
        for (const double share :
             {shares[index].positive, shares[index].negative, shares[index].intraTriplet}) {
            row->setText(++column, QString::number(100 * share, 'f', 0) + '%');
            if (share > 0.5) {
                row->setForeground(column, toneColor(Tone::Warning, palette()));
            }
        }
    }
}

void PreviewPage::showExamples() {
    const auto anchor = static_cast<std::size_t>(anchor_->currentIndex());
    example_->setVisible(!compare_->isChecked());
    comparison_->setVisible(compare_->isChecked());
    example_->setTriplet(preview_->example(options_, anchor, draw_), options_, false);
    for (std::size_t index = 0; compare_->isChecked() && index < compared_.size(); ++index) {
        LsmlOptions options = options_;
        options.guidance = static_cast<Guidance>(index);
        compared_[index]->setTriplet(preview_->example(options, anchor, draw_), options, false);
    }
}

void PreviewPage::writeToDraft() {
    const std::string prefix = options_.guidance == Guidance::Image ? "lsml.image_" : "lsml.";
    Settings draft = session_.draft();
    draft["method"] = "lsml";
    draft["lsml.guidance"] = choiceName("lsml.guidance", options_.guidance);
    draft["lsml.thresholds"] = choiceName("lsml.thresholds", options_.rule);
    if (options_.rule == ThresholdRule::Quantiles) {
        draft["lsml.positive_share"] = options_.positiveShare;
        draft["lsml.negative_share"] = options_.negativeShare;
    } else {
        draft[prefix + "positive"] = options_.thresholds().positive;
        draft[prefix + "negative_low"] = options_.thresholds().negativeLow;
        draft[prefix + "negative_high"] = options_.thresholds().negativeHigh;
    }
    session_.setDraft(draft, tr("the thresholds of the preview"));
}

} // namespace crosscap

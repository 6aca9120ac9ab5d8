#include "gap/transfer_page.h"

#include "common/controls/run_chooser.h"
#include "common/style/colors.h"
#include "gap/matrix/matrix_view.h"
#include "gap/work_bar.h"
#include "support/strings.h"

namespace crosscap {
namespace {

constexpr std::size_t mostMissingWords = 24;
const QColor neutral(0x8A929C);

QLayout* section(const QString& title, Plot& plot, QWidget* below) {
    auto* heading = new QHBoxLayout;
    heading->addWidget(new ElidedLabel(title, TextStyle::Heading), 1);
    heading->addWidget(plot.exportButton());
    auto* column = new QVBoxLayout;
    column->setSpacing(4);
    column->addLayout(heading);
    column->addWidget(&plot, 1);
    column->addWidget(below);
    return column;
}

QString verdictOf(const TransferScores& scores) {
    if (!scores.constant) {
        return TransferPage::tr(
            "The domain has no training sentences, so there is no constant caption to compare with.");
    }
    QString text =
        scores.run <= *scores.constant
            ? TransferPage::tr("It does not transfer: one constant caption scores as well or better.")
        : scores.low <= *scores.constant
            ? TransferPage::tr("It is above one constant caption, but within the noise of these images.")
            : TransferPage::tr("It transfers: it scores above one constant caption.");
    if (const std::optional<double> position = scores.position(); position && *position > 0) {
        text += ' ' + TransferPage::tr("It has come %L1% of the way from there to the fine-tuned run.")
                          .arg(100 * *position, 0, 'f', 0);
    } else if (!scores.fineTuned) {
        text +=
            ' ' + TransferPage::tr("A run of the method finetune on this domain would show the upper bound.");
    }
    return text;
}

} // namespace

TransferPage::TransferPage(Session& session, GapControls& controls)
    : GapPage(session, controls, "gap-transfer", tr("Transfer")), domain_(new QComboBox),
      verdict_(paragraphLabel()), notes_(new Banner), scores_(new BarPlot(tr("Transfer score"))),
      constantCaption_(paragraphLabel({}, TextStyle::Muted)),
      coverage_(new BarPlot(tr("Vocabulary coverage"))), missing_(paragraphLabel({}, TextStyle::Muted)),
      gaps_{new BarPlot(tr("Visual gap to the sources")), new BarPlot(tr("Linguistic gap to the sources"))} {
    domain_->setAccessibleName(tr("Domain to transfer to"));
    domain_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto* question = new QHBoxLayout;
    question->addWidget(plainLabel(tr("Run"), TextStyle::Muted));
    question->addWidget(new RunChooser(session));
    question->addWidget(plainLabel(tr("on the domain"), TextStyle::Muted));
    question->addWidget(domain_);
    question->addStretch();
    auto* grid = new QGridLayout;
    grid->setSpacing(12);
    grid->addLayout(section(tr("Score"), *scores_, constantCaption_), 0, 0);
    grid->addLayout(section(tr("Words that the run can say"), *coverage_, missing_), 0, 1);
    for (int side = 0; side < 2; ++side) {
        grid->addLayout(
            section(gaps_[side]->accessibleName(), *gaps_[side], new WorkBar(gapTasks_[side], restart_)), 1,
            side);
        grid->setColumnStretch(side, 1);
        grid->setRowStretch(side, 1);
    }
    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins({});
    layout->addLayout(question);
    layout->addWidget(new WorkBar(task_, restart_));
    layout->addWidget(verdict_);
    layout->addWidget(notes_);
    layout->addLayout(grid, 1);
    setContent(content);

    connect(domain_, &QComboBox::currentIndexChanged, this, &TransferPage::requestRefresh);
    connect(&controls, &GapControls::kernelChanged, this, &TransferPage::requestRefresh);
    connect(&session, &Session::currentRunChanged, this, &TransferPage::requestRefresh);
    connect(&session, &Session::workspaceChanged, this, [this] {
        listedRun_.clear();
        assess();
    });
}

void TransferPage::refresh() {
    if (showContent(!explainMissingDomains(emptyState()) && !explainMissingRun(emptyState()) &&
                    !explainDownloads())) {
        listDomains(*session().currentRun());
    } else {
        listedRun_.clear();
    }
    assess();
}

void TransferPage::listDomains(const RunInfo& info) {
    const Settings& settings = info.run.settings();
    const QString target = settings.contains("target") ? toQt(settingText(settings.at("target"))) : QString();
    const bool sameRun = std::exchange(listedRun_, info.run.name()) == info.run.name();
    const QVariant wanted = sameRun ? domain_->currentData() : target;
    const QSignalBlocker blocker(domain_);
    domain_->clear();
    for (const auto& domain : session().domains()) {
        const QString title = session().domainTitle(domain->name);
        domain_->addItem(colorDot(session().domainColor(domain->name)),
                         toQt(domain->name) == target ? tr("%1, its target").arg(title) : title,
                         toQt(domain->name));
    }
    domain_->setCurrentIndex(std::max(0, domain_->findData(wanted)));
}

void TransferPage::assess() {
    restart_ = nullptr;
    for (Task* task : {&task_, &gapTasks_[0], &gapTasks_[1]}) {
        task->cancel();
    }
    for (BarPlot* plot : {scores_, coverage_, gaps_[0], gaps_[1]}) {
        plot->setBars({}, {});
        plot->setFootnote(session().isSynthetic() ? tr("Synthetic data.") : QString());
    }
    for (QLabel* label : {verdict_, constantCaption_, missing_}) {
        label->clear();
    }
    notes_->clear();
    const RunInfo* info = session().currentRun();
    if (info == nullptr || listedRun_.empty() || session().domains().empty()) {
        return;
    }
    if (!info->hasCaptions()) {
        verdict_->setText(tr("This run has no checkpoint yet."));
        return;
    }
    restart_ = [this] { assess(); };
    task_.start(
        tr("Assessing the transfer"),
        [workspace = session().workspace(), run = info->run,
         domain = domain_->currentData().toString().toStdString()](const Job& job) {
            return assessTransfer(workspace, run, domain, job);
        },
        [this](const Transfer& transfer) {
            notes_->showMessage(Tone::Info, toQt(joined(transfer.notes, "\n")));
            showScores(transfer);
            showCoverage(transfer);
            measureGaps(transfer);
        });
}

void TransferPage::showScores(const Transfer& transfer) {
    if (!transfer.scores) {
        return;
    }
    const TransferScores& scores = *transfer.scores;
    std::vector<BarPlot::Bar> bars;
    if (scores.constant) {
        bars.push_back({tr("One constant caption"), 100 * *scores.constant, neutral});
        constantCaption_->setText(
            tr("The constant caption: “%1”").arg(toQt(scores.constantCaption).simplified()));
    }
    bars.push_back({toQt(transfer.run), 100 * scores.run, session().domainColor(transfer.domain),
                    100 * scores.low, 100 * scores.high});
    if (scores.fineTuned) {
        bars.push_back(
            {tr("%1 (fine-tuned)").arg(toQt(scores.fineTunedRun)), 100 * *scores.fineTuned, neutral});
    }
    scores_->setBars(tr("CIDEr-D × 100 on %1 test images of %2, with its 95% interval")
                         .arg(countText(static_cast<std::int64_t>(scores.images)), toQt(transfer.domain)),
                     std::move(bars));
    verdict_->setText(verdictOf(scores));
}

void TransferPage::showCoverage(const Transfer& transfer) {
    if (!transfer.coverage) {
        return;
    }
    const QColor color = session().domainColor(transfer.domain);
    coverage_->setBars(tr("Per cent of the text of %1").arg(toQt(transfer.domain)),
                       {{tr("Running words"), 100 * transfer.coverage->runningShare, color},
                        {tr("Distinct words"), 100 * transfer.coverage->distinctShare, color}},
                       100);
    std::vector<std::string> missing = transfer.coverage->missing;
    missing.resize(std::min(missing.size(), mostMissingWords));
    missing_->setText(missing.empty() ? QString() : tr("Most missed: %1").arg(toQt(joined(missing, ", "))));
}

void TransferPage::measureGaps(const Transfer& transfer) {
    // With the ticked domains, so that the bandwidth, and hence each number, is that of the matrix.
    GapOptions options = controls().options();
    std::vector<std::string> needed = transfer.sources;
    needed.push_back(transfer.domain);
    for (const std::string& name : needed) {
        if (session().domain(name) && std::ranges::count(options.domains, name) == 0) {
            options.domains.push_back(name);
        }
    }
    if (transfer.sources.empty() || options.domains.size() < 2) {
        return;
    }
    for (std::size_t side = 0; side < 2; ++side) {
        const GapSpace space{side == 0 ? GapSpace::Kind::Visual : GapSpace::Kind::Linguistic};
        gapTasks_[side].start(
            tr("Measuring the gap"),
            [workspace = session().workspace(), space, options](const Job& job) {
                return measureGap(workspace, space, options, job);
            },
            [this, side, transfer](const GapMatrix& matrix) { showGaps(*gaps_[side], matrix, transfer); });
    }
}

void TransferPage::showGaps(BarPlot& plot, const GapMatrix& matrix, const Transfer& transfer) {
    const std::vector<std::string>& names = matrix.options.domains;
    const auto own = static_cast<std::size_t>(std::ranges::find(names, transfer.domain) - names.begin());
    std::vector<std::size_t> sources;
    std::vector<BarPlot::Bar> bars;
    double amongSources = 0;
    int pairs = 0;
    for (std::size_t source = 0; own < names.size() && source < names.size(); ++source) {
        const MmdCell& cell = matrix.mmd.cells[own][source];
        if (source == own || std::ranges::count(transfer.sources, names[source]) == 0 ||
            std::isnan(cell.mmd2)) {
            continue;
        }
        bars.push_back(
            {toQt(names[source]), cell.mmd2, session().domainColor(names[source]), cell.low, cell.high});
        for (const std::size_t other : sources) {
            amongSources += matrix.mmd.cells[source][other].mmd2;
            ++pairs;
        }
        sources.push_back(source);
    }
    if (pairs > 0) {
        bars.push_back({tr("Mean among the sources"), amongSources / pairs, neutral});
    }
    plot.setBars(tr("MMD² from %1, n = %2")
                     .arg(toQt(transfer.domain), countText(static_cast<std::int64_t>(matrix.sampleSize))),
                 std::move(bars));
    plot.setFootnote(GapMatrixView::methodText(plot.accessibleName(), matrix) +
                     (session().isSynthetic() ? ' ' + tr("Synthetic data.") : QString()));
    plot.setToolTip(plainToolTip(GapMatrixView::methodText(plot.accessibleName(), matrix)));
}

} // namespace crosscap

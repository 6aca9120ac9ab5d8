#include "gap/maps/learned_page.h"

#include "gap/matrix/explanation_view.h"

namespace crosscap {
namespace {

/// The mean gap between one domain and each of the others.
std::optional<double> meanGapOf(const GapMatrix& matrix, const std::string& name) {
    const auto& domains = matrix.sample.domains;
    const auto own =
        static_cast<std::size_t>(std::ranges::find(domains, name, &Domain::name) - domains.begin());
    double sum = 0;
    int count = 0;
    for (std::size_t other = 0; own < domains.size() && other < domains.size(); ++other) {
        if (const double gap = matrix.mmd.cells[own][other].mmd2; other != own && !std::isnan(gap)) {
            sum += gap;
            ++count;
        }
    }
    return count > 0 ? std::optional(sum / count) : std::nullopt;
}

} // namespace

LearnedPage::LearnedPage(Session& session, GapControls& controls)
    : GapPage(session, controls, "gap-learned", tr("After training")),
      choosers_{new CheckpointChooser(session, RunChooser::Mode::CurrentRun),
                new CheckpointChooser(session, RunChooser::Mode::OtherRun)},
      selection_(new SelectionView(session)),
      maps_(new LinkedMaps(session, *selection_, tr("Map of the run"), tr("Map to compare with"))),
      matrix_(new GapMatrixView(session, tr("Learned MMD matrix"), true)), summary_(paragraphLabel()) {
    auto* left = new QWidget;
    left->setMinimumWidth(370); // as wide as the choosers are when stacked
    chooserRow_->setSpacing(6);
    for (CheckpointChooser* chooser : choosers_) {
        chooserRow_->addWidget(chooser, 1);
        connect(chooser, &CheckpointChooser::changed, this, &LearnedPage::requestRefresh);
    }
    auto* column = new QVBoxLayout(left);
    column->setContentsMargins({});
    column->addLayout(chooserRow_);
    column->addWidget(maps_, 1);

    matrix_->layout()->addWidget(summary_);
    auto* tabs = new QTabWidget;
    tabs->setMinimumWidth(260); // so that the panel fits half of a small screen
    tabs->setDocumentMode(true);
    tabs->setAccessibleName(tr("Beside the learned maps"));
    tabs->addTab(matrix_, tr("Matrix"));
    auto* explanation = new ExplanationView(session, *matrix_);
    tabs->addTab(explanation, tr("Cell"));
    tabs->addTab(selection_, tr("Selection"));
    for (int tab = 0; tab < tabs->count(); ++tab) {
        tabs->widget(tab)->layout()->setContentsMargins(0, 6, 0, 0);
    }
    setContent(sideBySide(left, 2, tabs, 1));

    connect(maps_, &LinkedMaps::pointsSelected, tabs, [this, tabs] { tabs->setCurrentWidget(selection_); });
    connect(&matrix_->heatMap(), &HeatMap::cellChosen, tabs,
            [tabs, explanation] { tabs->setCurrentWidget(explanation); });
    connect(matrix_, &GapMatrixView::changed, this, &LearnedPage::summarize);
    connect(&session, &Session::currentRunChanged, this, &LearnedPage::requestRefresh);
    connect(&controls, &GapControls::pointsChanged, this, [this] {
        mapped_ = measured_ = {};
        maps_->clear();
        matrix_->clear();
    });
    connect(&controls, &GapControls::kernelChanged, this, [this] {
        measured_ = {};
        matrix_->clear();
        requestRefresh();
    });
    connect(&controls, &GapControls::projectionChanged, this, [this] {
        mapped_ = {};
        requestRefresh();
    });
}

void LearnedPage::refresh() {
    if (!showContent(!explainTooFewDomains(2) && !explainMissingRun(emptyState()) && !explainDownloads())) {
        return;
    }
    for (const HeatMap::Triangle side : {HeatMap::Upper, HeatMap::Lower}) {
        const GapSpace space = choosers_[side]->space().value_or(GapSpace{GapSpace::Kind::Visual});
        const QString title = space.step ? tr("%1, step %2").arg(toQt(space.run), countText(*space.step))
                                         : tr("Frozen features");
        if (std::exchange(mapped_[side], space) != space) {
            maps_->view(side).compute(title, space, controls().options(), controls().projection());
        }
        if (std::exchange(measured_[side], space) != space) {
            matrix_->measure(side, title, space, controls().options());
        }
    }
}

void LearnedPage::resizeEvent(QResizeEvent* event) {
    GapPage::resizeEvent(event);
    chooserRow_->setDirection(width() < 1200 ? QBoxLayout::TopToBottom : QBoxLayout::LeftToRight);
}

void LearnedPage::summarize() {
    summary_->clear();
    const RunInfo* info = session().currentRun();
    const HeatMap& heatMap = matrix_->heatMap();
    const auto& upper = heatMap.matrix(HeatMap::Upper);
    const auto& lower = heatMap.matrix(HeatMap::Lower);
    if (info == nullptr || !info->run.settings().contains("target") || !upper || !lower) {
        return;
    }
    const std::string target = settingText(info->run.settings().at("target"));
    const std::array gaps{meanGapOf(*upper, target), meanGapOf(*lower, target)};
    if (gaps[0] && gaps[1]) {
        summary_->setText(
            tr("Mean gap from the target, %1, to the others: %2 above, %3 below.")
                .arg(toQt(target), locale().toString(*gaps[0], 'g', 3), locale().toString(*gaps[1], 'g', 3)));
    }
}

} // namespace crosscap

#include "gap/matrix/explanation_view.h"

#include "gap/work_bar.h"

namespace crosscap {
namespace {

/// `contents` side by side, under a line that says what they are.
QWidget* captioned(const QString& caption, const std::vector<QWidget*>& contents) {
    auto* page = new QWidget;
    auto* heading = new QHBoxLayout;
    heading->addWidget(paragraphLabel(caption, TextStyle::Muted), 1);
    auto* row = new QHBoxLayout;
    for (QWidget* content : contents) {
        row->addWidget(content, 1);
    }
    if (auto* plot = qobject_cast<Plot*>(contents.front()); plot != nullptr && contents.size() == 1) {
        heading->addWidget(plot->exportButton());
    }
    auto* layout = new QVBoxLayout(page);
    layout->setContentsMargins(0, 6, 0, 0);
    layout->addLayout(heading);
    layout->addLayout(row, 1);
    return page;
}

std::optional<HeatMap::Cell> widestGap(const HeatMap& heatMap) {
    std::optional<HeatMap::Cell> widest;
    const auto& matrix = heatMap.matrix(HeatMap::Upper);
    const std::size_t count = matrix ? matrix->sample.domains.size() : 0;
    for (std::size_t row = 0; row < count; ++row) {
        for (std::size_t column = row + 1; column < count; ++column) {
            const MmdCell* value = heatMap.valueOf({row, column});
            if (value != nullptr && (!widest || value->mmd2 > heatMap.valueOf(*widest)->mmd2)) {
                widest = {row, column};
            }
        }
    }
    return widest;
}

} // namespace

ExplanationView::ExplanationView(Session& session, GapMatrixView& matrixView)
    : session_(session), heatMap_(matrixView.heatMap()), heading_(new ElidedLabel({}, TextStyle::Heading)),
      numbers_(new ElidedLabel), typical_(new PointTable(session, tr("Typical points"))),
      closest_(new PointTable(session, tr("Closest pairs"))), cloud_(new VennCloud),
      telltales_{new BarPlot(tr("Words of the first domain")),
                 new BarPlot(tr("Words of the second domain"))} {
    auto* tabs = new QTabWidget;
    tabs->setDocumentMode(true);
    tabs->setAccessibleName(tr("Parts of the explanation"));
    tabs->addTab(captioned(tr("Most like their own domain and least like the other."), {typical_}),
                 tr("Typical"));
    tabs->addTab(captioned(tr("Where the two domains come nearest to each other."), {closest_}),
                 tr("Closest pairs"));
    tabs->addTab(
        captioned(tr("Nouns, verbs and adjectives. A word stands on one side if it is at least four times "
                     "as frequent there."),
                  {cloud_}),
        tr("Word cloud"));
    tabs->addTab(captioned(tr("The words that best tell the two apart, by their log-odds ratio."),
                           {telltales_[0], telltales_[1]}),
                 tr("Telltale words"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(heading_);
    layout->addWidget(numbers_);
    layout->addWidget(new WorkBar(task_, restart_));
    layout->addWidget(tabs, 1);

    connect(&heatMap_, &HeatMap::cellChosen, this, &ExplanationView::explainCurrentCell);
    connect(&matrixView, &GapMatrixView::changed, this, &ExplanationView::followMatrices);
    explainCurrentCell();
}

void ExplanationView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    followMatrices();
}

void ExplanationView::followMatrices() {
    std::optional<HeatMap::Cell> cell = heatMap_.currentCell();
    const bool awaited = cell && !heatMap_.matrix(cell->triangle());
    if (isVisible() && !awaited && (!cell || heatMap_.valueOf(*cell) == nullptr)) {
        cell = widestGap(heatMap_);
        heatMap_.setCurrentCell(cell);
    }
    const std::shared_ptr<const GapMatrix> matrix = cell ? heatMap_.matrix(cell->triangle()) : nullptr;
    if (matrix != explained_ && (isVisible() || !matrix)) {
        explainCurrentCell();
    }
}

void ExplanationView::explainCurrentCell() {
    restart_ = nullptr;
    task_.cancel();
    showExplanation(nullptr, {});
    const std::optional<HeatMap::Cell> cell = heatMap_.currentCell();
    const MmdCell* value = cell ? heatMap_.valueOf(*cell) : nullptr;
    explained_ = value != nullptr ? heatMap_.matrix(cell->triangle()) : nullptr;
    if (value == nullptr) {
        heading_->setText(tr("What makes the gap"));
        numbers_->setText(tr("Click a cell of the matrix."));
        return;
    }
    const auto [first, second] = std::minmax(cell->row, cell->column);
    const auto& domains = explained_->sample.domains;
    heading_->setText(tr("%1: %2 and %3")
                          .arg(heatMap_.title(cell->triangle()), session_.domainTitle(domains[first]->name),
                               session_.domainTitle(domains[second]->name)));
    numbers_->setText(HeatMap::describe(*value));
    restart_ = [this] { explainCurrentCell(); };
    task_.start(
        tr("Explaining the gap"),
        [workspace = session_.workspace(), matrix = explained_, pair = std::array{first, second}](
            const Job& job) { return explainGap(workspace, *matrix, pair[0], pair[1], job); },
        [this](const GapExplanation& explanation) {
            showExplanation({explained_, &explained_->sample}, explanation);
        });
}

void ExplanationView::showExplanation(const std::shared_ptr<const GapSample>& sample,
                                      const GapExplanation& explanation) {
    std::vector<PointTable::Column> typical(2);
    std::vector<PointTable::Column> closest(2);
    std::array<VennCloud::Side, 2> sides;
    for (std::size_t side = 0; side < 2; ++side) {
        if (sample) {
            const std::string& name = sample->domains[explanation.domains[side]]->name;
            sides[side] = {session_.domainTitle(name), session_.domainColor(name)};
        }
        typical[side].title = closest[side].title = sides[side].name;
        for (const auto& [point, witness] : explanation.typical[side]) {
            typical[side].entries.push_back({point, tr("typical by %L1").arg(witness, 0, 'g', 3)});
        }
        for (const NearPoints& pair : explanation.closest) {
            closest[side].entries.push_back(
                {side == 0 ? pair.first : pair.second, tr("distance %L1").arg(pair.distance, 0, 'g', 3)});
        }
        std::vector<BarPlot::Bar> bars;
        for (const WordContrast& word : explanation.telltales[side]) {
            bars.push_back({toQt(word.word), std::abs(word.score), sides[side].color});
        }
        telltales_[side]->setBars(tr("%1, z-score").arg(sides[side].name), std::move(bars));
    }
    typical_->setColumns(sample, std::move(typical));
    closest_->setColumns(sample, std::move(closest));
    cloud_->setWords(explanation.venn, sides);
}

} // namespace crosscap

#include "gap/joint_page.h"

#include "common/style/colors.h"
#include "gap/work_bar.h"

#include <QHeaderView>

#include <ranges>

namespace crosscap {

JointPage::JointPage(Session& session, GapControls& controls)
    : GapPage(session, controls, "gap-joint", tr("Pictures and text")),
      map_(new MapView(session, tr("Joint map"))), samples_(new QSpinBox), table_(new QTableWidget),
      method_(paragraphLabel({}, TextStyle::Muted)), worstTitle_(new ElidedLabel({}, TextStyle::Heading)),
      worst_(new ImageGrid(session)) {
    samples_->setAccessibleName(tr("Points of each kind"));
    samples_->setPrefix(tr("Up to "));
    samples_->setToolTip(
        plainToolTip(tr("The most pictures, and sentences, from one domain. Each has to be embedded once.")));
    samples_->setRange(2, 100'000);
    samples_->setValue(usualJointSamples);
    samples_->setKeyboardTracking(false);
    table_->setAccessibleName(tr("Coverage"));
    table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setTabKeyNavigation(false);
    table_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    table_->verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    worst_->setAccessibleName(tr("Worst-covered pictures"));
    worst_->setCellLayout(120, 3);

    auto* side = new QWidget;
    auto* heading = new QHBoxLayout;
    heading->addWidget(new ElidedLabel(tr("How well sentences cover pictures"), TextStyle::Heading), 1);
    heading->addWidget(samples_);
    auto* layout = new QVBoxLayout(side);
    layout->setContentsMargins({});
    layout->addLayout(heading);
    layout->addWidget(new WorkBar(task_, restart_));
    layout->addWidget(table_);
    layout->addWidget(method_);
    layout->addWidget(worstTitle_);
    layout->addWidget(worst_, 1);
    setContent(sideBySide(map_, 1, side, 1));

    const auto outdate = [this] {
        started_ = false;
        restart_ = nullptr;
        task_.cancel();
        map_->clear();
        showCoverage(nullptr);
        requestRefresh();
    };
    connect(&controls, &GapControls::pointsChanged, this, outdate);
    connect(&controls, &GapControls::projectionChanged, this, outdate);
    connect(samples_, &QSpinBox::valueChanged, this, outdate);
    connect(table_, &QTableWidget::currentCellChanged, this, &JointPage::showWorst);
    connect(&map_->plot(), &MapPlot::picked, this, [this](const GapPoint& point) {
        const GapSample& sample = *map_->plot().sample();
        if (const Item* item = sample.item(point)) {
            this->session().selectImage({sample.domains[point.domain]->name, item->id});
        }
    });
}

void JointPage::refresh() {
    if (showContent(!explainTooFewDomains(1) && !explainDownloads(Needs::JointSpace)) &&
        !std::exchange(started_, true)) {
        measure();
    }
}

void JointPage::measure() {
    GapOptions options = controls().options();
    options.samples = std::min<std::int64_t>(options.samples, samples_->value());
    restart_ = [this] { measure(); };
    task_.start(
        tr("Measuring coverage"),
        [workspace = session().workspace(), options](const Job& job) {
            return std::make_shared<const Coverage>(measureCoverage(workspace, options, job));
        },
        [this, options](std::shared_ptr<const Coverage> coverage) {
            showCoverage(std::move(coverage));
            // Only now, so that the two do not both load the model.
            map_->compute(tr("Pictures and sentences, each kind centred"), {GapSpace::Kind::Joint}, options,
                          controls().projection());
        });
}

void JointPage::showCoverage(std::shared_ptr<const Coverage> coverage) {
    coverage_ = std::move(coverage);
    const int domains = coverage_ ? static_cast<int>(coverage_->cells.size()) : 0;
    table_->clear();
    table_->setRowCount(domains);
    table_->setColumnCount(domains);
    method_->clear();
    showWorst(-1, -1);
    if (!coverage_) {
        return;
    }
    QStringList names;
    for (const auto& domain : coverage_->sample.domains) {
        names << toQt(domain->name);
    }
    table_->setHorizontalHeaderLabels(names);
    table_->setVerticalHeaderLabels(names);
    double best = 1e-9;
    for (const std::optional<CoverageCell>& cell : coverage_->cells | std::views::join) {
        best = std::max(best, cell ? cell->meanCosine : 0);
    }
    for (int row = 0; row < domains; ++row) {
        for (int column = 0; column < domains; ++column) {
            const std::optional<CoverageCell>& cell = coverage_->cells[row][column];
            auto* item = new QTableWidgetItem(cell ? QLocale().toString(cell->meanCosine, 'f', 3)
                                                   : QStringLiteral("–"));
            item->setTextAlignment(Qt::AlignCenter);
            QColor shade = palette().color(QPalette::Link);
            shade.setAlphaF(static_cast<float>(cell ? 0.45 * std::max(0.0, cell->meanCosine / best) : 0));
            item->setBackground(shade);
            table_->setItem(row, column, item);
        }
    }
    table_->setFixedHeight(std::min(260, table_->verticalHeader()->length() +
                                             table_->horizontalHeader()->sizeHint().height() + 4));
    method_->setText(tr("The mean cosine of a column's pictures with their nearest of %1 sentences from a "
                        "row's domain, never their own. Encoder: %2.")
                         .arg(countText(coverage_->sentences), toQt(coverage_->sample.encoder)));
    table_->setCurrentCell(0, domains - 1);
}

void JointPage::showWorst(int row, int column) {
    if (!coverage_ || row < 0 || column < 0 || !coverage_->cells[row][column]) {
        worstTitle_->clear();
        worst_->setImages({});
        return;
    }
    const auto& domains = coverage_->sample.domains;
    std::vector<GridImage> images;
    for (const CoveredPicture& one : coverage_->cells[row][column]->worst) {
        images.push_back({domains[column], one.picture.row});
    }
    worstTitle_->setText(
        tr("Pictures of %1 that %2 covers worst").arg(toQt(domains[column]->name), toQt(domains[row]->name)));
    worst_->setImages(std::move(images), [coverage = coverage_, row, column](int place) {
        const CoveredPicture& one = coverage->cells[row][column]->worst[place];
        return QLocale().toString(one.cosine, 'f', 3) + QStringLiteral(" · ") +
               toQt(coverage->sample.caption(one.sentence)).simplified();
    });
}

} // namespace crosscap

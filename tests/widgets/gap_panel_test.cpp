#include "arrays/npy.h"
#include "common/style/theme.h"
#include "gap/charts/heat_map.h"
#include "gap/gap_controls.h"
#include "gap/gap_panel.h"
#include "gap/maps/linked_maps.h"
#include "gap/matrix/matrix_view.h"
#include "widgets/fixture.h"

#include <QAbstractItemModelTester>

using namespace crosscap;
using namespace crosscap::test;

namespace {

constexpr int samples = 50;
constexpr std::size_t pointCount = std::size_t{5} * samples;

void moveMouse(QWidget& widget, const QPointF& to, Qt::MouseButtons buttons = {}) {
    QMouseEvent event(QEvent::MouseMove, to, widget.mapToGlobal(to), Qt::NoButton, buttons, {});
    QApplication::sendEvent(&widget, &event);
}

void drawLasso(QWidget& widget, const QRect& box) {
    QTest::mousePress(&widget, Qt::LeftButton, Qt::ShiftModifier, box.topLeft());
    for (const QPoint& corner : {box.topRight(), box.bottomRight(), box.bottomLeft()}) {
        moveMouse(widget, corner, Qt::LeftButton);
    }
    QTest::mouseRelease(&widget, Qt::LeftButton, Qt::ShiftModifier, box.bottomLeft());
}

bool isFinished(const MapPlot& plot) {
    return qobject_cast<const MapView*>(plot.parent())->isFinished();
}

} // namespace

class GapPanelTest : public QObject {
    Q_OBJECT

private:
    template <class Widget>
    Widget& part(const QString& name) const {
        return child<Widget>(*tabs().currentWidget(), name);
    }

    QTabWidget& tabs() const { return child<QTabWidget>(*panel_, "Pages of Gap"); }
    GapControls& controls() const { return *panel_->findChild<GapControls*>(); }

    /// The options belong to the workspace, so they are chosen once it is open, before its domains are read.
    void open(const Workspace& workspace, int page, const std::function<void()>& choose = [] {}) {
        tabs().setCurrentIndex(page);
        const QObject opening;
        connect(session_.get(), &Session::workspaceChanged, &opening, [&] {
            child<QSpinBox>(*panel_, "Samples").setValue(samples);
            choose();
        });
        openAndWait(*session_, workspace);
    }

    /// Opens the maps, and returns the visual one once both have converged.
    MapPlot& openMaps(const Workspace& workspace = sampleWorkspace()) {
        open(workspace, 1);
        auto& visual = part<MapPlot>("Visual map");
        const auto& linguistic = part<MapPlot>("Linguistic map");
        if (!QTest::qWaitFor([&] { return isFinished(visual) && isFinished(linguistic); }, patience)) {
            throw std::runtime_error("the maps did not converge");
        }
        return visual;
    }

    std::unique_ptr<Session> session_;
    std::unique_ptr<GapPanel> panel_;

private Q_SLOTS:
    void init() {
        applyTheme(Theme::Light);
        session_ = std::make_unique<Session>();
        panel_ = std::make_unique<GapPanel>(*session_);
        panel_->resize(1340, 660);
        panel_->show();
    }

    void cleanup() {
        panel_.reset();
        session_.reset();
        Task::waitForAll();
    }

    void saysWhatIsMissing() {
        for (int page = 0; page < tabs().count(); ++page) {
            tabs().setCurrentIndex(page);
            WAIT_FOR(tabs().currentWidget()->findChild<EmptyState*>()->title() == "No data yet");
        }
    }

    void showsAMatrixOfFewPicturesFirst() {
        std::vector<std::size_t> sizes;
        const auto& heatMap = part<HeatMap>("MMD matrix");
        const QObject watching;
        connect(tabs().currentWidget()->findChild<GapMatrixView*>(), &GapMatrixView::changed, &watching, [&] {
            if (const auto& matrix = heatMap.matrix(HeatMap::Upper)) {
                sizes.push_back(matrix->sampleSize);
            }
        });
        open(sampleWorkspace(), 0, [&] { child<QSpinBox>(*panel_, "Samples").setValue(2000); });
        WAIT_FOR(!sizes.empty() && sizes.back() == 400);
        QCOMPARE(sizes.front(), 100U);
    }

    void theMatrixHasTheNumbersOfItsCommand() {
        open(sampleWorkspace(), 0,
             [&] { child<QComboBox>(*panel_, "Kernel").setCurrentText("Multi-scale"); });
        auto& heatMap = part<HeatMap>("MMD matrix");
        WAIT_FOR(heatMap.matrix(HeatMap::Upper) && heatMap.matrix(HeatMap::Lower));
        std::vector<std::string> arguments{"--json"};
        std::ranges::transform(controls().command().split(' ').mid(1), std::back_inserter(arguments),
                               &QString::toStdString);
        const Json printed = runCli(arguments).json();
        QCOMPARE(heatMap.valueOf({1, 3})->mmd2, printed["visual"]["mmd2"][1][3].get<double>());
        QCOMPARE(heatMap.valueOf({3, 1})->mmd2, printed["linguistic"]["mmd2"][3][1].get<double>());
        VERIFY_CONTAINS(visibleText(*panel_), "Multi-scale kernel");
        VERIFY_CONTAINS(visibleText(*panel_), "unbiased, n = 50");

        const Scratch scratch;
        heatMap.saveFigure(scratch / "matrix.svg", {{QSize(600, 500)}});
        VERIFY_CONTAINS(readFile(scratch / "matrix.svg"), ">MMD²<");
        VERIFY_CONTAINS(readFile(scratch / "matrix.svg"), "p ≤ 0.005");
        VERIFY_CONTAINS(readFile(scratch / "matrix.svg"), "Synthetic data");
        VERIFY_CONTAINS(readFile(scratch / "matrix.svg"), "Variance 0.");
        const auto textsAt = [&](const QFont& font, const QSize& size) {
            heatMap.setFont(font);
            heatMap.saveFigure(scratch / "matrix.svg", {{size}});
            return QByteArray::fromStdString(readFile(scratch / "matrix.svg"));
        };
        const QByteArray small = textsAt(heatMap.font(), {400, 330});
        QCOMPARE(small.count("p ≤") + small.count("p ="), 20);
        QCOMPARE(textsAt(QFont("Serif", 14), {400, 330}), small);
        writeNumbers(scratch / "matrix.npy", heatMap.numbers());
        QCOMPARE(readNpy(scratch / "matrix.npy").rows, 20U);
    }

    void aCellShowsWhatMakesItsGap() {
        open(sampleWorkspace(), 0);
        auto& heatMap = part<HeatMap>("MMD matrix");
        auto& typical = part<QTableView>("Typical points");
        const QAbstractItemModelTester tester(typical.model());
        WAIT_FOR(heatMap.matrix(HeatMap::Upper) && heatMap.matrix(HeatMap::Lower));
        QTest::mouseClick(&heatMap, Qt::LeftButton, {}, heatMap.cellRect({2, 1}).center().toPoint());
        WAIT_FOR(typical.model()->rowCount() > 0);
        VERIFY_CONTAINS(visibleText(*panel_), "Linguistic: chalk (synthetic) and tiles (synthetic)");
        VERIFY_CONTAINS(typical.model()->index(0, 0).data().toString().toStdString(), "there is");
        QCOMPARE(std::get<QString>(part<Plot>("Words of the second domain").numbers().rows.at(0).at(0)),
                 "sits");
        typical.setCurrentIndex(typical.model()->index(0, 1));
        QCOMPARE(session_->selectedImage()->domain, "tiles");
        screenshot(*panel_, "gap-matrix");

        const Scratch scratch;
        part<Plot>("Word cloud").saveFigure(scratch / "cloud.svg", {{QSize(600, 400)}});
        VERIFY_CONTAINS(readFile(scratch / "cloud.svg"), ">circle<");
        QTest::keyClick(&heatMap, Qt::Key_Up);
        QTest::keyClick(&heatMap, Qt::Key_Up);
        QTest::keyClick(&heatMap, Qt::Key_Return);
        VERIFY_CONTAINS(visibleText(*panel_), "Visual: paper (synthetic) and chalk (synthetic)");
    }

    void theMapsFindImagesAndZoomIntoPictures() {
        MapPlot& visual = openMaps();
        QCOMPARE(visual.map().rows, pointCount);
        VERIFY_CONTAINS(visibleText(*panel_), "nearest neighbours are kept");
        const GapPoint point = visual.sample()->points[70];
        std::optional<GapPoint> hovered;
        connect(&visual, &MapPlot::hovered, &visual,
                [&](const std::optional<GapPoint>& now) { hovered = now; });
        const QImage before = visual.grab().toImage();
        moveMouse(visual, visual.positionOf(70));
        QVERIFY(hovered == point);
        QVERIFY(visual.grab().toImage() != before);
        screenshot(*panel_, "gap-maps");

        const ImageRef image = *imageOf(*visual.sample(), point);
        QCOMPARE(visual.thumbnailCount(), 0U);
        session_->showImage("gap", image);
        WAIT_FOR(visual.thumbnailCount() > 0);
        QCOMPARE_LT(std::abs(visual.positionOf(70).x() - visual.width() / 2.0), 1.0);
        session_->selectImage({"paper", "another"});
        QTest::mouseClick(&visual, Qt::LeftButton, {}, visual.positionOf(70).toPoint());
        QVERIFY(session_->selectedImage() == image);
        screenshot(*panel_, "gap-maps-zoomed");

        session_->showImage("gap", {"paper", "absent.jpg"});
        VERIFY_CONTAINS(visibleText(*panel_), "absent.jpg is not among the points");
        visual.disconnect(&visual);
    }

    void aLassoBecomesADomain() {
        const Scratch scratch;
        const Workspace workspace = Workspace::createSample(scratch / "sample", {});
        MapPlot& visual = openMaps(workspace);
        const QRect box(0, 0, visual.width() / 2, visual.height());
        std::size_t inside = 0;
        for (std::size_t index = 0; index < pointCount; ++index) {
            inside += visual.positionOf(index).x() < box.right() ? 1 : 0;
        }
        drawLasso(visual, box.adjusted(1, 1, 0, 0));
        QVERIFY(inside > 0 && inside < pointCount);
        QCOMPARE(part<ImageGrid>("Selected images").images().size(), inside);
        QCOMPARE(session_->selectedImages().size(), inside);
        screenshot(*panel_, "gap-lasso");

        const std::string parent =
            part<QComboBox>("Domain to cut from").currentData().toString().toStdString();
        const auto expected = std::ranges::count(session_->selectedImages(), parent, &ImageRef::domain);
        const auto sample = visual.sample();
        QTest::keyClicks(&part<QLineEdit>("Name of the new domain"), "left\r");
        WAIT_FOR(session_->domain("left") != nullptr);
        QCOMPARE(std::ssize(Workspace::open(workspace.folder()).domain("left")->items), expected);
        QVERIFY(visual.sample() == sample);
        child<QToolButton>(*panel_, "Domains").menu()->actions().back()->trigger();
        WAIT_FOR(visual.sample() && visual.sample()->domains.size() == 6);
        cleanup();
    }

    void searchesAndColors() {
        MapPlot& visual = openMaps();
        QTest::keyClicks(&part<QLineEdit>("Search the captions"), "Sits\r");
        const auto& grid = part<ImageGrid>("Selected images");
        WAIT_FOR(!grid.images().empty());
        QVERIFY(std::ranges::all_of(grid.images(),
                                    [](const GridImage& image) { return image.domain->name == "tiles"; }));

        part<QComboBox>("Colour by").setCurrentText("Split");
        WAIT_FOR(visual.coloring()->groups().size() == 3);
        for (std::size_t index = 0; index < pointCount; ++index) {
            QCOMPARE(visual.coloring()->valueOf(index),
                     static_cast<double>(*visual.sample()->item(visual.sample()->points[index])->split));
        }
        child<QComboBox>(*panel_, "Map").setCurrentText("PCA");
        WAIT_FOR(visibleText(*panel_).find("PCA of 250 points") != std::string::npos);
    }

    void aMapIsDrawnWhileItConvergesAndCanBeCancelled() {
        open(sampleWorkspace(), 1, [&] { child<QSpinBox>(*panel_, "Iterations").setValue(100'000); });
        auto& visual = part<MapPlot>("Visual map");
        WAIT_FOR(visual.sample() != nullptr);
        const Matrix first = visual.map();
        WAIT_FOR(visual.map() != first);
        child<QPushButton>(*visual.parentWidget(), "Cancel").click();
        QVERIFY(!isFinished(visual));
        QVERIFY(child<QPushButton>(*visual.parentWidget(), "Compute again").isVisible());
        session_->setWorkspace(std::nullopt);
        QVERIFY(visual.sample() == nullptr);
    }

    void showsARunsEmbeddingsBesideTheFrozenFeatures() {
        trainedRun();
        open(sampleWorkspace(), 2);
        session_->setCurrentRun(trainedRun());
        const std::vector<std::int64_t> steps = session_->currentRun()->run.checkpointSteps();
        const auto& heatMap = part<HeatMap>("Learned MMD matrix");
        const auto& own = part<MapPlot>("Map of the run");
        const auto& other = part<MapPlot>("Map to compare with");
        WAIT_FOR(isFinished(own) && isFinished(other) && heatMap.matrix(HeatMap::Upper) &&
                 heatMap.matrix(HeatMap::Lower));
        QVERIFY(own.sample()->space.run == trainedRun() &&
                other.sample()->space.kind == GapSpace::Kind::Visual);
        VERIFY_CONTAINS(visibleText(*panel_), "Mean gap from the target, linen");
        screenshot(*panel_, "gap-learned");

        QCOMPARE_GT(steps.size(), 1U);
        auto& otherRun = part<QComboBox>("Other run");
        otherRun.setCurrentIndex(otherRun.findData(toQt(trainedRun())));
        part<QSlider>("Checkpoint").setValue(0);
        part<QSlider>("Other checkpoint").setValue(static_cast<int>(steps.size()) - 1);
        const auto shows = [&](HeatMap::Triangle side, const MapPlot& plot, std::int64_t step) {
            return heatMap.matrix(side) && heatMap.matrix(side)->sample.space.step == step &&
                   plot.sample()->space.step == step;
        };
        WAIT_FOR(shows(HeatMap::Upper, own, steps.front()) && shows(HeatMap::Lower, other, steps.back()));
        QVERIFY(heatMap.valueOf({0, 1})->mmd2 != heatMap.valueOf({1, 0})->mmd2);

        part<QComboBox>("Colour by").setCurrentText("Score");
        WAIT_FOR(own.coloring()->topScore().has_value());
    }

    void theMapByScoreHasEveryScoredPictureAndNames() {
        const std::string& run = trainedRun();
        const MapPlot& plot = openMaps();
        session_->setCurrentRun(run);
        part<QComboBox>("Colour by").setCurrentText("Score");
        const ImageScores scores = imageScores(sampleWorkspace(), Run::open(sampleWorkspace(), run), {});
        const auto colored = [&] {
            return std::ranges::count_if(firstIndices(plot.sample()->points.size()), [&](std::size_t point) {
                return plot.sample()->points[point].domain == 4 && plot.coloring()->colorOf(point);
            });
        };
        WAIT_FOR(isFinished(plot) && plot.coloring()->landmarks().size() > 2 &&
                 colored() == std::ssize(scores.at(sampleWorkspace().domainNames().back())));
        QVERIFY(plot.coloring()->landmarks().front().name.endsWith("the target"));
        screenshot(*panel_, "gap-by-score");
    }

    void saysWhetherARunTransfers() {
        const std::string& run = trainedRun();
        open(sampleWorkspace(), 3);
        session_->setCurrentRun(run);
        const auto& gaps = part<Plot>("Linguistic gap to the sources");
        WAIT_FOR(gaps.numbers().rows.size() == 5);
        const Transfer expected = assessTransfer(sampleWorkspace(), session_->currentRun()->run, "", {});
        const NumberTable scores = part<Plot>("Transfer score").numbers();
        QCOMPARE(std::get<double>(scores.rows.at(0).at(1)), 100 * *expected.scores->constant);
        QCOMPARE(std::get<double>(scores.rows.at(1).at(1)), 100 * expected.scores->run);
        QCOMPARE(std::get<double>(part<Plot>("Vocabulary coverage").numbers().rows.at(0).at(1)), 100.0);
        VERIFY_CONTAINS(visibleText(*panel_), "one constant caption");
        screenshot(*panel_, "gap-transfer");
    }
};

CROSSCAP_TEST(GapPanelTest)
#include "gap_panel_test.moc"

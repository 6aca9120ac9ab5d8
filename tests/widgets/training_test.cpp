#include "training/curve_plot.h"
#include "training/experiment.h"
#include "training/training_panel.h"
#include "widgets/fixture.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

/// A run whose log says that the loss was `losses` at steps 1, 2 and so on.
Run loggedRun(const Workspace& workspace, const std::string& name, const Settings& settings,
              const std::vector<double>& losses) {
    Run run = Run::create(workspace, name, settings, {}, {.totalSteps = 100});
    std::int64_t step = 0;
    for (const double loss : losses) {
        ++step;
        appendEvent(
            run.eventsFile(),
            {step, static_cast<double>(step) / 2, "xe", {{"loss/total", loss}, {"loss/xe", loss / 2}}});
    }
    return run;
}

Settings seeded(const std::string& method, std::int64_t seed) {
    return {{"method", method}, {"model", "transformer"}, {"seed", seed}};
}

struct Bench {
    Bench(const Workspace& workspace, const std::string& current) {
        panel.resize(1366, 690);
        panel.show();
        child<QSlider>(panel, "Smoothing").setValue(0);
        openAndWait(session, workspace);
        session.setCurrentRun(current);
    }

    std::vector<CurvePlot::Line> lines() const {
        return panel.findChild<CurvePlot*>() == nullptr ? std::vector<CurvePlot::Line>() : plot().lines();
    }
    CurvePlot& plot() const { return child<CurvePlot>(panel, "Training loss"); }

    void tick(const QString& run) const {
        child<QTreeWidget>(panel, "Runs")
            .findItems(run, Qt::MatchExactly)
            .front()
            ->setCheckState(0, Qt::Checked);
    }

    Session session;
    TrainingPanel panel{session};
};

} // namespace

class TrainingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void smoothingHasNoBiasAtTheStart() {
        const Series smooth = smoothed({{1, 2, 3}, {4, 1, 1}}, 0.5);
        QCOMPARE(smooth.values, (std::vector<double>{4, 2, 2.5 / 1.75}));
    }

    void aMeanCoversTheStepsThatAllSeedsHave() {
        const Series mean = meanOverSeeds({{{1, 2, 3}, {1, 5, 9}}, {{2, 3, 4}, {7, 9, 0}}});
        QCOMPARE(mean.steps, (std::vector<double>{2, 3}));
        QCOMPARE(mean.values, (std::vector<double>{6, 9}));
        QCOMPARE(mean.errors, (std::vector<double>{1, 0}));
    }

    void aMillionPointsKeepTheirSpikesAndTheirDetailWhenZoomed() {
        Series series;
        for (int step = 1; step <= 1'000'000; ++step) {
            series.steps.push_back(step);
            series.values.push_back(step == 777'777 ? 50 : std::sin(step));
        }
        const Series whole = thinned(series, 600);
        QVERIFY(whole.size() <= 1202);
        QCOMPARE(std::ranges::max(whole.values), 50.0);
        QCOMPARE(whole.steps.front(), 1.0);
        QCOMPARE(whole.steps.back(), 1e6);
        const Series zoomed = thinned(series, 600, StepRange{1001, 1500});
        QCOMPARE(std::ranges::count_if(zoomed.steps, [](double step) { return step > 1000 && step <= 1500; }),
                 500);
        QCOMPARE(thinned({}, 600).size(), 0U);
    }

    void followsARunThatSomeoneElseWrites() {
        const Scratch scratch;
        const Workspace workspace = Workspace::create(scratch.path());
        const Run run = loggedRun(workspace, "far", seeded("xe", 1), {9, 8, 7});
        const auto lock = FileLock::tryAcquire(run.lockFile());
        run.writeStatus({.state = RunState::Running, .step = 3, .totalSteps = 100});
        const Bench bench(workspace, "far");
        WAIT_FOR(bench.lines().size() == 2);
        VERIFY_CONTAINS(visibleText(bench.panel), "Running in another process");
        VERIFY_CONTAINS(visibleText(bench.panel), "2.0 steps a second · 49 s left");
        QVERIFY(!child<QPushButton>(bench.panel, "Stop").isVisible());

        appendEvent(run.eventsFile(), {4, 2, "xe", {{"loss/total", 6}}, {"<b>careful</b>"}});
        WAIT_FOR(bench.lines().front().series.values == (std::vector<double>{9, 8, 7, 6}));
        VERIFY_CONTAINS(visibleText(bench.panel), "<b>careful</b>");

        // It was killed, and resumed from before its first step.
        fs::remove(run.eventsFile());
        appendEvent(run.eventsFile(), {1, 0.7, "xe", {{"loss/total", 5}}});
        WAIT_FOR(bench.lines().front().series.values == std::vector<double>{5});
    }

    void overlaysRunsAndAveragesSeeds() {
        const Scratch scratch;
        const Workspace workspace = Workspace::create(scratch.path());
        loggedRun(workspace, "lsml-1", seeded("lsml", 1), {4, 2});
        loggedRun(workspace, "lsml-2", seeded("lsml", 2), {6, 2});
        loggedRun(workspace, "xe-1", seeded("xe", 1), {8, 7});
        Bench bench(workspace, "lsml-1");
        bench.tick("lsml-2");
        bench.tick("xe-1");
        WAIT_FOR(bench.lines().size() == 3);
        child<QCheckBox>(bench.panel, "Mean over seeds").click();
        WAIT_FOR(bench.lines().size() == 2);
        QCOMPARE(bench.plot().readOut(1.2), "Step 1\nlsml-1 (2 seeds):  5 ± 1\nxe-1:  8");
        screenshot(bench.panel, "training-seeds");

        bench.plot().replot(); // which lays out the legend
        const QRect entry = bench.plot().legend->item(1)->outerRect();
        QTest::mouseClick(&bench.plot(), Qt::LeftButton, {}, entry.center());
        QCOMPARE(bench.plot().readOut(2), "Step 2\nlsml-1 (2 seeds):  2 ± 0");
        child<QCheckBox>(bench.panel, "Log axis").click();
        QCOMPARE(bench.plot().yAxis->scaleType(), QCPAxis::stLogarithmic);

        auto& other = child<QComboBox>(bench.panel, "Other run");
        other.setCurrentIndex(other.findData("xe-1"));
        const auto& table = child<QTreeWidget>(bench.panel, "Settings of the run");
        QCOMPARE(table.topLevelItemCount(), 1);
        QCOMPARE(table.topLevelItem(0)->text(0) + table.topLevelItem(0)->text(2), "methodxe");
    }

    void findsARunAmongMany() {
        const Scratch scratch;
        const Workspace workspace = Workspace::create(scratch.path());
        for (int seed = 1; seed <= 6; ++seed) {
            for (const std::string method : {"xe", "lsml"}) {
                loggedRun(workspace, "a-long-study-of-flickr8k-" + method + "-s" + std::to_string(seed),
                          seeded(method, seed), {1});
            }
        }
        const Bench bench(workspace, "a-long-study-of-flickr8k-xe-s1");
        auto& runs = child<QTreeWidget>(bench.panel, "Runs");
        WAIT_FOR(runs.columnWidth(0) >
                 runs.fontMetrics().horizontalAdvance("a-long-study-of-flickr8k-lsml-s1") + 30);
        auto& search = child<QLineEdit>(bench.panel, "Find a run");
        QVERIFY(search.isVisible());
        QTest::keyClicks(&search, "s4 LSML");
        QTreeWidgetItemIterator row(&runs, QTreeWidgetItemIterator::NotHidden);
        QCOMPARE((*row)->text(0), "a-long-study-of-flickr8k-lsml-s4");
        QCOMPARE(*++row, nullptr);
    }

    void aRepeatedWarningStandsOnceWithItsLatestFigure() {
        const Scratch scratch;
        const Workspace workspace = Workspace::create(scratch.path());
        const Run run = loggedRun(workspace, "warned", seeded("xe", 1), {});
        appendEvent(run.eventsFile(),
                    {1, 1, "xe", {{"loss/total", 6}}, {"the reward is 0.25", "no triplets"}});
        appendEvent(run.eventsFile(), {2, 2, "xe", {{"loss/total", 5}}, {"the reward is 0.5"}});
        const Bench bench(workspace, "warned");
        WAIT_FOR(visibleText(bench.panel).find("no triplets\nthe reward is 0.5") != std::string::npos);
        QCOMPARE(visibleText(bench.panel).find("0.25"), std::string::npos);
    }

    void exportsEveryPointOfAThinnedCurve() {
        const Scratch scratch;
        const Workspace workspace = Workspace::create(scratch.path());
        loggedRun(workspace, "long", seeded("xe", 1), std::vector<double>(4000, 1));
        const Bench bench(workspace, "long");
        WAIT_FOR(bench.lines().size() == 2);
        QVERIFY(bench.lines().front().series.size() < 4000);
        QCOMPARE(bench.plot().numbers().rows.size(), 8000U);
    }

    void onlyASmoothedCurveSaysThatItIs() {
        const Scratch scratch;
        const Workspace workspace = Workspace::create(scratch.path());
        const Run run = loggedRun(workspace, "run", seeded("xe", 1), std::vector<double>(200, 1));
        appendEvent(run.eventsFile(), {201, 101, "xe", {{"loss/total", 1}, {"val/loss", 2}}});
        const Bench bench(workspace, "run");
        child<QSlider>(bench.panel, "Smoothing").setValue(8);
        WAIT_FOR(bench.panel.findChildren<CurvePlot*>().size() == 2 &&
                 bench.plot().footnote().contains("smoothed"));
        QCOMPARE(child<CurvePlot>(bench.panel, "Validation loss").footnote(), "");
    }

    void namesADamagedLog() {
        const Scratch scratch;
        const Workspace workspace = Workspace::create(scratch.path());
        appendToFile(loggedRun(workspace, "damaged", seeded("xe", 1), {1}).eventsFile(), "{oops\n");
        const Bench bench(workspace, "damaged");
        WAIT_FOR(visibleText(bench.panel).find("events.jsonl: the line at byte") != std::string::npos);
    }

    void aFailedRunDoesNotStopTheQueue() {
        Bench bench(sampleWorkspace(), {});
        bench.session.requestTraining("mistyped", {{"target", std::string("nowhere")}});
        bench.session.requestTraining("removed", quickSettings());
        bench.session.requestTraining(
            "queued", {{"train.steps", std::int64_t{1}}, {"validation.images", std::int64_t{2}}});
        child<QPushButton>(bench.panel, "Remove from the queue").click();
        WAIT_FOR(!bench.panel.queue().isBusy());
        VERIFY_CONTAINS(visibleText(bench.panel), "mistyped was not trained");
        QVERIFY(Run::open(sampleWorkspace(), "queued").status().state == RunState::Finished);
        QVERIFY(!fs::exists(sampleWorkspace().runsFolder() / "removed"));
    }

    void showsSamplesAndClonesARun() {
        Bench bench(sampleWorkspace(), trainedRun());
        WAIT_FOR(!bench.lines().empty());
        const CurvePlot::Line source = child<CurvePlot>(bench.panel, "Loss of each source").lines().front();
        QCOMPARE(source.color, bench.session.domainColor(source.name.toStdString()));

        const Run run = bench.session.currentRun()->run;
        child<QTabWidget>(bench.panel, "Pages of Training").setCurrentIndex(1);
        const std::string caption =
            EventReader(run.eventsFile()).readNew().events.back().samples.front().caption;
        WAIT_FOR(visibleText(bench.panel).find(caption) != std::string::npos);
        screenshot(bench.panel, "training-samples");

        const QList<QAction*> actions = bench.panel.runActions();
        (*std::ranges::find(actions, "Clone and &Edit", &QAction::text))->trigger();
        QVERIFY(bench.session.draft().size() < 10);
        QVERIFY(resolveExperiment(sampleWorkspace(), bench.session.draft()) == run.askedSettings());
    }
};

CROSSCAP_TEST(TrainingTest)
#include "training_test.moc"

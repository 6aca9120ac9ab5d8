#include "harness/small_sample.h"
#include "results/export_dialog.h"
#include "results/report_table.h"
#include "results/results_panel.h"
#include "results/setting_plot.h"
#include "results/sweep_dialog.h"
#include "results/tuning_dialog.h"
#include "sweeps/run_table.h"
#include "training/training.h"
#include "widgets/fixture.h"

#include <QSignalSpy>

namespace crosscap::test {

class ResultsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void plotsOnlyWhatWasVariedUnderShortNames() {
        Report report;
        const auto add = [&](const char* target, std::int64_t steps, double margin) {
            report.rows.push_back(
                {.plan = {.target = target,
                          .model = "m2",
                          .method = "lsml",
                          .settings = {{"train.steps", steps}, {"lsml.margin", margin}, {"train.rate", 0.5}},
                          .decoder = "beam"},
                 .runs = {"run"},
                 .scores = {{ciderKey, {.mean = margin}}}});
        };
        add("birds", 300, 0.1);
        add("flowers", 400, 0.1);
        QVERIFY(sweptSettings(report).empty());
        add("birds", 300, 0.2);
        QCOMPARE(sweptSettings(report), std::vector<std::string>{"lsml.margin"});

        const Session session;
        SettingPlot plot(session);
        plot.setReport(report, "lsml.margin", ciderKey);
        QCOMPARE(plot.graphCount(), 2);
        QCOMPARE(plot.graph(0)->name(), "birds, lsml, train.steps=300");
        QCOMPARE(plot.graph(0)->dataCount(), 2);

        report.rows.push_back({.plan = {.target = "birds", .method = "xe"},
                               .runs = {"plain"},
                               .scores = {{ciderKey, {0.15}}},
                               .label = "xe"});
        plot.setReport(report, "lsml.margin", ciderKey);
        QCOMPARE(plot.graph(1)->name(), "birds, xe");
        QCOMPARE(plot.graph(1)->dataMainValue(1), 15.0);
        plot.setReport(report, eachRow, ciderKey);
        QCOMPARE(plot.graph(0)->dataCount(), 3);
    }

    void runsGetATableWithoutASweepAndASweepReusesThem() {
        const Scratch scratch;
        const Workspace workspace = smallWorkspace(scratch / "workspace");
        for (const int seed : {1, 2}) {
            train(workspace, "plain-" + std::to_string(seed),
                  smallSettings({{"method", "xe"}, {"seed", seed}}), {});
        }
        train(workspace, "ours", smallSettings(), {});
        Session session;
        ResultsPanel panel(session, cliProgram());
        panel.resize(1200, 680);
        panel.show();
        openAndWait(session, workspace);
        WAIT_FOR(visibleText(panel).find("3 runs have not been scored") != std::string::npos);
        child<QPushButton>(panel, "Score them").click();
        auto& table = child<ReportTable>(panel, "Table of results");
        WAIT_FOR(table.rowCount() == 2 && table.item(1, 2)->text() == "2");
        QCOMPARE(table.item(1, 1)->text(), "xe");
        QVERIFY(panel.findChild<SettingPlot*>()->isVisible());
        screenshot(panel, "results-all-runs");

        Q_EMIT table.horizontalHeader()->sectionClicked(2);
        QCOMPARE(table.item(0, 1)->text(), "xe");
        table.setCurrentCell(1, 1);
        QTest::keyClick(&table, Qt::Key_Return);
        QCOMPARE(session.currentRun()->run.name(), "ours");
        QVERIFY(table.isColumnHidden(3));
        action(table, "BLEU-1").trigger();
        QVERIFY(!table.isColumnHidden(3));
        child<QPushButton>(panel, "Export table…").click();
        auto& exporting = *panel.findChild<ExportDialog*>();
        child<QListWidget>(exporting, "Columns")
            .findItems("BLEU-1", Qt::MatchExactly)
            .at(0)
            ->setCheckState(Qt::Checked);
        const QString latex = child<QPlainTextEdit>(exporting, "Preview").toPlainText();
        exporting.reject();
        QVERIFY(latex.contains("BLEU-1") && !latex.contains("ROUGE") &&
                latex.contains("\\label{tab:results}"));
        QVERIFY(latex.indexOf("& xe &") < latex.indexOf("& lsml &"));

        session.setDraft(smallSettings(), "small settings");
        child<QPushButton>(panel, "New sweep…").click();
        auto& dialog = *panel.findChild<SweepDialog*>();
        child<QCheckBox>(dialog, "Use the settings of the experiment in Splits").click();
        child<QSpinBox>(dialog, "Seeds").setValue(2);
        WAIT_FOR(visibleText(dialog).find("Runs: 2. Rows of the table: 1. 1 of the runs exist") !=
                 std::string::npos);
        QCOMPARE(dialog.sweep().runs.front().name, "ours");
    }

    void sharesAreComparedOnTheSourcesAndTheTarget() {
        const Scratch scratch;
        const Workspace workspace = smallWorkspace(scratch / "workspace");
        train(workspace, "tuned",
              smallSettings({{"model", "vlm"}, {"method", "xe"}, {"decode.max_words", 4}}), {});
        Session session;
        ResultsPanel panel(session, cliProgram());
        panel.resize(1200, 680);
        panel.show();
        openAndWait(session, workspace);
        WAIT_FOR(visibleText(panel).find("1 runs have not been scored") != std::string::npos);
        child<QPushButton>(panel, "Score them").click();
        auto& compare = child<QPushButton>(panel, "Compare shares");
        WAIT_FOR(compare.isVisible() && compare.isEnabled());
        compare.click();
        const auto& table = child<ReportTable>(panel, "Table of results");
        WAIT_FOR(table.rowCount() == 16);
        screenshot(panel, "results-shares");

        const auto& plot = *panel.findChild<SettingPlot*>();
        std::map<QString, int> points;
        for (int line = 0; line < plot.graphCount(); ++line) {
            points[plot.graph(line)->name()] = plot.graph(line)->dataCount();
        }
        const std::map<QString, int> expected{{"a (source), val, xe", 5},
                                              {"b (source), val, xe", 5},
                                              {"target, xe (oracle)", 5},
                                              {"target, xe, decode.adapter_share=by picture", 2}};
        QVERIFY(std::erase_if(points, [](const auto& line) { return line.first.contains(" caption"); }) >=
                3); // the controls
        QCOMPARE(points, expected);
        QCOMPARE(std::ranges::count_if(reportRuns(workspace, {}).rows, &ReportRow::oracle), 3);
    }

    void aSweepAndATuningGoFromTheirDialogsToTheirTables() {
        const Scratch scratch;
        Session session;
        ResultsPanel panel(session, cliProgram());
        panel.resize(1200, 680);
        panel.show();
        openAndWait(session, smallWorkspace(scratch / "workspace"));
        session.setDraft(smallSettings(), "small settings");
        WAIT_FOR(visibleText(panel).find("No scores yet") != std::string::npos);
        child<QPushButton>(panel, "Design a sweep").click();

        auto& dialog = *panel.findChild<SweepDialog*>();
        auto& start = child<QPushButton>(dialog, "Start the sweep");
        child<QCheckBox>(dialog, "Use the settings of the experiment in Splits").click();
        auto& varied = child<QLineEdit>(dialog, "Settings to vary");
        QTest::keyClicks(&varied, "lsml.margin=0.1,-");
        QVERIFY(!start.isEnabled());
        VERIFY_CONTAINS(visibleText(dialog), "lsml.margin");
        QTest::keyClicks(&varied, "\b0.8");
        WAIT_FOR(start.isEnabled());
        VERIFY_CONTAINS(visibleText(dialog), "Runs: 2.");
        screenshot(dialog, "sweep-dialog");
        start.click();

        auto& table = child<QTableWidget>(panel, "Table of results");
        WAIT_FOR(table.rowCount() == 2 && table.item(1, 2)->text() == "1" && session.runs().size() == 2);
        QCOMPARE(table.item(1, 1)->text(), "lsml, lsml.margin=0.8");
        const Report report = reportSweep(session.workspace(), openSweep(session.workspace(), "sweep-1"), {});
        const NumberTable plotted = panel.findChild<SettingPlot*>()->numbers();
        QCOMPARE(std::get<double>(plotted.rows.at(1).at(1)), 0.8);
        QCOMPARE(std::get<double>(plotted.rows.at(1).at(2)), report.rows[1].scores.at(ciderKey).mean);
        screenshot(panel, "results");

        for (const int row : {0, 1}) {
            const QSignalSpy opened(&session, &Session::panelRequested);
            table.setCurrentCell(row, 3);
            QTest::keyClick(&table, Qt::Key_Return);
            QCOMPARE(opened.size(), 1);
            QCOMPARE(session.currentRun()->run.name(), report.rows[row].runs.front());
        }

        auto& tune = child<QPushButton>(panel, "New tuning…");
        WAIT_FOR(tune.isEnabled());
        tune.click();
        auto& tuning = *panel.findChild<TuningDialog*>();
        child<QSpinBox>(tuning, "Trials").setValue(3);
        WAIT_FOR(visibleText(tuning).find("Trials of lsml: 3.") != std::string::npos);
        screenshot(tuning, "tuning-dialog");
        child<QPushButton>(tuning, "Start the tuning").click();
        const auto& dots = *panel.findChild<SettingPlot*>();
        WAIT_FOR(dots.isVisible() && dots.graph(0)->dataCount() == 3);
        const TuningResult result =
            readTuning(session.workspace(), openSweep(session.workspace(), "tuning-1"), {});
        const Trial& best = result.trials.at(result.best.value());
        QCOMPARE(table.item(static_cast<int>(result.best.value()), 1)->text(), "best");
        QCOMPARE(dots.xAxis->label(), "lsml.margin");
        QCOMPARE(dots.graph(2)->dataMainKey(0), std::get<double>(best.settings.at("lsml.margin")));
        QCOMPARE(dots.graph(2)->dataMainValue(0), 100 * best.score.value());
        screenshot(panel, "tuning");
    }
};

CROSSCAP_TEST(ResultsTest)

} // namespace crosscap::test

#include "results_test.moc"

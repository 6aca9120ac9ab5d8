#include "harness/small_sample.h"
#include "results/results_panel.h"
#include "results/setting_plot.h"
#include "results/sweep_dialog.h"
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
    }

    void aSweepGoesFromTheDialogToItsTable() {
        const Scratch scratch;
        Session session;
        ResultsPanel panel(session, cliProgram());
        panel.resize(1200, 680);
        panel.show();
        openAndWait(session, smallWorkspace(scratch / "workspace"));
        session.setDraft(smallSettings(), "small settings");
        WAIT_FOR(visibleText(panel).find("No sweep yet") != std::string::npos);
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

        auto& table = child<QTableWidget>(panel, "Results of the sweep");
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
    }
};

CROSSCAP_TEST(ResultsTest)

} // namespace crosscap::test

#include "results_test.moc"

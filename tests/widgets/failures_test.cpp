#include "captions/captions_panel.h"
#include "captions/failures/failures_page.h"
#include "captions/table/caption_table.h"
#include "captions/table/score_header.h"
#include "harness/planted_failures.h"
#include "harness/small_sample.h"
#include "results/export_dialog.h"
#include "results/report_table.h"
#include "results/results_panel.h"
#include "results/rows_dialog.h"
#include "splits/splits_panel.h"
#include "sweeps/housekeeping.h"
#include "sweeps/run_table.h"
#include "training/training.h"
#include "training/training_panel.h"
#include "widgets/fixture.h"

namespace crosscap::test {

class FailuresPageTest : public QObject {
    Q_OBJECT

    /// With the built-in encoders as its defaults, so that nothing is downloaded.
    static Workspace offlineWorkspace(const fs::path& folder) {
        smallWorkspace(folder);
        std::string text = readFile(folder / "crosscap.toml");
        const std::string header = "\n[settings]\n";
        text += text.find(header) == std::string::npos ? header : "";
        text.insert(text.find(header) + header.size(),
                    "encoder.image = 'builtin-patches'\nencoder.sentence = 'builtin-words'\n");
        writeFileAtomically(folder / "crosscap.toml", text);
        return Workspace::open(folder);
    }

private Q_SLOTS:
    void aPlantedKindAndWordComeFirstAndOpenTheirRows() {
        const Scratch scratch;
        const Workspace workspace = offlineWorkspace(scratch / "workspace");
        addSurvey(workspace);
        importCaptions(workspace, "planted", plantedCaption);
        Session session;
        CaptionsPanel panel(session);
        panel.resize(1366, 700);
        panel.show();
        openAndWait(session, workspace);
        const auto& table = child<captions::CaptionTable>(panel, "Captions by image");
        WAIT_FOR(table.model()->rowCount() == 120);
        child<QTabWidget>(panel, "Pages of Captions").setCurrentIndex(1);
        const auto& kinds = child<captions::FailureList>(panel, "Kinds of picture");
        WAIT_FOR(kinds.isVisible() && kinds.topLevelItemCount() > 0);
        QCOMPARE(kinds.topLevelItem(0)->text(0), toQt(brokenCamera));
        QCOMPARE(child<ImageGrid>(panel, "Their pictures").images().size(), 12U);
        WAIT_FOR(child<QTabBar>(panel, "Lists of words").height() > 10);
        screenshot(panel, "captions-failures");

        auto& words = child<captions::FailureList>(panel, "Words");
        QCOMPARE(words.topLevelItem(0)->text(0), "villa");
        words.setCurrentItem(words.topLevelItem(0));
        QTest::keyClick(&words, Qt::Key_Return);
        QVERIFY(table.isVisible());
        QCOMPARE(table.model()->rowCount(), 12);

        // The same rows score the same when they are filtered and when they are selected.
        const auto& model = *qobject_cast<captions::CaptionModel*>(table.model());
        const double filtered = model.scoreOfShown(0).value();
        WAIT_FOR(visibleText(panel).find(captions::scoreText(filtered).toStdString() +
                                         " on the rows shown") != std::string::npos);
        std::vector<DomainImage> images;
        images.reserve(model.rowCount());
        for (int row = 0; row < model.rowCount(); ++row) {
            images.push_back(model.image(row));
        }
        VERIFY_NEAR(
            evaluateImages(workspace, Run::open(workspace, "planted"), images, {}, {}).scores.at(ciderKey),
            filtered, 1e-9);

        child<QLineEdit>(panel, "Search").setText("no such words");
        WAIT_FOR(visibleText(panel).find("No row matches") != std::string::npos);
    }

    void advisedRunsGoFromTheQueueToTheExportedTableAndPage() {
        const Scratch scratch;
        const Workspace workspace = offlineWorkspace(scratch / "workspace");
        train(workspace, "plain", smallSettings({{"method", "xe"}}), {});
        evaluate(workspace, Run::open(workspace, "plain"), {}, {});
        Session session;
        SplitsPanel splits(session);
        TrainingPanel training(session);
        ResultsPanel results(session, cliProgram());
        for (QWidget* panel : std::initializer_list<QWidget*>{&splits, &training, &results}) {
            panel->resize(1366, 700);
        }
        splits.show();
        training.show();
        openAndWait(session, workspace);
        session.setDraft(smallSettings(), "small settings");
        child<QPushButton>(splits, "What to try").click();
        WAIT_FOR(visibleText(splits).find("commonest words make") != std::string::npos);
        screenshot(splits, "splits-advice");
        child<QCheckBox>(splits, "Keep the target unseen").click();
        WAIT_FOR(visibleText(splits).find("Nothing of the target was read") != std::string::npos);
        child<QPushButton>(splits, "Queue the comparison").click();
        const auto& runs = child<QTreeWidget>(training, "Runs");
        WAIT_FOR(runs.topLevelItemCount() == 2 && runs.topLevelItem(0)->text(1).startsWith("CIDEr-D "));
        QCOMPARE(runs.topLevelItem(0)->text(0), "lsml-target");

        results.show();
        const auto& table = child<ReportTable>(results, "Table of results");
        WAIT_FOR(table.rowCount() == 2);
        child<QPushButton>(results, "Rows…").click();
        auto& rows = *results.findChild<RowsDialog*>();
        QTreeWidgetItem& ours = *child<QTreeWidget>(rows, "Rows of the table").topLevelItem(0);
        ours.setText(1, "<script>Ours</script> & 5%");
        ours.setText(2, "Metric learning");
        ours.setCheckState(3, Qt::Checked);
        child<QPushButton>(rows, "Move down").click();
        screenshot(rows, "results-rows");
        rows.accept();
        WAIT_FOR(table.item(1, 1)->text().contains("Ours"));
        screenshot(results, "results-arranged");

        const auto exported = [&](const QString& format, const std::string& name) {
            child<QPushButton>(results, "Export table…").click();
            const QPointer dialog = results.findChild<ExportDialog*>();
            child<QComboBox>(*dialog, "Format").setCurrentText(format);
            screenshot(*dialog, "results-export-" + format);
            dialog->save(scratch / name);
            return QTest::qWaitFor([&] { return dialog.isNull(); }, patience) ? readFile(scratch / name) : "";
        };
        const std::string latex = exported("LaTeX", "table.tex");
        VERIFY_CONTAINS(latex, "\\begin{tabular}{llrrr}");
        VERIFY_CONTAINS(latex, "\\multicolumn{5}{l}{\\emph{Metric learning}}");
        VERIFY_CONTAINS(latex, "\\& 5\\%");
        VERIFY_CONTAINS(latex, "$^\\dagger$"); // so short a run beats no control
        QCOMPARE(toQt(latex).section("\\caption{", 1).section('\n', 0, 0).count('.'), 2);
        const std::string page = exported("Web page", "page.html");
        for (const char* part : {"&lt;script&gt;Ours", "Copied", "MMD²", "<svg", "Failures of",
                                 "Examples from", "data:image/jpeg;base64,"}) {
            VERIFY_CONTAINS(page, part);
        }
        QVERIFY(page.find("<script") == std::string::npos && page.find("Not shown") == std::string::npos);

        // `report` follows the choices, also under a run's new name and beside a new row.
        renameKept(workspace, Kept::Run, "lsml-target", "renamed");
        train(workspace, "shorter", smallSettings({{"train.steps", 10}}), {});
        evaluate(workspace, Run::open(workspace, "shorter"), {}, {});
        Report report = reportRuns(workspace, {});
        QCOMPARE(report.rows.back().section, "Metric learning");
        QCOMPARE(report.rows.front().baseline, std::optional<std::size_t>(2));
        report.layout.front().hidden = true;
        writeTableLayout(workspace, "", report.layout);
        QCOMPARE(reportRuns(workspace, {}).rows.size(), 2U);
    }
};

CROSSCAP_TEST(FailuresPageTest)

} // namespace crosscap::test

#include "failures_test.moc"

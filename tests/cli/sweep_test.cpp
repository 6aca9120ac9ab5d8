#include "background_cli.h"
#include "support/escaping.h"
#include "support/process.h"
#include "sweeps/launch.h"
#include "sweeps/report_tables.h"

namespace crosscap::test {

class SweepTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Workspace workspace_ = smallCliWorkspace(scratch_ / "workspace");

    CliResult run(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"-C", workspace_.folder()});
        return runCli(arguments);
    }

    Sweep planOf(std::string_view toml) const {
        return planSweep(workspace_, "plan", parseSweepDesign(toml, "my.toml"));
    }

private Q_SLOTS:
    void aSweepDoesOnlyWhatIsMissingAndReportsItsMeans() {
        const auto sweep = [&](const char* seeds) {
            return run({"sweep", "--name", "study", "--targets", "target", "--methods", "lsml,xe", "--seeds",
                        seeds, "--split", "all", "--jobs", "2"});
        };
        const CliResult first = sweep("1");
        QVERIFY2(first.status == 0, first.err.c_str());
        const fs::path log = openSweep(workspace_, "study").logFile(runNames(workspace_).front());
        const auto written = fs::last_write_time(log);
        QCOMPARE(sweep("2").status, 0);
        QCOMPARE(runNames(workspace_).size(), 4U);
        QVERIFY(fs::last_write_time(log) == written);

        const Json rows = run({"report", "study", "--json"}).json().at("rows");
        QCOMPARE(rows.size(), 2U);
        const Json& row = rows[0];
        QVERIFY(row.at("target") == "target" && row.at("method") == "lsml" &&
                row.at("model") == "transformer");
        QVERIFY(row.at("sources") == Json({"a", "b"}) && row.at("decoder") == "beam" && row.at("seeds") == 2);
        const auto ciderOf = [&](const Json& name) {
            return run({"evaluate", name, "--split", "all", "--json"})
                .json()
                .at("corpus")
                .at("CIDEr")
                .get<double>();
        };
        const double one = ciderOf(row.at("runs")[0]);
        const double two = ciderOf(row.at("runs")[1]);
        QVERIFY(one != two);
        VERIFY_NEAR(row.at("CIDEr").at("mean"), (one + two) / 2, 1e-9);
        VERIFY_NEAR(row.at("CIDEr").at("stderr"), std::abs(one - two) / 2, 1e-9);
        QVERIFY(row.at("test").at("baseline") == "xe" && row.at("test").at("covers_seeds") == true);
        QVERIFY(!rows[1].contains("test"));
        VERIFY_CONTAINS(run({"report", "study"}).out, "best source validation CIDEr-D");
    }

    void aReportAveragesOverTheTargets() {
        QCOMPARE(
            run({"sweep", "--name", "two", "--targets", "a,b", "--methods", "xe", "--split", "all"}).status,
            0);
        const Json report = run({"report", "two", "--json"}).json();
        const auto ciderOf = [](const Json& row) { return row.at("CIDEr").at("mean").get<double>(); };
        QCOMPARE(report.at("averages").size(), 1U);
        QVERIFY(ciderOf(report.at("rows")[0]) != ciderOf(report.at("rows")[1]));
        VERIFY_NEAR(ciderOf(report.at("averages")[0]),
                    (ciderOf(report.at("rows")[0]) + ciderOf(report.at("rows")[1])) / 2, 1e-9);
        VERIFY_CONTAINS(run({"report", "two"}).out, "on average over the targets: xe ");
    }

    void aFailedRunDoesNotStopTheRest() {
        const CliResult result =
            run({"sweep", "--name", "mixed", "--targets", "target", "--methods", "xe", "--vary",
                 "vocabulary.min_count=99999,1", "--set", "vocabulary.subwords=false"});
        QCOMPARE(result.status, 1);
        VERIFY_CONTAINS(result.err, "1 of 2 runs are done");
        VERIFY_CONTAINS(result.err, "no word occurs 99999 times");
        const Json rows = run({"report", "mixed", "--json"}).json().at("rows");
        QCOMPARE(rows.size(), 1U);
        QVERIFY(rows[0].at("settings") == Json({{"vocabulary.min_count", 1}}));
        QVERIFY(rows[0].at("CIDEr").at("stderr").is_null());

        // A process that ends without saying why is not given the reason of the attempt before it.
        const SweepProgress again = launchSweep(workspace_, openSweep(workspace_, "mixed"), "/bin/false", {});
        QCOMPARE(again.failures.size(), 1U);
        VERIFY_CONTAINS(again.failures.begin()->second, "ended with status 1");
    }

    void stoppingASweepSavesItsRuns() {
        BackgroundCli process(
            {"-C", workspace_.folder(), "sweep", "--name", "long", "--targets", "a", "--steps", "1000000"});
        QTRY_VERIFY_WITH_TIMEOUT(fs::exists(sweepFolder(workspace_, "long") / "logs"), longWait);
        const std::string name = openSweep(workspace_, "long").runs.front().name;
        QTRY_VERIFY_WITH_TIMEOUT(fs::exists(workspace_.runsFolder() / name / "events.jsonl"), longWait);
        VERIFY_CONTAINS(run({"sweep", "--name", "long"}).err, "another process");
        process.terminate();
        QVERIFY(process.waitForFinished(longWait));
        const RunStatus status = Run::open(workspace_, name).status();
        QVERIFY(status.state == RunState::Stopped && status.step > 0);
    }

    void runsThatStartFromOneRunTrainSideBySide() {
        const fs::path file = scratch_ / "tree.toml";
        writeFileAtomically(file, "targets = ['a']\n[[variant]]\nname = 'first'\nmethod = 'xe'\n"
                                  "[[variant]]\nname = 'one'\nfrom = 'first'\ntrain.steps = 1000000\n"
                                  "[[variant]]\nname = 'two'\nfrom = 'first'\ntrain.steps = 2000000\n");
        BackgroundCli process({"-C", workspace_.folder(), "sweep", file, "--name", "tree", "--jobs", "2"});
        QTRY_VERIFY_WITH_TIMEOUT(fs::exists(sweepFolder(workspace_, "tree") / "logs"), longWait);
        const Sweep sweep = openSweep(workspace_, "tree");
        QCOMPARE(sweep.runs.size(), 3U);
        for (const SweepRun& wanted : sweep.runs) {
            QTRY_VERIFY_WITH_TIMEOUT(fs::exists(workspace_.runsFolder() / wanted.name / "events.jsonl"),
                                     longWait);
        }
        process.terminate();
        QVERIFY(process.waitForFinished(longWait));
        QVERIFY(Run::open(workspace_, sweep.runs[0].name).status().state == RunState::Finished);
        QVERIFY(Run::open(workspace_, sweep.runs[2].name).status().state == RunState::Stopped);
    }

    void aSettingThatAMethodLacksMakesNoRow() {
        const Sweep sweep = planOf(
            "targets = ['a', 'b']\nmethods = ['xe', 'lsml']\ndecoders = ['greedy', 'beam']\nseeds = 3\n"
            "[vary]\nlsml.margin = [0.2, 0.4]");
        QCOMPARE(sweep.rows.size(), 2U * 3 * 2);
        QCOMPARE(sweep.runs.size(), 2U * 3 * 3);
        QCOMPARE(planOf("targets = ['a']\nsource_counts = [1, 2, 3]").rows.size(), 3U);
    }

    void aVariantStartsFromTheRunOfItsSeed() {
        const Sweep sweep = planOf(
            "targets = ['a']\nseeds = 2\n[[variant]]\nname = 'first'\nmethod = 'xe'\ntransformer.heads = 2\n"
            "[[variant]]\nname = 'then'\nfrom = 'first'\n[[variant]]\nname = 'bad'\ntransformer.heads = 5");
        QCOMPARE(sweep.runs.size(), 4U);
        QCOMPARE(settingText(sweep.runs[3].settings.at("from")), sweep.runs[1].name);
        QCOMPARE(sweep.runs[3].root, sweep.runs[1].name);
        QCOMPARE(settingText(sweep.runs[3].settings.at("transformer.heads")), "2");
        VERIFY_CONTAINS(sweep.refused.at(0), "must divide");
    }

    void mistakesNameTheirLine() {
        const auto errorOf = [&](const char* toml) { return inputErrorOf([&] { planOf(toml); }); };
        VERIFY_CONTAINS(errorOf("seeds = 2\nmetods = ['xe']"), "my.toml, line 2");
        VERIFY_CONTAINS(errorOf("[vary]\nlsml.margin = 0.1"), "list of values");
        VERIFY_CONTAINS(errorOf("[[variant]]\nname = 'x'\nfrom = 'y'"), "my.toml, line 3");
        VERIFY_CONTAINS(errorOf("methods = ['xe', 'nothing']"), "nothing");
    }

    void everyShippedSweepPlansWhole() {
        QVERIFY(shippedSweeps().size() >= 10);
        for (const auto& [name, text] : shippedSweeps()) {
            const Sweep sweep = planOf(text);
            QVERIFY2(sweep.refused.empty(),
                     (name + ": " + (sweep.refused.empty() ? "" : sweep.refused.front())).c_str());
        }
    }

    void usersTextStaysText() {
        ReportRow row{.plan = {.target = "=cmd|x"},
                      .runs = {"run"},
                      .scores = {{ciderKey, {0.5}}},
                      .label = "[a]_b & 100% <i>\\x"};
        const Report report{"$title", {row}};
        VERIFY_CONTAINS(csvReport(report), "\n\"'=cmd|x\",");
        VERIFY_CONTAINS(markdownReport(report), R"(| =cmd\|x | \[a\]\_b &amp; 100% &lt;i&gt;\\x |)");
        VERIFY_CONTAINS(latexReport(report),
                        R"({[}a{]}\_b \& 100\% \textless{}i\textgreater{}\textbackslash{}x)");
        const std::string awkward = "it's $(a) `b` \"c\"\n*";
        QCOMPARE(runProgram({"sh", "-c", "printf %s " + shellWord(awkward)}).text, awkward);
    }
};

CROSSCAP_TEST(SweepTest)

} // namespace crosscap::test

#include "sweep_test.moc"

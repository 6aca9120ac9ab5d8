#include "cli_workspace.h"
#include "runs/events.h"
#include "support/strings.h"
#include "sweeps/early_stopping.h"
#include "sweeps/failures.h"
#include "sweeps/trials.h"

namespace crosscap::test {

class TuneTest : public QObject {
    Q_OBJECT

    CliWorkspace cli_;

    Sweep planOf(Settings fixed, const Settings& options = {}) const {
        return planTuning(cli_.workspace, "plan", options, std::move(fixed));
    }

    Json search(const char* trials) const {
        return cli_.json({"tune", "--name", "search", "--target", "target", "--method", "xe", "--trials",
                          trials, "--set", "validation.select=loss"});
    }

    Run runOf(const Json& trial) const { return Run::open(cli_.workspace, trial.at("run")); }

private Q_SLOTS:
    void everyDrawIsInItsRangeAndMoreTrialsExtendFewer() {
        for (const char* method :
             {"xe", "lsml", "coral", "groupdro", "ccsa", "mmd-aae", "eisnet", "scst", "cl", "compcap"}) {
            const Sweep sweep = planOf({{"method", method}});
            QCOMPARE(sweep.runs.size(), 20U);
            QCOMPARE(planOf({{"method", method}}, {{"tune.trials", 3}}).runs.back().name, sweep.runs[2].name);
            QVERIFY(sweep.runs[0].settings ==
                    resolveExperiment(cli_.workspace, {{"method", method}, {"checkpoints.keep", 0}}));
            for (const SweepRow& row : std::span(sweep.rows).subspan(1)) {
                for (const auto& [key, value] : row.settings) {
                    const SettingSearch search = findSetting(allSettings(), key).search.value();
                    const std::optional<double> number = parseReal(settingText(value));
                    QVERIFY2(number ? *number >= search.range.low && *number <= search.range.high
                                    : std::ranges::count(search.values, value) == 1,
                             key.c_str());
                }
            }
        }
    }

    void whatIsGivenIsNotSearched() {
        // A fixed threshold asks for the paper's rule, under which the shares have no effect.
        for (const SweepRun& run : planOf({{"lsml.positive", "0.3"}, {"lsml.beta", "0"}}).runs) {
            QCOMPARE(settingText(run.settings.at("lsml.thresholds")), "paper");
            QCOMPARE(settingText(run.settings.at("lsml.beta")), "0");
        }
    }

    void thePapersRuleIsTheDefault() {
        const Settings paper = resolveExperiment(cli_.workspace, {});
        QCOMPARE(settingText(paper.at("lsml.thresholds")), "paper");
        QCOMPARE(settingText(paper.at("lsml.inter_pool")), "all-sources");
        QCOMPARE(settingText(paper.at("lsml.guidance")), "both");
        const Settings joint = draftExperiment(cli_.workspace, {{"lsml.guidance", "joint"}}).settings;
        QCOMPARE(settingText(joint.at("lsml.thresholds")), "quantiles");
        // As a run of 0.1.0 has them.
        Settings stored = paper;
        for (const char* key : {"lsml.thresholds", "lsml.positive_share", "lsml.negative_share"}) {
            stored.erase(key);
        }
        QVERIFY(resolveExperiment(cli_.workspace, stored) == paper);
        QVERIFY(resolveExperiment(cli_.workspace, departuresFromDefaults(cli_.workspace, stored)) == paper);
    }

    void aTrialThatWasKilledIsStillToDo() {
        const Sweep sweep = planOf({{"method", "xe"}}, {{"tune.trials", 2}});
        recordFailure(sweep, sweep.runs[0].name, std::string(slurmJobEnd) + " 7_0 ended as TIMEOUT");
        recordFailure(sweep, sweep.runs[1].name, "the loss is not finite");
        const TuningResult tuning = readTuning(cli_.workspace, sweep, {});
        QVERIFY(tuning.trials[0].state == TrialState::Waiting &&
                tuning.trials[1].state == TrialState::Failed);
        fs::remove_all(sweep.folder);
    }

    void itSelectsOnTheSourcesAndStopsPoorTrials() {
        QCOMPARE(search("3").at("trials").size(), 3U);
        const Json result = search("7");
        QCOMPARE(runNames(cli_.workspace).size(), 7U);
        double lowest = INFINITY;
        Json best;
        std::size_t stopped = 0;
        for (const Json& trial : result.at("trials")) {
            const Run run = runOf(trial);
            QVERIFY(!fs::exists(run.folder() / "evaluations"));
            const Event last = EventReader(run.eventsFile()).readNew().events.back();
            VERIFY_NEAR(trial.at("score"), last.values.at("val/loss"), 1e-9);
            QCOMPARE(last.step, trial.at("state") == "finished" ? 20 : 10);
            stopped += trial.at("state") == "stopped early" ? 1 : 0;
            if (trial.at("state") == "finished" && trial.at("score") < lowest) {
                lowest = trial.at("score");
                best = trial.at("settings");
            }
        }
        QVERIFY(stopped > 0);
        QVERIFY(result.at("best") == best && result.at("oracle") == false);
        // Going on leaves a stopped trial stopped.
        QVERIFY(cli_.json({"tune", "--name", "search"}).at("trials") == result.at("trials"));
        VERIFY_CONTAINS(cli_.run({"report", "search", "--format", "csv"}).out,
                        "stopped early,false,false,10,");
        VERIFY_CONTAINS(cli_.run({"report", "search", "--format", "latex"}).out, "& best &");
    }

    void itsBestSettingsFeedASweep() {
        const Json best = search("7").at("best");
        cli_.json({"sweep", "--name", "fed", "--targets", "target,a", "--methods", "xe,cl", "--tuned",
                   "search", "--set", "transformer.dropout=0.07"});
        const Json report = cli_.json({"report", "fed"});
        for (const Json& row : report.at("rows")) {
            const Settings settings = Run::open(cli_.workspace, row.at("runs")[0]).settings();
            QCOMPARE(std::get<double>(settings.at("train.rate")) == best.at("train.rate"),
                     row.at("method") == "xe");
            QCOMPARE(std::get<double>(settings.at("transformer.dropout")), 0.07);
            // The tuning was scored on a.
            QCOMPARE(row.at("oracle") == true, row.at("target") == "a");
        }
        VERIFY_CONTAINS(cli_.run({"sweep", "--name", "again", "--tuned", "fed"}).err, "no tuning");
        VERIFY_CONTAINS(cli_.run({"tune", "--name", "fed"}).err, "is a sweep");
        saveSweep(planOf({}));
        VERIFY_CONTAINS(cli_.run({"sweep", "--name", "again", "--tuned", "plan"}).err, "is not done");
    }

    void aLeftOutSourceScoresAndNeitherItNorTheTargetTrains() {
        const Json result = cli_.json({"tune", "--name", "left", "--method", "xe", "--trials", "2",
                                       "--leave-out", "b", "--split", "all"});
        QVERIFY(result.at("target") == "target" && result.at("oracle") == false);
        for (const Json& trial : result.at("trials")) {
            QCOMPARE(trainedDomains(runOf(trial)), std::vector<std::string>{"a"});
            QVERIFY(!runOf(trial).splits().contains("target"));
            VERIFY_NEAR(trial.at("score"),
                        cli_.json({"evaluate", trial.at("run"), "--domain", "b", "--split", "all"})
                            .at("corpus")
                            .at("CIDEr"),
                        1e-9);
        }
        VERIFY_CONTAINS(cli_.run({"tune", "--name", "left", "--leave-out", "target"}).err,
                        "one of the sources");
    }

    void theTargetScoresOnlyAsOracle() {
        VERIFY_CONTAINS(cli_.run({"tune", "--name", "own", "--method", "finetune"}).err,
                        "tune.select=oracle");
        const CliResult result =
            cli_.run({"tune", "--name", "own", "--method", "xe", "--trials", "1", "--select", "oracle"});
        VERIFY_CONTAINS(result.out, "Best (oracle):");
        cli_.json({"sweep", "--name", "flattered", "--methods", "xe", "--tuned", "own"});
        QVERIFY(cli_.json({"report", "flattered"}).at("rows")[0].at("oracle") == true);
    }

    void theMedianRuleOnAWorkedExample() {
        const std::vector<ValidationCurve> others{
            {{10, 1}, {20, 1}, {60, 1}}, {{10, 2}, {20, 2}, {60, 2}}, {{10, 9}, {20, 9}, {60, 9}}, {{10, 9}}};
        QVERIFY(isBehind({{20, 1.9}}, others, 60));
        QVERIFY(!isBehind({{20, 2}}, others, 60));
        QVERIFY(!isBehind({{10, 0}}, others, 60));
        QVERIFY(!isBehind({{60, 0}}, others, 60));
        QVERIFY(!isBehind({{20, 0}}, {others[0], others[1], others[3]}, 60));
    }
};

CROSSCAP_TEST(TuneTest)

} // namespace crosscap::test

#include "tune_test.moc"

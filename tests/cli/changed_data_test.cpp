#include "cli_workspace.h"
#include "evaluation/evaluation.h"
#include "training/training.h"

namespace crosscap::test {

class ChangedDataTest : public QObject {
    Q_OBJECT

    static Json sweep(const CliWorkspace& cli, const std::string& seeds) {
        return cli
            .json({"sweep", "--name", "study", "--targets", "target", "--methods", "xe", "--seeds", seeds})
            .at("runs");
    }

    static double reported(const CliWorkspace& cli) {
        return cli.json({"report", "study"}).at("rows").at(0).at("ROUGE_L").at("mean");
    }

private Q_SLOTS:
    void editedReferencesRenewEveryScore() {
        const CliWorkspace cli;
        const Json runs = sweep(cli, "2");
        const double before = reported(cli);
        extendCaptions(cli.dataOf("target"), "test", "a a a the the on on and and");
        const Json compared = cli.json({"compare", runs[0], runs[0]});
        const double after = reported(cli);
        QVERIFY(after != before);

        const auto fresh = [&](const Json& run) {
            return cli.json({"evaluate", run}).at("corpus").at("ROUGE_L").get<double>();
        };
        VERIFY_NEAR(compared.at("first").at("ROUGE_L"), fresh(runs[0]), 1e-12);
        VERIFY_NEAR(after, (fresh(runs[0]) + fresh(runs[1])) / 2, 1e-12);
        QCOMPARE(sweep(cli, "2").dump(), runs.dump());
    }

    void aStoredScoreKnowsItsPicturesAndCheckpoint() {
        const CliWorkspace cli;
        for (const char* seed : {"1", "2"}) {
            cli.json({"train", "--name", seed, "--method", "xe", "--seed", seed, "--set",
                      "validation.select=last"});
        }
        const Run run = Run::open(cli.workspace, "1");
        const auto holdsAfter = [&](const std::function<void()>& change) {
            evaluate(cli.workspace, run, {}, {});
            change();
            DataSurvey survey(cli.workspace);
            return findEvaluation(survey, run, {}).has_value();
        };
        const std::vector<fs::path> scored = picturesOf(cli.dataOf("target"), "test");
        QVERIFY(holdsAfter([&] { copyPicture(scored[0], scored[0]); }));
        QVERIFY(!holdsAfter([&] { copyPicture(scored[1], scored[0]); }));
        QVERIFY(!holdsAfter([&] { extendCaptions(cli.dataOf("target"), "train", "for the control"); }));
        QVERIFY(!holdsAfter([&] {
            writeFileAtomically(run.weightsFile(20), readFile(Run::open(cli.workspace, "2").weightsFile(20)));
        }));
        QVERIFY(holdsAfter([&] { fs::remove_all(run.checkpointFolder()); }));
    }

    void aSweepNeverMixesRunsOfOtherTrainingData() {
        const CliWorkspace cli;
        const Json first = sweep(cli, "1");
        const std::string original = readFile(cli.dataOf("a") / "dataset.json");
        extendCaptions(cli.dataOf("a"), "train", "indeed");
        const Json stale = cli.json({"report", "study"});
        QVERIFY(stale.at("rows").empty());
        VERIFY_CONTAINS(stale.at("notes").dump(), "has changed");
        const auto planned = [&](std::vector<std::string> arguments) {
            arguments.insert(arguments.begin(), {"sweep", "--dry-run"});
            return cli.json(arguments).at("runs").at(0);
        };
        const std::vector<std::string> reusing{"--name",    "other", "--targets", "target",
                                               "--methods", "xe",    "--reuse"};
        QVERIFY(planned({"--name", "study"}) != first[0] && planned(reusing) != first[0]);

        const Json second = sweep(cli, "2");
        QVERIFY(second[0] != first[0]);
        QCOMPARE(cli.json({"report", "study"}).at("rows").at(0).at("runs").dump(), second.dump());
        const std::string mixed = first[0].get<std::string>() + ',' + second[1].get<std::string>();
        VERIFY_CONTAINS(cli.run({"compare", mixed, second[0]}).err, "no seeds of one experiment");

        writeFileAtomically(cli.dataOf("a") / "dataset.json", original);
        QVERIFY(planned({"--name", "study"}) == first[0] && planned(reusing) == first[0]);
    }

    void scoresOutliveTheirData() {
        const CliWorkspace cli;
        sweep(cli, "1");
        const double before = reported(cli);
        fs::remove_all(cli.workspace.folder() / "data");
        QCOMPARE(reported(cli), before);
        VERIFY_CONTAINS(cli.run({"report", "study"}).out, "could not be checked");
    }

    void replacedPicturesAreNotResumed() {
        const CliWorkspace cli;
        std::stop_source source;
        const Job stopping{source.get_token(), [&](const Progress& progress) {
                               if (progress.task.starts_with("Training")) {
                                   source.request_stop();
                               }
                           }};
        train(cli.workspace, "run", {{"method", "xe"}}, stopping);
        const std::vector<fs::path> trained = picturesOf(cli.dataOf("a"), "train");
        const std::string original = readFile(trained[0]);
        copyPicture(trained[1], trained[0]);
        const CliResult refused = cli.run({"resume", "run"});
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.err, "have changed");
        writeFileAtomically(trained[0], original);
        QCOMPARE(cli.json({"resume", "run"}).at("resumed_from").get<int>(), 1);
    }

    void whatIsDamagedIsDerivedAgain() {
        const CliWorkspace cli;
        const Json runs = sweep(cli, "1");
        const double before = reported(cli);
        const fs::path run = cli.workspace.runsFolder() / runs[0].get<std::string>();
        const fs::path folder = cli.workspace.folder() / "sweeps/study";
        for (const fs::path& file :
             {run / "evaluations/target-test/evaluation.json", run / "inputs.json", folder / "sweep.json"}) {
            fs::resize_file(file, 20);
        }
        writeFileAtomically(folder / "failures" / (run.filename().string() + ".json"), "{");
        QCOMPARE(sweep(cli, "1").dump(), runs.dump());
        QCOMPARE(reported(cli), before);
        fs::resize_file(run / "evaluations/target-test/evaluation.json", 0);
        QCOMPARE(reported(cli), before);
    }
};

CROSSCAP_TEST(ChangedDataTest)

} // namespace crosscap::test

#include "changed_data_test.moc"

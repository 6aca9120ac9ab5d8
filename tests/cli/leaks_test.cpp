#include "cli_workspace.h"
#include "evaluation/evaluation.h"

namespace crosscap::test {

class LeaksTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void trainingLeavesOutCopiesAndSaysHowMany() {
        const CliWorkspace cli;
        const std::vector<fs::path> trained = picturesOf(cli.dataOf("a"), "train");
        copyPicture(picturesOf(cli.dataOf("target"), "test").at(0), trained[0]);
        copyPicture(picturesOf(cli.dataOf("target"), "train").at(0), trained[1], "retouched");
        copyPicture(picturesOf(cli.dataOf("a"), "test").at(0), trained[2]);
        copyPicture(picturesOf(cli.dataOf("b"), "val").at(0), trained[3], "retouched");
        copyPicture(picturesOf(cli.dataOf("target"), "test").at(1),
                    picturesOf(cli.dataOf("target"), "train").at(1));

        const CliResult result = cli.run({"train", "--name", "run", "--method", "finetune", "--json"});
        QVERIFY2(result.status == 0, result.err.c_str());
        QCOMPARE(result.json().at("left_out").dump(), R"({"a":4,"target":1})");
        VERIFY_CONTAINS(result.err, "4 images of a are left out of training");
        const std::vector<std::string> ids = Run::open(cli.workspace, "run").splits().at("a").train;
        QCOMPARE(ids.size(), trained.size() - 4);
        QCOMPARE(ids.front(), trained[4].stem().string());
        QCOMPARE(cli.json({"evaluate", "run"}).at("images").get<std::size_t>(),
                 picturesOf(cli.dataOf("target"), "test").size());
    }

    void aSourceThatIsTheTargetGivesNothing() {
        const CliWorkspace cli;
        cli.json({"add", "twin", cli.dataOf("target")});
        const CliResult alone = cli.run({"train", "--name", "alone", "--method", "xe", "--sources", "twin"});
        QCOMPARE(alone.status, 2);
        VERIFY_CONTAINS(alone.err, "nothing to train on");
        QVERIFY(runNames(cli.workspace).empty());

        cli.json({"train", "--name", "beside", "--method", "xe", "--sources", "twin,a"});
        QVERIFY(Run::open(cli.workspace, "beside").splits().at("twin").train.empty());
    }

    void scenesThatAreMerelyAlikeStay() {
        const Scratch scratch;
        Workspace::createSample(scratch.path(), {});
        const Json audit = runCli({"-C", scratch.path(), "leaks", "--json"}).json();
        QCOMPARE(audit.at("compared").get<int>(), 2000);
        QVERIFY2(audit.at("leaks").size() <= 2, audit.dump().c_str());
    }

    void noScoreIsOnPicturesThatAnEarlierRunTrainedOn() {
        const CliWorkspace cli;
        cli.json({"train", "--name", "first", "--method", "xe", "--sources", "a"});
        cli.json({"train", "--name", "then", "--method", "xe", "--sources", "b", "--from", "first"});
        fs::remove_all(cli.workspace.runsFolder() / "first");
        cli.json({"add", "renamed", cli.dataOf("a")});
        const std::size_t trained = picturesOf(cli.dataOf("a"), "train").size();
        for (const char* domain : {"a", "renamed"}) {
            const Json all = cli.json({"evaluate", "then", "--domain", domain, "--split", "all"});
            QCOMPARE(all.at("images").get<std::size_t>(), 30 - trained);
            VERIFY_CONTAINS(all.at("notes").dump(), "pictures that were trained on: 24 images");
        }

        std::vector<DomainImage> images(30, {cli.workspace.domain("a")});
        for (std::size_t index = 0; index < images.size(); ++index) {
            images[index].index = index;
        }
        const Evaluation picked =
            evaluateImages(cli.workspace, Run::open(cli.workspace, "then"), images, {}, {});
        QCOMPARE(picked.unscored.size(), trained);
        QCOMPARE(picked.sheet.size(), 30 - trained);
    }

    void aTableOfAllImagesHoldsNoneThatARunTrainedOn() {
        const CliWorkspace cli;
        cli.json({"sweep", "--name", "all", "--targets", "target,a", "--methods", "xe,finetune", "--split",
                  "all", "--oracle", "a", "--jobs", "2"});
        const Json report = cli.json({"report", "all"});
        QCOMPARE(report.at("rows").size(), 4U);
        for (const Json& row : report.at("rows")) {
            QCOMPARE(row.at("images").get<int>(), 6);
            QCOMPARE(row.at("upper_bound").get<bool>(), row.at("method") == "finetune");
        }
        VERIFY_CONTAINS(report.at("notes").dump(), "pictures that were trained on: 24 images");
        QVERIFY(report.at("averages").at(1).at("upper_bound") == true &&
                report.at("averages").at(1).at("oracle") == true);

        for (const char* format : {"text", "markdown", "latex"}) {
            const std::string table = cli.run({"report", "all", "--format", format}).out;
            VERIFY_CONTAINS(table, "finetune, greedy (upper bound) (oracle)");
            VERIFY_CONTAINS(table, "a (synthetic) (oracle)");
        }
        const QStringList csv =
            QString::fromStdString(cli.run({"report", "all", "--format", "csv"}).out).split('\n');
        const auto fromEnd = csv[0].split(',').indexOf("upper_bound") - csv[0].split(',').size();
        const auto upperBoundOf = [&](int row) { return QString(csv[row]).section(',', fromEnd, fromEnd); };
        QVERIFY(upperBoundOf(1) == "false" && upperBoundOf(2) == "true");
        const auto runOf = [&](int row) {
            return report.at("rows").at(row).at("runs").at(0).get<std::string>();
        };
        VERIFY_CONTAINS(cli.run({"compare", runOf(1), runOf(0)}).out, "(upper bound) against");
    }
};

CROSSCAP_TEST(LeaksTest)

} // namespace crosscap::test

#include "leaks_test.moc"

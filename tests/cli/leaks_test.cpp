#include "cli_workspace.h"
#include "evaluation/evaluation.h"
#include "support/strings.h"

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

    void aStartThatSawTheTargetUnderAnotherNameIsRefused() {
        const CliWorkspace cli;
        cli.json({"add", "twin", cli.dataOf("target")});
        cli.json({"train", "--name", "tuned", "--method", "finetune", "--target", "twin", "--sources", "a"});
        const CliResult result =
            cli.run({"train", "--name", "next", "--method", "xe", "--from", "tuned", "--target", "target"});
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.err, "has trained on pairs of twin");
        COMPARE_JSON(cli.json({"evaluate", "tuned", "--domain", "target"}).at("target_gave"), "pairs");
        COMPARE_JSON(cli.json({"evaluate", "tuned", "--domain", "b"}).at("target_gave"), "nothing");
    }

    void settingsChosenOnTheTargetUnderAnotherNameAreAnOracles() {
        const CliWorkspace cli;
        cli.json({"add", "twin", cli.dataOf("target")});
        cli.json({"tune", "--name", "search", "--method", "xe", "--target", "twin", "--sources", "a",
                  "--trials", "1", "--select", "oracle"});
        cli.json({"sweep", "--name", "grid", "--targets", "target,b", "--sources", "a", "--methods", "xe",
                  "--tuned", "search"});
        const Json rows = cli.json({"report", "grid"}).at("rows");
        QVERIFY(rows.at(0).at("oracle") == true && rows.at(1).at("oracle") == false);
    }

    void rowsCompeteOnlyWithThoseThatSawTheSame() {
        const CliWorkspace cli;
        const Domain& target = *cli.workspace.domain("target");
        for (const bool leaks : {false, true}) {
            const std::string name = leaks ? "leaky" : "fair";
            std::string sentences;
            for (const Item& item : target.items) {
                sentences += leaks || item.split == Split::Train ? joined(item.captions, "\n") + '\n' : "";
            }
            cli.json({"add", name, cli.scratch.write(name + "/sentences.txt", sentences)});
            cli.json({"train", "--name", name, "--method", "target-retrieval", "--target", name, "--set",
                      "encoder.image=" + tinyModel("siglip").string()});
            const Json scored = cli.json({"evaluate", name, "--domain", "target"});
            QCOMPARE(scored.at("references_in_training") == 3 * target.items.back().captions.size(), leaks);
        }
        for (const char* method : {"finetune", "lsml", "xe"}) {
            cli.json({"train", "--name", method, "--method", method});
            cli.json({"evaluate", method});
        }
        const Json rows = cli.json({"report"}).at("rows");
        std::string groups;
        for (const Json& row : rows) {
            groups += row.at("target_gave").get<std::string>() + (row.contains("test") ? " tested, " : ", ");
        }
        QCOMPARE(groups, "nothing tested, nothing, unpaired, pairs, references, ");
        for (const char* format : {"text", "markdown", "latex"}) {
            VERIFY_CONTAINS(cli.run({"report", "--format", format, "--columns", "CIDEr"}).out,
                            "target (synthetic): saw the references");
        }
        VERIFY_CONTAINS(cli.run({"report", "--format", "csv"}).out, ",references\n");
        VERIFY_CONTAINS(cli.run({"compare", "finetune", "xe"}).out, "(saw pairs; unseen)");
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

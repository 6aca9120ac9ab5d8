// tests/fixtures/release-0.1.0 is a workspace as that release left it. It is never regenerated.
#include "cli_workspace.h"
#include "harness/edited_data.h"
#include "harness/harness.h"
#include "sweeps/sweep.h"
#include "training/experiment.h"

namespace crosscap::test {

class ReleaseWorkspaceTest : public QObject {
    Q_OBJECT

    const fs::path fixture_ = sourceFolder() / "tests/fixtures/release-0.1.0";
    std::optional<Scratch> scratch_;

    Json json(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"-C", scratch_->path(), "--json"});
        return jsonOfSuccess(runCli(arguments));
    }

    Json storedScores(const std::string& run) const {
        return readJsonFile(fixture_ / "runs" / run / "evaluations/linen-test/evaluation.json").at("corpus");
    }

    void replaceIn(const std::string& file, const char* before, const char* after) const {
        scratch_->write(
            file, QByteArray::fromStdString(readFile(*scratch_ / file)).replace(before, after).toStdString());
    }

private Q_SLOTS:
    void initTestCase() { qputenv("CROSSCAP_PARAPHRASES", "none"); }
    void init() { fs::copy(fixture_, scratch_.emplace().path(), fs::copy_options::recursive); }

    void itsTableKeepsItsLetters() {
        const std::string caption =
            Workspace::open(scratch_->path()).domain("chalk")->items.at(0).captions.at(0);
        VERIFY_CONTAINS(caption, "– à la “café”");
    }

    void itsDomainsGetRecipesThatReadTheSame() {
        const std::vector<std::string> before = textsOf(*Workspace::open(scratch_->path()).domain("chalk"));
        VERIFY_CONTAINS(readFile(*scratch_ / "crosscap.toml"), "captions = [\"caption\"]");
        QCOMPARE(textsOf(*Workspace::open(scratch_->path()).domain("chalk")), before);
    }

    void itKeepsItsImageEncoderAndThePapersToo() {
        replaceIn("crosscap.toml", "encoder.image", "# encoder.image");
        const auto encoderOf = [](const Workspace& workspace, const char* preset) {
            const std::vector<SettingSpec> specs = draftExperiment(workspace, {{"preset", preset}}).specs;
            return settingText(findSetting(specs, "encoder.image").defaultValue);
        };
        for (const char* domain : {"chalk", "linen"}) { // the first rewrites the file
            const Workspace workspace = Workspace::open(scratch_->path());
            QCOMPARE(encoderOf(workspace, "small"), "microsoft/resnet-50");
            QCOMPARE(encoderOf(workspace, "paper"), "microsoft/resnet-101");
            QCOMPARE(workspaceEncoders(workspace).image, "microsoft/resnet-50");
            workspace.domain(domain);
        }
        QCOMPARE(workspaceEncoders(Workspace::create(*scratch_ / "new")).image, usualImageEncoder);
        QCOMPARE(settingText(draftExperiment(Workspace::open(scratch_->path()), {}).settings.at("model")),
                 "transformer");
    }

    void itsRunsScoreAsTheyDid() {
        for (const char* run : {"finished", "adapted", "imported"}) {
            const Json scores = json({"evaluate", run}).at("corpus");
            const Json stored = storedScores(run);
            for (const auto& [key, value] : stored.items()) {
                VERIFY_NEAR(scores.at(key), value, 1e-9);
            }
        }
        QCOMPARE(json({"evaluate", "adapted", "--decoder", "planning"}).at("images").get<int>(), 3);
    }

    void itsStoppedRunResumesOnItsSplits() {
        const Json resumed = json({"resume", "stopped"});
        QVERIFY(resumed.at("resumed_from") == 3 && resumed.at("steps") == 300);
        QCOMPARE(readFile(*scratch_ / "runs/stopped/splits.json"),
                 readFile(fixture_ / "runs/stopped/splits.json"));
        QCOMPARE(json({"evaluate", "stopped"}).at("images").get<int>(), 3);
    }

    void itsSweepIsDoneAndCanGrow() {
        const Json rows = json({"report", "study"}).at("rows");
        QCOMPARE(rows.size(), 2U);
        Json runs = Json::array();
        for (const Json& row : rows) {
            runs.push_back(row.at("runs").at(0));
            VERIFY_NEAR(row.at("CIDEr").at("mean"), storedScores(runs.back()).at("CIDEr"), 1e-9);
        }
        QCOMPARE(json({"sweep", "--name", "study"}).at("runs").dump(), runs.dump());
        const auto grow = [&](const std::string& flag, const std::string& setting) {
            return json({"sweep", "--name", "study", "--targets", "linen", "--methods", "xe,lsml", "--steps",
                         "20", "--seeds", "2", flag, setting})
                .at("runs");
        };
        const Json changed = grow("--dry-run", "--set=lsml.margin=0.9");
        QVERIFY(changed[0] == runs[0] && changed[2] != runs[1]);
        const Json grown = grow("--quiet", "--set=lsml.thresholds=paper");
        QVERIFY(grown.size() == 4 && grown[0] == runs[0] && grown[2] == runs[1]);
    }

    void itsExperimentFileTrains() {
        QCOMPARE(json({"train", "plain.toml", "--name", "again"}).at("steps").get<int>(), 40);
    }

    void itsRetiredSettingsAreReadPast() {
        scratch_->write("experiments/old.toml",
                        "method = \"adversarial\"\n[adversarial]\ngrounding = 15\nword_prior = 1\n");
        const CliResult result =
            runCli({"-C", scratch_->path(), "train", "old.toml", "--name", "old", "--steps", "6"});
        QCOMPARE(result.status, 0);
        VERIFY_CONTAINS(result.err, "adversarial.grounding is ignored");
    }

    void itsPlanOfAnAdversarialRunIsTrainedOnce() {
        Json plan = readJsonFile(*scratch_ / "sweeps/study/sweep.json");
        plan["runs"][0]["settings"] = readJsonFile(*scratch_ / "runs/adapted/run.json").at("settings");
        scratch_->write("sweeps/study/sweep.json", toJsonText(plan));
        fs::remove_all(*scratch_ / "runs" / plan["runs"][0]["name"].get<std::string>());
        const Json runs = json({"sweep", "--name", "study"}).at("runs");
        QCOMPARE(json({"sweep", "--name", "study"}).at("runs").dump(), runs.dump());
        QCOMPARE(json({"report", "study"}).at("rows").size(), 2U);
    }

    void itsScoresNeedNoWeights() {
        const Sweep sweep = openSweep(Workspace::open(scratch_->path()), "study");
        for (const SweepRun& run : sweep.runs) {
            fs::remove_all(*scratch_ / "runs" / run.name / "checkpoints");
        }
        QCOMPARE(json({"report", "study"}).at("rows").size(), 2U);
    }

    void editsBeforeTheUpgradeAreNoticed() {
        replaceIn("data/linen/captions.csv", "square", "box");
        const Json row = json({"report", "study"}).at("rows").at(0);
        QVERIFY(row.at("ROUGE_L").at("mean") != storedScores(row.at("runs").at(0)).at("ROUGE_L"));

        init();
        replaceIn("data/paper/captions.csv", "square", "box");
        QVERIFY(json({"report", "study"}).at("rows").empty());
    }

    void whatItsRunsTrainedOnIsNotScored() {
        copyPicture(*scratch_ / "data/paper/images/paper_0000.jpg",
                    *scratch_ / "data/linen/images/linen_0009.jpg");
        QCOMPARE(json({"report", "study"}).at("rows").at(0).at("images").get<int>(), 2);
        // They may stand, but no run that leaves the copy out may join them.
        const std::string first = json({"sweep", "--name", "study", "--dry-run"}).at("runs").at(0);
        QVERIFY(fs::exists(fixture_ / "runs" / first));
        QVERIFY(json({"sweep", "--name", "study", "--targets", "linen", "--methods", "xe", "--steps", "20",
                      "--seeds", "2", "--dry-run"})
                    .at("runs")
                    .at(0) != first);
    }
};

CROSSCAP_TEST(ReleaseWorkspaceTest)

} // namespace crosscap::test

#include "release_workspace_test.moc"

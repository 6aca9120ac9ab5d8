// tests/fixtures/release-f29671e is a workspace as that release left it. It is never regenerated.
#include "cli_workspace.h"
#include "support/strings.h"

namespace crosscap::test {

class SecondReleaseTest : public QObject {
    Q_OBJECT

    const fs::path fixture_ = sourceFolder() / "tests/fixtures/release-f29671e";
    std::optional<Scratch> scratch_;

    Json json(std::vector<std::string> arguments) const {
        arguments.emplace_back("--json");
        return jsonOfSuccess(runCli(arguments, "", scratch_->path()));
    }

    std::string reviewed(const std::string& name) const {
        std::vector<std::string> texts;
        const Json listed = json({"review", name}).at("captions");
        for (const Json& entry : listed) {
            texts.push_back(entry.at("origin").get<std::string>() + ": " +
                            entry.at("caption").get<std::string>());
        }
        return joined(texts, "|");
    }

    const std::string photos_ = "edited: the first, corrected|edited: the second, typed|accepted: a blue "
                                "circle on cloth, number 7|model: a red square on cloth, number 6";

private Q_SLOTS:
    void init() {
        fs::copy(fixture_, scratch_.emplace().path(), fs::copy_options::recursive);
        fs::create_directory_symlink(tinyModel(""), *scratch_ / "models");
        qputenv("CROSSCAP_PARAPHRASES", "none");
        qputenv("XDG_CONFIG_HOME", (*scratch_ / "config").c_str());
    }

    void itsRunsScoreAsTheyDid() {
        // The server's replies are stored, and its address was not given here, so nothing is sent.
        for (const char* run : {"plain", "pretrained", "retrieving", "adapted", "imported", "served"}) {
            const Json scores = json({"evaluate", run, "--domain", "linen"}).at("corpus");
            const Json stored =
                readJsonFile(fixture_ / "runs" / run / "evaluations/linen-test/evaluation.json").at("corpus");
            for (const auto& [key, value] : stored.items()) {
                VERIFY_NEAR(scores.at(key), value, 1e-9);
            }
        }
    }

    void itsRunsGetTheirPlans() {
        const Workspace workspace = Workspace::open(scratch_->path());
        const auto planOf = [&](const char* run) { return Run::open(workspace, run).plan(); };
        QVERIFY(planOf("plain").trains() && planOf("plain").usesSources && !planOf("plain").unpairedTarget);
        QVERIFY(planOf("adapted").protocol == Protocol::Adaptation && planOf("adapted").pseudoPairs);
        QVERIFY(planOf("retrieving").kind == RunKind::Retrieval && planOf("retrieving").store.sentences > 0);
        QVERIFY(planOf("imported").kind == RunKind::Imported && planOf("served").kind == RunKind::Server);
        Json states;
        const Json runs = json({"runs"}).at("runs");
        for (const Json& run : runs) {
            states[run.at("run").get<std::string>()] = run.at("state");
        }
        QVERIFY(states["plain"] == "finished" && states["imported"] == "imported" &&
                states["served"] == "server");

        json({"train", "--name", "new", "--method", "dcc", "--target", "linen", "--steps", "3"});
        COMPARE_JSON(readJsonFile(*scratch_ / "runs/new/run.json").at("plan").at("protocol"), "adaptation");
    }

    void itsStoredScoresAreGroupedByWhatTheirRunsSaw() {
        Json groups;
        const Json rows = json({"report"}).at("rows");
        for (const Json& row : rows) {
            groups[row.at("runs").at(0).get<std::string>()] = row.at("target_gave");
        }
        COMPARE_JSON(groups, (Json{{"plain", "nothing"},
                                   {"pretrained", "nothing"},
                                   {"served", "nothing"},
                                   {"adapted", "unpaired"},
                                   {"retrieving", "unpaired"},
                                   {"leaky", "pairs"},
                                   {"imported", "unknown"}}));
    }

    void itsStoppedRunResumes() {
        const Json resumed = json({"resume", "stopped"});
        QVERIFY(resumed.at("resumed_from") == 502 && resumed.at("steps") == 1500);
    }

    void itsDomainKeepsItsPicturesUntilItIsAddedAgain() {
        const auto has = [&](const std::string& id) {
            return std::ranges::count(Workspace::open(scratch_->path()).domain("loose")->items, id,
                                      &Item::id) > 0;
        };
        QVERIFY(has("SYNOPHOTO_THUMB_SM") && !has("big"));
        json({"add", "loose", "data/loose", "--replace"});
        QVERIFY(!has("SYNOPHOTO_THUMB_SM") && has("big"));
    }

    void itsTuningIsDone() {
        COMPARE_JSON(json({"report", "tuning"}).at("best").at("train.rate"), 0.01);
        QCOMPARE(json({"sweep", "--name", "next", "--targets", "linen", "--methods", "xe", "--tuned",
                       "tuning", "--dry-run"})
                     .at("runs")
                     .size(),
                 1U);
    }

    void itsCorrectionsAreTiedToTheirPictures() {
        QCOMPARE(reviewed("photos"), photos_);
        QVERIFY(reviewed("linen").starts_with("edited: a mended caption of the data set|data: "));
        std::string retouched = readFile(*scratch_ / "photos/2.jpg");
        ++retouched.at(15); // its resolution, so its size stays
        scratch_->write("photos/2.jpg", retouched);
        VERIFY_CONTAINS(reviewed("photos"), "corrected|none: |accepted");
    }

    void itsCorrectionsFollowPicturesThatMovedBeforeTheUpgrade() {
        for (int number = 4; number > 0; --number) {
            fs::rename(*scratch_ / "photos" / (std::to_string(number) + ".jpg"),
                       *scratch_ / "photos" / (std::to_string(number + 1) + ".jpg"));
        }
        fs::rename(*scratch_ / "photos", *scratch_ / "holiday");
        QCOMPARE(reviewed("holiday"), photos_);
    }

    void itsSavedFileIsKept() {
        COMPARE_JSON(json({"caption", "served", "photos", "-o", "photos.csv"}).at("skipped"), 4);
        QCOMPARE(textsOf(importData({*scratch_ / "photos.csv"}).domain),
                 textsOf(importData({fixture_ / "photos.csv"}).domain));
    }
};

CROSSCAP_TEST(SecondReleaseTest)

} // namespace crosscap::test

#include "second_release_test.moc"

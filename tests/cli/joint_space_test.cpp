// Retrieval, search, coverage and scores without references, on a SigLIP with random weights.
#include "arrays/safetensors.h"
#include "cli_workspace.h"
#include "features/joint_space.h"
#include "runs/run.h"
#include "workspace/data_survey.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

struct JointWorkspace : CliWorkspace {
    JointWorkspace() {
        const fs::path file = workspace.folder() / "crosscap.toml";
        std::string text = readFile(file);
        const std::string builtin = "builtin-patches";
        writeFileAtomically(file, text.replace(text.find(builtin), builtin.size(), tinyModel("siglip")));
        workspace = Workspace::open(workspace.folder());
    }

    /// The captions of the images in one part of a domain, under that run's split.
    std::set<std::string> captionsOf(const std::string& run, const std::string& domain,
                                     std::vector<std::string> SplitIds::* part) const {
        std::set<std::string> texts;
        const std::shared_ptr<const Domain> data = workspace.domain(domain);
        for (const std::size_t item : itemsOf(*data, Run::open(workspace, run).splits().at(domain).*part)) {
            texts.insert(data->items[item].captions.begin(), data->items[item].captions.end());
        }
        return texts;
    }

    std::set<std::string> storedSentences(const std::string& run) const {
        std::set<std::string> texts;
        const Json description =
            parseJson(SafetensorsFile(Run::open(workspace, run).weightsFile(1)).metadata().at("crosscap"));
        for (const Json& sentence : description.at("sentences")) {
            texts.insert(sentence.at("text"));
        }
        return texts;
    }
};

} // namespace

class JointSpaceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aStoreHoldsOnlyWhatItsProtocolAllows() {
        const JointWorkspace cli;
        cli.json({"train", "--name", "general", "--method", "retrieval", "--sources", "a"});
        QVERIFY(cli.storedSentences("general") == cli.captionsOf("general", "a", &SplitIds::train));
        cli.json({"train", "--name", "adapted", "--method", "target-retrieval"});
        QVERIFY(cli.storedSentences("adapted") == cli.captionsOf("adapted", "target", &SplitIds::train));
        COMPARE_JSON(cli.json({"train", "--name", "capped", "--method", "retrieval", "--set",
                               "retrieval.sentences=7"})["sentences"],
                     7);
    }

    void aPictureNeverRetrievesItsOwnCaptions() {
        const JointWorkspace cli;
        const Item& own = cli.workspace.domain("a")->items.front();
        const Item& other = cli.workspace.domain("a")->items.back();
        cli.scratch.write("two/own.png", readFile(own.file));
        cli.scratch.write("two/other.png", readFile(other.file));
        cli.scratch.write(
            "two/captions.csv",
            "image,caption,split\nown.png,a dog runs,train\nother.png,\"A red bird, café\",train\n");
        cli.json({"add", "two", cli.scratch / "two"});
        cli.json({"train", "--name", "run", "--method", "retrieval", "--sources", "two", "--set",
                  "split.val=0", "--set", "split.test=0"});
        const Json captions = cli.json({"caption", "run", own.file, other.file})["captions"];
        COMPARE_JSON(captions[0]["caption"], "A red bird, café");
        COMPARE_JSON(captions[1]["caption"], "a dog runs");
    }

    void theCaptionIsTheOneThatItsNeighboursAgreeOn() {
        const JointWorkspace cli;
        cli.scratch.write(
            "text/sentences.txt",
            "a small red circle\na small red square\nsmall red circle there\nzebras graze\nthe night sky\n");
        cli.json({"add", "text", cli.scratch / "text"});
        cli.json({"train", "--name", "run", "--method", "target-retrieval", "--target", "text", "--set",
                  "retrieval.temperature=10"});
        COMPARE_JSON(cli.json({"caption", "run",
                               cli.workspace.domain("a")->items.front().file})["captions"][0]["caption"],
                     "a small red circle");
    }

    void aRetrievalRunIsARunLikeAnyOther() {
        const JointWorkspace cli;
        cli.json({"sweep", "--name", "both", "--targets", "target", "--methods",
                  "xe,retrieval,target-retrieval", "--seeds", "1"});
        const Json report = cli.json({"report", "both"});
        QCOMPARE(report["rows"].size(), 3U);
        for (const Json& row : report["rows"]) {
            COMPARE_JSON(row["label"], row["method"]);
            COMPARE_JSON(row["pretrained"], Json::array({tinyModel("siglip")}));
        }
        const auto isCaveat = [](const std::string& note) {
            return note.find("may have seen") != std::string::npos;
        };
        QCOMPARE(std::ranges::count_if(report["notes"].get<std::vector<std::string>>(), isCaveat), 1);

        const std::string name = report["rows"][1]["runs"][0];
        const fs::path store = Run::open(cli.workspace, name).weightsFile(1);
        const std::string whole = readFile(store);
        writeFileAtomically(store, whole.substr(0, whole.size() / 2));
        cli.json({"resume", name});
        QVERIFY(readFile(store) == whole);
        VERIFY_CONTAINS(cli.run({"train", "--name", "next", "--from", name}).err, "no model to start from");
    }

    void anUnpairedTargetIsScoredWithoutReferences() {
        const JointWorkspace cli;
        addUnpaired(cli.workspace, "loose", "target");
        VERIFY_CONTAINS(cli.run({"domains"}).out, "30 sentences");
        VERIFY_CONTAINS(cli.run({"train", "--name", "bad", "--sources", "a,loose"}).err,
                        "cannot be a source");
        cli.json({"train", "--name", "plain", "--target", "b", "--steps", "2"});
        cli.json({"train", "--name", "run", "--method", "target-retrieval", "--target", "loose"});
        const Json scores = cli.json({"evaluate", "run"});
        QCOMPARE(scores["corpus"].size(), 1U);
        QVERIFY(scores["controls"]["shuffled"].contains("ImageText") &&
                scores["controls"]["constant"].contains("ImageText"));
        COMPARE_JSON(scores["image_text"]["used_by_run"], true);
        VERIFY_CONTAINS(cli.run({"evaluate", "run"}).out, "ImageText (own encoder)");
        COMPARE_JSON(
            cli.json({"evaluate", "run", "--encoder", tinyModel("clip")})["image_text"]["used_by_run"],
            false);
        QVERIFY(cli.json({"compare", "run", "run"})["differences"].contains("ImageText"));
    }

    void imageTextFollowsClipScoresFormulas_data() {
        QTest::addColumn<double>("scale");
        QTest::addColumn<double>("floor");
        QTest::addColumn<bool>("positive");
        QTest::newRow("siglip") << 0.25 * std::exp(2) / 3 << -6 / std::exp(2) << true;
        QTest::newRow("clip") << 2.5 << 0.0 << false; // its random cosines are below the floor
    }

    void imageTextFollowsClipScoresFormulas() {
        QFETCH(const double, scale);
        QFETCH(const double, floor);
        QFETCH(const bool, positive);
        const JointWorkspace cli;
        const fs::path model = tinyModel(QTest::currentDataTag());
        JointSpace space({.image = model}, cli.workspace.cacheFolder(), {});
        const auto picture = space.pictures({.items = {{.file = tinyModel("picture.png")}}}, {}, {});
        const std::vector<std::string> references{"a dog runs", "two red cats"};
        Json images = Json::array();
        Json annotations = Json::array();
        Json results = Json::array();
        for (const char* caption : {"dog", "x y z", "a b c d e f g", "runs, runs!", "7", "the un runs red"}) {
            const std::string name = std::to_string(results.size()) + ".png";
            cli.scratch.write("pictures/" + name, readFile(tinyModel("picture.png")));
            images.push_back({{"id", 50 + results.size()}, {"file_name", name}});
            for (const std::string& reference : references) {
                annotations.push_back({{"image_id", 50 + results.size()}, {"caption", reference}});
            }
            results.push_back({{"image_id", 50 + results.size()}, {"caption", caption}});
        }
        const Json scored = cli.json(
            {"score", "--references",
             cli.scratch.write("r.json", Json{{"images", images}, {"annotations", annotations}}.dump()),
             "--results", cli.scratch.write("c.json", results.dump()), "--metrics", "image-text", "--encoder",
             model, "--images", cli.scratch / "pictures", "--per-image"});
        for (std::size_t image = 0; image < results.size(); ++image) {
            const std::vector<float> caption =
                space.query("A photo depicts " + results[image]["caption"].get<std::string>(), {});
            const double plain = scale * std::max(0.0, cosine(caption, picture->vector(0)) - floor);
            double nearest = 0;
            for (const std::string& reference : references) {
                nearest = std::max<double>(nearest,
                                           cosine(caption, space.query("A photo depicts " + reference, {})));
            }
            VERIFY_NEAR(scored["images"][image]["ImageText"].get<double>(), plain, 1e-4);
            VERIFY_NEAR(scored["images"][image]["RefImageText"].get<double>(),
                        positive ? 2 * plain * nearest / (plain + nearest) : 0, 1e-4);
        }
        QCOMPARE(scored["corpus"]["ImageText"].get<double>() > 0.1, positive);
    }

    void searchFindsPicturesInAnyDomain() {
        const JointWorkspace cli;
        addUnpaired(cli.workspace, "loose", "target");
        const Json matches =
            cli.json({"search", "a red circle", "--domains", "loose,a", "--top", "100"})["matches"];
        QCOMPARE(matches.size(), 60U);
        QVERIFY(matches.front()["score"] > matches.back()["score"]);
        const Item& item = cli.workspace.domain("b")->items[3];
        for (const std::string& name : {item.file.string(), "b/" + item.id}) {
            const Json best = cli.json({"search", "--like", name, "--top", "1"})["matches"].at(0);
            COMPARE_JSON(best["domain"], "b");
            COMPARE_JSON(best["image"], item.id);
        }
        VERIFY_CONTAINS(cli.run({"search", "x", "--set", "encoder.image=builtin-patches"}).err,
                        "name a SigLIP or a CLIP");
    }

    void coverageIsTheMeanCosineWithTheNearestSentenceOfAnotherPicture() {
        const JointWorkspace cli;
        const std::vector<Item>& items = cli.workspace.domain("a")->items;
        const std::vector<std::string> texts{"a dog runs", "a blue square"};
        cli.scratch.write("two/0.png", readFile(items.front().file));
        cli.scratch.write("two/1.png", readFile(items.back().file));
        cli.scratch.write("two/captions.csv",
                          "image,caption\n0.png," + texts[0] + "\n1.png," + texts[1] + '\n');
        cli.workspace.add("two", {cli.scratch / "two"});
        JointSpace space({.image = tinyModel("siglip")}, cli.workspace.cacheFolder(), {});
        const auto pictures = space.pictures(*cli.workspace.domain("two"), {}, {});
        const auto sentences = space.sentences(texts, {});
        const std::array crossed{cosine(pictures->vector(0), sentences->vector(1)),
                                 cosine(pictures->vector(1), sentences->vector(0))};
        const Json pair = cli.json({"coverage", "--domains", "two"})["pairs"].at(0);
        VERIFY_NEAR(pair["cosine"].get<double>(), (crossed[0] + crossed[1]) / 2, 1e-5);
        COMPARE_JSON(pair["worst"][0]["image"], crossed[0] < crossed[1] ? "0" : "1");
    }
};

CROSSCAP_TEST(JointSpaceTest)
#include "joint_space_test.moc"

#include "cli_workspace.h"
#include "data/splits.h"
#include "evaluation/evaluation.h"
#include "harness/harness.h"
#include "harness/tiny.h"
#include "training/experiment.h"
#include "training/training.h"

using namespace crosscap;
using namespace crosscap::test;

class EvaluateTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        qputenv("CROSSCAP_PARAPHRASES", "none");
        workspace_ = Workspace::createSample(scratch_ / "sample", {});
        target_ = workspace_->domain(workspace_->domainNames().back());
        split_ = splitDomain(*target_, {});
        Settings settings = tinyNetworks(draftExperiment(*workspace_, {{"method", std::string("xe")}}).specs);
        settings.insert({{"method", std::string("xe")},
                         {"sources", std::vector{workspace_->domainNames().front()}},
                         {"train.steps", std::int64_t{10}},
                         {"validation.count", std::int64_t{1}}});
        train(*workspace_, "tiny", settings, {});
    }

    void itsCocoFilesScoreTheSame() {
        const Json evaluated = json({"evaluate", "tiny"});
        QCOMPARE(evaluated.at("images").get<std::size_t>(), split_.test.size());
        QVERIFY(fs::path(evaluated.at("results").get<std::string>()).is_absolute());
        const Json scored =
            json({"score", "--references", evaluated.at("references"), "--results", evaluated.at("results")});
        QCOMPARE(scored.at("corpus").dump(), evaluated.at("corpus").dump());
        for (const char* control : {"shuffled", "constant"}) {
            QCOMPARE(evaluated.at("controls").at(control).size(), evaluated.at("corpus").size());
        }
    }

    void anUntrainedRunIsFlaggedInPlainWords() {
        const std::string text = cli({"evaluate", "tiny", "--decoder", "greedy"}).out;
        VERIFY_CONTAINS(text, "WARNING: These captions do not beat one constant caption");
        VERIFY_CONTAINS(text, "(synthetic)");
        VERIFY_CONTAINS(text, "greedy decoder");
    }

    void eachRequestIsStoredApart() {
        const Run run = Run::open(*workspace_, "tiny");
        const EvaluationRequest request{.split = EvaluatedSplit::Val, .scoring = {.oneReference = true}};
        DataSurvey survey(*workspace_);
        QVERIFY(!findEvaluation(survey, run, request));
        const Evaluation fresh = evaluate(*workspace_, run, request, {});
        const Evaluation stored = findEvaluation(survey, run, request).value();
        QCOMPARE(stored.images.size(), split_.val.size());
        QVERIFY(stored.sheet.corpus() == fresh.scores && stored.flags() == fresh.flags());
        QVERIFY(!findEvaluation(survey, run, {.split = EvaluatedSplit::Val}));

        writeFileAtomically(fresh.folder / "evaluation.json", "{}");
        QVERIFY(!findEvaluation(survey, run, request));
        QVERIFY(evaluate(*workspace_, run, request, {}).scores == fresh.scores);
    }

    void importedResultsAreComparedLikeARun() {
        const Json imported = importResults("right", rightResults());
        QCOMPARE(imported.at("corpus").at("ROUGE_L").get<double>(), 1.0);
        QVERIFY(imported.at("flags").empty() && imported.at("warnings").empty());
        const Json lead = json({"compare", "right", "tiny"}).at("differences").at("CIDEr");
        QVERIFY(lead.at("difference") > 1 && lead.at("p") < 0.01);
        QCOMPARE(json({"compare", "right", "right"}).at("differences").at("CIDEr").at("p").get<double>(),
                 1.0);
    }

    void runsOfOtherImagesAreComparedOnThoseTheyShare() {
        Json results = rightResults();
        results.erase(0);
        VERIFY_CONTAINS(importResults("part", results).at("warnings").dump(), "missing for 1 image");
        const Json compared = json({"compare", "part", "tiny"});
        QCOMPARE(compared.at("images").get<std::size_t>(), split_.test.size() - 1);
        VERIFY_CONTAINS(compared.at("notes").dump(), "that they share");
    }

    void badResultsMakeNoRun() {
        Json results = rightResults();
        results.push_back({{"image_id", "no such image"}, {"caption", "a dog"}});
        const CliResult refused =
            cli({"import-results", scratch_.write("bad.json", results.dump()), "--domain", target_->name});
        QCOMPARE(refused.status, 2);
        VERIFY_CONTAINS(refused.err, "no such image");
        QVERIFY(!fs::exists(workspace_->runsFolder() / "bad"));
    }

    void officialSpiceOutlivesAnotherEvaluation() {
        Json spice = Json::array();
        for (const Json& result :
             readJsonFile(importResults("spiced", rightResults()).at("results").get<std::string>())) {
            spice.push_back({{"image_id", result.at("image_id")}, {"scores", {{"All", {{"f", 0.25}}}}}});
        }
        const Json added = json({"import-spice", "spiced", scratch_.write("spice.json", spice.dump())});
        QCOMPARE(added.at("corpus").at("SPICE").get<double>(), 0.25);
        QCOMPARE(json({"evaluate", "spiced"}).at("corpus").dump(), added.at("corpus").dump());
    }

    void wrongChoicesExitWithTwo() {
        for (const auto& [option, value] : std::map<std::string, std::string>{
                 {"--domain", "nowhere"}, {"--split", "train"}, {"--decoder", "best"}, {"--step", "999"}}) {
            const CliResult result = cli({"evaluate", "tiny", option, value});
            QCOMPARE(result.status, 2);
            VERIFY_CONTAINS(result.err, value);
        }
    }

private:
    CliResult cli(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"-C", workspace_->folder()});
        return runCli(arguments);
    }

    Json json(std::vector<std::string> arguments) const {
        arguments.emplace_back("--json");
        return jsonOfSuccess(cli(arguments));
    }

    /// A reference for each test image, under its file name.
    Json rightResults() const {
        Json results = Json::array();
        for (const std::size_t index : split_.test) {
            const Item& item = target_->items[index];
            results.push_back(
                {{"image_id", item.file.filename().string()}, {"caption", item.captions.front()}});
        }
        return results;
    }

    Json importResults(const std::string& name, const Json& results) const {
        return json(
            {"import-results", scratch_.write(name + ".json", results.dump()), "--domain", target_->name});
    }

    Scratch scratch_;
    std::optional<Workspace> workspace_;
    std::shared_ptr<const Domain> target_;
    DomainSplit split_;
};

CROSSCAP_TEST(EvaluateTest)
#include "evaluate_test.moc"

#include "evaluation/adaptation.h"
#include "evaluation/evaluation_store.h"
#include "harness/harness.h"
#include "harness/small_sample.h"
#include "runs/events.h"
#include "training/training.h"

namespace crosscap::test {
namespace {

Settings quick(Settings chosen) {
    chosen.insert(
        {{"sources", "a"}, {"adversarial.images", 4}, {"adversarial.max_words", 10}, {"train.steps", 10}});
    return smallSettings(std::move(chosen));
}

std::vector<Event> eventsOf(const Run& run) {
    return EventReader(run.eventsFile()).readNew().events;
}

} // namespace

class AdaptedRunsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Workspace workspace_ = smallWorkspace(scratch_ / "workspace");
    std::shared_ptr<const Domain> target_ = workspace_.domain("target");

    Run trained(const std::string& name, const Settings& chosen) {
        if (!fs::exists(workspace_.runsFolder() / name)) {
            train(workspace_, name, quick(chosen), {});
        }
        return Run::open(workspace_, name);
    }

    Run adversarial() { return trained("adversarial", {{"method", "adversarial"}}); }

    /// Copies the target's pictures there, and gives each the captions of the one `shift` places on.
    fs::path writeTarget(const std::string& folder, std::size_t shift, bool paired) const {
        std::string text;
        fs::create_directories(scratch_ / folder);
        for (std::size_t index = 0; index < target_->items.size(); ++index) {
            const fs::path& file = target_->items[index].file;
            fs::copy_file(file, scratch_ / folder / file.filename(), fs::copy_options::skip_existing);
            for (const std::string& caption :
                 target_->items[(index + shift) % target_->items.size()].captions) {
                text += (paired ? toJsonText({{"file_name", file.filename()}, {"text", caption}}) : caption) +
                        '\n';
            }
        }
        scratch_.write(fs::path(folder) / (paired ? "metadata.jsonl" : "sentences.txt"), text);
        return scratch_ / folder;
    }

private Q_SLOTS:
    void initTestCase() { workspace_.add("other", {.path = writeTarget("true", 0, true)}); }

    void rePairingTheTargetChangesNothing_data() {
        addMethodRows([](Protocol protocol) { return protocol != Protocol::Generalization; });
    }
    void rePairingTheTargetChangesNothing() {
        Settings chosen = fetchMethod();
        const bool seesPairs = protocolOfMethod(settingText(chosen.at("method"))) == Protocol::UpperBound;
        chosen.insert({{"target", "other"},
                       {"split.val", 0.0},
                       {"split.test", 0.0},
                       {"pseudo-pairs.adversarial", 0.5}});
        const std::string name = QTest::currentDataTag();
        workspace_.repoint("other", {.path = writeTarget("true", 0, true)});
        const Run first = trained(name + "-true", chosen);
        workspace_.repoint("other", {.path = writeTarget("shifted", 7, true)});
        const Run second = trained(name + "-shifted", chosen);
        QCOMPARE(lastWeights(first) == lastWeights(second), !seesPairs);
    }

    void aTargetMayBeImagesAndATextFile() {
        workspace_.add("loose", {.path = writeTarget("loose", 0, false)});
        QVERIFY(workspace_.domain("loose")->items.front().captions.empty());
        for (const std::string model : {"lstm", "transformer"}) {
            const Run run =
                trained("loose-" + model, {{"method", "adversarial"}, {"model", model}, {"target", "loose"}});
            QCOMPARE(run.status().state, RunState::Finished);
            const Event last = eventsOf(run).back();
            for (const char* name :
                 {"reward/total", "critic_loss/domain", "critic_loss/multimodal", "critic_accuracy/domain",
                  "critic_accuracy/multimodal", "policy/entropy"}) {
                QVERIFY2(last.values.contains(name), name);
            }
        }
    }

    void aRunFromAnotherSkipsPretraining() {
        const Run source = trained("source", {{"method", "xe"}, {"model", "lstm"}});
        const Run run = trained("continued", {{"method", "adversarial"}, {"from", "source"}});
        QVERIFY(eventsOf(run).front().stage != eventsOf(adversarial()).front().stage);
        QCOMPARE(eventsOf(run).front().stage, "teacher forcing");
        QVERIFY(openCaptionSource(workspace_, {run.name()})->vocabulary()->size() >
                openCaptionSource(workspace_, {source.name()})->vocabulary()->size());
        QCOMPARE(beforeAdaptation(run)->run, "source");
        const std::int64_t step = beforeAdaptation(adversarial()).value().step.value();
        QVERIFY(eventsOf(adversarial()).at(step - 1).stage != "adversarial");
    }

    void theAdversarialStageKeepsThePseudoPairs() {
        const Run first = trained("pairs", {{"method", "pseudo-pairs"}, {"pairs.per_image", 3}});
        const Run second = trained("pairs-then", {{"method", "adversarial"}, {"from", "pairs"}});
        QVERIFY(first.plan().pseudoPairs && second.plan().pseudoPairs);
        QVERIFY(eventsOf(second).front().stage != "teacher forcing");
        QVERIFY(!first.plan().critics && second.plan().critics);
        QVERIFY(eventsOf(second).back().values.contains("loss/pseudo_pairs"));
        const PseudoPairRecord record = readPseudoPairs(first).value();
        QCOMPARE(record.images.size(), first.splits().at("target").train.size());
        QCOMPARE(record.images.front().sentences.size(), 3U);
        QVERIFY(Json(readPseudoPairs(second).value()) == Json(record));
        const Run asInPaper = trained("without-pairs", {{"method", "adversarial"},
                                                        {"adversarial.teacher_forcing", 0.0},
                                                        {"pairs.adversarial_weight", 0.0}});
        QVERIFY(!asInPaper.plan().pseudoPairs && !readPseudoPairs(asInPaper));

        Json damaged = record;
        damaged["format_version"] = 1;
        damaged["sentences"].clear();
        writeFileAtomically(pseudoPairsFile(first), toJsonText(damaged) + '\n');
        VERIFY_CONTAINS(inputErrorOf([&] { readPseudoPairs(first); }), "is damaged");
    }

    void planningReportsWhatTheCriticsDecided() {
        const auto planned = [](double threshold) {
            return EvaluationRequest{
                .overrides = {{"decode.decoder", "planning"}, {"decode.planning_threshold", threshold}},
                .scoring = {.metrics = {Metric::Cider}}};
        };
        QCOMPARE(criticShares(evaluate(workspace_, adversarial(), planned(0), {}))->decided, 0);
        const CriticShares shares = criticShares(evaluate(workspace_, adversarial(), planned(1), {})).value();
        QCOMPARE(shares.decided, 1);
        QVERIFY(shares.overruled > 0 && shares.overruled < 1);
        DataSurvey survey(workspace_);
        const Json stored = summaryToJson(findEvaluation(survey, adversarial(), planned(1)).value());
        QCOMPARE(stored.at("planning").at("overruled").get<double>(), shares.overruled);
        VERIFY_CONTAINS(
            inputErrorOf([&] { evaluate(workspace_, trained("dcc", {{"method", "dcc"}}), planned(1), {}); }),
            "needs critics");
    }

    void criticsJudgeATypedSentence() {
        const auto captioner = openCaptionSource(workspace_, {adversarial().name()});
        const CriticOpinion opinion = captioner->judge(*target_, 0, "A red xylophone.");
        QCOMPARE(opinion.words.size(), 3U);
        QVERIFY(opinion.words[1].known && !opinion.words[2].known);
        QVERIFY(opinion.words[0].q > 0 && opinion.words[0].q < 1);
        VERIFY_NEAR(opinion.reward, opinion.domain.value()[1] * opinion.multimodal.value()[0], 1e-6);
        QVERIFY(captioner->judge(*target_, 1, "A red xylophone.").multimodal != opinion.multimodal);
        VERIFY_CONTAINS(inputErrorOf([&] { captioner->judge(*target_, 0, " . "); }), "1 to 100 words");
        const auto without = openCaptionSource(workspace_, {trained("dcc", {{"method", "dcc"}}).name()});
        VERIFY_CONTAINS(inputErrorOf([&] { without->judge(*target_, 0, "red"); }), "has critics");
    }

    void noRunStartsFromDcc() {
        trained("dcc", {{"method", "dcc"}});
        VERIFY_CONTAINS(
            inputErrorOf([&] { trained("after-dcc", {{"method", "adversarial"}, {"from", "dcc"}}); }),
            "only its method dcc");
    }
};

CROSSCAP_TEST(AdaptedRunsTest)

} // namespace crosscap::test

#include "adaptation_test.moc"

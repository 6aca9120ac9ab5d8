// Whole runs whose captions are to read as their training text does.
#include "evaluation/adaptation.h"
#include "harness/small_sample.h"
#include "runs/events.h"
#include "support/strings.h"
#include "training/internal/checkpoint.h"
#include "training/training.h"

namespace crosscap::test {

class WrittenCaptionsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Workspace workspace_ = smallWorkspace(scratch_ / "workspace");
    std::shared_ptr<const Domain> pictures_ = workspace_.domain("target");

    /// The target's pictures, and beside them these lines.
    void addTarget(const std::string& name, const std::vector<std::string>& sentences) const {
        scratch_.write(fs::path(name) / "sentences.txt", joined(sentences, "\n"));
        for (const Item& item : pictures_->items) {
            fs::copy_file(item.file, scratch_ / name / item.file.filename());
        }
        workspace_.add(name, {.path = scratch_ / name});
    }

    TrainingResult adapt(const std::string& name, Settings chosen) const {
        chosen.insert({{"method", "pseudo-pairs"},
                       {"encoder.image", tinyModel("siglip").string()},
                       {"encoder.grid", 1}});
        return train(workspace_, name, smallSettings(std::move(chosen)), {});
    }

    std::vector<std::string> captionsOf(const WriterChoice& choice,
                                        const std::vector<std::size_t>& pictures) const {
        return mapped(openCaptionSource(workspace_, choice)->caption(*pictures_, pictures, {}),
                      [](const auto& caption) { return caption.value().text; });
    }

    double droppedBy(const std::string& run) const {
        return EventReader(Run::open(workspace_, run).eventsFile())
            .readNew()
            .events.front()
            .values.at(droppedSentences);
    }

    /// Each has a word of its own.
    static std::vector<std::string> variedSentences(const std::string& opening) {
        return mapped(firstIndices(200), [&](std::size_t index) {
            return fmt::format("{} word{}, other{}", opening, index, index);
        });
    }

private Q_SLOTS:
    void everyModelWritesAsTheTargetDoes_data() {
        QTest::addColumn<QString>("model");
        for (const char* model : {"transformer", "lstm", "updown", "aoa", "m2"}) {
            QTest::newRow(model) << model;
        }
    }
    void everyModelWritesAsTheTargetDoes() {
        const std::string model = QTest::currentDataTag();
        const std::string written = "Woven, KORB; Ёж 篮。";
        addTarget(model, std::vector(3, written));
        adapt(model, {{"target", model},
                      {"model", model},
                      {"train.steps", 60},
                      {"train.rate", 1e-2},
                      {"vocabulary.min_count", 3}});
        QCOMPARE(captionsOf({model}, {0}).front(), written);
    }

    void onlyThePapersWordsDropSentences() {
        addTarget("rare", {"a red ball", "a red ball", "a red ball", "a red quoit"});
        adapt("pieces", {{"target", "rare"}, {"vocabulary.min_count", 3}});
        adapt("words", {{"target", "rare"}, {"vocabulary.min_count", 3}, {"vocabulary.subwords", false}});
        QCOMPARE(droppedBy("pieces"), 0.0);
        QCOMPARE(droppedBy("words"), 0.25);
        const std::vector<WordInsight> typed =
            openCaptionSource(workspace_, {"pieces"})->explain(*pictures_, 0, "A red, 猫 ball!");
        QCOMPARE(mapped(typed, [](const WordInsight& word) { return word.chosen.word; }),
                 (Tokens{"a", "red", "猫", "ball"}));
        QCOMPARE(mapped(typed, [](const WordInsight& word) { return word.chosen.probability > 0; }),
                 (std::vector{false, true, false, true}));
        QCOMPARE(openCaptionSource(workspace_, {"pieces"})
                     ->explain(*pictures_, 0, "a red quoit")
                     .back()
                     .chosen.word,
                 "quoit");
        QCOMPARE(settingText(
                     draftExperiment(workspace_, {{"preset", "paper"}}).settings.at("vocabulary.subwords")),
                 "false");

        // A run of words hands its rows on to one of subwords.
        adapt("grown", {{"target", "rare"}, {"from", "words"}, {"vocabulary.min_count", 3}});
        QCOMPARE(droppedBy("grown"), 0.0);
        const std::vector<std::string> words =
            readSelectedWeights(Run::open(workspace_, "words")).card.vocabulary.words();
        const std::vector<std::string> pieces =
            readSelectedWeights(Run::open(workspace_, "grown")).card.subwords;
        for (std::size_t row = 0; row < words.size(); ++row) {
            QCOMPARE(pieces.at(row), ' ' + words[row]);
        }
    }

    void theVoteOfAPictureDoesNotDependOnTheOthers() {
        adapt("voted", {{"train.steps", 40}});
        QCOMPARE(settingText(Run::open(workspace_, "voted").settings().at("decode.decoder")), "vote");
        const std::vector<std::string> all = captionsOf({"voted"}, firstIndices(8));
        QCOMPARE(captionsOf({"voted"}, {5}).front(), all[5]);
        QVERIFY(captionsOf({"voted", {}, {{"decode.decoder", "beam"}}}, firstIndices(8)) != all);

        adapt("featured", {{"sentences.project", false}, {"sources", "a"}});
        QCOMPARE(settingText(Run::open(workspace_, "featured").settings().at("decode.decoder")), "beam");
        VERIFY_CONTAINS(
            inputErrorOf([&] { captionsOf({"featured", {}, {{"decode.decoder", "vote"}}}, {0}); }),
            "needs the target's sentences");
        VERIFY_CONTAINS(inputErrorOf([&] { adapt("never", {{"method", "xe"}, {"decode.decoder", "vote"}}); }),
                        "needs the target's sentences");
    }

    void aPromptLacksWhatItsPictureIsTrainedToSay() {
        adapt("prompting", {{"pairs.per_image", 3}});
        const Run run = Run::open(workspace_, "prompting");
        RunPlan plan = run.plan();
        plan.promptSentences = 4;
        PictureFeed feed(workspace_.cacheFolder(), run.settings(), plan, StoreGuard::kept(run));
        const std::vector<std::size_t> items = itemsOf(*pictures_, run.splits().at("target").train);
        const PseudoPairRecord record = readPseudoPairs(run).value();
        const auto forTraining = feed.promptSentences(*pictures_, items, true, {});
        const auto forCaptions = feed.promptSentences(*pictures_, items, false, {});
        for (std::size_t image = 0; image < items.size(); ++image) {
            const std::vector<std::size_t>& pairs = record.images.at(image).sentences;
            QCOMPARE(forCaptions[image].front(), record.sentences[pairs.front()]);
            QCOMPARE(forTraining[image].size(), image % 4 == 0 ? 0U : 4U);
            for (const std::size_t pair : pairs) {
                QVERIFY(!contains(forTraining[image], record.sentences[pair]));
            }
        }
    }

    void aSpaceThatCannotMatchIsNamedBeforeAndAfter() {
        addTarget("alike",
                  variedSentences("the same words on and on, and the same words on and on, and then"));
        const MatchVerdict match = adapt("doubted", {{"target", "alike"}}).match.value();
        QVERIFY(!match.isSound);
        VERIFY_CONTAINS(match.text, "can hardly match the pictures and sentences of alike");
        const Run run = Run::open(workspace_, "doubted");
        QVERIFY(contains(EventReader(run.eventsFile()).readNew().events.front().warnings, match.text));
        const CliResult captioned =
            runCli({"caption", "doubted", pictures_->items.front().file}, "", workspace_.folder());
        VERIFY_CONTAINS(captioned.err, match.text);
        QVERIFY(contains(evaluate(workspace_, run, {.domain = "a"}, {}).notes, match.text));
    }

    void onlyVariedEnglishGetsThePretrainedModel() {
        addTarget("prose", variedSentences("the"));
        addTarget("tags", variedSentences("woven,"));
        const auto modelFor = [&](const std::string& target, Settings chosen = {}) {
            chosen.insert({{"method", "pseudo-pairs"}, {"target", target}});
            return settingText(draftExperiment(workspace_, chosen).settings.at("model"));
        };
        QCOMPARE(modelFor("prose"), "vlm");
        QCOMPARE(modelFor("tags"), "transformer");
        QCOMPARE(modelFor("target"), "transformer");
        QCOMPARE(modelFor("prose", {{"sentences.noise", 1.0}}), "transformer");
        QCOMPARE(modelFor("prose", {{"pairs.top", 0.5}}), "transformer");
        QCOMPARE(modelFor("prose", {{"preset", "paper"}}), "lstm");
    }
};

CROSSCAP_TEST(WrittenCaptionsTest)

} // namespace crosscap::test

#include "written_captions_test.moc"

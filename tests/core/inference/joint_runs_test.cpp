// Whole runs that adapt in the joint space of a SigLIP with random weights.
#include "analysis/triplets.h"
#include "evaluation/adaptation.h"
#include "harness/small_sample.h"
#include "methods/adaptation/options.h"
#include "runs/events.h"
#include "training/internal/checkpoint.h"
#include "training/pretrained_models.h"
#include "training/training.h"

namespace crosscap::test {
namespace {

Settings jointSettings(Settings chosen) {
    chosen.insert({{"encoder.image", tinyModel("siglip").string()},
                   {"encoder.grid", 1},
                   {"train.steps", 9},
                   {"adversarial.images", 4},
                   {"adversarial.max_words", 8}});
    return smallSettings(std::move(chosen));
}

} // namespace

class JointRunsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Workspace workspace_ = smallWorkspace(scratch_ / "workspace");
    std::shared_ptr<const Domain> target_ = workspace_.domain("target");

    Run trained(const std::string& name, const Settings& chosen) {
        if (!fs::exists(workspace_.runsFolder() / name)) {
            train(workspace_, name, jointSettings(chosen), {});
        }
        return Run::open(workspace_, name);
    }

    /// A domain of the target's pictures, in which each has the captions of the one `shift` places on.
    void pointOtherAt(std::size_t shift) {
        const std::string folder = "shift" + std::to_string(shift);
        fs::create_directories(scratch_ / folder);
        std::string lines;
        for (std::size_t index = 0; index < target_->items.size(); ++index) {
            const fs::path& file = target_->items[index].file;
            fs::copy_file(file, scratch_ / folder / file.filename(), fs::copy_options::skip_existing);
            const Item& other = target_->items[(index + shift) % target_->items.size()];
            lines += toJsonText({{"file_name", file.filename()}, {"text", other.captions.front()}}) + '\n';
        }
        scratch_.write(fs::path(folder) / "metadata.jsonl", lines);
        if (std::ranges::count(workspace_.domainNames(), "other") == 0) {
            workspace_.add("other", {.path = scratch_ / folder});
        } else {
            workspace_.repoint("other", {.path = scratch_ / folder});
        }
    }

    static void addJointRows() {
        QTest::addColumn<Settings>("chosen");
        QTest::newRow("projected") << Settings{
            {"method", "pseudo-pairs"}, {"pseudo-pairs.rounds", 2}, {"pseudo-pairs.adversarial", 0.5}};
        QTest::newRow("features") << Settings{
            {"method", "pseudo-pairs"}, {"sentences.project", false}, {"sources", "a"}};
        QTest::newRow("critics") << Settings{{"method", "adversarial"}, {"sources", "a"}};
        QTest::newRow("sourceless") << Settings{
            {"method", "adversarial"}, {"model", "prefix"}, {"decode.max_words", 4}};
    }

private Q_SLOTS:
    void jointGuidanceTrainsAndNeedsAJointSpace() {
        // Quantiles are of each source, so only partners from the same one compare.
        const Settings guided{{"lsml.guidance", "joint"},
                              {"lsml.thresholds", "quantiles"},
                              {"lsml.inter_pool", "one-other-source"}};
        const std::vector<Triplet> triplets = readTriplets(trained("guided", guided)).triplets;
        QVERIFY(!triplets.empty());
        const Run run = trained("guided", guided);
        QCOMPARE(readSelectedWeights(run).card.jointEncoder, tinyModel("siglip").string());
        for (const Triplet& triplet : triplets) {
            QVERIFY(triplet.positive.cosine > triplet.negative.cosine && triplet.positive.iou == 0);
        }
        VERIFY_CONTAINS(inputErrorOf([&] { resolveExperiment(workspace_, smallSettings(guided)); }),
                        "needs a joint space");
    }

    void thePairingNeverReachesTraining_data() { addJointRows(); }
    void thePairingNeverReachesTraining() {
        QFETCH(Settings, chosen);
        chosen.insert({{"target", "other"}, {"split.val", 0.0}, {"split.test", 0.0}});
        const std::string name = QTest::currentDataTag();
        pointOtherAt(0);
        const Run first = trained(name + "-true", chosen);
        pointOtherAt(7);
        QVERIFY(lastWeights(first) == lastWeights(trained(name + "-shifted", chosen)));
    }

    void resumingIsExactAndTheRunCaptions_data() { addJointRows(); }
    void resumingIsExactAndTheRunCaptions() {
        QFETCH(Settings, chosen);
        const std::string name = QTest::currentDataTag();
        const Run whole = trained(name, chosen);
        QVERIFY(!train(workspace_, name + "-broken", jointSettings(chosen), stoppingAt(7)).finished);
        QCOMPARE(resumeTraining(workspace_, name + "-broken", {}).resumedFrom, 7);
        QVERIFY(lastWeights(Run::open(workspace_, name + "-broken")) == lastWeights(whole));

        const Event last = EventReader(whole.eventsFile()).readNew().events.back();
        QVERIFY(last.values.contains(targetImageText));
        QCOMPARE(last.samples.front().domain, "target");
        const auto captioner = openCaptionSource(
            workspace_, {whole.name(), {}, {{"decode.decoder", whole.plan().critics ? "planning" : "beam"}}});
        QVERIFY(!captioner->caption(*target_, {0, 1}, {}).at(1).value().text.empty());
        QCOMPARE(
            std::ranges::count(pretrainedModelsOf(workspace_, whole).names, tinyModel("siglip").string()), 1);
    }

    void textOnlyNeedsNothingButSentences() {
        std::string sentences;
        for (const Item& item : target_->items) {
            sentences += item.captions.front() + '\n';
        }
        const Workspace bare = Workspace::create(scratch_ / "bare");
        scratch_.write("words/sentences.txt", sentences);
        bare.add("target", {.path = scratch_ / "words"});
        QCOMPARE(proposedAdaptation(*bare.domain("target")), "text-only");
        QCOMPARE(proposedAdaptation(*target_), "pseudo-pairs");
        QVERIFY(train(bare, "words", jointSettings({{"method", "text-only"}}), {}).finished);
        const auto captioner = openCaptionSource(bare, {Run::open(bare, "words").name()});
        QVERIFY(!captioner->caption(*target_, {0}, {}).at(0).value().text.empty());
        VERIFY_CONTAINS(
            inputErrorOf([&] { train(bare, "pairs", jointSettings({{"method", "pseudo-pairs"}}), {}); }),
            "no training images");
    }

    void aRunFromAnotherReadsPicturesAsThatDid() {
        trained("plain", {{"method", "xe"}});
        QVERIFY(!trained("after-plain", {{"method", "pseudo-pairs"}, {"from", "plain"}}).plan().projects());
        trained("words", {{"method", "text-only"}});
        QVERIFY(trained("after-words", {{"method", "adversarial"}, {"from", "words"}}).plan().projects());
        VERIFY_CONTAINS(
            inputErrorOf([&] { trained("refused", {{"method", "text-only"}, {"from", "plain"}}); }),
            "needs sentences.project");
    }

    void fewPairsGiveNoMoreThanTheirOwnWords() {
        const Settings few{
            {"method", "finetune"}, {"finetune.pairs", 1}, {"model", "prefix"}, {"vocabulary.min_count", 3}};
        const Run run = trained("one", few);
        const std::vector<std::string> learned = readSelectedWeights(run).card.vocabulary.words();
        const std::set<std::string> words(learned.begin(), learned.end());
        QVERIFY(std::ranges::any_of(textsOf(*target_), [&](const std::string& text) {
            const Tokens tokens = tokenize(text);
            return words == std::set<std::string>(tokens.begin(), tokens.end());
        }));
        QVERIFY(!EventReader(run.eventsFile()).readNew().events.back().values.contains("val/loss"));
        VERIFY_CONTAINS(inputErrorOf([&] { trained("many", overlaid(few, {{"finetune.pairs", 31}})); }),
                        "has only");
    }

    void fewPairsKeepThePseudoPairsOfTheirStart() {
        trained("adapted", {{"method", "pseudo-pairs"}});
        const auto keepsThem = [&](std::int64_t pairs) {
            const Run run = trained("labels" + std::to_string(pairs),
                                    {{"method", "finetune"}, {"from", "adapted"}, {"finetune.pairs", pairs}});
            return EventReader(run.eventsFile()).readNew().events.back().values.contains("loss/pseudo_pairs");
        };
        QVERIFY(keepsThem(3));
        QVERIFY(!keepsThem(0));
    }
};

CROSSCAP_TEST(JointRunsTest)

} // namespace crosscap::test

#include "joint_runs_test.moc"

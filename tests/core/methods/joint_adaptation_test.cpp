// The adapting methods in a joint space that is made by hand: one direction for each colour.
#include "features/match_lead.h"
#include "features/store_tensors.h"
#include "harness/harness.h"
#include "harness/toy_data.h"
#include "methods/adaptation/critics.h"
#include "methods/adaptation/pair_record.h"
#include "methods/adaptation/pseudo_pairs.h"
#include "methods/retrieval/consensus.h"
#include "training/internal/checkpoint.h"
#include "training/internal/store_guard.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

constexpr std::int64_t pictureCount = 24;
constexpr std::array colours{"red", "blue", "green"};

struct Rows : UnitVectors {
    explicit Rows(const Tensor& rows) : rows_(unitRows(rows).contiguous()) {}

    std::size_t size() const override { return rows_.size(0); }
    std::size_t width() const override { return rows_.size(1); }
    std::span<const float> vector(std::size_t index) const override {
        return {rows_.data_ptr<float>() + index * width(), width()};
    }

private:
    Tensor rows_;
};

/// Row i has colour i modulo 3. Pictures and sentences each lie around a direction of their own kind.
Tensor colouredVectors(std::int64_t count, std::int64_t kind) {
    Initializer init{Random(kind)};
    const Tensor vectors = init.normal({count, toyFeatureWidth}, 0.01);
    vectors.select(1, kind) += 1;
    for (std::int64_t row = 0; row < count; ++row) {
        vectors[row][row % 3] += 0.4;
    }
    return unitRows(vectors);
}

std::vector<std::string> colouredSentences() {
    std::vector<std::string> sentences;
    for (const char* ending : {"", " here", " too", " today"}) {
        for (const char* colour : colours) {
            sentences.push_back(std::string("this flower is ") + colour + ending);
        }
    }
    return sentences;
}

/// A target with no source, whose images are read as their projections.
struct JointToy : ToyTraining {
    explicit JointToy(const Settings& chosen)
        : ToyTraining({colouredSentences()}, overlaid({{"pairs.match", "joint"},
                                                       {"sentences.project", true},
                                                       {"sentences.noise", 0.5},
                                                       {"train.rate", 1e-2},
                                                       {"train.images", 16},
                                                       {"train.label_smoothing", 0.0}},
                                                      chosen)),
          written(training.data.sources.front()) {
        training.data.sources.clear();
        Json sentences = Json::array();
        std::vector<Caption> captions;
        for (const std::vector<Caption>& own : written.captions) {
            captions.push_back(own.front());
            sentences.push_back(
                {{"text", own.front().text}, {"count", 1}, {"owners", Json::array()}, {"usual_cosine", 0}});
        }
        const Scratch scratch;
        writeChecked(scratch / "store",
                     {{"encoder", "toy"}, {"encoder_name", "toy"}, {"sentences", sentences}},
                     {{"vectors", colouredVectors(std::ssize(captions), 3)}});
        const auto store = StoreGuard::read(scratch / "store");

        const std::shared_ptr<const UnitVectors> pictures =
            std::make_shared<Rows>(colouredVectors(pictureCount, 4));
        ImageSet images(
            std::make_shared<Domain>(Domain{.name = "target", .items = std::vector<Item>(pictureCount)}),
            SentenceProjection(*store, SentenceOptions().temperature).ofPictures(pictures.get()), all());
        images.embed([&](const Domain& /*domain*/, const std::vector<std::size_t>& /*items*/) {
            return std::shared_ptr(pictures);
        });
        training.data.unpairedTarget = {std::move(images), std::move(captions), store};
        context.captioner =
            findModel("transformer")
                .create(context.init,
                        {context.vocabulary.size(), toyFeatureWidth, 0, nullptr, toyFeatureWidth},
                        context.settings);
        build();
    }

    static std::vector<std::size_t> all() {
        std::vector<std::size_t> images(pictureCount);
        std::iota(images.begin(), images.end(), 0);
        return images;
    }

    ImageBatch pictures() const {
        return loadImages(training.data.unpairedTarget->images, all(), context.init.compute);
    }

    /// How many pictures get a sentence with their colour.
    std::int64_t rightColours() const {
        std::int64_t right = 0;
        for (std::size_t picture = 0; const Decoded& caption : method->generate(
                                          *context.captioner, pictures(), {.decoder = Decoder::Greedy}, {})) {
            right += context.codec()
                             .text(caption.words)
                             .starts_with(std::string("this flower is ") + colours.at(picture++ % 3))
                         ? 1
                         : 0;
        }
        return right;
    }

    PairedSet written;
};

} // namespace

class JointAdaptationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void balancingSharesOutASentenceThatIsNearEverything() {
        const Tensor cosines = torch::tensor({{0.30F, 0.10F}, {0.25F, 0.15F}, {0.22F, 0.18F}});
        const Tensor counts = torch::tensor({1.0F, 2.0F});
        const Tensor beliefs =
            ((cosines + balancingOffsets(cosines, torch::eye(2), counts)) / beliefTemperature + counts.log())
                .softmax(1);
        QVERIFY(beliefs.sum(0).allclose(counts, 0, 0.05));
        QVERIFY(beliefs.argmax(1).equal(indexTensor({0, 1, 1}, torch::kCPU)));
    }

    void balancingIsTheSameWhateverItKeeps() {
        const Tensor pictures = colouredVectors(3 * picturesAtOnce - 5, 1);
        const Tensor sentences = colouredVectors(20, 2);
        const Tensor whole = balancingOffsets(pictures, sentences, torch::ones({20}));
        QVERIFY(whole.std().item<double>() > 0);
        for (const std::int64_t kept : {std::int64_t{0}, 20 * picturesAtOnce}) {
            QVERIFY(balancingOffsets(pictures, sentences, torch::ones({20}), kept).equal(whole));
        }
    }

    void theLeadTellsWhetherSentencesSortPictures() {
        const auto lead = [](const Tensor& pictures, const Tensor& sentences) {
            return matchLead(unitRows(pictures), unitRows(sentences));
        };
        const Tensor pictures = colouredVectors(300, 4);
        const Tensor sentences = colouredVectors(300, 3);
        // A colour gives a cosine of 0.16 / 1.16, and one sentence has that with a third of the pictures.
        VERIFY_NEAR(lead(pictures, sentences).value(), 100 * 0.16 / 1.16 * 2 / 3, 1.5);
        // Sentences that are near all pictures, but tell none apart, and sentences about other things.
        QVERIFY(lead(pictures, pictures.mean(0) + 0.05 * sentences).value() < leastSoundLead);
        const Tensor colourless = sentences.clone();
        colourless.slice(1, 0, 3).zero_();
        QVERIFY(lead(pictures, colourless).value() < leastSoundLead);
        QVERIFY(!lead(pictures.slice(0, 0, 3), sentences));
    }

    void aCaptionIsSupportedByTheVotersThatItAgreesWith() {
        const JointToy toy(Settings{{"method", "text-only"}});
        const Consensus consensus(*toy.training.data.unpairedTarget->store);
        const std::vector<Consensus::Voter> reds{{0, 1}, {3, 1}, {6, 1}, {1, 0.1}};
        const std::vector<double> supports =
            consensus.supports({"This flower is red, too?", "this flower is blue", "an unheard-of thing",
                                "this flower is red too"},
                               reds);
        QVERIFY(supports[0] > supports[1] && supports[1] > 0);
        QCOMPARE(supports[2], 0.0);
        QCOMPARE(supports[3], supports[0]);
        // A copy scores 10 against its original, and gets a fifth of that vote.
        VERIFY_NEAR(consensus.supports({"this flower is red too"}, {&reds[2], 1}).front(), 2, 1e-6);
    }

    void picturesGetTheSentencesOfTheirColour_data() {
        QTest::addColumn<QString>("method");
        QTest::newRow("agreed") << "pseudo-pairs";
        QTest::newRow("drawn") << "adversarial";
    }
    void picturesGetTheSentencesOfTheirColour() {
        QFETCH(QString, method);
        const JointToy toy({{"method", method.toStdString()}, {"adversarial.teacher_forcing", 1.0}});
        QVERIFY(toy.rightColours() < pictureCount / 2);
        const auto record = toy.run(0, 80).front().records.at(pseudoPairLog).get<PseudoPairRecord>();
        for (std::size_t picture = 0; picture < pictureCount; ++picture) {
            const PseudoPairedImage& paired = record.images.at(picture);
            QVERIFY(paired.sentences.size() > 1);
            QCOMPARE(paired.detected.at(0), colours.at(picture % 3));
            for (const std::size_t sentence : paired.sentences) {
                VERIFY_CONTAINS(record.sentences.at(sentence), colours.at(picture % 3));
            }
        }
        QCOMPARE(toy.rightColours(), pictureCount);
    }

    void aSecondRoundMatchesAgainWithTheCaptioner() {
        const JointToy toy({{"method", "pseudo-pairs"}, {"pseudo-pairs.rounds", 2}});
        const Json first = toy.run(0, 60).front().records.at(pseudoPairLog);
        const Json second = toy.run(1, 20).front().records.at(pseudoPairLog);
        QVERIFY(first.at("images").at(0).at("scores") != second.at("images").at(0).at("scores"));
        QCOMPARE(toy.rightColours(), pictureCount);
    }

    void sentencesAloneTeachToCaptionPictures() {
        const JointToy toy(Settings{{"method", "text-only"}});
        toy.run(0, 80);
        QCOMPARE(toy.rightColours(), pictureCount);
    }

    void theCriticKnowsColoursBeforeItsFirstStep() {
        const JointToy toy(Settings{{"method", "adversarial"}});
        toy.stages.back()->begin();
        const auto pairedness = [&](const std::string& sentence) {
            const Tensor words =
                CaptionBatch({toy.context.vocabulary.encode(tokenize(sentence), 30)}, torch::kCPU).words;
            return dynamic_cast<CriticMethod&>(*toy.method)
                .critics()
                ->judge(toy.pictures(), words, indexTensor({0}, torch::kCPU))
                .multimodal[0][MultimodalCritic::Paired]
                .exp()
                .item<double>();
        };
        QVERIFY(pairedness("this flower is red") > 0.9);
        QVERIFY(pairedness("this flower is blue") < 0.1);
    }

    void theCriticsKeepWhatTeacherForcingTaught() {
        const JointToy toy({{"method", "adversarial"},
                            {"adversarial.teacher_forcing", 1.0},
                            {"pairs.adversarial_weight", 1.0},
                            {"adversarial.max_words", 6}});
        toy.run(0, 80);
        const Step last = toy.run(1, 20).back();
        QVERIFY(last.values.at("critic_accuracy/multimodal") > 0.5);
        QCOMPARE(toy.rightColours(), pictureCount);
    }
};

CROSSCAP_TEST(JointAdaptationTest)
#include "joint_adaptation_test.moc"

// Equations are those of "Crossing the Gap".
#include "harness/toy_data.h"
#include "methods/lsml/lsml_stage.h"

#include <set>

using namespace crosscap;
using namespace crosscap::test;

namespace {

const std::vector<std::vector<std::string>> scenes{
    {"a dog runs on grass", "a dog runs on sand", "a red bus in a street", "a blue bus in a street"},
    {"the dog runs", "the small dog runs", "the bus on the street", "the old bus on the street"}};

Settings lsml(Settings settings = {}) {
    settings.insert({{"method", "lsml"}, {"lsml.guidance", "word"}, {"lsml.bank", std::int64_t{16}}});
    return settings;
}

Matrix matrixOf(std::size_t columns, std::vector<float> values) {
    Matrix matrix(values.size() / columns, columns);
    matrix.values = std::move(values);
    return matrix;
}

Tensor points(const std::vector<float>& coordinates) {
    return torch::tensor(coordinates).view({-1, 2});
}

std::set<std::size_t> setOf(const std::vector<std::size_t>& indices) {
    return {indices.begin(), indices.end()};
}

bool warned(const std::vector<Step>& steps, const std::string& part) {
    return std::ranges::any_of(steps, [&](const Step& step) {
        return std::ranges::any_of(
            step.warnings, [&](const std::string& text) { return text.find(part) != std::string::npos; });
    });
}

} // namespace

class LsmlTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void equation5OnAWorkedExample() {
        // Squared distances from the anchor: positives 2 and 0.8, negatives 4 and 0.4.
        const Tensor anchor = points({1, 0}).requires_grad_();
        const Tensor candidates = points({0, 1, 0.6F, 0.8F, -1, 0, 0.8F, 0.6F});
        const Tensor loss = interDomainLoss(tripletTerms(anchor, candidates, {{{0, 1}, {2, 3}}}, 0.5));
        VERIFY_NEAR(loss.item<double>(), (0 + 2.1 + 0 + 0.9) / 4, 1e-6);
        // Each active hinge adds 2 (negative - positive).
        loss.backward();
        VERIFY_NEAR(largestDifference(anchor.grad(), points({(1.6F + 0.4F) / 4, (-0.8F - 0.4F) / 4})), 0,
                    1e-6);
    }

    void equation6SumsOverTheDomains() {
        const Tensor anchors = points({1, 0, 0, 1, 1, 0});
        const Tensor candidates = points({0, 1, 1, 0});
        // Hinges 2.5, 0 and 2.5; the first two anchors share a domain.
        const TripletTerms terms =
            tripletTerms(anchors, candidates, {{{0}, {1}}, {{0}, {1}}, {{0}, {1}}}, 0.5);
        VERIFY_NEAR(intraDomainLoss(terms, torch::tensor({0, 0, 1})).item<double>(), 2.5 / 2 + 2.5, 1e-6);
        VERIFY_NEAR(interDomainLoss(terms).item<double>(), 5.0 / 3, 1e-6);
    }

    void equations8And9OnAWorkedExample() {
        const Cues anchors{{{0, 1, 2}, {}}, matrixOf(2, {1, 0, 0, 1})};
        const Cues candidates{{{1, 2, 3, 4}, {5}, {}}, matrixOf(2, {0.6F, 0.8F, 0.8F, 0.6F, -1, 0})};
        const auto combined = [&](Guidance guidance) {
            return torch::tensor(compareCues(anchors, candidates, 3, {.guidance = guidance}).combined.values);
        };
        VERIFY_NEAR(largestDifference(combined(Guidance::Word), torch::tensor({0.4, 0., 0., 0., 0., 0.})), 0,
                    1e-6);
        VERIFY_NEAR(
            largestDifference(combined(Guidance::Sentence), torch::tensor({0.18, 0.24, 0., 0.24, 0.18, 0.})),
            0, 1e-6);
        VERIFY_NEAR(
            largestDifference(combined(Guidance::Both), torch::tensor({0.4, 0.24, 0., 0.24, 0.18, 0.})), 0,
            1e-6);
        VERIFY_NEAR(largestDifference(combined(Guidance::Image), torch::tensor({0.6, 0.8, 0., 0.8, 0.6, 0.})),
                    0, 1e-6);
    }

    void equation11OnAWorkedExample() {
        const std::vector<Sample> anchor{{0, 0, 0}};
        // The first candidate is the anchor's image with another caption.
        const std::vector<Sample> candidates{{0, 0, 1}, {0, 1, 0}, {0, 2, 0}, {0, 3, 0},
                                             {1, 0, 0}, {1, 1, 0}, {1, 2, 0}};
        const Matrix similarity = matrixOf(7, {0.9F, 0.2F, 0.019F, 0.02F, 0.5F, 0, 0.19F});
        Random random(1);
        const auto mined = [&](Pool pool, const LsmlOptions& options = {}) {
            return mineTriplets(anchor, candidates, similarity, pool, options, random).front();
        };
        QCOMPARE(setOf(mined(Pool::AllSources).positives), setOf({1, 4}));
        QCOMPARE(setOf(mined(Pool::AllSources).negatives), setOf({2, 5}));
        QCOMPARE(setOf(mined(Pool::OwnSource).positives), setOf({1}));
        QCOMPARE(setOf(mined(Pool::OtherSources).negatives), setOf({5}));
        QCOMPARE(setOf(mined(Pool::AllSources, {.textThresholds = {0.2, 0.02, 0.2}}).negatives),
                 setOf({3, 6}));
        QCOMPARE(mined(Pool::AllSources, {.positives = 1}).positives.size(), 1U);
    }

    void jointGuidanceComparesEachPictureWithTheOthersCaption() {
        // Rows are a picture and a caption, of length 1 together.
        const float half = std::sqrt(0.5F);
        const Cues anchor{{{}}, matrixOf(4, {half, 0, 0, half})};
        const Cues candidates{{{}, {}, {}},
                              matrixOf(4, {half, 0, 0, half, 0, half, half, 0, half, 0, half, 0})};
        const Matrix combined = compareCues(anchor, candidates, 3, {.guidance = Guidance::Joint}).combined;
        VERIFY_NEAR(largestDifference(torch::tensor(combined.values), torch::tensor({0.0, 1.0, 0.5})), 0,
                    1e-6);
        VERIFY_CONTAINS(inputErrorOf([] { LsmlOptions{.guidance = Guidance::Joint}.check(); }), "quantiles");
    }

    void quantilesAreOfEachSource() {
        // The anchor's own source is alike throughout, the next is far, and the last shares nothing with it.
        std::vector<Sample> candidates{{0, 9, 0}};
        for (std::size_t index = 0; index < 12; ++index) {
            candidates.push_back({index / 4, index, 0});
        }
        const Matrix similarity =
            matrixOf(13, {1, 0.9F, 0.8F, 0.7F, 0.6F, 0.01F, 0.02F, 0.03F, 0.04F, 0, 0, 0, 0});
        Random random(1);
        const auto mined = [&](Pool pool) {
            const LsmlOptions options{
                .rule = ThresholdRule::Quantiles, .positiveShare = 0.25, .negativeShare = 0.5};
            return mineTriplets(std::span(candidates).first(1), candidates, similarity, pool, options, random)
                .front();
        };
        QCOMPARE(setOf(mined(Pool::OwnSource).positives), setOf({1}));
        QCOMPARE(setOf(mined(Pool::OwnSource).negatives), setOf({3, 4}));
        QCOMPARE(setOf(mined(Pool::OtherSources).positives), setOf({8}));
        QCOMPARE(setOf(mined(Pool::OtherSources).negatives), setOf({5, 6, 9, 10, 11, 12}));
        QCOMPARE(setOf(mined(Pool::OneOtherSource).negatives), setOf({5, 6}));
    }

    void negativesComeFromThePositivesSource() {
        ToyTraining toy({scenes[0], scenes[1], {"one dog runs", "one bus", "one street", "a dog"}},
                        lsml({{"lsml.inter_pool", "one-other-source"}, {"train.images", 9}}));
        toy.build();
        const Step last = toy.run(0, 3).back();
        QCOMPARE(last.values.at("other_domains/inter_positives"), 1.0);
        QCOMPARE(last.values.at("other_domains/inter_negatives"), 1.0);
        Json line = last.records.at("triplets");
        line["step"] = 3;
        const std::vector<Triplet> triplets = tripletRecordFrom(line).triplets;
        for (const Triplet& triplet : triplets) {
            QCOMPARE(triplet.negative.domain, triplet.positive.domain);
        }
        QCOMPARE(crossingOf(triplets).at("inter").positives, 1.0);
        QCOMPARE(crossingOf(triplets).at("intra").negatives, 0.0);
        const std::vector<Triplet> probes = tripletRecordFrom(line).probes;
        QVERIFY(!probes.empty());
        for (const Triplet& probe : probes) {
            QVERIFY(probe.positive.domain != probe.anchor.domain &&
                    probe.negative.domain == probe.positive.domain);
        }
    }

    void theBankIsFirstInFirstOut() {
        MemoryBank bank(Initializer{Random(1)}, 3, 2);
        const Cues cues{{{1}, {2}}, Matrix(2, 0)};
        bank.push(std::vector<Sample>{{0, 10}, {0, 11}}, cues, points({1, 0, 2, 0}));
        bank.push(std::vector<Sample>{{0, 12}, {0, 13}}, cues, points({3, 0, 4, 0}));
        QCOMPARE(setOf({bank.samples()[0].image, bank.samples()[1].image, bank.samples()[2].image}),
                 setOf({11, 12, 13}));
        for (std::int64_t slot = 0; slot < 3; ++slot) {
            QCOMPARE(bank.embeddings()[slot][0].item<std::int64_t>() + 9,
                     std::int64_t(bank.samples()[slot].image));
        }
    }

    void theGradientReachesTheEncoderAndNeverTheMomentumCopy() {
        ToyTraining toy(scenes,
                        lsml({{"lsml.alpha", 0.0}, {"train.weight_decay", 0.0}, {"lsml.momentum", 0.9}}));
        toy.build();
        const NamedTensors before = toy.context.frozenCopy()->state();
        QVERIFY(toy.run(0, 1)[0].values.at("loss/inter") > 0);
        const NamedTensors ofStage = toy.stages[0]->state();
        for (const auto& [name, after] : toy.context.captioner->state()) {
            QVERIFY2(after.equal(before.at(name)) != name.starts_with("encoder"), name.c_str());
            const Tensor& follower = ofStage.at("momentum." + name);
            QVERIFY(!follower.requires_grad() && !follower.grad().defined());
            VERIFY_NEAR(largestDifference(follower, 0.9 * before.at(name) + 0.1 * after), 0, 1e-6);
        }
    }

    void positivesComeCloserAndNegativesMoveAway_data() {
        QTest::addColumn<QString>("setting");
        for (const char* setting :
             {"lsml.bank=16", "lsml.bank=0", "lsml.momentum=0", "lsml.embedding=decoder",
              "lsml.inter_pool=other-sources", "lsml.inter_pool=one-other-source",
              "lsml.thresholds=quantiles", "lsml.text=all-captions"}) {
            QTest::newRow(setting) << setting;
        }
    }
    void positivesComeCloserAndNegativesMoveAway() {
        QFETCH(QString, setting);
        ToyTraining toy(scenes, lsml({parseAssignment(setting.toStdString()),
                                      {"lsml.alpha", 0.0},
                                      {"train.rate", 0.005},
                                      {"lsml.momentum", 0.5},
                                      {"lsml.margin", 1.0}}));
        toy.build();
        const std::vector<Step> steps = toy.run(0, 40);
        const auto lead = [](const Step& step) {
            return step.values.at("distance/inter_negative") - step.values.at("distance/inter_positive");
        };
        QVERIFY2(lead(steps.back()) > lead(steps.front()) + 0.3, std::to_string(lead(steps.back())).c_str());
    }

    void aBatchWithNoTripletAddsZeroAndWarns() {
        ToyTraining toy({{"a dog", "a bus"}, {"a bird", "a flower"}}, lsml());
        toy.build();
        const std::vector<Step> steps = toy.run(0, 8);
        for (const Step& step : steps) {
            QCOMPARE(step.values.at("loss/inter"), 0.0);
            QCOMPARE(step.values.at("loss/total"), step.values.at("loss/xe"));
            QVERIFY(std::isfinite(step.values.at("gradient/norm")));
        }
        QVERIFY(warned(steps, "nothing to work on"));
    }

    void oneSourceHasOneMetricLoss() {
        ToyTraining toy({scenes[0]}, lsml());
        toy.build();
        const std::vector<Step> steps = toy.run(0, 1);
        QVERIFY(steps[0].values.contains("loss/intra") && !steps[0].values.contains("loss/inter"));
        QVERIFY(warned(steps, "one source"));
    }

    void recordedTripletsObeyTheThresholds() {
        ToyTraining toy(scenes, lsml());
        toy.build();
        Json line = toy.run(0, 2)[1].records.at("triplets");
        line["step"] = 2;
        const TripletRecord record = tripletRecordFrom(line);
        QVERIFY(!record.triplets.empty() && !record.probes.empty());
        for (const Triplet& triplet : record.triplets) {
            QVERIFY(triplet.positive.similarity >= 0.2 && triplet.negative.similarity < 0.02);
            QVERIFY(triplet.kind == "inter" || triplet.positive.domain == triplet.anchor.domain);
            QVERIFY(triplet.positive.domain != triplet.anchor.domain ||
                    triplet.positive.image != triplet.anchor.image);
        }
    }

    void everyBatchHoldsEverySource() {
        const ToyTraining toy({std::vector<std::string>(90, "a dog"), std::vector<std::string>(10, "a bus")},
                              {});
        for (const auto& [mix, ofSmaller] :
             {std::pair{SourceMix::Proportional, 2}, std::pair{SourceMix::Equal, 10}}) {
            PairSampler sampler(toy.training.data.sources, {.images = 20, .mix = mix}, 1);
            QCOMPARE(std::ranges::count(sampler.samples(7), 1U, &Sample::set), ofSmaller);
        }
    }

    void schedulesWarmUpAndDecay() {
        QCOMPARE(rateFactor({.warmup = 0.1}, 4, 100), 0.5);
        QCOMPARE(rateFactor({.warmup = 0.1}, 9, 100), 1.0);
        QVERIFY(rateFactor({.warmup = 0.1}, 99, 100) < 0.001);
        QCOMPARE(rateFactor({.schedule = Schedule::InverseRoot, .warmup = 0.1}, 39, 100), 0.5);
        QCOMPARE(rateFactor({.schedule = Schedule::Steps, .warmup = 0}, 40, 100), 0.8 * 0.8);
    }
};

CROSSCAP_TEST(LsmlTest)
#include "lsml_test.moc"

#include "harness/toy_data.h"
#include "methods/baselines/common.h"
#include "methods/baselines/losses.h"
#include "methods/baselines/scst.h"

#include <numbers>

using namespace crosscap;
using namespace crosscap::test;

namespace {

const std::vector<std::vector<std::string>> scenes{
    {"a dog runs on grass", "a dog runs on sand", "a red bus in a street", "a blue bus in a street"},
    {"the dog runs", "the small dog runs", "the bus on the street", "the old bus on the street"}};

Tensor points(const std::vector<float>& coordinates) {
    return torch::tensor(coordinates).view({-1, 2});
}

Tensor oneRowMask(const std::vector<int>& values) {
    return torch::tensor(values).unsqueeze(0) > 0;
}

/// Over all ways to draw `count` rows of `population` with replacement.
double meanOverDraws(const Tensor& population, std::size_t count,
                     const std::function<Tensor(const Tensor&)>& estimate) {
    const Tensor draws = torch::cartesian_prod(std::vector(count, torch::arange(population.size(0))));
    double sum = 0;
    for (const Tensor& rows : draws.unbind()) {
        sum += estimate(population.index_select(0, rows)).item<double>();
    }
    return sum / static_cast<double>(draws.size(0));
}

double meanOf(const std::vector<Step>& steps, const std::string& name, std::size_t first, std::size_t count) {
    double sum = 0;
    for (const Step& step : std::span(steps).subspan(first, count)) {
        sum += step.values.at(name);
    }
    return sum / static_cast<double>(count);
}

/// The mean of a logged value over the last ten steps of a method of one stage.
double finalValue(Settings settings, const std::string& name) {
    settings.insert({{"train.rate", 0.01}, {"train.captions_per_image", 1}, {"classes.count", 2}});
    ToyTraining toy(scenes, settings);
    toy.build();
    return meanOf(toy.run(0, 40), name, 30, 10);
}

} // namespace

class BaselinesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void coralIsUnbiased() {
        // Three equally likely points, with mean (1, 1) and covariance [[2, -1], [-1, 2]], against one at (2,
        // 1).
        const Tensor fixed = points({2, 1}).expand({4, 2});
        const double expected = 1.0 / 2 + 10.0 / 4;
        VERIFY_NEAR(meanOverDraws(points({0, 0, 3, 0, 0, 3}), 4,
                                  [&](const Tensor& drawn) { return coralPenalty({drawn, fixed}); }),
                    expected, 1e-4);
        // Each pair counts the same: of these three, one is at 0 and two at 1 / 2.
        VERIFY_NEAR(coralPenalty({fixed, fixed, fixed - points({1, 0})}).item<double>(), 1.0 / 3, 1e-6);
    }

    void groupDroOnAWorkedExample() {
        const Tensor logWeights = torch::zeros({2});
        const Tensor losses = torch::tensor({1.0, 2.0}).requires_grad_();
        // Each step doubles the odds of the second group.
        VERIFY_NEAR(groupDroLoss(losses, logWeights, std::numbers::ln2).item<double>(), 1.0 / 3 + 4.0 / 3,
                    1e-6);
        groupDroLoss(losses, logWeights, std::numbers::ln2).backward();
        VERIFY_NEAR(largestDifference(losses.grad(), torch::tensor({0.2, 0.8})), 0, 1e-6);
    }

    void ccsaOnAWorkedExample() {
        // The first is alone in its domain: 0.6 from one of its class, 0.5 and 3 from the other class.
        const Tensor embeddings = points({0, 0, 0.6F, 0, 0, 0.5F, 3, 0}).requires_grad_();
        const Tensor classes = torch::tensor({0, 0, 1, 1});
        const ContrastiveLosses losses = ccsaLosses(embeddings, classes, torch::tensor({0, 1, 1, 1}), 1);
        VERIFY_NEAR(losses.alignment.item<double>(), 0.36 / 2, 1e-6);
        VERIFY_NEAR(losses.separation.item<double>(), (0.25 / 2 + 0) / 2, 1e-6);
        VERIFY_NEAR(losses.alignedShare.item<double>(), 1.0 / 3, 1e-6);
        (losses.alignment + losses.separation).backward();
        VERIFY_NEAR(largestDifference(embeddings.grad()[0], torch::tensor({-0.6, 0.25})), 0, 1e-5);
        QCOMPARE(ccsaLosses(embeddings, classes, classes, 1).alignment.item<double>(), 0.0);
    }

    void mmdOnAWorkedExample() {
        // The two points have a mean squared difference of 2.
        const Tensor both = points({0, 0, 2, 0});
        const Tensor here = points({0, 0, 0, 0});
        const double squared = 2 - 2 * (std::exp(-1) + std::exp(-0.2) + std::exp(-0.1)) / 3;
        VERIFY_NEAR(multiDomainMmd({here, points({2, 0, 2, 0})}).item<double>(), 2 * squared / 4, 1e-6);
        // Two batches of one distribution are at 0 on average, however spread it is.
        const auto fromItself = [](const Tensor& drawn) { return multiDomainMmd(drawn.chunk(2)); };
        VERIFY_NEAR(meanOverDraws(both, 4, fromItself), 0, 1e-6);
        VERIFY_NEAR(leastSquares(torch::tensor({0.5, 2.0}), 1).item<double>(), (0.25 + 1) / 2, 1e-6);
    }

    void kHardTripletsOnAWorkedExample() {
        // Squared distances: positives 1 and 9; negatives 0.25 (too close), 2, 2.25 and 4 (past the margin).
        const Tensor anchor = points({0, 0}).requires_grad_();
        const Tensor keys = points({1, 0, 3, 0, 0.5F, 0, 1, 1, 0, 1.5F, 0, 2});
        const Tensor positive = oneRowMask({1, 1, 0, 0, 0, 0});
        const Tensor priority = torch::tensor({{0.9, 0.8, 0.7, 0.5, 0.6, 1.0}});
        const KHardTriplets all = kHardTriplets(anchor, keys, positive, ~positive, priority, 10, 2);
        QCOMPARE(all.count.item<int>(), 2);
        VERIFY_NEAR(all.loss.item<double>(), (1 + 0.75) / 2, 1e-6);
        const KHardTriplets one = kHardTriplets(anchor, keys, positive, ~positive, priority, 1, 2);
        VERIFY_NEAR(one.loss.item<double>(), 0.75, 1e-6);
        one.loss.backward();
        VERIFY_NEAR(largestDifference(anchor.grad(), points({-2, 3})), 0, 1e-6); // 2 (negative - positive)
        const Tensor nothing = torch::zeros_like(positive);
        QCOMPARE(kHardTriplets(anchor, keys, nothing, ~positive, priority, 10, 2).loss.item<double>(), 0.0);
    }

    void selfCriticalLossOnAWorkedExample() {
        const Tensor logProbabilities = points({-1, -2, -0.5F, 0}).requires_grad_();
        const Tensor loss = selfCriticalLoss(logProbabilities, points({1, 1, 1, 0}) > 0, points({3, 0}),
                                             torch::tensor({1.0}));
        VERIFY_NEAR(loss.item<double>(), (2 * 3 - 1 * 0.5) / 3, 1e-6);
        loss.backward();
        VERIFY_NEAR(largestDifference(logProbabilities.grad(), points({-2, -2, 1, 0}) / 3), 0, 1e-6);
    }

    void theRewardCountsTheEndTokenAndNotTheUnknownWord() {
        ToyTraining toy({{"cats sleep on mats", "dogs run on sand", "birds fly over water"}}, {});
        std::vector<std::vector<Caption>>& captions = toy.training.data.sources[0].captions;
        // Ending right after a word that ends no reference must cost something.
        const WordIds whole = captions[0][0].words;
        const WordIds unended(whole.begin(), whole.end() - 1);
        captions[1][0].words[0] = Vocabulary::unknown;
        const CiderReward reward(toy.training.data.sources);
        const std::vector<float> rewards = reward({0, 0}, std::vector{whole, unended});
        VERIFY_NEAR(rewards[0], 10, 1e-4);
        QVERIFY(rewards[1] < 9);
        QVERIFY(reward({0, 1}, std::span(&captions[1][0].words, 1))[0] < 9);
    }

    void contrastiveLossOnAWorkedExample() {
        // The captioner finds one caption three times as likely as the reference does, and one as likely.
        const Tensor gains = torch::tensor({std::log(3), 0.0});
        VERIFY_NEAR(contrastiveLoss(gains, true).item<double>(), -std::log(0.75 * 0.5) / 2, 1e-6);
        VERIFY_NEAR(contrastiveLoss(gains, false).item<double>(), -std::log(0.25 * 0.5) / 2, 1e-6);
    }

    void pseudoClassesFindClustersThatSpanDomains() {
        ToyTraining toy(scenes, {{"classes.count", 2}});
        for (std::size_t set = 0; set < 2; ++set) {
            for (std::size_t image = 0; image < 4; ++image) {
                auto* features =
                    const_cast<float*>(toy.training.data.sources[set].images.pooled(image).data());
                features[0] = image < 2 ? 10 : -10;
                features[1] = set == 0 ? 100 : -100;
            }
        }
        const auto classesOf = [&](bool centred) {
            toy.context.settings["classes.centre_domains"] = centred;
            PseudoClasses classes(toy.context, toy.training);
            classes.fit();
            const Tensor found = classes(loadPairs(
                toy.training.data.sources, {{0, 0}, {0, 3}, {1, 1}, {1, 2}}, 1, toy.context.init.compute));
            return found != found[0];
        };
        QVERIFY(classesOf(true).equal(torch::tensor({false, true, false, true})));
        QVERIFY(classesOf(false).equal(torch::tensor({false, false, true, true})));
    }

    void aPenaltyFallsWhenItHasWeight_data() {
        QTest::addColumn<QString>("method");
        QTest::addColumn<QString>("weight");
        QTest::addColumn<QString>("loss");
        QTest::newRow("coral") << "coral" << "coral.weight" << "coral";
        QTest::newRow("ccsa") << "ccsa" << "ccsa.weight" << "alignment";
        QTest::newRow("mmd") << "mmd-aae" << "mmd_aae.mmd" << "mmd";
        QTest::newRow("reconstruction") << "mmd-aae" << "mmd_aae.reconstruction" << "reconstruction";
        QTest::newRow("triplet") << "eisnet" << "eisnet.triplet" << "triplet";
        QTest::newRow("jigsaw") << "eisnet" << "eisnet.jigsaw" << "jigsaw";
    }
    void aPenaltyFallsWhenItHasWeight() {
        QFETCH(QString, method);
        QFETCH(QString, weight);
        QFETCH(QString, loss);
        const auto with = [&](double value) {
            return finalValue({{"method", method.toStdString()}, {weight.toStdString(), value}},
                              "loss/" + loss.toStdString());
        };
        // At 0 the jigsaw task would be left out, and log nothing.
        const double without = with(loss == "jigsaw" ? 1e-12 : 0);
        QVERIFY2(with(0.9) < without, qPrintable(QString::number(without)));
    }

    void onlyTheAlignmentGetsEqualBatches() {
        // The small source has one image of a batch's six, and CORAL needs four.
        const std::vector<std::string> many(20, "a dog runs");
        const auto firstStep = [&](const char* method) {
            ToyTraining toy({many, {"one bus", "two cats", "old men", "red street"}},
                            {{"method", method}, {"train.images", 6}, {"transformer.dropout", 0.0}});
            toy.build();
            return toy.run(0, 1).front();
        };
        const Step plain = firstStep("xe");
        for (const auto& [method, loss] : {std::pair("coral", "loss/coral"), {"mmd-aae", "loss/mmd"}}) {
            QVERIFY(!findMethod(method).presets.small.contains("train.mix"));
            const Step aligned = firstStep(method);
            QVERIFY(std::isnormal(aligned.values.at(loss)));
            VERIFY_NEAR(aligned.values.at("loss/xe"), plain.values.at("loss/xe"), 1e-5);
        }
    }

    void eisnetsWeightsRise() {
        ToyTraining toy(scenes, {{"method", "eisnet"},
                                 {"eisnet.ramp", 0.5},
                                 {"eisnet.triplet", 0.0},
                                 {"eisnet.jigsaw", 0.8},
                                 {"classes.count", 2}});
        toy.build();
        const std::vector<Step> steps = toy.run(0, 8);
        for (const auto& [step, weight] : {std::pair(0, 0.2), {2, 0.6}, {7, 0.8}}) {
            const auto& values = steps.at(step).values;
            VERIFY_NEAR((values.at("loss/total") - values.at("loss/xe")) / values.at("loss/jigsaw"), weight,
                        1e-4);
        }
    }

    // Against an encoder that learns too, its loss swings.
    void theDiscriminatorTellsFixedCodesFromThePrior() {
        ToyTraining toy(scenes,
                        {{"method", "mmd-aae"}, {"train.rate", 0.02}, {"train.captions_per_image", 1}});
        toy.build();
        toy.context.captioner->freeze();
        const std::vector<Step> steps = toy.run(0, 120);
        // A discriminator that ignores its input can reach 0.5.
        QVERIFY(meanOf(steps, "loss/discriminator", 100, 20) < 0.4);
        QVERIFY(meanOf(steps, "loss/prior", 100, 20) > 0.5);
    }

    void groupDroWeighsTheHarderDomainMore() {
        ToyTraining toy(
            {{"a a a", "a a a"}, {"one dog runs", "two cats sleep", "red bus stops", "old men talk"}},
            {{"method", "groupdro"}, {"groupdro.eta", 0.1}, {"train.rate", 0.003}});
        toy.build();
        const Step last = toy.run(0, 20).back();
        QVERIFY(last.values.at("domain_weight/domain1") > 0.6);
        VERIFY_NEAR(last.values.at("domain_weight/domain0") + last.values.at("domain_weight/domain1"), 1,
                    1e-5);
    }

    void scstRaisesTheReward() {
        ToyTraining toy(scenes, {{"method", "scst"},
                                 {"scst.rate", 1e-3},
                                 {"scst.samples", 16},
                                 {"train.rate", 0.005},
                                 {"train.label_smoothing", 0.0},
                                 {"decode.max_words", 8}});
        toy.build();
        QCOMPARE(toy.stages.size(), 2);
        toy.run(0, 10);
        const std::vector<Step> steps = toy.run(1, 40);
        QVERIFY(meanOf(steps, "reward/sampled", 30, 10) > 1.2 * meanOf(steps, "reward/sampled", 0, 10));
    }

    void clStartsLevelWithItsReferenceAndPartsThePairs() {
        ToyTraining toy(scenes, {{"method", "cl"}, {"cl.rate", 1e-3}, {"cl.mismatched", 2}});
        toy.build();
        toy.run(0, 5);
        const std::vector<Step> steps = toy.run(1, 20);
        VERIFY_NEAR(steps.front().values.at("loss/total"), 2 * std::numbers::ln2, 1e-5);
        QVERIFY(steps.back().values.at("gain/matched") > 0);
        QVERIFY(steps.back().values.at("gain/mismatched") < 0);
    }

    void aTrainedCaptionerIsNotPretrainedAgain() {
        for (const char* method : {"scst", "cl"}) {
            ToyTraining toy(scenes, {{"method", method}});
            toy.context.settings["from"] = "earlier";
            toy.build();
            QCOMPARE(toy.stages.size(), 1);
            QCOMPARE(toy.stages[0]->title(), method);
        }
    }

    void senselessPairingsAreRefused() {
        const auto refusal = [](const Settings& settings) {
            return inputErrorOf([&] { findMethod("eisnet").check(settings); });
        };
        VERIFY_CONTAINS(refusal({{"model", "lstm"}}), "jigsaw");
        VERIFY_CONTAINS(refusal({{"model", "transformer"}, {"transformer.encoder_layers", 0}}), "jigsaw");
        QCOMPARE(refusal({{"model", "aoa"}, {"aoa.encoder_layers", 2}}), "");
        QCOMPARE(refusal({{"model", "updown"}, {"eisnet.jigsaw", 0.0}}), "");

        ToyTraining gridless(scenes, {{"method", "eisnet"}});
        gridless.context.captioner = toyModel("transformer", gridless.context.vocabulary.size());
        VERIFY_CONTAINS(inputErrorOf([&] { gridless.build(); }), "no grid");
        ToyTraining lone({{"a dog"}}, {{"method", "cl"}});
        VERIFY_CONTAINS(inputErrorOf([&] { lone.build(); }), "one training image");
        for (const char* method : {"coral", "groupdro", "ccsa", "mmd-aae"}) {
            QCOMPARE(findMethod(method).minSources, 2);
        }
    }
};

CROSSCAP_TEST(BaselinesTest)
#include "baselines_test.moc"

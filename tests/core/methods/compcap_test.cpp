#include "harness/toy_data.h"
#include "methods/batches.h"
#include "methods/compcap/compcap.h"
#include "methods/compcap/composer.h"
#include "support/strings.h"

#include <numbers>

using namespace crosscap;
using namespace crosscap::test;

namespace {

const std::vector<std::string> scenes{"a dog runs on the grass", "a red bus in a street near a tower",
                                      "the flower is yellow", "a man riding a horse"};

const Settings compCap{{"method", "compcap"},          {"model", "updown"},        {"compcap.min_count", 1},
                       {"compcap.noun_phrases", 20},   {"compcap.connectors", 10}, {"compcap.dropout", 0.0},
                       {"updown.dropout", 0.0},        {"compcap.pool", 3},        {"train.rate", 0.01},
                       {"train.captions_per_image", 1}};

std::string bracketed(const std::string& caption) {
    Tokens tokens = tokenize(caption);
    for (const WordSpan span : nounPhrases(tagWords(tokens))) {
        tokens[span.begin].insert(0, "[");
        tokens[span.end - 1] += ']';
    }
    return joined(tokens, " ");
}

} // namespace

class CompCapTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void findsNounPhrases() {
        QCOMPARE(bracketed("A black and white dog runs past two parked cars."),
                 "[a black and white dog] runs past [two parked cars]");
        QCOMPARE(bracketed("a man riding a very old motorcycle near a stop sign"),
                 "[a man] riding [a very old motorcycle] near [a stop sign]");
        QCOMPARE(bracketed("this flower has petals that are pink"),
                 "[this flower] has [petals] that are pink");
        QCOMPARE(bracketed("the girl's hat"), "[the girl 's hat]");
        QCOMPARE(bracketed(""), "");
    }

    void listsTheCommonPhrases() {
        const ToyTraining toy({{"a dog on a sofa", "a dog on the sofas", "a dog is sleeping", "the sofas"}},
                              {});
        const auto text = [&](const WordIds& words) {
            return joined(toy.context.vocabulary.decode(words), " ");
        };
        const PhraseCorpus common(toy.training.data.sources, {10, 10, 2, 8}, {});
        QCOMPARE(common.nounPhrases.size(), 2);
        QCOMPARE(text(common.nounPhrases[0].words), "a dog");
        QCOMPARE(common.connectors.size(), 1);
        QCOMPARE(text(common.connectors[0]), "on");
        QCOMPARE(common.of({0, 0})[1].nounPhrase, CaptionPart::unlisted);

        const PhraseCorpus all(toy.training.data.sources, {10, 10, 1, 8}, {});
        QCOMPARE(text(all.connectors[all.of({0, 2})[0].connector]), "is sleeping");
        QVERIFY(all.of({0, 2})[1].span.empty());
        QCOMPARE(all.nounPhrases[1].meaning, all.nounPhrases[2].meaning);
        QVERIFY(all.nounPhrases[0].meaning != all.nounPhrases[1].meaning);
        VERIFY_CONTAINS(inputErrorOf([&] { PhraseCorpus(toy.training.data.sources, {10, 10, 9, 8}, {}); }),
                        "compcap.min_count");
    }

    void lossesOnWorkedExamples() {
        const double three = std::log(3); // the logit of 0.75
        VERIFY_NEAR(nounPhraseLoss(torch::tensor({{three, 0.0, three}}), torch::tensor({{1.0, 1.0, 0.0}}))
                        .item<double>(),
                    -std::log(0.75 * 0.5 * 0.25) / 2, 1e-6);
        const Tensor scores = torch::tensor({{three, 0.0}, {three, 0.0}, {9.0, 0.0}});
        VERIFY_NEAR(connectingLoss(scores, torch::tensor({0, 1, -1})).item<double>(),
                    -std::log(0.75 * 0.25) / 2, 1e-6);
        QCOMPARE(connectingLoss(scores, torch::tensor({-1, -1, -1})).item<double>(), 0.0);
        VERIFY_NEAR(completenessLoss(torch::tensor({three}), torch::tensor({three, 0.0, 9.0}),
                                     torch::tensor({1, 1, 0}))
                        .item<double>(),
                    (-std::log(0.75) - std::log(0.25 * 0.5) / 2) / 2, 1e-6);
    }

    void composesWhatItLearnedAfterReloading() {
        ToyTraining toy({scenes}, compCap);
        toy.build();
        toy.run(0, 400);
        const auto reloaded = findMethod("compcap").create(toy.context);
        reloaded->restore(toy.method->state());

        const ImageBatch images =
            loadImages(toy.training.data.sources[0].images, {0, 1, 2, 3}, toy.context.init.compute);
        Random random(0);
        const auto generate = [&](const DecodeOptions& options) {
            return reloaded->generate(*toy.context.captioner, images, options, {});
        };
        const std::vector<Decoded> captions = generate({});
        for (std::size_t image = 0; image < scenes.size(); ++image) {
            QCOMPARE(joined(toy.context.vocabulary.decode(captions[image].words), " "), scenes[image]);
            QCOMPARE(captions[image].words.back(), Vocabulary::end);
            QCOMPARE(captions[image].logProbabilities.size(), captions[image].words.size());
        }
        for (const Decoded& caption : generate({.decoder = Decoder::Greedy, .maxWords = 1})) {
            QCOMPARE(caption.words.size(), 2);
        }
        VERIFY_CONTAINS(inputErrorOf([&] { generate({.decoder = Decoder::Sample}); }), "greedy or beam");

        // With no second phrase likely enough, nothing can be joined to the first.
        toy.context.settings["compcap.least"] = 1.0;
        const auto sparing = findMethod("compcap").create(toy.context);
        sparing->restore(toy.method->state());
        QVERIFY(sparing->generate(*toy.context.captioner, images, {}, {})[0].words.size() <
                captions[0].words.size());
    }
};

CROSSCAP_TEST(CompCapTest)
#include "compcap_test.moc"

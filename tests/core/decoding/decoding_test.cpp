#include "decoding/decode.h"
#include "harness/toy_model.h"

#include <set>

using namespace crosscap;
using namespace crosscap::test;

namespace {

std::vector<Decoded> captionsOf(const Captioner& model, const ImageBatch& images,
                                const DecodeOptions& options) {
    return decode(model, model.encode(images, {}), options, firstIndices(images.size(), 1000 * options.seed));
}

/// Every caption of one to `longest` of the words 4, 5 and 6.
std::vector<WordIds> allCaptions(std::size_t longest) {
    std::vector<WordIds> all{{}};
    for (std::size_t index = 0; all[index].size() < longest; ++index) {
        for (const WordId word : {4, 5, 6}) {
            all.push_back(all[index]);
            all.back().push_back(word);
        }
    }
    all.erase(all.begin());
    for (WordIds& caption : all) {
        caption.push_back(Vocabulary::end);
    }
    return all;
}

void favour(const Captioner& model, WordId word, double bias) {
    model.state().at("word_output.bias").detach()[word].fill_(bias);
}

} // namespace

class DecodingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aBeamOfOneIsGreedy_data() { addModelRows(); }
    void aBeamOfOneIsGreedy() {
        const auto model = toyModel(fetchModel(), 9);
        const auto greedy = captionsOf(*model, toyImages(8), {.decoder = Decoder::Greedy, .maxWords = 8});
        const auto beam = captionsOf(*model, toyImages(8), {.beam = 1, .maxWords = 8});
        for (std::size_t image = 0; image < greedy.size(); ++image) {
            QCOMPARE(beam[image].words, greedy[image].words);
            VERIFY_NEAR(beam[image].logProbabilities.back(), greedy[image].logProbabilities.back(), 1e-5);
        }
    }

    void aWideBeamIsExhaustive_data() { addWordModelRows(); }
    void aWideBeamIsExhaustive() {
        const auto model = toyModel(fetchModel(), 7);
        const ImageBatch images = toyImages(3);
        const std::vector<WordIds> all = allCaptions(4);
        const Tensor lengths = CaptionBatch(all, torch::kCPU).mask.sum(1);
        for (const double penalty : {0.0, 0.7, 2.0}) {
            const auto found =
                captionsOf(*model, images,
                           {.beam = 200, .lengthPenalty = penalty, .blockTrigrams = false, .maxWords = 4});
            for (std::int64_t image = 0; image < images.size(); ++image) {
                const ImageBatch one{
                    images.regions.narrow(0, image, 1), {}, images.pooled.narrow(0, image, 1)};
                const Tensor scores = wordScores(*model, one, all).sum(1) / lengths.pow(penalty);
                QCOMPARE(found[image].words, all[scores.argmax().item<std::int64_t>()]);
            }
        }
    }

    void aBeamThatNeverEndsStillReturnsACaption() {
        const auto model = toyModel("transformer", 9);
        favour(*model, Vocabulary::end, -200);
        for (const Decoded& caption : captionsOf(*model, toyImages(2), {.maxWords = 6})) {
            QCOMPARE(caption.words.size(), 7U);
        }
    }

    void repeatsAndTheUnknownWordAreBlocked() {
        const auto model = toyModel("transformer", 9);
        favour(*model, Vocabulary::unknown, 40);
        favour(*model, 5, 20);
        favour(*model, Vocabulary::end, -40);
        for (const Decoder decoder : {Decoder::Greedy, Decoder::Beam, Decoder::Sample}) {
            const WordIds words =
                captionsOf(*model, toyImages(1), {.decoder = decoder, .maxWords = 12})[0].words;
            QCOMPARE(std::ranges::count(words, Vocabulary::unknown), 0);
            std::set<WordIds> trigrams;
            for (auto first = words.begin(); first + 2 != words.end(); ++first) {
                QVERIFY(trigrams.emplace(first, first + 3).second);
            }
            const DecodeOptions free{
                .decoder = decoder, .blockTrigrams = false, .blockUnknown = false, .maxWords = 12};
            QCOMPARE(std::ranges::count(captionsOf(*model, toyImages(1), free)[0].words, Vocabulary::unknown),
                     12);
        }
    }

    void samplingFollowsTheModel() {
        constexpr std::int64_t draws = 4000;
        const auto model = toyModel("transformer", 9);
        const ImageBatch one = toyImages(1);
        const ImageBatch many{one.regions.repeat({draws, 1, 1}), {}, one.pooled.repeat({draws, 1})};
        DecoderState state = model->start(model->encode(one, {}), 1);
        const Tensor exact =
            model->predict(model->step(state, indexTensor({Vocabulary::start}, torch::kCPU)))[0]
                .slice(0, Vocabulary::firstWord)
                .softmax(0);
        const auto shares = [&](std::int64_t topK, double topP) {
            Tensor counts = torch::zeros_like(exact);
            for (const Decoded& caption : captionsOf(
                     *model, many, {.decoder = Decoder::Sample, .topK = topK, .topP = topP, .maxWords = 1})) {
                ++counts.data_ptr<float>()[caption.words[0] - Vocabulary::firstWord];
            }
            return counts / draws;
        };
        VERIFY_NEAR(largestDifference(shares(0, 1), exact), 0, 0.03);
        const Tensor best = std::get<0>(exact.topk(2));
        const Tensor ofTwo = exact * (exact >= best[1]) / best.sum();
        VERIFY_NEAR(largestDifference(shares(2, 1), ofTwo), 0, 0.03);
        VERIFY_NEAR(largestDifference(shares(0, (best[0] + best[1] / 2).item<double>()), ofTwo), 0, 0.03);
    }
};

CROSSCAP_TEST(DecodingTest)
#include "decoding_test.moc"

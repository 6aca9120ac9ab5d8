// What must hold for every model of the registry.
#include "decoding/decode.h"
#include "harness/toy_model.h"
#include "tensors/adam.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

constexpr std::int64_t vocabulary = 12;
constexpr WordId end = Vocabulary::end;
const std::vector<WordIds> captions{{4, 5, 6, end}, {7, end}, {4, 8, 9, 10, 11, end}, {5, 4, end}};

} // namespace

class ModelsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void memorisesATinySet_data() { addModelRows(); }
    void memorisesATinySet() {
        const auto model = toyModel(fetchModel(), vocabulary);
        const ImageBatch images = toyImages(4);
        Adam adam(model->parameters(), {.clipNorm = 1});
        for (int step = 0; step < 100; ++step) {
            (-wordScores(*model, images, captions).mean()).backward();
            adam.step(0.01);
        }
        Random random(0);
        const std::vector<Decoded> decoded = decode(*model, model->encode(images, {}), {}, {});
        for (std::size_t image = 0; image < captions.size(); ++image) {
            QCOMPARE(decoded[image].words, captions[image]);
        }
    }

    void stepsAgreeWithTeacherForcing_data() { addModelRows(); }
    void stepsAgreeWithTeacherForcing() {
        const auto model = toyModel(fetchModel(), vocabulary);
        const ImageBatch images = toyImages(2);
        const CaptionBatch batch(captions, torch::kCPU);
        DecoderState state = model->start(model->encode(images, {}), 2);
        std::vector<Tensor> columns;
        for (const Tensor& tokens : batch.inputs.unbind(1)) {
            columns.push_back(model->predict(model->step(state, tokens)));
        }
        const Tensor stepwise =
            torch::stack(columns, 1).gather(2, batch.words.unsqueeze(2)).squeeze(2) * batch.mask;
        VERIFY_NEAR(largestDifference(stepwise, wordScores(*model, images, captions)), 0, 1e-4);
    }

    void paddingAndNeighboursChangeNothing_data() { addModelRows(); }
    void paddingAndNeighboursChangeNothing() {
        const auto model = toyModel(fetchModel(), vocabulary);
        const ImageBatch alone = toyImages(1, 3);
        ImageBatch crowd = toyImages(2, 5, 9);
        crowd.regions[0].slice(0, 0, 3).copy_(alone.regions[0]);
        crowd.pooled[0].copy_(alone.pooled[0]);
        crowd.mask = torch::arange(5) < torch::tensor({3, 5}).unsqueeze(1);
        const Tensor inCrowd = wordScores(*model, crowd, {captions[0], captions[2]})[0].slice(0, 0, 4);
        VERIFY_NEAR(largestDifference(inCrowd, wordScores(*model, alone, {captions[0]})[0]), 0, 1e-4);
        VERIFY_NEAR(largestDifference(model->encode(crowd, {}).embedding()[0],
                                      model->encode(alone, {}).embedding()[0]),
                    0, 1e-5);
    }

    void reloadsTheSame_data() { addModelRows(); }
    void reloadsTheSame() {
        const auto model = toyModel(fetchModel(), vocabulary);
        const auto other = toyModel(fetchModel(), vocabulary, 2);
        const Tensor expected = wordScores(*model, toyImages(4), captions);
        QVERIFY(!wordScores(*other, toyImages(4), captions).equal(expected));
        const Scratch scratch;
        writeTensorFile(scratch / "model.safetensors", {model->state()});
        other->restore(readTensorFile(scratch / "model.safetensors").tensors);
        QVERIFY(wordScores(*other, toyImages(4), captions).equal(expected));
    }

    void aGrownVocabularyKeepsTheOldWordsOdds_data() { addModelRows(); }
    void aGrownVocabularyKeepsTheOldWordsOdds() {
        const auto model = toyModel(fetchModel(), vocabulary);
        const auto grown = toyModel(fetchModel(), vocabulary + 5, 2);
        grown->inherit(*model);
        const CaptionBatch batch(captions, torch::kCPU);
        const auto amongOldWords = [&](const Captioner& captioner) {
            return captioner.predict(captioner.read(captioner.encode(toyImages(4), {}), batch, {}))
                .slice(1, 0, vocabulary)
                .log_softmax(1);
        };
        VERIFY_NEAR(largestDifference(amongOldWords(*grown), amongOldWords(*model)), 0, 1e-4);
    }

    // The momentum encoder follows the parameters by that name.
    void theEmbeddingDependsOnEncoderParametersAlone_data() { addModelRows(); }
    void theEmbeddingDependsOnEncoderParametersAlone() {
        const auto model = toyModel(fetchModel(), vocabulary);
        model->encode(toyImages(2), {}).embedding().select(1, 0).sum().backward();
        int reached = 0;
        for (const auto& [name, parameter] : model->state()) {
            QVERIFY2(!parameter.grad().defined() || name.starts_with("encoder"), name.c_str());
            reached += parameter.grad().defined() ? 1 : 0;
        }
        QVERIFY(reached > 0);
    }

    void labelSmoothingSpreadsItsShare() {
        const auto model = toyModel("transformer", vocabulary);
        const CaptionBatch batch(captions, torch::kCPU);
        const Tensor states = model->read(model->encode(toyImages(4), {}), batch, {});
        const Tensor all = batch.layout.pad(model->predict(states));
        const Tensor expected =
            (0.8 * all.gather(2, batch.words.unsqueeze(2)).squeeze(2) + 0.2 * all.mean(2)) * batch.mask;
        VERIFY_NEAR(largestDifference(model->score(states, batch, 0.2), expected), 0, 1e-4);
    }
};

CROSSCAP_TEST(ModelsTest)
#include "models_test.moc"

#include "harness/toy_model.h"
#include "models/recurrent.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

constexpr std::int64_t vocabulary = 12;
constexpr WordId end = Vocabulary::end;
const std::vector<WordIds> captions{{4, 5, 6, end}, {7, end}, {4, 8, 9, 10, 11, end}, {5, 4, end}};

/// Two images, of which the first has three real regions.
ImageBatch raggedImages(torch::ScalarType type = torch::kFloat32) {
    const ImageBatch images = toyImages(2, 5);
    return {images.regions.to(type), torch::arange(5) < torch::tensor({3, 5}).unsqueeze(1),
            images.pooled.to(type)};
}

} // namespace

class ArchitecturesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anLstmStepEqualsLibTorchs() {
        Initializer init{Random(1)};
        const Tensor input = init.normal({2, 5}, 1);
        const Tensor hidden = init.normal({2, 3}, 1);
        Tensor cell = init.normal({2, 3}, 1);
        const Tensor ofInput = init.normal({12, 5}, 1);
        const Tensor ofHidden = init.normal({12, 3}, 1);
        const Tensor forgetBias = torch::zeros({12});
        forgetBias.slice(0, 3, 6).fill_(1);
        const auto [nextHidden, nextCell] =
            torch::lstm_cell(input, {hidden, cell}, ofInput, ofHidden, forgetBias, torch::zeros({12}));
        const Tensor gates = input.mm(ofInput.t()) + hidden.mm(ofHidden.t());
        VERIFY_NEAR(largestDifference(lstmStep(gates, cell), nextHidden), 0, 1e-6);
        VERIFY_NEAR(largestDifference(cell, nextCell), 0, 1e-6);
    }

    // So no memory slot, gate or layer is there for show.
    void everyParameterShapesTheCaption_data() { addModelRows(); }
    void everyParameterShapesTheCaption() {
        const auto model = toyModel(fetchModel(), vocabulary);
        wordScores(*model, raggedImages(), captions).sum().backward();
        for (const auto& parameter : model->named_parameters()) {
            QVERIFY2(parameter->grad().defined() && parameter->grad().abs().max().item<double>() > 0,
                     parameter.key().c_str());
        }
    }

    void attentionCoversTheRealRegions_data() { addModelRows(); }
    void attentionCoversTheRealRegions() {
        const auto model = toyModel(fetchModel(), vocabulary);
        DecoderState state = model->start(model->encode(raggedImages(), {}), 2);
        Tensor attention;
        model->step(state, torch::tensor({4, 5, 6, 7}), {}, &attention);
        QCOMPARE(attention.defined(), fetchModel() != "lstm" && fetchModel() != "prefix");
        if (attention.defined()) {
            QCOMPARE(attention.sizes().vec(), (std::vector<std::int64_t>{4, 5}));
            VERIFY_NEAR(largestDifference(attention.sum(1), torch::ones({4})), 0, 1e-5);
            QCOMPARE(attention.slice(0, 0, 2).slice(1, 3).sum().item<double>(), 0.0);
            QVERIFY(attention.slice(0, 2).min().item<double>() > 0);
        }
    }

    void bf16StaysCloseToFp32_data() { addModelRows(); }
    void bf16StaysCloseToFp32() {
        const auto model = toyModel(fetchModel(), vocabulary, 1, Precision::Bf16);
        const Tensor scores = wordScores(*model, raggedImages(torch::kBFloat16), captions);
        scores.sum().backward();
        const Tensor expected = wordScores(*toyModel(fetchModel(), vocabulary), raggedImages(), captions);
        VERIFY_NEAR(largestDifference(scores, expected), 0, 0.1);
    }

    void aoaDropsWhatItsGatesReadOnlyInTraining() {
        const auto effectOfTraining = [](double rate) {
            const auto model =
                toyModel("aoa", vocabulary, 1, Precision::Fp32,
                         {{"aoa.gate_dropout", rate}, {"aoa.encoder_dropout", 0.0}, {"aoa.dropout", 0.0}});
            Random random(1);
            return largestDifference(model->encode(toyImages(2), {&random}).regions,
                                     model->encode(toyImages(2), {}).regions);
        };
        VERIFY_NEAR(effectOfTraining(0), 0, 1e-6);
        QVERIFY(effectOfTraining(0.5) > 0.01);
    }

    void m2ReadsEveryEncoderLayer() {
        const auto model = toyModel("m2", vocabulary);
        const CaptionBatch batch(captions, torch::kCPU);
        const Encoded encoded = model->encode(toyImages(4), {});
        QCOMPARE(encoded.extra.size(), 2);
        for (std::size_t level = 0; level < encoded.extra.size(); ++level) {
            Encoded changed = encoded;
            changed.extra[level] = -encoded.extra[level];
            QVERIFY(largestDifference(model->read(changed, batch, {}), model->read(encoded, batch, {})) >
                    0.01);
        }
    }

    void m2CanNormaliseInsideItsGates() {
        const auto scores = [](bool inside) {
            const auto model =
                toyModel("m2", vocabulary, 1, Precision::Fp32, {{"m2.residual_in_gates", inside}});
            // With the gates shut, only a residual connection outside them can carry the words.
            for (const auto& [name, tensor] : model->state()) {
                if (name.find(".gate") != std::string::npos && name.ends_with("bias")) {
                    tensor.detach().fill_(-1e4);
                }
            }
            const Tensor states =
                model->read(model->encode(toyImages(4), {}), CaptionBatch(captions, torch::kCPU), {});
            return largestDifference(states, states[0].expand_as(states));
        };
        VERIFY_NEAR(scores(true), 0, 1e-5);
        QVERIFY(scores(false) > 0.1);
    }
};

CROSSCAP_TEST(ArchitecturesTest)
#include "architectures_test.moc"

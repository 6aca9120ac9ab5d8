// Each tuned operator against LibTorch's plain one in double precision, gradients included.
#include "harness/toy_model.h"
#include "models/language/prompt_attention.h"
#include "tensors/decoder_operators.h"
#include "tensors/sequence_operators.h"
#include "tensors/tuned.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

using Tensors = std::vector<Tensor>;
using Operator = std::function<Tensor(const Tensors&)>;

/// The output, and then the gradient of each input.
Tensors outputAndGradients(const Operator& compute, Tensors inputs) {
    for (Tensor& input : inputs) {
        input = input.clone().requires_grad_();
    }
    const Tensor output = compute(inputs);
    Tensors results{output.detach().clone()};
    // Eighths, which every type holds exactly.
    output.backward((Initializer{Random(9)}.uniform(output.sizes(), 8).round() / 8).to(output.scalar_type()));
    for (const Tensor& input : inputs) {
        results.push_back(input.grad());
    }
    return results;
}

/// The largest error in any of those, as a share of that tensor's largest value.
double largestError(const Operator& tunedOperator, const Operator& plainOperator, const Tensors& inputs) {
    Tensors precise;
    for (const Tensor& input : inputs) {
        precise.push_back(input.to(torch::kFloat64));
    }
    const Tensors actual = outputAndGradients(tunedOperator, inputs);
    const Tensors expected = outputAndGradients(plainOperator, precise);
    Tensors errors;
    for (std::size_t index = 0; index < actual.size(); ++index) {
        errors.push_back((actual[index] - expected[index]).abs().max() / expected[index].abs().max());
    }
    return torch::stack(errors).max().item<double>();
}

/// Group by group, with zeros for the rows after the last.
Tensor plainAttention(const Tensor& queries, const Tensor& keysAndValues,
                      const tuned::AttentionGroups& groups, const Tensor& mask) {
    Tensors parts;
    for (std::size_t group = 0; group + 1 < groups.keyStarts.size(); ++group) {
        const auto rows = [group](const Tensor& all, const std::vector<std::int64_t>& starts) {
            return all.defined() ? all.slice(0, starts[group], starts[group + 1]).unsqueeze(0) : all;
        };
        const Tensors halves = rows(keysAndValues, groups.keyStarts).chunk(2, 2);
        parts.push_back(attend(rows(queries, groups.queryStarts), halves[0], halves[1], groups.heads,
                               rows(mask, groups.keyStarts), groups.causal)[0]);
    }
    return torch::constant_pad_nd(torch::cat(parts), {0, 0, 0, queries.size(0) - groups.queryStarts.back()});
}

} // namespace

class TunedTest : public QObject {
    Q_OBJECT

    Initializer draw_{Random(1)};

    static torch::ScalarType type() {
        QFETCH_GLOBAL(const bool, bf16);
        return bf16 ? torch::kBFloat16 : torch::kFloat32;
    }
    static double tolerance() { return type() == torch::kBFloat16 ? 1.0 / 250 : 5e-6; }
    Tensor normal(torch::IntArrayRef shape, double deviation = 1) {
        return draw_.normal(shape, deviation).to(type());
    }

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<bool>("bf16");
        QTest::newRow("fp32") << false;
        QTest::newRow("bf16") << true;
    }

    void theLargestOfEachRowAreThoseOfTopk() {
        const Tensor values = Initializer{Random(1)}.normal({6, 1001}, 1);
        values[1].copy_(torch::arange(1001));
        values[2].copy_(-torch::arange(1001));
        values[3].slice(0, 0, 990).fill_(-INFINITY);
        for (const std::int64_t count : {1, 3, 11}) {
            const auto [largest, columns] = tuned::largestOfRows(values, count);
            QVERIFY(largest.equal(std::get<0>(values.topk(count, 1))));
            QVERIFY(columns.equal(std::get<1>(values.topk(count, 1))));
        }
        QVERIFY(
            std::get<1>(tuned::largestOfRows(torch::full({1, 3}, -INFINITY), 3))[0].equal(torch::arange(3)));
    }

    void dropoutAddsToItsResidual() {
        const Tensor mask =
            (tuned::addDropped({}, torch::ones({301, 127}), 0.3, 5) != 0).to(torch::kFloat64) / 0.7;
        VERIFY_NEAR(largestError([](const Tensors& in) { return tuned::addDropped(in[0], in[1], 0.3, 5); },
                                 [&](const Tensors& in) { return in[0] + in[1] * mask; },
                                 {normal({301, 127}), normal({301, 127})}),
                    0, tolerance());
    }

    void dropoutDecisionsAreIndependent() {
        const auto kept = [](std::uint64_t seed) {
            return tuned::addDropped({}, torch::ones({1 << 18}, type()), 0.5, seed).to(torch::kFloat32) - 1;
        };
        const Tensor signs = kept(1);
        const double chance = 5.0 / (1 << 9); // five standard errors
        for (const std::int64_t lag : {1, 2, 8, 256, 1024}) {
            VERIFY_NEAR((signs * signs.roll(lag)).mean().item<double>(), 0, chance);
        }
        VERIFY_NEAR((signs * kept(2)).mean().item<double>(), 0, chance);
    }

    void layerNormIsLibTorchs() {
        for (const std::int64_t width : {5, 256}) {
            VERIFY_NEAR(
                largestError(
                    [](const Tensors& in) { return tuned::layerNorm(in[0], in[1], in[2]); },
                    [&](const Tensors& in) { return torch::layer_norm(in[0], {width}, in[1], in[2]); },
                    {normal({3, 67, width}) + 2, draw_.normal({width}, 1), draw_.normal({width}, 1)}),
                0, tolerance());
        }
    }

    void theLstmCellFollowsItsEquations() {
        const auto plain = [](const Tensors& in) {
            const Tensors gates = in[0].chunk(4, 1);
            const Tensor cell = (gates[1] + 1).sigmoid() * in[1] + gates[0].sigmoid() * gates[2].tanh();
            return torch::cat({gates[3].sigmoid() * cell.tanh(), cell});
        };
        const auto fused = [](const Tensors& in) {
            const tuned::LstmState next = tuned::lstmCell(in[0], in[1]);
            return torch::cat({next.hidden.to(torch::kFloat32), next.cell});
        };
        VERIFY_NEAR(largestError(fused, plain, {normal({70, 148}, 2), draw_.normal({70, 37}, 1)}), 0,
                    tolerance());
    }

    void theStrongestWindowsAreThoseOfAConvolution() {
        constexpr std::int64_t width = 70;
        const Tensor sentences = (draw_.uniform({40, 12}, 45) + 46).to(torch::kInt64) *
                                 (torch::arange(12) <= torch::arange(40).remainder(11).unsqueeze(1));
        const Tensor real = (sentences != 0).unsqueeze(1);
        const auto plain = [&](const Tensors& in) {
            const Tensor words = torch::embedding(in[0], sentences).transpose(1, 2) * real;
            return torch::cat(
                mapped(std::span(in).subspan(1),
                       [&](const Tensor& filter) {
                           const Tensor kernel = filter.view({filter.size(0), -1, width}).transpose(1, 2);
                           return torch::conv1d(torch::constant_pad_nd(words, {0, kernel.size(2) - 1}),
                                                kernel)
                               .where(real, -INFINITY)
                               .amax(2);
                       }),
                1);
        };
        const auto shared = [&](const Tensors& in) {
            return torch::cat(tuned::strongestWindows(sentences, in[0], {in.begin() + 1, in.end()}, type()),
                              1);
        };
        const Tensors inputs{draw_.normal({92, width}, 1), draw_.normal({5, width}, 1),
                             draw_.normal({300, 6 * width}, 1), draw_.normal({7, 16 * width}, 1)};
        if (type() == torch::kFloat32) {
            VERIFY_NEAR(largestError(shared, plain, inputs), 0, tolerance());
        } else {
            // Rounding lets another of two like windows win, so the gradients do not compare.
            VERIFY_NEAR(
                ((shared(inputs) - plain(inputs)).abs().max() / plain(inputs).abs().max()).item<double>(), 0,
                2 * tolerance());
        }
    }

    void logLikelihoodIsMinusCrossEntropy() {
        const Tensor targets = (torch::arange(70) * 41).remainder(1003);
        for (const double smoothing : {0.0, 0.1}) {
            VERIFY_NEAR(largestError(
                            [&](const Tensors& in) {
                                return tuned::logLikelihood(in[0].clone(), targets, smoothing);
                            },
                            [&](const Tensors& in) {
                                return -torch::cross_entropy_loss(in[0], targets, {}, at::Reduction::None, -1,
                                                                  smoothing);
                            },
                            {normal({70, 1003}, 12)}),
                        0, tolerance());
        }
    }

    void logLikelihoodShowsDivergenceAndMisuse() {
        const Tensor targets = torch::zeros({2}, torch::kInt64);
        const Tensor broken = normal({2, 40});
        broken[1][7] = NAN;
        QVERIFY(tuned::logLikelihood(broken, targets, 0).isnan().equal(torch::tensor({false, true})));
        QVERIFY_THROWS_EXCEPTION(c10::Error, tuned::logLikelihood(broken, targets + 40, 0));
        const Tensor loss = tuned::logLikelihood(normal({2, 40}).requires_grad_() * 1, targets, 0).sum();
        loss.backward({}, true);
        QVERIFY_THROWS_EXCEPTION(c10::Error, loss.backward());
    }

    void logSoftmaxIsLibTorchs() {
        const Tensor logits = normal({2, 9, 1003}, 5);
        VERIFY_NEAR(
            largestDifference(tuned::logSoftmax(logits.clone()), logits.log_softmax(2, torch::kFloat32)), 0,
            1e-5);
    }

    void selfAttentionIsLibTorchs() {
        const std::vector<std::int64_t> starts{0, 1, 10, 26, 75};
        for (const std::int64_t width : {6, 128}) {
            for (const bool causal : {false, true}) {
                const tuned::AttentionGroups groups{starts, starts, 2, causal};
                VERIFY_NEAR(
                    largestError([&](const Tensors& in) { return tuned::attention({}, in[0], groups); },
                                 [&](const Tensors& in) {
                                     return plainAttention(in[0].slice(1, 0, width), in[0].slice(1, width),
                                                           groups, {});
                                 },
                                 {normal({80, 3 * width})}),
                    0, tolerance());
            }
        }
    }

    void maskedCrossAttentionIsLibTorchs() {
        const tuned::AttentionGroups groups{{0, 1, 6, 41}, tuned::evenStarts(3, 13), 3};
        const Tensor mask = torch::arange(39).remainder(5) != 0;
        for (const std::int64_t width : {15, 96}) {
            VERIFY_NEAR(
                largestError([&](const Tensors& in) { return tuned::attention(in[0], in[1], groups, mask); },
                             [&](const Tensors& in) { return plainAttention(in[0], in[1], groups, mask); },
                             {normal({44, width}), normal({39, 2 * width})}),
                0, tolerance());
        }
    }

    void aDecodersOperatorsAreLibTorchs() {
        const Tensor weight = draw_.normal({70}, 1);
        const Tensor angles = draw_.normal({300, 7}, 2);
        const Tensors rows{draw_.normal({300, 70}, 3)};
        VERIFY_NEAR(largestError([&](const Tensors& in) { return rmsNorm(in[0], weight, 0.1); },
                                 [&](const Tensors& in) {
                                     return at::rms_norm(in[0], {70}, weight.to(torch::kFloat64), 0.1);
                                 },
                                 rows),
                    0, 5e-6);
        VERIFY_NEAR(largestError([](const Tensors& in) { return gatedHalf(in[0]); },
                                 [](const Tensors& in) {
                                     return at::silu(in[0].slice(1, 0, 35)) * in[0].slice(1, 35);
                                 },
                                 rows),
                    0, 5e-6);
        const auto turned = [&](const Tensors& in) {
            const Tensor heads = in[0].view({300, 5, 2, 7});
            const Tensor turns = at::polar(torch::ones_like(angles), angles)
                                     .unsqueeze(1)
                                     .where(torch::arange(5).unsqueeze(1) < 4, 1);
            return at::view_as_real(at::complex(heads.select(2, 0), heads.select(2, 1)) * turns)
                .mT()
                .flatten(1);
        };
        VERIFY_NEAR(
            largestError(
                [&](const Tensors& in) { return withTurnedHeads(in[0], 4, angles.cos(), angles.sin()); },
                turned, rows),
            0, 5e-6);
    }

    void aLowRankSumHasAllItsGradients() {
        for (const std::int64_t rows : {3, 700}) {
            VERIFY_NEAR(
                largestError(
                    [](const Tensors& in) { return addLowRank(in[0].clone(), in[1], in[2], in[3], 2); },
                    [](const Tensors& in) { return in[0] + 2 * in[1].mm(in[2].t()).mm(in[3].t()); },
                    {draw_.normal({rows, 210}, 1), draw_.normal({rows, 300}, 1), draw_.normal({16, 300}, 1),
                     draw_.normal({210, 16}, 1)}),
                0, 5e-6);
        }
    }

    void headsThatShareKeysSeeThoseBeforeThem() {
        const auto plain = [](const Tensors& in) {
            const Tensor seen = in[1].view({19, 2, 2, 32}).permute({1, 2, 0, 3});
            return at::scaled_dot_product_attention(in[0].transpose(0, 1), seen[0], seen[1],
                                                    torch::ones({12, 19}, torch::kBool).tril(7), 0, false, {},
                                                    true)
                .transpose(0, 1)
                .flatten(1);
        };
        VERIFY_NEAR(
            largestError([](const Tensors& in) { return attendInRows(in[0], {0, 12}, in[1], {0, 19}); },
                         plain, {draw_.normal({12, 6, 32}, 1), draw_.normal({19, 128}, 1)}),
            0, 5e-6);
    }
};

CROSSCAP_TEST(TunedTest)
#include "tuned_test.moc"

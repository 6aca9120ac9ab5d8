// Each of the processor's integer kernels against products in fp32.
#include "harness/harness.h"
#include "tensors/devices.h"
#include "tensors/int8_matrix.h"
#include "tensors/loops/short_attention.h"
#include "tensors/module.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

/// Of the row that is furthest off.
double relativeError(const Tensor& ours, const Tensor& exact) {
    return ((ours - exact).norm(2, -1) / exact.norm(2, -1)).max().item<double>();
}

} // namespace

class Int8Test : public QObject {
    Q_OBJECT

    Initializer init_{Random(1)};

    static const loops::ProductKernel& kernel() {
        QFETCH_GLOBAL(const std::size_t, index);
        return loops::productKernels().at(index);
    }
    static Int8Matrix matrixOf(const Tensor& weight, const Tensor& sizes = {}, const Tensor& centre = {}) {
        return Int8Matrix(weight, {sizes, centre, &kernel()});
    }

private Q_SLOTS:
    void initTestCase_data() {
        if (!processorHasInt8()) {
            QSKIP("this processor has no fast int8");
        }
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < loops::productKernels().size(); ++index) {
            QTest::newRow(std::string(loops::productKernels()[index].name).c_str()) << index;
        }
    }

    void productsAreNearThoseOfFp32_data() {
        QTest::addColumn<int>("inputs");
        QTest::newRow("less than a block") << 12;
        QTest::newRow("whole blocks") << 192;
        QTest::newRow("a part of a block") << 1001;
    }

    void productsAreNearThoseOfFp32() {
        QFETCH(int, inputs);
        const Tensor weight = init_.normal({77, inputs}, 0.1);
        const Tensor bias = init_.normal({77}, 0.1);
        const Tensor rows = init_.normal({3, 5, inputs}, 1);
        const Int8Matrix matrix = matrixOf(weight);
        const Tensor ours = matrix.linear(rows, bias);
        VERIFY_NEAR(relativeError(ours, at::linear(rows, weight, bias)), 0, 0.03);
        QVERIFY(matrix.linear(rows, bias, true).allclose(at::gelu(ours, "tanh"), 1e-5, 1e-5));
        QVERIFY(matrix.linear(rows, bias, false, ours).equal(2 * ours));
    }

    void manyRowsAndOutputsAreEachInTheirPlace() {
        const Tensor centre = init_.normal({64}, 50);
        const Tensor weight = (init_.normal({700, 64}, 1) + centre).to(torch::kFloat16);
        const Tensor rows = init_.normal({277, 64}, 1);
        VERIFY_NEAR(
            relativeError(matrixOf(weight, {}, centre).linear(rows, {}), rows.mm((weight - centre).t())), 0,
            0.03);
    }

    void attentionInShortsIsNearThatOfFp32() {
        for (const auto& [tokens, width] :
             {std::pair<std::size_t, std::size_t>{1, 64}, {7, 5}, {197, 72}, {300, 64}}) {
            for (const double size : {0.0, 1e-3, 2.0}) {
                const Tensor inputs = init_.normal({3, std::int64_t(tokens), std::int64_t(width)}, 1);
                inputs.slice(0, 0, 2).mul_(size);
                const Tensor ours = torch::empty_like(inputs[0]);
                const auto rowsOf = [&, width = width](const Tensor& matrix) {
                    return loops::HeadRows<float>{matrix.data_ptr<float>(), width};
                };
                loops::attendInShorts(kernel(), {tokens, tokens, width},
                                      {rowsOf(inputs[0]), rowsOf(inputs[1]), rowsOf(inputs[2])},
                                      rowsOf(ours));
                VERIFY_NEAR(
                    relativeError(ours, at::scaled_dot_product_attention(inputs[0], inputs[1], inputs[2])), 0,
                    0.01);
            }
        }
    }

    void theLargestNumbersDoNotOverflow() {
        // One value a block becomes a whole block of the largest numbers.
        const Tensor spikes = (torch::arange(4096) % 64 == 0).to(torch::kFloat32).unsqueeze(0);
        const Tensor both = torch::cat({spikes, -spikes});
        QVERIFY(matrixOf(both).linear(both, {}).allclose(both.mm(both.t()), 1e-4));
    }

    void aHugeValueDoesNotDrownTheOthers() {
        const Tensor weight = init_.normal({64, 256}, 1);
        const Tensor rows = init_.normal({8, 256}, 1);
        const Tensor sizes = torch::ones({256});
        sizes[7] = 100;
        rows.select(1, 7).fill_(100);
        weight.select(1, 7).div_(100);
        // Rounded as they stand, the others would be off by 45%.
        const Tensor exact = rows.mm(weight.t());
        VERIFY_NEAR(relativeError(matrixOf(weight).linear(rows, {}), exact), 0, 0.15);
        VERIFY_NEAR(relativeError(matrixOf(weight, sizes).linear(rows, {}), exact), 0, 0.03);
    }

    void aRowDoesNotDependOnItsBatch() {
        const Int8Matrix matrix = matrixOf(init_.normal({50, 100}, 1));
        const Tensor rows = init_.normal({70, 100}, 1) * torch::arange(70).unsqueeze(1);
        rows[3][9] = NAN;
        const Tensor together = matrix.linear(rows, {});
        for (const std::int64_t row : {1, 2, 4, 69}) {
            QVERIFY(matrix.linear(rows.narrow(0, row, 1), {})[0].equal(together[row]));
        }
        QVERIFY(together[0].equal(torch::zeros({50})));
        QVERIFY(together[3].isnan().all().item<bool>());
        QCOMPARE(matrix.linear(rows.narrow(0, 0, 0), {}).sizes().vec(), (std::vector<std::int64_t>{0, 50}));
    }

    void aGradientGoesBackThroughTheTransposedWeights() {
        const Tensor weight = init_.normal({90, 70}, 1);
        const Int8Matrix matrix = matrixOf(weight, init_.uniform({70}, 1).abs() + 1);
        const Tensor rows = init_.normal({6, 70}, 1).requires_grad_();
        const Tensor ofOutput = init_.normal({6, 90}, 1e-6);
        throughFrozen(
            rows, [&](const Tensor& input) { return matrix.linear(input, {}); },
            [&](const Tensor& gradient) { return matrixOf(weight.t()).linear(gradient, {}); })
            .backward(ofOutput);
        VERIFY_NEAR(relativeError(rows.grad(), ofOutput.mm(weight)), 0, 0.03);
    }
};

CROSSCAP_TEST(Int8Test)
#include "int8_test.moc"

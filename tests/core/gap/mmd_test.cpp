#include "core/gap/points.h"
#include "gap/mmd.h"
#include "harness/harness.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

double kernelValue(std::span<const float> x, std::span<const float> y, const MmdOptions& options) {
    if (options.kernel == Kernel::Linear) {
        return std::inner_product(x.begin(), x.end(), y.begin(), 0.0, std::plus(), std::multiplies<double>());
    }
    const double exponent = -plainSquaredDistance(x, y) / (2 * *options.sigma * *options.sigma);
    if (options.kernel == Kernel::Gaussian) {
        return std::exp(exponent);
    }
    double sum = 0;
    for (const double factor : {0.25, 0.5, 1.0, 2.0, 4.0}) {
        sum += std::exp(exponent / (factor * factor));
    }
    return sum / 5;
}

double meanKernel(const Matrix& first, const Matrix& second, const MmdOptions& options) {
    double sum = 0;
    double count = 0;
    for (std::size_t row = 0; row < first.rows; ++row) {
        for (std::size_t column = 0; column < second.rows; ++column) {
            if (options.biased || &first != &second || row != column) {
                sum += kernelValue(first.row(row), second.row(column), options);
                ++count;
            }
        }
    }
    return sum / count;
}

double directMmd(const Matrix& first, const Matrix& second, const MmdOptions& options) {
    return meanKernel(first, first, options) + meanKernel(second, second, options) -
           2 * meanKernel(first, second, options);
}

MmdCell cellOf(const Matrix& first, const Matrix& second, const MmdOptions& options = {}) {
    return maximumMeanDiscrepancy({first, second}, options, {}).cells[0][1];
}

/// Kolmogorov's distance from the uniform distribution.
double distanceFromUniform(std::vector<double> values) {
    std::ranges::sort(values);
    double distance = 0;
    for (std::size_t rank = 0; rank < values.size(); ++rank) {
        distance = std::max(distance, std::abs(values[rank] - (rank + 0.5) / values.size()));
    }
    return distance;
}

} // namespace

class MmdTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void widePointsGiveTheSameThoughTheyAreRounded() {
        for (const std::size_t width : {256, 301}) {
            Matrix first = normalPoints(530, width, 1);
            first.row(7)[3] = 40;
            const Matrix second = normalPoints(70, width, 2, 0.1);
            for (const Kernel kernel : {Kernel::Gaussian, Kernel::Linear}) {
                const MmdOptions options{
                    .kernel = kernel, .sigma = kernel == Kernel::Linear ? std::nullopt : std::optional(20.0)};
                const double exact = directMmd(first, second, options);
                VERIFY_NEAR(cellOf(first, second, options).mmd2, exact, 1e-4 * exact);
            }
        }
    }

    void equalsTheDirectSum_data() {
        QTest::addColumn<int>("kernel");
        QTest::addColumn<bool>("biased");
        for (int kernel = 0; kernel < 3; ++kernel) {
            QTest::addRow("%s unbiased", kernelNames[kernel].c_str()) << kernel << false;
            QTest::addRow("%s biased", kernelNames[kernel].c_str()) << kernel << true;
        }
    }

    void equalsTheDirectSum() {
        QFETCH(int, kernel);
        QFETCH(bool, biased);
        MmdOptions options{.kernel = static_cast<Kernel>(kernel), .biased = biased};
        if (options.kernel != Kernel::Linear) {
            options.sigma = 2.5;
        }
        // More than one tile, and far from the origin, where float dot products would fail.
        const Matrix first = normalPoints(530, 4, 1, 1000);
        const Matrix second = normalPoints(90, 4, 2, 1000.3);
        VERIFY_NEAR(cellOf(first, second, options).mmd2, directMmd(first, second, options), 1e-6);
    }

    void everyCellOfAMatrixUsesOneMedianBandwidth() {
        const std::vector samples{normalPoints(40, 70, 1), normalPoints(40, 70, 2, 0.2),
                                  normalPoints(40, 70, 3, 1)};
        std::vector<double> distances;
        for (std::size_t one = 0; one < 120; ++one) {
            for (std::size_t two = 0; two < one; ++two) {
                distances.push_back(std::sqrt(
                    plainSquaredDistance(samples[one / 40].row(one % 40), samples[two / 40].row(two % 40))));
            }
        }
        std::ranges::sort(distances);
        const MmdMatrix result = maximumMeanDiscrepancy(samples, {}, {});
        VERIFY_NEAR(*result.sigma, (distances[3569] + distances[3570]) / 2, 1e-4);
        for (std::size_t row = 0; row < 3; ++row) {
            const std::size_t column = (row + 1) % 3;
            VERIFY_NEAR(result.cells[row][column].mmd2,
                        directMmd(samples[row], samples[column], {.sigma = result.sigma}), 1e-6);
        }
    }

    void pValuesAreUniformWithoutAGap() {
        std::vector<double> unequal;
        std::vector<double> inMatrix;
        for (std::uint64_t trial = 0; trial < 400; ++trial) {
            const MmdOptions options{.permutations = 99, .seed = trial};
            unequal.push_back(
                cellOf(normalPoints(14, 3, 5 * trial), normalPoints(33, 3, 5 * trial + 1), options).p);
            const std::vector samples{normalPoints(20, 3, 5 * trial + 2, 2),
                                      normalPoints(20, 3, 5 * trial + 3), normalPoints(20, 3, 5 * trial + 4)};
            inMatrix.push_back(maximumMeanDiscrepancy(samples, options, {}).cells[1][2].p);
        }
        // The 1% critical value for 400 values.
        QCOMPARE_LT(distanceFromUniform(unequal), 0.081);
        QCOMPARE_LT(distanceFromUniform(inMatrix), 0.081);
    }

    void aShiftGetsTheSmallestPValue() {
        VERIFY_NEAR(cellOf(normalPoints(600, 5, 1), normalPoints(600, 5, 2, 0.3)).p, 1.0 / 201, 1e-12);
    }

    void intervalsCoverTheTrueValue() {
        // Of unit normals in one dimension whose means differ by 1, at sigma 1.
        const double truth = 2 / std::sqrt(3.0) * (1 - std::exp(-1.0 / 6));
        int covered = 0;
        for (std::uint64_t trial = 0; trial < 300; ++trial) {
            const MmdCell cell =
                cellOf(normalPoints(150, 1, 2 * trial), normalPoints(150, 1, 2 * trial + 1, 1),
                       {.sigma = 1, .permutations = 0});
            covered += cell.low <= truth && truth <= cell.high ? 1 : 0;
        }
        VERIFY_NEAR(covered / 300.0, 0.95, 0.04);
    }

    void theWitnessIsLowestForAPointThatLooksLikeTheOtherSide() {
        Matrix first = normalPoints(50, 8, 1);
        std::ranges::fill(first.row(17), 3);
        const std::vector<float> witness = cellOf(first, normalPoints(50, 8, 2, 3)).witness;
        QCOMPARE(std::ranges::min_element(witness) - witness.begin(), 17);
    }

    void doesNotDependOnTheThreads() {
        const auto measure = [] { return cellOf(normalPoints(1100, 70, 1), normalPoints(700, 70, 2)); };
        const MmdCell one = onThreads(1, measure);
        const MmdCell three = onThreads(3, measure);
        QVERIFY(one.mmd2 == three.mmd2 && one.p == three.p && one.witness == three.witness);
    }

    void statesWhatItDoesWithEqualPoints() {
        const MmdMatrix equal = maximumMeanDiscrepancy({Matrix(5, 2), Matrix(7, 2)}, {}, {});
        VERIFY_NEAR(equal.cells[0][1].mmd2, 0, 1e-12);
        QCOMPARE(equal.cells[0][1].p, 1.0);
        VERIFY_CONTAINS(equal.notes.at(0), "All points are equal");

        Matrix mostly(20, 2);
        mostly.values[0] = 3;
        const MmdMatrix result = maximumMeanDiscrepancy({mostly, Matrix(20, 2)}, {}, {});
        VERIFY_NEAR(*result.sigma, 3, 1e-5);
        VERIFY_CONTAINS(result.notes.at(0), "Most points are equal");
    }

    void refusesBadInput() {
        const Matrix points = normalPoints(5, 2, 1);
        VERIFY_CONTAINS(inputErrorOf([&] { cellOf(points, Matrix(1, 2)); }), "at least 2 points");
        VERIFY_CONTAINS(inputErrorOf([&] { cellOf(points, Matrix(5, 3)); }), "one width");
        VERIFY_CONTAINS(inputErrorOf([&] { cellOf(points, points, {.sigma = 0}); }), "above 0");
        Matrix broken = points;
        broken.values[3] = NAN;
        VERIFY_CONTAINS(inputErrorOf([&] { cellOf(points, broken); }), "NaN");
    }

    void scalesBeforeTakingTheVariance() {
        VERIFY_NEAR(*scaledVariance({10, 20, 30}), 1.0 / 6, 1e-12);
        QVERIFY(!scaledVariance({4}));
        QVERIFY(!scaledVariance({}));
    }
};

CROSSCAP_TEST(MmdTest)
#include "mmd_test.moc"

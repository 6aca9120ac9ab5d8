#include "harness/harness.h"
#include "support/vectorized.h"

#include <cmath>
#include <limits>

using namespace crosscap;

class VectorizedTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void expOfNegativeHasFloatPrecision() {
        for (int step = -1; step < 60'000; ++step) {
            const float x = static_cast<float>(step) / 1000;
            VERIFY_NEAR(expOfNegative(x) / std::exp(-double{x}), 1, 3e-7);
        }
        QCOMPARE(expOfNegative(61), 0.0F);
        QCOMPARE(expOfNegative(std::numeric_limits<float>::infinity()), 0.0F);
    }

    /// Infinity less infinity, as a diverging run has it. UBSan checks the way there.
    void expOfNegativePassesOnTheProcessorsNaN() {
        QVERIFY(std::isnan(expOfNegative(-std::numeric_limits<float>::quiet_NaN())));
    }
};

CROSSCAP_TEST(VectorizedTest)
#include "vectorized_test.moc"

#include "arrays/npy.h"
#include "core/gap/points.h"
#include "harness/harness.h"
#include "workspace/workspace.h"

using namespace crosscap;
using namespace crosscap::test;

class GapCommandsTest : public QObject {
    Q_OBJECT

private:
    std::string saved(const std::string& name, const Matrix& points) const {
        writeNpy(scratch_ / name, points);
        return scratch_ / name;
    }

    static std::string refusalOf(const std::vector<std::string>& arguments) {
        const CliResult result = runCli(arguments);
        return result.status == 2 && result.out.empty() ? result.err
                                                        : "exit " + std::to_string(result.status);
    }

    Scratch scratch_;

private Q_SLOTS:
    void mmdFollowsItsFormula() {
        Matrix first(2, 1);
        first.values = {0, 1};
        Matrix second(2, 1);
        second.values = {2, 4};
        const Json result =
            runCli({"--json", "mmd", saved("a.npy", first), saved("b.npy", second), "--sigma", "2"}).json();
        const auto kernel = [](double distance) { return std::exp(-distance * distance / 8); };
        VERIFY_NEAR(result["mmd2"].get<double>(),
                    kernel(1) + kernel(2) - (kernel(2) + kernel(4) + kernel(1) + kernel(3)) / 2, 1e-6);
        QCOMPARE(result["sigma"].get<double>(), 2.0);
        VERIFY_NEAR(result["p"].get<double>(), 1.0 / 3, 0.1);
    }

    void tsneWritesItsMap() {
        const std::string map = scratch_ / "map.npy";
        const Json result =
            runCli({"--json", "tsne", saved("x.npy", clusteredPoints(40, 6, 2)), "-o", map}).json();
        QCOMPARE_GT(result["kl"].get<double>(), 0.0);
        VERIFY_CONTAINS(result["notes"][0].get<std::string>(), "lowered from 30 to 13");
        QCOMPARE(readNpy(map).values.size(), 80U);
    }

    void badInputIsNamed() {
        const std::string good = saved("good.npy", normalPoints(9, 3, 1));
        Matrix broken = normalPoints(9, 3, 2);
        broken.values[7] = NAN;
        VERIFY_CONTAINS(refusalOf({"mmd", good, saved("nan.npy", broken)}),
                        "nan.npy: holds NaN or infinity at [2, 1]");
        VERIFY_CONTAINS(refusalOf({"mmd", good, saved("wide.npy", Matrix(9, 4))}), "wide.npy: has 4 columns");
        VERIFY_CONTAINS(refusalOf({"mmd", good, good, saved("long.npy", Matrix(12, 3))}),
                        "long.npy: has 12 rows");
        VERIFY_CONTAINS(refusalOf({"tsne", saved("flat.npy", Matrix(9, 3)), "-o", scratch_ / "y.npy"}),
                        "flat.npy: all 9 points are equal");
        VERIFY_CONTAINS(refusalOf({"tsne", good, "-o", good}), "is the input");
        QVERIFY(readNpy(good) == normalPoints(9, 3, 1));
    }

    void gapAgreesWithMmdOnItsOwnVectors() {
        const std::string folder = Workspace::createSample(scratch_ / "sample", {}).folder();
        const Json gap = runCli({"--json", "-C", folder, "gap", "--domains", "paper,chalk,sand", "--samples",
                                 "40", "--explain", "paper,sand", "--vectors", scratch_ / "vectors"})
                             .json();
        QVERIFY(gap["domains"] == Json({"paper", "chalk", "sand"}));
        QVERIFY(gap["synthetic"].get<bool>());
        for (const std::string space : {"visual", "linguistic"}) {
            const Matrix all = readNpy(scratch_ / "vectors" / (space + ".npy"));
            std::vector<std::string> arguments{"--json", "mmd"};
            for (std::size_t domain = 0; domain < 3; ++domain) {
                Matrix part(40, all.columns);
                std::copy_n(all.row(40 * domain).data(), part.values.size(), part.values.begin());
                arguments.push_back(saved(std::to_string(domain) + ".npy", part));
            }
            const Json matrix = runCli(arguments).json()["matrix"];
            QCOMPARE_GT(matrix["mmd2"][0][1].get<double>(), 0.0);
            QVERIFY(gap[space]["mmd2"] == matrix["mmd2"] && gap[space]["p"] == matrix["p"]);
            QVERIFY(gap[space]["explanation"]["sides"][1]["domain"] == "sand");
        }
        VERIFY_CONTAINS(refusalOf({"-C", folder, "gap", "--domains", "paper"}), "at least 2 domains");
        VERIFY_CONTAINS(refusalOf({"-C", folder, "gap", "--kernel", "cubic"}), "no kernel 'cubic'");
    }
};

CROSSCAP_TEST(GapCommandsTest)
#include "gap_test.moc"

#include "evaluation/evaluation.h"
#include "harness/small_sample.h"
#include "sweeps/run_table.h"
#include "training/averaging.h"
#include "training/internal/checkpoint.h"
#include "training/internal/weight_mean.h"
#include "training/training.h"

namespace crosscap::test {
namespace {

/// With each LoRA as its product, under the name of its first factor.
NamedTensors multipliedOut(const NamedTensors& weights) {
    NamedTensors whole;
    for (const auto& [name, tensor] : weights) {
        if (name.ends_with(".down")) {
            whole[name] = weights.at(name.substr(0, name.size() - 4) + "up").mm(tensor);
        } else if (!isLoraFactor(name)) {
            whole[name] = tensor;
        }
    }
    return whole;
}

/// The largest difference of `found` from the mean of `parts`, against the largest that one of them has.
double errorOfMean(const NamedTensors& found, const std::vector<NamedTensors>& parts) {
    const std::vector<NamedTensors> products = mapped(parts, multipliedOut);
    double error = 0;
    double spread = 0;
    for (const auto& entry : multipliedOut(found)) {
        const Tensor all =
            torch::stack(mapped(products, [&](const NamedTensors& part) { return part.at(entry.first); }));
        error = std::max(error, (entry.second - all.mean(0)).abs().max().item<double>());
        spread = std::max(spread, (all - all.mean(0)).abs().max().item<double>());
    }
    return error / spread;
}

} // namespace

class AveragingTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Workspace workspace_ = smallWorkspace(scratch_ / "workspace");

    static Settings plain(Settings chosen) {
        chosen.insert({{"method", "xe"}, {"validation.select", "last"}, {"precision", "fp32"}});
        return smallSettings(chosen);
    }

    NamedTensors trained(const std::string& name, const Settings& chosen) {
        train(workspace_, name, plain(chosen), {});
        return readSelectedWeights(Run::open(workspace_, name)).tensors;
    }

    NamedTensors averaged(const std::vector<std::string>& runs, const std::string& name) {
        return readSelectedWeights(averageRuns(workspace_, runs, name, {})).tensors;
    }

private Q_SLOTS:
    void aRunEndsWithTheMeanOfItsLastSteps_data() {
        QTest::addColumn<double>("tolerance");
        QTest::newRow("transformer") << 1e-3;
        QTest::newRow("vlm") << 0.2; // the nearest LoRA of the same rank
    }
    void aRunEndsWithTheMeanOfItsLastSteps() {
        QFETCH(double, tolerance);
        const std::string model = QTest::currentDataTag();
        Settings chosen{
            {"model", model}, {"train.steps", 10}, {"train.schedule", "constant"}, {"checkpoints.keep", 10}};
        trained(model, chosen);
        const auto last = mapped(std::vector{7, 8, 9, 10}, [&](int step) {
            return readWeights(Run::open(workspace_, model), step).tensors;
        });
        chosen["train.average"] = 0.4;
        QVERIFY(errorOfMean(trained(model + "-mean", chosen), last) < tolerance);

        QVERIFY(!train(workspace_, model + "-broken", plain(chosen), stoppingAt(8)).finished);
        resumeTraining(workspace_, model + "-broken", {});
        QVERIFY(lastWeights(Run::open(workspace_, model + "-broken")) ==
                lastWeights(Run::open(workspace_, model + "-mean")));
    }

    void anAverageOfLorasIsThatOfTheirProducts() {
        const std::vector parts{
            trained("one", {{"model", "vlm"}, {"sources", "a"}}),
            trained("two", {{"model", "vlm"}, {"sources", "b"}, {"seed", 2}, {"method", "lsml"}}),
            trained("three", {{"model", "vlm"}, {"sources", "a"}, {"seed", 3}})};
        QVERIFY(errorOfMean(averaged({"one", "two", "three"}, "soup"), parts) < 1e-3);

        // It has seen what any of them has.
        const Run soup = Run::open(workspace_, "soup");
        QCOMPARE(trainedImages(workspace_, soup).at("b"),
                 Run::open(workspace_, "two").splits().at("b").train);
        VERIFY_CONTAINS(inputErrorOf([&] {
                            trained("leak",
                                    {{"model", "vlm"}, {"from", "soup"}, {"target", "b"}, {"sources", "a"}});
                        }),
                        "has trained on pairs of b");

        for (const char* name : {"one", "soup"}) {
            evaluate(workspace_, Run::open(workspace_, name), {}, {});
        }
        QVERIFY(contains(reportRuns(workspace_, {}).rows, "soup", &ReportRow::label));
        fs::remove(soup.weightsFile(onlyStep));
        VERIFY_CONTAINS(inputErrorOf([&] { resumeTraining(workspace_, "soup", {}); }),
                        "Average its runs again");
    }

    void onlyRunsThatBeganAlikeAreAveraged() {
        const NamedTensors base = trained("base", {});
        const std::vector parts{trained("left", {{"from", "base"}, {"seed", 2}}),
                                trained("right", {{"from", "base"}, {"seed", 3}}), base};
        QVERIFY(errorOfMean(averaged({"left", "right", "base"}, "middle"), parts) < 1e-3);

        const auto refusalWith = [&](const std::string& name, const Settings& chosen) {
            train(workspace_, name, plain(chosen), {});
            return inputErrorOf([&] { averaged({"base", name}, "never"); });
        };
        VERIFY_CONTAINS(refusalWith("apart", {{"seed", 2}}), "began from different weights");
        VERIFY_CONTAINS(refusalWith("other-model", {{"model", "lstm"}}), "they differ in model");
        VERIFY_CONTAINS(refusalWith("other-words", {{"sources", "a"}}), "vocabularies differ");
        VERIFY_CONTAINS(refusalWith("saw-more", {{"method", "finetune"}, {"from", "base"}}),
                        "same of the target");
        VERIFY_CONTAINS(refusalWith("as-it-is", {{"method", "zero-shot"}}), "no weights to average");
        VERIFY_CONTAINS(inputErrorOf([&] { averaged({"base"}, "never"); }), "at least two");
        QVERIFY(!Run::find(workspace_, "never"));
    }
};

CROSSCAP_TEST(AveragingTest)

} // namespace crosscap::test

#include "averaging_test.moc"

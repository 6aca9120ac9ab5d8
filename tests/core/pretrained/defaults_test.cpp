// ResNet-50 and MiniLM with their real weights, against what transformers gives (models/defaults.json).
#include "features/features.h"
#include "harness/harness.h"
#include "hub/model_files.h"

#include <numeric>

using namespace crosscap;
using namespace crosscap::test;

namespace {

constexpr double leastCosine = 0.9999;

double cosine(std::span<const float> one, const std::vector<float>& other) {
    const auto dot = [](std::span<const float> left, std::span<const float> right) {
        return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
    };
    return one.size() == other.size() ? dot(one, other) / std::sqrt(dot(one, one) * dot(other, other)) : 0;
}

bool isAtHand(const std::string& model) {
    return !qEnvironmentVariableIsEmpty("CROSSCAP_TEST_DOWNLOADS") ||
           inputErrorOf([&] { hub::ModelFiles(model, "", {}).require("model.safetensors"); }).empty();
}

} // namespace

class DefaultsTest : public QObject {
    Q_OBJECT

    const fs::path models_ = sourceFolder() / "tests/core/pretrained/models";
    const EncoderOptions options_{.image = "microsoft/resnet-50", .compute = {.precision = Precision::Fp32}};

private Q_SLOTS:
    void initTestCase() {
        if (qEnvironmentVariableIsEmpty("CROSSCAP_TEST_DOWNLOADS")) {
            qputenv("HF_HUB_OFFLINE", "1");
        }
    }

    void resNetMatchesTransformers() {
        if (!isAtHand(options_.image)) {
            QSKIP("needs ResNet-50 in the Hugging Face cache, or CROSSCAP_TEST_DOWNLOADS=1");
        }
        const Scratch cache;
        const auto features =
            imageFeatures({.items = {{.file = models_ / "picture.png"}}}, options_, cache.path(), {});
        VERIFY_NEAR(cosine(features->pooled(0), readJsonFile(models_ / "defaults.json")["pooled"]), 1,
                    1 - leastCosine);
    }

    void miniLmMatchesTransformers() {
        if (!isAtHand(options_.sentence)) {
            QSKIP("needs all-MiniLM-L6-v2 in the Hugging Face cache, or CROSSCAP_TEST_DOWNLOADS=1");
        }
        const Scratch cache;
        const Json expected = readJsonFile(models_ / "defaults.json");
        const auto vectors = sentenceVectors(expected["texts"], options_, cache.path(), {});
        QCOMPARE(vectors->size(), expected["vectors"].size());
        for (std::size_t text = 0; text < vectors->size(); ++text) {
            VERIFY_NEAR(cosine(vectors->vector(text), expected["vectors"][text]), 1, 1 - leastCosine);
        }
    }
};

CROSSCAP_TEST(DefaultsTest)
#include "defaults_test.moc"

// The default models with their real weights, against what transformers gives (models/defaults.json).
#include "features/joint_space.h"
#include "harness/harness.h"
#include "hub/model_files.h"
#include "inference/caption_source.h"

#include <numeric>

using namespace crosscap;
using namespace crosscap::test;

namespace {

constexpr double leastCosine = 0.9999;

double cosineWith(std::span<const float> one, const std::vector<float>& other) {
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
        VERIFY_NEAR(cosineWith(features->pooled(0), readJsonFile(models_ / "defaults.json")["pooled"]), 1,
                    1 - leastCosine);
    }

    void sigLipMatchesTransformers() {
        if (!isAtHand(EncoderOptions().image)) {
            QSKIP("needs SigLIP in the Hugging Face cache, or CROSSCAP_TEST_DOWNLOADS=1");
        }
        const Json expected = readJsonFile(models_ / "defaults.json");
        for (const auto& [precision, least] : {std::pair{Precision::Fp32, 0.999}, {Precision::Auto, 0.99}}) {
            const Scratch cache;
            JointSpace space({.compute = {.precision = precision}}, cache.path(), {});
            const auto pictures = space.pictures({.items = {{.file = models_ / "picture.png"}}}, {}, {});
            VERIFY_NEAR(cosineWith(pictures->vector(0), expected["siglip_picture"]), 1, 1 - least);
            for (std::size_t text = 0; text < expected["siglip_texts"].size(); ++text) {
                VERIFY_NEAR(
                    cosineWith(space.query(expected["texts"][text], {}), expected["siglip_texts"][text]), 1,
                    1 - least);
            }
        }
    }

    void smolVlmCaptionsAsTransformersDoes() {
        const Scratch scratch;
        const Workspace workspace = Workspace::create(scratch / "workspace");
        if (!isAtHand(settingText(pretrainedSettings(workspace, {}).at(visionLanguageSetting)))) {
            QSKIP("needs SmolVLM2-256M in the Hugging Face cache, or CROSSCAP_TEST_DOWNLOADS=1");
        }
        const auto model =
            openCaptionSource(workspace, {.settings = {{"precision", "fp32"}, {"decode.decoder", "greedy"}}});
        const auto captions = model->caption({.items = {{.file = models_ / "picture.png"}}}, {0}, {});
        QCOMPARE(captions.at(0).value().text,
                 readJsonFile(models_ / "defaults.json")["smolvlm_caption"].get<std::string>());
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
            VERIFY_NEAR(cosineWith(vectors->vector(text), expected["vectors"][text]), 1, 1 - leastCosine);
        }
    }
};

CROSSCAP_TEST(DefaultsTest)
#include "defaults_test.moc"

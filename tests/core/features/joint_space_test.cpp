// SigLIP, SigLIP 2 and CLIP with random weights, against what transformers gives.
#include "features/joint_space.h"
#include "features/picture_search.h"
#include "harness/harness.h"
#include "harness/tiny.h"
#include "tensors/devices.h"

#include <c10/util/Half.h>

using namespace crosscap;
using namespace crosscap::test;

namespace {

EncoderOptions jointOptions(const fs::path& model) {
    return {.image = model, .grid = 2, .compute = {.precision = Precision::Fp32}};
}

double distance(std::span<const float> actual, const std::vector<float>& expected) {
    double squares = actual.size() == expected.size() ? 0 : 1e9;
    for (std::size_t index = 0; index < std::min(actual.size(), expected.size()); ++index) {
        squares += std::pow(actual[index] - expected[index], 2);
    }
    return std::sqrt(squares);
}

std::shared_ptr<const Domain> somePictures() {
    auto domain = std::make_shared<Domain>();
    for (const fs::path& file : {tinyModel("picture.png"), sourceFolder() / "tests/fixtures/data/plain.jpg",
                                 sourceFolder() / "tests/fixtures/data/grey.jpg"}) {
        domain->items.push_back({.id = file.stem(), .image = file.filename(), .file = file});
    }
    return domain;
}

} // namespace

class JointSpaceTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void bothTowersMatchTransformers_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"siglip", "siglip2", "clip"}) {
            QTest::newRow(name) << name;
        }
    }

    void theEndOfALongTextCounts_data() { bothTowersMatchTransformers_data(); }
    void theEndOfALongTextCounts() {
        const Scratch cache;
        JointSpace space(jointOptions(tinyModel(QTest::currentDataTag())), cache.path(), {});
        std::string opening;
        for (int sentence = 0; sentence < 30; ++sentence) {
            opening += "A red bird. ";
        }
        const std::vector<std::string> texts{opening + "A dog", opening + "A nest", "a dog"};
        const Matrix cut = space.sentences(texts, {})->rows({0, 1, 2});
        const Matrix whole = space.wholeTexts(texts, {});
        const auto apart = [](std::span<const float> one, std::span<const float> other) {
            return distance(one, {other.begin(), other.end()});
        };
        VERIFY_NEAR(apart(cut.row(0), cut.row(1)), 0, 1e-6);
        QVERIFY(apart(whole.row(0), whole.row(1)) > 1e-4);
        VERIFY_NEAR(cosine(whole.row(0), whole.row(0)), 1, 1e-5);
        VERIFY_NEAR(apart(whole.row(2), cut.row(2)), 0, 1e-6);
    }

    void bothTowersMatchTransformers() {
        const fs::path model = tinyModel(QTest::currentDataTag());
        const Json expected = readJsonFile(model / "expected.json");
        const Scratch cache;
        JointSpace space(jointOptions(model), cache.path(), {});
        VERIFY_NEAR(distance(space.pictures(*somePictures(), {}, {})->vector(0), expected["joint"]), 0, 2e-3);
        const auto features = imageFeatures(*somePictures(), jointOptions(model), cache.path(), {});
        VERIFY_NEAR(distance(features->pooled(0), expected["pooled"]), 0, 2e-2);
        QCOMPARE(features->regions(0).size(), expected["regions"].size());
        for (std::size_t index = 0; index < features->regions(0).size(); ++index) {
            VERIFY_NEAR(c10::Half(features->regions(0)[index], c10::Half::from_bits()),
                        expected["regions"][index].get<double>(), 2e-2);
        }
        const auto vectors = space.sentences(expected["texts"], {});
        for (std::size_t text = 0; text < expected["texts"].size(); ++text) {
            QVERIFY2(distance(vectors->vector(text), expected["vectors"][text]) < 1e-4,
                     expected["texts"][text].dump().c_str());
        }
    }

    void int8IsNearFp32AndCachedApart() {
        if (!processorHasInt8()) {
            QSKIP("this processor has no fast int8");
        }
        const Scratch cache;
        const auto vectorsIn = [&](Precision precision) {
            EncoderOptions options = jointOptions(tinyModel("siglip"));
            options.compute.precision = precision;
            JointSpace space(options, cache.path(), {});
            return std::array{space.pictures(*somePictures(), {}, {}), space.sentences({"a red circle"}, {})};
        };
        const auto exact = vectorsIn(Precision::Fp32);
        const auto rounded = vectorsIn(Precision::Auto);
        for (const std::size_t tower : {0, 1}) {
            const std::span<const float> wanted = exact.at(tower)->vector(0);
            const double apart = distance(rounded.at(tower)->vector(0), {wanted.begin(), wanted.end()});
            QVERIFY2(apart > 0 && apart < 0.1, std::to_string(apart).c_str()); // a cosine of 0.995
        }
    }

    void clipAlsoReadsItsOlderVocabularyFiles() {
        const Scratch scratch;
        fs::copy(tinyModel("clip"), scratch / "clip");
        const Json model = readJsonFile(scratch / "clip/tokenizer.json").at("model");
        fs::remove(scratch / "clip/tokenizer.json");
        std::string merges = "#version: 0.2\n";
        for (const Json& pair : model.at("merges")) {
            merges += pair[0].get<std::string>() + ' ' + pair[1].get<std::string>() + '\n';
        }
        scratch.write("clip/merges.txt", merges);
        scratch.write("clip/vocab.json", model.at("vocab").dump());
        const Json expected = readJsonFile(scratch / "clip/expected.json");
        JointSpace space(jointOptions(scratch / "clip"), scratch / "cache", {});
        VERIFY_NEAR(distance(space.query(expected["texts"][1], {}), expected["vectors"][1]), 0, 1e-4);
    }

    void aShardMustLieInItsModel() {
        const Scratch scratch;
        fs::copy(tinyModel("clip"), scratch / "clip");
        scratch.write("clip/model.safetensors.index.json",
                      R"({"weight_map": {"a": "../other.safetensors"}})");
        VERIFY_CONTAINS(
            inputErrorOf([&] { JointSpace(jointOptions(scratch / "clip"), scratch / "cache", {}); }),
            "lie outside");
    }

    void aPictureIsEmbeddedOnlyIfAskedForAndOnlyOnce() {
        const Scratch cache;
        std::int64_t computed = 0;
        const Job counting{.sink = [&](const Progress& now) { computed = now.total; }};
        const EncoderOptions options = jointOptions(tinyModel("siglip"));
        const auto features =
            imageFeatures(*somePictures(), options, cache.path(), counting, std::vector<std::size_t>{1});
        QCOMPARE(computed, 1);
        QCOMPARE(features->regionCount(0), 0U);
        QVERIFY(features->skipped().empty());
        JointSpace(options, cache.path(), {}).pictures(*somePictures(), {}, counting);
        QCOMPARE(computed, 2);
        computed = 0;
        QCOMPARE(imageFeatures(*somePictures(), options, cache.path(), counting)->regionCount(0), 4U);
        QCOMPARE(computed, 0);
    }

    void searchRanksByCosine() {
        const Scratch cache;
        const auto domain = somePictures();
        PictureSearch search(jointOptions(tinyModel("clip")), cache.path(), {});
        search.lookIn({{domain}}, {});
        const std::vector<SearchMatch> alike = search.like(domain->items[2].file, 2, {});
        QCOMPARE(alike.size(), 2U);
        QCOMPARE(alike[0].item, 2U);
        VERIFY_NEAR(alike[0].score, 1, 1e-5);

        const Json expected = readJsonFile(tinyModel("clip") / "expected.json");
        const std::vector<SearchMatch> described = search.describedAs(expected["texts"][0], 9, {});
        QCOMPARE(described.size(), 3U);
        QVERIFY(std::ranges::is_sorted(described, std::greater(), &SearchMatch::score));
        VERIFY_NEAR(std::ranges::find(described, 0U, &SearchMatch::item)->score,
                    cosine(expected["joint"].get<std::vector<float>>(),
                           expected["vectors"][0].get<std::vector<float>>()),
                    2e-3);
    }
};

CROSSCAP_TEST(JointSpaceTest)
#include "joint_space_test.moc"

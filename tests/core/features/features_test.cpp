#include "data/regions.h"
#include "features/features.h"
#include "features/fingerprints.h"
#include "harness/harness.h"
#include "harness/mock_hub.h"
#include "harness/tiny.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>

#include <thread>

using namespace crosscap;
using namespace crosscap::test;

namespace {

EncoderOptions optionsFor(const fs::path& model, Precision precision = Precision::Fp32) {
    return {
        .image = model.string(), .sentence = model.string(), .grid = 2, .compute = {.precision = precision}};
}

/// A 16 x 16 BMP whose left half has this colour, and whose right half is black.
std::string bitmap(int red, int green, int blue) {
    const std::array<std::uint32_t, 13> header{54 + 768, 0, 54, 40, 16, 16, 24U << 16U | 1U, 0, 768};
    std::string bytes = "BM" + std::string(reinterpret_cast<const char*>(header.data()), sizeof header);
    for (int pixel = 0; pixel < 256; ++pixel) {
        for (const int level : {blue, green, red}) {
            bytes += static_cast<char>(pixel % 16 < 8 ? level : 0);
        }
    }
    return bytes;
}

Domain domainOf(const std::vector<fs::path>& files) {
    Domain domain{.name = "pictures"};
    for (const fs::path& file : files) {
        domain.items.push_back({.id = file.stem().string(), .image = file.filename().string(), .file = file});
    }
    return domain;
}

std::vector<float> copied(std::span<const float> values) {
    return {values.begin(), values.end()};
}

std::vector<float> widened(std::span<const std::uint16_t> halves) {
    std::vector<float> values;
    for (const std::uint16_t bits : halves) {
        values.push_back(c10::Half(bits, c10::Half::from_bits()));
    }
    return values;
}

/// The length of the difference, over that of `expected`.
double relativeError(const std::vector<float>& actual, const std::vector<float>& expected) {
    return ((at::tensor(actual) - at::tensor(expected)).norm() / at::tensor(expected).norm()).item<double>();
}

double cosine(std::span<const float> one, std::span<const float> other) {
    return at::cosine_similarity(at::tensor(copied(one)), at::tensor(copied(other)), 0).item<double>();
}

/// A cache, and how many images were new to it in the last call.
struct Cache {
    std::shared_ptr<const ImageFeatures> features(const Domain& domain, const EncoderOptions& options) {
        computed = 0;
        return imageFeatures(domain, options, scratch / "cache",
                             {.sink = [&](const Progress& now) { computed = now.total; }});
    }

    Scratch scratch;
    std::int64_t computed = 0;
};

/// An image has as many regions as its id has letters, and region r holds (r, 10).
class CountedRegions final : public RegionFeatures {
public:
    explicit CountedRegions(std::string version) : version_(std::move(version)) {}

    std::string format() const override { return "test"; }
    std::string fingerprint() const override { return version_; }
    std::size_t width() const override { return 2; }
    const std::vector<std::string>& names() const override { return names_; }
    bool contains(const Item& item) const override { return item.id != "absent"; }
    Matrix read(const Item& item) const override {
        if (!contains(item)) {
            throw InputError(item.id + " has no features");
        }
        Matrix regions(item.id.size(), 2);
        for (std::size_t row = 0; row < regions.rows; ++row) {
            std::ranges::copy(std::array{static_cast<float>(row), 10.F}, regions.row(row).begin());
        }
        return regions;
    }

private:
    std::string version_;
    std::vector<std::string> names_;
};

void addModelRows(std::initializer_list<const char*> names) {
    QTest::addColumn<QString>("name");
    QTest::addColumn<bool>("oneDnn");
    QTest::addColumn<bool>("bf16");
    for (const char* name : names) {
        QTest::addRow("%s tuned", name) << name << true << false;
        QTest::addRow("%s plain", name) << name << false << false;
        QTest::addRow("%s bf16", name) << name << true << true;
    }
}

} // namespace

class FeaturesTest : public QObject {
    Q_OBJECT

    Scratch home_;
    const EncoderOptions builtin_{
        .image = builtinImageEncoder, .sentence = builtinSentenceEncoder, .grid = 2};

private Q_SLOTS:
    void init() {
        isolateHubClient(home_.path());
        at::globalContext().setUserEnabledMkldnn(true);
    }

    void imageModelsMatchTheirPeers_data() {
        addModelRows({"resnet-bottleneck", "resnet-basic", "resnet-timm", "vit", "dinov2"});
    }

    void imageModelsMatchTheirPeers() {
        QFETCH(QString, name);
        QFETCH(bool, oneDnn);
        QFETCH(bool, bf16);
        at::globalContext().setUserEnabledMkldnn(oneDnn);
        const fs::path model = tinyModel(name.toStdString());
        const Json expected = readJsonFile(model / "expected.json");
        const auto features = Cache().features(domainOf({tinyModel("picture.png")}),
                                               optionsFor(model, bf16 ? Precision::Bf16 : Precision::Fp32));
        QCOMPARE(features->regionCount(0), 4);
        VERIFY_NEAR(relativeError(copied(features->pooled(0)), expected["pooled"]), 0, bf16 ? 0.03 : 1e-3);
        VERIFY_NEAR(relativeError(widened(features->regions(0)), expected["regions"]), 0, bf16 ? 0.03 : 2e-3);
    }

    void sentenceModelsMatchTransformers_data() { addModelRows({"bert", "bert-unigram"}); }

    void sentenceModelsMatchTransformers() {
        QFETCH(QString, name);
        QFETCH(bool, oneDnn);
        QFETCH(bool, bf16);
        at::globalContext().setUserEnabledMkldnn(oneDnn);
        const fs::path model = tinyModel(name.toStdString());
        const Json expected = readJsonFile(model / "expected.json");
        const auto vectors =
            sentenceVectors(expected["texts"], optionsFor(model, bf16 ? Precision::Bf16 : Precision::Fp32),
                            Scratch().path(), {});
        QCOMPARE(vectors->size(), expected["vectors"].size());
        for (std::size_t text = 0; text < vectors->size(); ++text) {
            VERIFY_NEAR(relativeError(copied(vectors->vector(text)), expected["vectors"][text]), 0,
                        bf16 ? 0.03 : 1e-4);
        }
    }

    void builtinEncodersTellContentApart() {
        Cache cache;
        const auto images = cache.features(domainOf({cache.scratch.write("red.bmp", bitmap(250, 0, 0)),
                                                     cache.scratch.write("dull red.bmp", bitmap(220, 10, 10)),
                                                     cache.scratch.write("blue.bmp", bitmap(0, 0, 250))}),
                                           builtin_);
        QVERIFY(cosine(images->pooled(0), images->pooled(1)) >
                cosine(images->pooled(0), images->pooled(2)) + 0.2);

        const auto texts = sentenceVectors({"A red circle.", "the red circles", "a blue square", ""},
                                           builtin_, cache.scratch.path(), {});
        VERIFY_NEAR(cosine(texts->vector(0), texts->vector(1)), 1, 1e-6);
        VERIFY_NEAR(cosine(texts->vector(0), texts->vector(2)), 0, 1e-6);
        VERIFY_NEAR(at::tensor(copied(texts->vector(3))).norm().item<double>(), 1, 1e-6);
    }

    void anAnimationIsTheMeanOfItsFrames() {
        using namespace std::string_literals;
        // GIFs of one pixel, with red and blue as their palette.
        const std::string header = "GIF89a\1\0\1\0\x80\0\0\xFF\0\0\0\0\xFF"s;
        const std::string red = ",\0\0\0\0\1\0\1\0\0\2\2\x44\1\0"s;
        const std::string blue = ",\0\0\0\0\1\0\1\0\0\2\2\x4C\1\0"s;
        Cache cache;
        const auto features =
            cache.features(domainOf({cache.scratch.write("red.gif", header + red + ';'),
                                     cache.scratch.write("blue.gif", header + blue + ';'),
                                     cache.scratch.write("both.gif", header + red + blue + ';')}),
                           builtin_);
        QVERIFY(cosine(features->pooled(0), features->pooled(1)) < 0.5);
        std::vector<float> mean(features->width());
        std::ranges::transform(features->pooled(0), features->pooled(1), mean.begin(),
                               [](float one, float other) { return (one + other) / 2; });
        VERIFY_NEAR(relativeError(copied(features->pooled(2)), mean), 0, 1e-5);
    }

    void theCacheFollowsContentNotNames() {
        Cache cache;
        const fs::path file = cache.scratch.write("a.bmp", bitmap(250, 0, 0));
        // Only a file that has lain still for a while is remembered by its time stamps.
        std::this_thread::sleep_for(std::chrono::seconds(3));
        const auto red = cache.features(domainOf({file}), builtin_);
        QCOMPARE(cache.computed, 1);

        const auto renamed =
            cache.features(domainOf({cache.scratch.write("b.bmp", bitmap(250, 0, 0))}), builtin_);
        QCOMPARE(cache.computed, 0);
        QCOMPARE(copied(renamed->pooled(0)), copied(red->pooled(0)));

        const fs::file_time_type time = fs::last_write_time(file);
        fs::resize_file(file, 0);
        appendToFile(file, bitmap(0, 0, 250));
        fs::last_write_time(file, time);
        QVERIFY(cosine(cache.features(domainOf({file}), builtin_)->pooled(0), red->pooled(0)) < 0.9);
    }

    void theIdentityFollowsWeightsAndSettings() {
        Cache cache;
        const Domain domain = domainOf({tinyModel("picture.png")});
        const std::string original = cache.features(domain, optionsFor(tinyModel("vit")))->identity();

        fs::copy(tinyModel("vit"), cache.scratch / "moved");
        const EncoderOptions moved = optionsFor("moved"); // relative to the workspace
        QCOMPARE(cache.features(domain, moved)->identity(), original);
        QCOMPARE(cache.computed, 0);
        QCOMPARE(cache.features(domain, optionsFor("moved", Precision::Bf16))->identity(), original);
        QCOMPARE(cache.computed, 1);

        const auto differs = [&](const EncoderOptions& options) {
            return cache.features(domain, options)->identity() != original && cache.computed == 1;
        };
        QVERIFY(differs({.image = "moved", .grid = 1, .compute = moved.compute}));
        QVERIFY(differs({.image = "moved", .grid = 2, .view = ImageView::Whole, .compute = moved.compute}));
        std::string weights = readFile(cache.scratch / "moved/model.safetensors");
        weights[weights.size() - 4] ^= 1;
        cache.scratch.write("moved/model.safetensors", weights);
        QVERIFY(differs(moved));
    }

    void interruptedExtractionGoesOnToTheSameValues() {
        Cache cache;
        std::vector<fs::path> files(70);
        for (int index = 0; index < 70; ++index) {
            files[index] = cache.scratch.write(std::to_string(index) + ".bmp", bitmap(3 * index, 0, 90));
        }
        const EncoderOptions options = optionsFor(tinyModel("resnet-bottleneck"));
        const int threads = at::get_num_threads();
        at::set_num_threads(2); // the images that are saved together grow with it
        std::stop_source source;
        const Job job{source.get_token(), [&](const Progress& now) {
                          if (now.done > 0) {
                              source.request_stop();
                          }
                      }};
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 imageFeatures(domainOf(files), options, cache.scratch / "cache", job));
        const auto resumed = cache.features(domainOf(files), options);
        QCOMPARE(cache.computed, 6);
        const auto whole = Cache().features(domainOf({files[69], files[0]}), options);
        QCOMPARE(copied(resumed->pooled(69)), copied(whole->pooled(0)));
        QCOMPARE(copied(resumed->pooled(0)), copied(whole->pooled(1)));
        at::set_num_threads(threads);
    }

    void namesAndSkipsBadImages() {
        Cache cache;
        const fs::path broken = cache.scratch.write("broken.jpg", "no picture");
        const auto features = cache.features(
            domainOf({broken, tinyModel("picture.png"), cache.scratch / "gone.jpg"}), builtin_);
        QCOMPARE((std::array{features->regionCount(0), features->regionCount(1), features->regionCount(2)}),
                 (std::array<std::size_t, 3>{0, 4, 0}));
        VERIFY_CONTAINS(features->skipped().at(0), "broken.jpg");
        VERIFY_CONTAINS(features->skipped().at(1), "gone.jpg");
        VERIFY_CONTAINS(inputErrorOf([&] { cache.features(domainOf({broken}), builtin_); }), "broken.jpg");
    }

    void precomputedRegionsTakeTheEncodersPlace() {
        Cache cache;
        Domain domain{
            .items = {{.id = "a"}, {.id = "absent"}, {.id = "abc", .file = tinyModel("picture.png")}},
            .regions = std::make_shared<CountedRegions>("1")};
        const auto features = cache.features(domain, {});
        QCOMPARE(features->gridSide(), 0);
        QCOMPARE(features->regionCount(0), 1);
        QCOMPARE(features->skipped(), std::vector<std::string>{"absent has no features"});
        QCOMPARE(widened(features->regions(2)), (std::vector<float>{0, 10, 1, 10, 2, 10}));
        QCOMPARE(copied(features->pooled(2)), (std::vector<float>{1, 10}));

        cache.features(domain, {});
        QCOMPARE(cache.computed, 1); // the absent one is tried again
        domain.regions = std::make_shared<CountedRegions>("2");
        cache.features(domain, {});
        QCOMPARE(cache.computed, 3);
        QCOMPARE(cache.features(domain, {.image = builtinImageEncoder, .useRegions = false})->gridSide(), 4);
    }

    void aFolderOfTransformers5ResizesAsItSays() {
        for (const char* model : {"siglip2", "smolvlm"}) {
            Cache cache;
            const fs::path folder = cache.scratch / model;
            fs::copy(tinyModel(model), folder);
            const Json nested{{"image_processor", readJsonFile(folder / "preprocessor_config.json")}};
            fs::remove(folder / "preprocessor_config.json");
            writeFileAtomically(folder / "processor_config.json", nested.dump());
            const auto pooled = [&](const fs::path& place) {
                return copied(
                    cache.features(domainOf({tinyModel("picture.png")}), optionsFor(place))->pooled(0));
            };
            QCOMPARE(pooled(folder), pooled(tinyModel(model)));
        }
    }

    void onlyConvertedPicturesGetNewKeys() {
        const Scratch scratch;
        const fs::path data = sourceFolder() / "tests/fixtures/data";
        const std::vector files{data / "srgb.jpg", data / "profile.jpg"};
        const cache::Keys ofFiles = cache::Fingerprinter(scratch.path()).ofFiles(files, {}).keys;
        for (int pass = 0; pass < 2; ++pass) { // the second from its memory
            const cache::Keys shown = cache::Fingerprinter(scratch.path()).ofPictures(files, {}).keys;
            QVERIFY(shown[0] == ofFiles[0] && shown[1].has_value() && shown[1] != ofFiles[1]);
        }
    }

    void refusesWhatItDoesNotImplement_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("content");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no rescaling")
            << "vit/preprocessor_config.json" << R"({"do_rescale": false})" << "do_rescale";
        QTest::newRow("Hamming") << "vit/preprocessor_config.json" << R"({"resample": 5})" << "resample";
        QTest::newRow("a dense layer") << "bert/modules.json" << R"([{"type": "models.Dense"}])" << "Dense";
        QTest::newRow("a lost pooling file")
            << "bert/modules.json" << R"([{"type": "models.Pooling", "path": "1_Pooling"}])"
            << "1_Pooling/config.json";
        QTest::newRow("two poolings")
            << "bert/1_Pooling/config.json"
            << R"({"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": true})"
            << "pooling_mode_mean_tokens";
    }

    void refusesWhatItDoesNotImplement() {
        QFETCH(QString, file);
        QFETCH(QString, content);
        QFETCH(QString, cause);
        Cache cache;
        const std::string model = file.section('/', 0, 0).toStdString();
        fs::copy(tinyModel(model), cache.scratch / model);
        cache.scratch.write(file.toStdString(), content.toStdString());
        const EncoderOptions options = optionsFor(cache.scratch / model);
        VERIFY_CONTAINS(inputErrorOf([&] {
                            if (model == "bert") {
                                sentenceVectors({"a"}, options, cache.scratch.path(), {});
                            } else {
                                cache.features(domainOf({tinyModel("picture.png")}), options);
                            }
                        }),
                        cause.toStdString());
    }

    void lowersTheCaseIfTheSentenceConfigSaysSo() {
        const Scratch scratch;
        fs::copy(tinyModel("bert"), scratch / "model");
        scratch.write("model/tokenizer_config.json", R"({"do_lower_case": false})");
        const auto caseMatters = [&] {
            const auto vectors =
                sentenceVectors({"The Dog", "the dog"}, optionsFor(scratch / "model"), scratch.path(), {});
            return relativeError(copied(vectors->vector(0)), copied(vectors->vector(1))) > 1e-5;
        };
        QVERIFY(caseMatters());
        scratch.write("model/sentence_bert_config.json", R"({"do_lower_case": true})");
        QVERIFY(!caseMatters());
    }

    void explainsAModelThatItCannotUse() {
        Cache cache;
        const auto errorOf = [&](const EncoderOptions& options) {
            return inputErrorOf([&] { cache.features(domainOf({tinyModel("picture.png")}), options); });
        };
        VERIFY_CONTAINS(errorOf(optionsFor(tinyModel("bert"))), "is a bert. An image encoder must be");
        VERIFY_CONTAINS(errorOf({.image = tinyModel("vit").string(), .grid = 5}), "is 4 x 4");
        VERIFY_CONTAINS(inputErrorOf([&] {
                            sentenceVectors({"a"}, optionsFor(tinyModel("vit")), cache.scratch.path(), {});
                        }),
                        "A sentence encoder must be");

        fs::copy(tinyModel("vit"), cache.scratch / "model");
        Json config = readJsonFile(tinyModel("vit") / "config.json");
        config["patch_size"] = 4;
        cache.scratch.write("model/config.json", toJsonText(config));
        VERIFY_CONTAINS(errorOf(optionsFor("model")), "could not be run as its config.json describes it");
        cache.scratch.write("model/model.safetensors",
                            readFile(tinyModel("resnet-basic") / "model.safetensors"));
        VERIFY_CONTAINS(errorOf(optionsFor("model")), "lacks the tensor");
        fs::resize_file(cache.scratch / "model/model.safetensors", 100);
        VERIFY_CONTAINS(errorOf(optionsFor("model")), "model.safetensors");
        cache.scratch.write("model/config.json", R"({"model_type": "vit"})");
        VERIFY_CONTAINS(errorOf(optionsFor("model")), "patch_size");
    }
};

CROSSCAP_TEST(FeaturesTest)
#include "features_test.moc"

// Runs of each family of captioners, on tiny models.
#include "features/earned_precision.h"
#include "harness/mock_hub.h"
#include "harness/small_sample.h"
#include "inference/caption_source.h"
#include "inference/loose_images.h"
#include "inference/peft_export.h"
#include "support/system.h"
#include "training/known_models.h"
#include "training/training.h"

namespace crosscap::test {

class FamilyRunsTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Workspace workspace_ = smallWorkspace(scratch_ / "workspace");
    Domain pictures_ = looseImages({tinyModel("wide.png"), tinyModel("tall.png"), tinyModel("picture.png")});

    static void addFamilies() {
        QTest::addColumn<QString>("family");
        for (const char* name : {"smolvlm2", "florence2", "qwen3-vl"}) {
            QTest::newRow(name) << name;
        }
    }

    static Settings familySettings(Settings chosen) {
        QFETCH(QString, family);
        chosen.insert({{"model", "vlm"},
                       {"vlm.model", tinyModel(family.toStdString()).string()},
                       {"vlm.tiles", "4"},
                       {"precision", "fp32"},
                       {"decode.max_words", 3}});
        return smallSettings(chosen);
    }

    Run trained(const std::string& name, const Settings& chosen) {
        const std::string whole = name + '-' + QTest::currentDataTag();
        if (!fs::exists(workspace_.runsFolder() / whole)) {
            train(workspace_, whole, familySettings(chosen), {});
        }
        return Run::open(workspace_, whole);
    }

    Run tuned() { return trained("tuned", {{"method", "finetune"}, {"finetune.rate", 0.02}}); }

    std::vector<std::string> textsOf(const WriterChoice& choice) {
        return mapped(openCaptionSource(workspace_, choice)->caption(pictures_, {0, 1, 2}, {}),
                      [](const std::optional<GeneratedCaption>& caption) { return caption.value().text; });
    }

private Q_SLOTS:
    void everyMethodTrains_data() { addFamilies(); }
    void everyMethodTrains() {
        std::size_t count = 0;
        for (const MethodInfo& method : methodInfos()) {
            if (method.trains && method.name != "dcc" && method.name != "text-only") { // which no vlm has
                // Its joint space would be a download.
                const Run run = trained(method.name, {{"method", method.name},
                                                      {"pairs.match", "detectors"},
                                                      {"adversarial.max_words", 4},
                                                      {"train.steps", 6}});
                QVERIFY2(run.status().state == RunState::Finished, method.name.c_str());
                QCOMPARE(textsOf({run.name()}).size(), 3U);
                ++count;
            }
        }
        QVERIFY(count > 10);
    }

    void theShareTheStyleAndTheWordsWork_data() { addFamilies(); }
    void theShareTheStyleAndTheWordsWork() {
        const std::string name = tuned().name();
        const std::vector<std::string> untuned =
            textsOf({trained("untuned", {{"method", "zero-shot"}}).name()});
        QVERIFY(textsOf({name}) != untuned);
        QCOMPARE(textsOf({name, {}, {{"decode.adapter_share", 0.0}}}), untuned);

        const auto writer = openWriter(workspace_, {.run = name, .style = {.start = "a red"}}, {});
        QVERIFY(writer->caption(pictures_, {0}, {}).at(0).value().text.starts_with("a red"));
        const std::vector<WordInsight> words = writer->explain(pictures_, 0, "a red circle");
        QCOMPARE(words.size(), 3U);
        QVERIFY(words[2].chosen.probability > 0 &&
                words[2].chosen.probability <= words[2].alternatives.at(0).probability);
    }

    void aResumedRunEndsTheSame_data() { addFamilies(); }
    void aResumedRunEndsTheSame() {
        const Run whole = trained("whole", {{"method", "xe"}, {"validation.select", "last"}});
        const std::string name = std::string("broken-") + QTest::currentDataTag();
        QVERIFY(!train(workspace_, name, familySettings({{"method", "xe"}, {"validation.select", "last"}}),
                       stoppingAt(7))
                     .finished);
        QVERIFY(resumeTraining(workspace_, name, {}).finished);
        QVERIFY(lastWeights(Run::open(workspace_, name)) == lastWeights(whole));
    }

    void aMergedModelWritesWhatTheRunWrites_data() { addFamilies(); }
    void aMergedModelWritesWhatTheRunWrites() {
        const Run run = tuned();
        const fs::path folder = scratch_ / ("merged-" + run.name());
        exportAdapter(workspace_, run, {}, folder, {}, ExportForm::Merged);
        // Its processor has the run's tiles as all of its own.
        const Settings merged{{"vlm.model", folder.string()},
                              {"vlm.tiles", run.name().ends_with("qwen3-vl") ? "9" : "all"},
                              {"precision", "fp32"},
                              {"decode.max_words", 3}};
        QCOMPARE(textsOf({.settings = merged}), textsOf({run.name()}));
        VERIFY_CONTAINS(
            inputErrorOf([&] { exportAdapter(workspace_, run, {}, folder, {}, ExportForm::Merged); }),
            "is not overwritten");
    }

    void tilesAreCounted() {
        const auto regionsWith = [&](const SettingValue& tiles) {
            const Settings settings = pretrainedSettings(
                workspace_, {{"vlm.model", tinyModel("smolvlm2").string()}, {"vlm.tiles", tiles}});
            return imageFeatures(looseImages({tinyModel("strip.png")}), encoderOptions(settings),
                                 workspace_.cacheFolder(), {})
                ->regionCount(0);
        };
        constexpr std::size_t ofTile = 4;
        QCOMPARE(regionsWith(1), ofTile);
        QCOMPARE(regionsWith(8), (2 + 1) * ofTile);
        QCOMPARE(regionsWith("all"), (6 + 1) * ofTile);
        VERIFY_CONTAINS(inputErrorOf([&] { regionsWith("many"); }), "vlm.tiles must be all, or from 1 to 36");
    }

    void theOlderFlorenceNamesWhatToFetch() {
        scratch_.write(
            "older/config.json",
            R"({"model_type": "florence2", "vision_config": {"model_type": "davit", "dim_embed": [128]}})");
        VERIFY_CONTAINS(
            inputErrorOf([&] { textsOf({.settings = {{"vlm.model", (scratch_ / "older").string()}}}); }),
            "florence-community/Florence-2-base");
    }

    void aPrecisionIsEarnedOnce() {
        const Compute fastest = resolveCompute({});
        if (!fastest.int8) {
            QSKIP("this processor has no fast int8");
        }
        int trials = 0;
        const auto earned = [&](const std::string& model, float errorOfInt8,
                                Precision asked = Precision::Auto) {
            return earnedPrecision({.precision = asked}, {model, model, {}, workspace_.cacheFolder()},
                                   [&](const Compute& compute) {
                                       ++trials;
                                       return at::tensor({1.0F, compute.int8 ? errorOfInt8 : 0}).unsqueeze(0);
                                   });
        };
        QVERIFY(earned("steady", 0.09F).int8);
        QVERIFY(!earned("shaky", 0.11F).int8 && !earned("broken", NAN).int8);
        trials = 0;
        QVERIFY(!earned("shaky", 0).int8 && earned("steady", 1).int8);
        QCOMPARE(earned("shaky", 0).type, fastest.type);
        QVERIFY(earned("shaky", 1, Precision::Int8).int8);
        QCOMPARE(trials, 0);
    }

    void aModelThatCannotFitIsRefused() {
        fs::copy(tinyModel("qwen3-vl"), scratch_ / "huge");
        fs::resize_file(scratch_ / "huge/model.safetensors",
                        4 * usableMemory()); // a hole, which takes no room
        VERIFY_CONTAINS(
            inputErrorOf([&] { textsOf({.settings = {{"vlm.model", (scratch_ / "huge").string()}}}); }),
            "GB of memory");
    }

    void theListKnowsWhatIsCached() {
        const MockHub hub({});
        isolateHubClient(scratch_ / "home", hub.url());
        const fs::path repository = hub::HubClient().cacheFolder() / "models--Qwen--Qwen3-VL-2B-Instruct";
        writeFileAtomically(repository / "refs/main", "abc");
        writeFileAtomically(repository / "snapshots/abc/model.safetensors", "");
        QCOMPARE(mapped(filtered(knownModels({}), &KnownModel::cached), &KnownModel::name),
                 std::vector<std::string>{"Qwen/Qwen3-VL-2B-Instruct"});
    }
};

CROSSCAP_TEST(FamilyRunsTest)

} // namespace crosscap::test

#include "family_runs_test.moc"

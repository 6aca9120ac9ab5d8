#include "harness/small_sample.h"
#include "inference/caption_source.h"
#include "training/training.h"

#include <set>

using namespace crosscap;
using namespace crosscap::test;

class CaptionSourceTest : public QObject {
    Q_OBJECT

    Scratch scratch_;
    Workspace workspace_ = smallWorkspace(scratch_ / "workspace");
    std::shared_ptr<const Domain> target_ = workspace_.domain("target");

    using Texts = std::vector<std::string>;

    static std::vector<Texts> candidatesOf(CaptionSource& source, const Domain& domain,
                                           const std::vector<std::size_t>& pictures, std::size_t count) {
        std::vector<Texts> texts(pictures.size());
        source.write(domain, pictures, count,
                     [&](std::size_t place, const std::vector<GeneratedCaption>& some) {
                         texts[place] = mapped(some, &GeneratedCaption::text);
                     },
                     {});
        return texts;
    }

private Q_SLOTS:
    void initTestCase() {
        const Settings exact{{"precision", "fp32"}, {"train.steps", 6}};
        train(workspace_, "critics", smallSettings(overlaid(exact, {{"method", "adversarial"}})), {});
        train(workspace_, "vlm", smallSettings(overlaid(exact, {{"method", "xe"}, {"model", "vlm"}})), {});
        train(workspace_, "store",
              smallSettings({{"method", "retrieval"}, {"encoder.image", tinyModel("siglip").string()}}), {});
    }

    void whatIsDrawnDependsOnThePictureAlone_data() {
        QTest::addColumn<QString>("run");
        QTest::addColumn<QString>("decoder");
        QTest::newRow("sampled") << "critics" << "sample";
        QTest::newRow("sampled pieces") << "vlm" << "sample";
        QTest::newRow("planned") << "critics" << "planning";
    }

    void whatIsDrawnDependsOnThePictureAlone() {
        QFETCH(QString, run);
        QFETCH(QString, decoder);
        WriterChoice choice{run.toStdString(), {}, {{"decode.decoder", decoder.toStdString()}}};
        const auto source = openCaptionSource(workspace_, choice);
        const std::vector<Texts> together = candidatesOf(*source, *target_, firstIndices(8), 1);
        QVERIFY(std::set(together.begin(), together.end()).size() > 1);
        QCOMPARE(candidatesOf(*source, *target_, {7, 2}, 1), std::vector({together[7], together[2]}));

        const fs::path renamed = scratch_.write("renamed" + target_->items[5].file.extension().string(),
                                                readFile(target_->items[5].file));
        QCOMPARE(candidatesOf(*source, {.items = {{.id = "other", .file = renamed}}}, {0}, 1).at(0),
                 together[5]);
        choice.settings["decode.seed"] = 2;
        QVERIFY(candidatesOf(*openCaptionSource(workspace_, choice), *target_, firstIndices(8), 1) !=
                together);
    }

    void theFirstCandidateIsTheCaption() {
        for (const char* run : {"critics", "vlm", "store"}) {
            const auto source = openCaptionSource(workspace_, {run});
            const Texts several = candidatesOf(*source, *target_, {0, 3}, 4).at(1);
            QCOMPARE(several.size(), 4U);
            QCOMPARE(several.front(), source->caption(*target_, {3}, {}).at(0).value().text);
            QVERIFY(std::set(several.begin(), several.end()).size() > 2);
            QCOMPARE(candidatesOf(*source, *target_, {3}, 4).at(0), several);
        }
    }

    void itGoesOnAfterItsCacheIsFilledAnew() {
        const auto source = openCaptionSource(workspace_, {"store"});
        fs::remove_all(workspace_.cacheFolder());
        const Matrix before = source->embed(*target_, {0}, {});
        fs::remove_all(workspace_.cacheFolder());
        openCaptionSource(workspace_, {"store"})->embed(*target_, {4, 5, 6}, {});
        QVERIFY(source->embed(*target_, {0}, {}) == before);
    }
};

CROSSCAP_TEST(CaptionSourceTest)
#include "caption_source_test.moc"

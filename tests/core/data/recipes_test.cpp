// What the proposer refuses to guess, and that a recipe once made decides alone.
#include "helpers.h"

using namespace crosscap;
using namespace crosscap::test;

class RecipesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRecipeIsNotSwayedByLaterFiles() {
        const Scratch scratch;
        writePictures(scratch, {"a.jpg", "b.jpg"});
        scratch.write("shop.csv", "image,caption\na.jpg,a red dog\nb.jpg,a blue cat\n");
        const Import first = importData({scratch.path()});
        scratch.write("captions.json", R"({"images": [{"id": 1, "file_name": "a.jpg"}],
                                           "annotations": [{"image_id": 1, "caption": "something else"}]})");
        scratch.write("train.txt", "a.jpg\n");
        scratch.write("test.txt", "b.jpg\n");
        QCOMPARE(contentOf(importData({scratch.path()})), "a.jpg: something else");
        const Import again = reopenData({scratch.path()}, first.report.recipe, {});
        QCOMPARE(contentOf(again), "a.jpg: a red dog; b.jpg: a blue cat");
        QCOMPARE(splitsOf(again), "--");
    }

    void anEditedRecipeIsFollowed() {
        const Scratch scratch;
        const fs::path file =
            scratch.write("a.jsonl", R"({"image": "a.jpg", "caption": "a dog", "de": {"x": "ein Hund"}})");
        Recipe recipe = importData({file}).report.recipe;
        recipe.front().captions = {"de.x", "caption"};
        QCOMPARE(contentOf(reopenData({file}, recipe, {})), "a.jpg: ein Hund|a dog");
    }

    void twoReadingsAreShownWithTheirFlags() {
        const Scratch scratch;
        const fs::path file =
            scratch.write("a.csv", "image,english,german\na.jpg,a red dog,ein roter Hund\n");
        const std::string refusal = inputErrorOf([&] { importData({file}); });
        VERIFY_CONTAINS(refusal, "--caption-column 'english' gives \"a red dog\"");
        VERIFY_CONTAINS(refusal, "--caption-column 'german' gives \"ein roter Hund\"");
    }

    void aSplitColumnWithStrangeValuesIsNotIgnored() {
        const Scratch scratch;
        const Import data = importData({scratch.write(
            "a.csv", "image,caption,split\na.jpg,a dog,fit\nb.jpg,a cat,fit\nc.jpg,a cow,test\n")});
        QCOMPARE(splitsOf(data), "--x");
        VERIFY_CONTAINS(warningsOf(data), "'fit' for a.jpg");
    }

    void anEncodingIsNeverGuessed() {
        const Scratch scratch;
        const fs::path file =
            scratch.write("a.csv", "image,caption\na.jpg,a dog\nb.jpg,\xEA\xEE\xF2 \xF1\xEF\xE8\xF2\n");
        const std::string refusal = inputErrorOf([&] { importData({file}); });
        VERIFY_CONTAINS(refusal, "line 3");
        VERIFY_CONTAINS(refusal, "--encoding");
        QCOMPARE(contentOf(importData({.path = file, .encoding = "windows-1251"})),
                 "a.jpg: a dog; b.jpg: кот спит");
    }

    void severalDataSetsAreOfferedOneByOne() {
        const Scratch scratch;
        writePictures(scratch, {"birds/a.jpg", "flowers/b.jpg"});
        scratch.write("birds/captions.csv", "image,caption\na.jpg,a small bird\n");
        scratch.write("flowers/captions.csv", "image,caption\nb.jpg,a tall flower\n");
        VERIFY_CONTAINS(inputErrorOf([&] { importData({scratch.path()}); }),
                        "several data sets: birds; flowers");
        QCOMPARE(importData({.path = scratch.path(), .merge = true}).report.images, 2U);
    }

    void aDomainOfTheReleaseDoesNotGainThePicturesThatItCouldNotRead() {
        const Scratch scratch;
        const std::string jpeg = readFile(fixture("plain.jpg"));
        scratch.write("in/a.jpg", jpeg);
        scratch.write("in/b.jpg", jpeg.substr(0, jpeg.size() - 2));
        scratch.write("in/c.HEIC", readFile(fixture("plain.heic")));
        scratch.write("captions.csv", "image,caption\nin/a.jpg,a dog\nin/b.jpg,a cat\nin/c.HEIC,a cow\n");
        QCOMPARE(importData({scratch.path()}).report.images, 3U);
        const Import migrated = migrateData({scratch.path()}, Rules::Release, {"b"});
        QCOMPARE(contentOf(migrated), "in/a.jpg: a dog");
        QCOMPARE(contentOf(reopenData({scratch.path()}, migrated.report.recipe, {})), "in/a.jpg: a dog");
    }

    void classListsGiveClasses() {
        const Scratch scratch;
        writePictures(scratch, {"a.jpg", "b.jpg"});
        scratch.write("captions.csv", "image,caption\na.jpg,two planes\nb.jpg,white sand\n");
        scratch.write("txtclasses/Airport.txt", "a.jpg\r\n");
        scratch.write("txtclasses/Beach.txt", "b.jpg\r\n");
        const Import data = importData({scratch.path()});
        QCOMPARE(data.domain.items.at(0).label, "Airport");
        QCOMPARE(data.domain.items.at(1).label, "Beach");
    }

    void everySharedDataSetReopensAsItWasRead() {
        SKIP_WITHOUT(sharedData("cases"));
        const auto wholeOf = [](const Import& data) {
            std::string text = contentOf(data) + splitsOf(data) + joined(data.domain.sentences, "|");
            for (const Item& item : data.domain.items) {
                text += item.id + item.file.string() + item.label;
            }
            return text;
        };
        std::size_t compared = 0;
        for (const char* group : {"cases", "formats", "domains"}) {
            for (const auto& entry : fs::directory_iterator(sharedData(group))) {
                const DataSource source{fs::exists(entry.path() / "data") ? entry.path() / "data"
                                                                          : entry.path()};
                if (Import first; inputErrorOf([&] { first = importData(source); }).empty()) {
                    Recipe stored;
                    for (const RecipePart& part : first.report.recipe) {
                        const auto keys = keysOf(part);
                        stored.push_back(partFrom({keys.begin(), keys.end()}));
                    }
                    QVERIFY2(wholeOf(reopenData(source, stored, first.damagedImages)) == wholeOf(first),
                             source.path.c_str());
                    ++compared;
                }
            }
        }
        QVERIFY(compared > 50);
    }
};

CROSSCAP_TEST(RecipesTest)
#include "recipes_test.moc"

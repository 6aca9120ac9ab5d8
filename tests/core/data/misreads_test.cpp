// Layouts that could pass for others.
#include "core/data/helpers.h"
#include "data/reading/item_finder.h"
#include "data/regions.h"
#include "data/splits.h"

#include <fmt/core.h>

using namespace crosscap;
using namespace crosscap::test;

class MisreadsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void bareIdsNameTheirPictures_data() {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("second");
        QTest::addColumn<QString>("gap");
        QTest::addColumn<bool>("hasPictures");
        QTest::newRow("a space") << "10_ab" << "11_cd" << " " << true;
        QTest::newRow("numbers and a tab") << "10" << "11" << "\t" << true;
        QTest::newRow("words") << "alice" << "bob" << " " << true;
        QTest::newRow("numbers and a comma") << "10" << "11" << "," << true;
        QTest::newRow("a semicolon, and no pictures") << "FIG_1" << "FIG_2" << ";" << false;
        QTest::newRow("a tab, and no pictures") << "FIG_1" << "FIG_2" << "\t" << false;
    }
    void bareIdsNameTheirPictures() {
        QFETCH(QString, first);
        QFETCH(QString, second);
        QFETCH(QString, gap);
        QFETCH(bool, hasPictures);
        const Scratch scratch;
        if (hasPictures) {
            writePictures(scratch, {"images/" + first.toStdString() + ".jpg",
                                    "images/" + second.toStdString() + ".jpg"});
        }
        const fs::path file = scratch.write(
            "descriptions.txt", QString("%1%3a dog runs home\n%2%3a cat sleeps\n%2%3two cats, asleep\n")
                                    .arg(first, second, gap)
                                    .toStdString());
        for (const fs::path& path : {scratch.path(), file}) {
            QCOMPARE(contentOf(importData({path})),
                     QString("%1: a dog runs home; %2: a cat sleeps|two cats, asleep")
                         .arg(first, second)
                         .toStdString());
        }
    }

    void sentencesStayUnpaired() {
        const Scratch scratch;
        writePictures(scratch, {"a.jpg", "b.jpg"});
        for (const char* text : {"a dog runs\na cat sleeps\n", "2 dogs run fast\n3 cats sleep here\n"}) {
            scratch.write("sentences.txt", text);
            QCOMPARE(importData({scratch.path()}).domain.sentences.size(), 2U);
        }
    }

    void filesThatRepeatTheListGiveItsSplit_data() {
        QTest::addColumn<QString>("whole");
        QTest::newRow("read first") << "a.csv";
        QTest::newRow("read between") << "list.csv";
        QTest::newRow("read last") << "everything-together.csv";
    }
    void filesThatRepeatTheListGiveItsSplit() {
        QFETCH(QString, whole);
        const Scratch scratch;
        const auto table = [&](const std::string& name, std::string_view images) {
            std::string text = "image,caption\n";
            for (const char image : images) {
                text += fmt::format("{0}.jpg,a picture of {0}\n", image);
            }
            scratch.write(name, text);
        };
        table(whole.toStdString(), "abcdef");
        table("train.csv", "acd");
        table("val.csv", "b");
        table("test.csv", "ef");
        const Import data = importData({scratch.path()});
        QCOMPARE(splitsOf(data), "tvttxx");
        QCOMPARE(data.report.captions, 6U);
        QCOMPARE(splitsOf(reopenData({scratch.path()}, data.report.recipe, {})), "tvttxx");
    }

    void aDrawnSplitKeepsAGroupTogether() {
        const Scratch scratch;
        std::string text = "Patient,image,caption\n";
        for (int image = 0; image < 200; ++image) {
            text += fmt::format("P {},{}.jpg,a scan\n", image % 25, image);
        }
        const fs::path file = scratch.write("scans.csv", text);
        const Domain domain = importData({.path = file, .groupColumn = "patient"}).domain;
        for (const std::int64_t seed : {0, 1, 2}) {
            const DomainSplit split = splitDomain(domain, {.testShare = 0.001, .seed = seed});
            std::size_t groups = 0;
            for (const std::vector<std::size_t>& part : {split.train, split.val, split.test}) {
                std::set<std::string> own;
                std::ranges::for_each(part, [&](std::size_t item) { own.insert(domain.items[item].group); });
                QVERIFY(!own.empty());
                groups += own.size();
            }
            QCOMPARE(groups, 25U);
        }
        VERIFY_CONTAINS(inputErrorOf([&] { importData({.path = file, .groupColumn = "case"}); }),
                        "no column 'case'");
    }

    void idsThatRestartAreThoseOfOneFile() {
        const Scratch scratch;
        const auto coco = [&](const char* split, std::string_view images) {
            Json file;
            for (const char image : images) {
                const std::size_t id = file["images"].size() + 1;
                file["images"].push_back({{"id", id}, {"file_name", fmt::format("shot_{}.jpg", image)}});
                file["annotations"].push_back({{"image_id", id}, {"caption", "a shot"}});
            }
            scratch.write(fmt::format("captions_{}.json", split), file.dump());
        };
        coco("train", "345");
        coco("val", "21");
        std::vector<ImageNames> names;
        for (const Item& item : importData({scratch.path()}).domain.items) {
            names.push_back({item.id, item.image, item.number, item.split});
        }
        std::vector<std::string> warnings;
        const ItemFinder finder(names);
        QCOMPARE(names.at(finder.findAll({"1", "2"}, warnings).front().value()).path, "shot_2.jpg");
        QCOMPARE(names.at(finder.findAll({"1", "3"}, warnings).front().value()).path, "shot_3.jpg");
        VERIFY_CONTAINS(inputErrorOf([&] { finder.findAll({"1"}, warnings); }), "ids that both files use");
    }

    void anOblongGridKeepsItsWidth() {
        for (const char* shape : {"(8, 2, 3)", "(1, 8, 3, 2)", "(2, 3, 8)"}) {
            const Scratch scratch;
            const std::string header =
                fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': {}, }}", shape);
            scratch.write("features/7.npy", std::string("\x93NUMPY\1\0\x76\0", 10) +
                                                fmt::format("{:117}\n", header) +
                                                std::string(48 * sizeof(float), '\0'));
            const Import data =
                importData({.path = scratch.write("text/c.csv", "image,caption\n7.jpg,A cat\n"),
                            .regions = scratch / "features"});
            QCOMPARE(data.domain.regions->read(data.domain.items.at(0)).columns, 8U);
        }
    }

    void aServersOwnFoldersAreNoData() {
        const Scratch scratch;
        writePictures(scratch, {"a.jpg", "@eaDir/a.jpg/THUMB.jpg", "#recycle/b.jpg", "$RECYCLE.BIN/c.jpg"});
        const Import data = importData({scratch.path()});
        QCOMPARE(data.report.images, 1U);
        QCOMPARE(reopenData({scratch.path()}, data.report.recipe, {}).report.images, 1U);
    }

    void textFilesBesideATableAreNamed() {
        const Scratch scratch;
        writePictures(scratch, {"a.jpg"});
        scratch.write("a.txt", "as corrected");
        scratch.write("list.csv", "image,caption\na.jpg,as it was\n");
        VERIFY_CONTAINS(warningsOf(importData({scratch.path()})),
                        "The .txt files beside the pictures were not read, since list.csv");
    }
};

CROSSCAP_TEST(MisreadsTest)
#include "misreads_test.moc"

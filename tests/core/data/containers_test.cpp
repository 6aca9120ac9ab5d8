// Workbooks, Parquet files and shards that other programs wrote (tests/bench/make_container_fixtures.py).
#include "data/image.h"
#include "helpers.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

/// Reads a copy, alone in its folder.
Import importCopy(const Scratch& scratch, const std::string& name, DataSource source = {}) {
    source.path =
        scratch.write(fs::path("data") / name, readFile(sourceFolder() / "tests/fixtures/containers" / name));
    return importData(source);
}

int redOf(const Item& item) {
    return readFrames(item.file, 1).front().pixels.front();
}

} // namespace

class ContainersTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aTableReadsTheSameHoweverItIsSaved_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"plain.xlsx", "titled.xlsx", "inline.xlsx", "names.parquet"}) {
            QTest::newRow(name) << name;
        }
    }

    void aTableReadsTheSameHoweverItIsSaved() {
        QFETCH(const QString, name);
        const Scratch scratch;
        writePictures(scratch, {"data/a.jpg", "data/b.jpg", "data/c.jpg"});
        const Import data = importCopy(scratch, name.toStdString());
        QCOMPARE(contentOf(data),
                 "a.jpg: A dog runs, fast.; b.jpg: Ein \"grüner\" Kessel & Co.; c.jpg: A cat sleeps.");
        QCOMPARE(data.report.imageFiles, 3U);
        QCOMPARE(warningsOf(data), "");
        QCOMPARE(contentOf(importData({scratch / "data"})), contentOf(data));
    }

    void picturesInParquetAreReadFromTheirOwnRows() {
        const Scratch scratch;
        const Import data = importCopy(scratch, "pages.parquet");
        QCOMPARE(data.domain.items.size(), 19U);
        VERIFY_CONTAINS(warningsOf(data), "images that cannot be read (1)");
        for (const Item& item : data.domain.items) {
            QCOMPARE(redOf(item), std::stoi(item.id));
            QCOMPARE(item.captions.at(0), "Red " + std::to_string(redOf(item)) + " on a wall.");
        }
    }

    void aLargePageIsReadInAnyOrder() {
        const Scratch scratch;
        const Import data = importCopy(scratch, "large-page.parquet");
        for (const int row : {2, 0, 1}) {
            QCOMPARE(redOf(data.domain.items.at(row)), row);
        }
    }

    void rowsWithOnePictureAreOneImage() {
        const Scratch scratch;
        const Import data = importCopy(scratch, "repeats.parquet");
        QCOMPARE(contentOf(data),
                 "repeats-0: A dog runs, fast.|A cat sleeps.; repeats-1: Ein \"grüner\" Kessel & Co.");
        QCOMPARE(redOf(data.domain.items.at(1)), 2);
    }

    void twoColumnsOfPicturesNeedAChoice() {
        const Scratch scratch;
        VERIFY_CONTAINS(inputErrorOf([&] { importCopy(scratch, "two.parquet"); }), "'before' and 'after'");
        QCOMPARE(redOf(importCopy(scratch, "two.parquet", {.imageColumn = "after"}).domain.items.at(0)), 2);
    }

    void aShardGivesOnlyWhatLiesInsideIt() {
        const Scratch scratch;
        const Import data = importCopy(scratch, "shard.tar");
        QCOMPARE(data.domain.items.size(), 2U);
        for (const Item& item : data.domain.items) {
            QCOMPARE(item.captions.at(0), "Picture " + std::to_string(redOf(item)) + " of four.");
        }
        QCOMPARE(std::distance(fs::recursive_directory_iterator(scratch.path()), {}), 2);
    }

    void excelsEscapesAreUndone() {
        const Scratch scratch;
        const Import data = importCopy(scratch, "escapes.xlsx");
        QCOMPARE(contentOf(data), "a.jpg: A dog.\nIt runs.\tFast, at _x0041_.");
        Recipe stored = data.report.recipe;
        stored.front().edition = 1;
        VERIFY_CONTAINS(contentOf(reopenData({scratch / "data/escapes.xlsx"}, stored, {})), "dog._x000A_It");
    }

    void eachPictureOfAListGetsItsRowsCaptionAndSplit() {
        const Scratch scratch;
        const Import data = importCopy(scratch, "lists.parquet");
        QCOMPARE(
            contentOf(data),
            "1.png: Case 0.; 2.png: Case 0.; 3.png: Case 2.; 4.png: Case 3.; 5.png: Case 3.; 6.png: Case 3.");
        QCOMPARE(splitsOf(data), "ttxttt");
        for (const Item& item : data.domain.items) {
            QCOMPARE(redOf(item), std::stoi(item.id));
        }
    }

    void aSampleOfAShardEndsAtItsFirstDot() {
        const Scratch scratch;
        QCOMPARE(contentOf(importCopy(scratch, "dotted.tar")),
                 "0.left.png: Picture 0 of two.; 1.left.png: Picture 1 of two.");
    }

    void aBombIsRefused() {
        const Scratch scratch;
        for (const char* name : {"bomb.xlsx", "shared-bomb.xlsx", "bomb.parquet"}) {
            VERIFY_CONTAINS(inputErrorOf([&] { importCopy(scratch, name); }), "unpacks to more than");
        }
    }

    void aFileThatWasCutShortIsRefused() {
        const Scratch scratch;
        for (const std::string name : {"plain.xlsx", "pages.parquet", "shard.tar"}) {
            const std::string whole = readFile(sourceFolder() / "tests/fixtures/containers" / name);
            const fs::path file = scratch.write(name, whole.substr(0, 2100));
            VERIFY_CONTAINS(inputErrorOf([&] { importData({file}); }), name + ": is not a sound");
        }
    }
};

CROSSCAP_TEST(ContainersTest)
#include "containers_test.moc"

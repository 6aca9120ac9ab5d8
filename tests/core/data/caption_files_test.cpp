#include "core/data/helpers.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

QByteArray utf16(const QString& text) {
    return "\xFF\xFE" + QByteArray(reinterpret_cast<const char*>(text.utf16()), 2 * text.size());
}

void addFile(const char* tag, const char* name, const QByteArray& bytes) {
    QTest::newRow(tag) << QString(name) << bytes;
}

} // namespace

class CaptionFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsTheSameHoweverSaved_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QByteArray>("bytes");
        const QByteArray clean = "image,caption\na.jpg,\"A café, closed\"\na.jpg,A door\nb.jpg,Two dogs\n";
        addFile("clean", "c.csv", clean);
        addFile("misleading extension", "c.txt", clean);
        addFile("byte order mark", "c.csv", "\xEF\xBB\xBF" + clean);
        addFile("UTF-16", "c.csv", utf16(clean));
        addFile("CRLF", "c.csv", QByteArray(clean).replace("\n", "\r\n"));
        addFile("CR", "c.csv", QByteArray(clean).replace("\n", "\r"));
        addFile("title and empty rows", "c.csv",
                "My data,\n,\n" + QByteArray(clean).replace("\nb", "\n\n,\nb"));
        addFile("path in another script", "数据 集/подписи 1.csv", clean);
        addFile("unquoted comma", "c.csv", QByteArray(clean).replace("\"", ""));
        addFile("semicolons, index, order and case", "c.csv",
                ";CAPTION;File Name\n0;A café, closed;a.jpg\n1;A door;a.jpg\n2;Two dogs;b.jpg");
        addFile("no header", "c.tsv", "a.jpg\tA café, closed\na.jpg\tA door\nb.jpg\tTwo dogs\n");
        addFile("a column for each caption", "c.csv",
                "image,caption_1,caption_2\na.jpg,\"A café, closed\",A door\nb.jpg,Two dogs,\n");
        addFile("lists as pandas writes them", "c.csv",
                "image,captions\na.jpg,\"['A café, closed', 'A door']\"\nb.jpg,['Two dogs']\n");
        addFile("tokens", "c.token", "a.jpg#0\tA café, closed\na.jpg#1\tA door\nb.jpg#0\tTwo dogs\n");
        addFile("tokens and another column", "c.token",
                "a.jpg#0\tA café, closed\tok\na.jpg#1\tA door\tok\nb.jpg#0\tTwo dogs\tok\n");
        addFile("Kaggle's row without a separator", "results.csv",
                "image_name| comment_number| comment\na.jpg| 0| A café, closed\na.jpg| 1   A door\n"
                "b.jpg| 0| Two dogs\n");
        addFile("JSON Lines with NaN", "c.jsonl",
                "{\"file_name\": \"a.jpg\", \"text\": [\"A café, closed\", \"A door\"], \"score\": NaN}\n\n"
                "{\"text\": \"Two dogs\", \"file_name\": \"b.jpg\"}\n");
        addFile("JSON by image", "c.json", R"({"b.jpg": "Two dogs", "a.jpg": ["A café, closed", "A door"]})");
    }

    void readsTheSameHoweverSaved() {
        QFETCH(QString, name);
        QFETCH(QByteArray, bytes);
        const Scratch scratch;
        const fs::path file = scratch.write(name.toStdString(), bytes.toStdString());
        for (const fs::path& path : {file, scratch.path()}) {
            QCOMPARE(contentOf(importData({.path = path})), "a.jpg: A café, closed|A door; b.jpg: Two dogs");
        }
    }

    void brokenFileIsNamedWithItsPosition_data() {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("message");
        QTest::newRow("cut.json") << QByteArray("{\"images\": [],\n\"annotations\": [{\"cap")
                                  << "cut.json, line 2: is not valid JSON at column";
        QTest::newRow("line.jsonl") << QByteArray(
                                           "{\"image\": \"a.jpg\", \"text\": \"A cat\"}\n\n{\"image\": }\n")
                                    << "line.jsonl, line 3";
        QTest::newRow("quote.csv") << QByteArray("image,caption\na.jpg,A cat\nb.jpg,\"A dog\nc.jpg,A bird\n")
                                   << "quote.csv, line 3: a quote opens here";
        QTest::newRow("deep.json") << QByteArray(100'000, '[') << "nested more than 64 levels";
        QTest::newRow("wide.csv") << "image,caption\na.jpg" + QByteArray(20'000, ',')
                                  << "more than 10000 columns";
        QTest::newRow("header.csv") << QByteArray("image,caption\n") << "has no rows";
    }

    void brokenFileIsNamedWithItsPosition() {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, message);
        const Scratch scratch;
        const fs::path file = scratch.write(QTest::currentDataTag(), bytes.toStdString());
        writePictures(scratch, {"a.jpg"});
        for (const fs::path& path : {file, scratch.path()}) {
            VERIFY_CONTAINS(inputErrorOf([&] { importData({.path = path}); }), message.toStdString());
        }
    }

    void hugeFileIsRefusedUnread() {
        const Scratch scratch;
        const fs::path file = scratch.write("captions.json", "{\"annotations\": [");
        fs::resize_file(file, defaultFileLimit + 1);
        for (const fs::path& path : {file, scratch.path()}) {
            VERIFY_CONTAINS(inputErrorOf([&] { importData({.path = path}); }), "above the limit");
        }
    }

    void ambiguousColumnsCanBeNamed() {
        const Scratch scratch;
        const fs::path file =
            scratch.write("c.csv", "bild,english,german\na.jpg,A red cat,Eine rote Katze\n");
        VERIFY_CONTAINS(inputErrorOf([&] { importData({.path = file}); }),
                        "'english' and 'german' could each");
        QCOMPARE(contentOf(importData({.path = file, .captionColumn = "German"})), "a.jpg: Eine rote Katze");
        QCOMPARE(contentOf(importData({.path = file, .captionColumn = "2,3"})),
                 "a.jpg: A red cat|Eine rote Katze");
        VERIFY_CONTAINS(inputErrorOf([&] { importData({.path = file, .captionColumn = "x"}); }),
                        "no column 'x'");
    }

    void badRowsAreNamedAndTheRestKept() {
        const Scratch scratch;
        const Import data =
            importData({.path = scratch.write("c.csv", "image,caption,split\na.jpg,A cat,train\n"
                                                       ",A dog,val\nb.jpg,,test\nc.jpg,A cow,tarin\n"
                                                       "d.jpg,A hen,TEST\n")});
        QCOMPARE(contentOf(data), "a.jpg: A cat; c.jpg: A cow; d.jpg: A hen");
        QCOMPARE(splitsOf(data), "t-x");
        VERIFY_CONTAINS(warningsOf(data), "rows that name no image (1): c.csv, line 3");
        VERIFY_CONTAINS(warningsOf(data), "rows without a caption (1): c.csv, line 4");
        VERIFY_CONTAINS(warningsOf(data), "'tarin' for c.jpg");
    }

    void lineBreakInACocoCaptionIsKept() {
        const Scratch scratch;
        const Import data = importData({.path = scratch.write("c.json", R"({
            "images": [{"id": 1, "file_name": "a.jpg"}],
            "annotations": [{"image_id": 1, "caption": "A cat\non a NaN mat.\r\n"},
                            {"image_id": 2, "caption": "Lost"}]})")});
        QCOMPARE(contentOf(data), "a.jpg: A cat\non a NaN mat.\r\n");
        VERIFY_CONTAINS(warningsOf(data), "annotation 2 (image_id 2)");
    }

    void vizWizLeavesOutFlaggedCaptions() {
        const Scratch scratch;
        const fs::path file = scratch.write("val.json", R"({"images": [{"id": 1, "file_name": "a.jpg"}],
            "annotations": [{"image_id": 1, "caption": "A can", "is_precanned": false, "is_rejected": false},
                            {"image_id": 1, "caption": "Too dark", "is_precanned": true, "is_rejected": false},
                            {"image_id": 1, "caption": "Spam", "is_precanned": false, "is_rejected": true}]})");
        QCOMPARE(contentOf(importData({.path = file})), "a.jpg: A can");
        QCOMPARE(contentOf(importData({.path = file, .keepFlagged = true})), "a.jpg: A can|Too dark|Spam");
    }

    void readsThePublishedFormats_data() {
        QTest::addColumn<QString>("format");
        QTest::addColumn<int>("images");
        QTest::addColumn<int>("captions");
        QTest::addColumn<int>("test");
        const auto add = [](const char* path, const char* format, int images, int captions, int test) {
            QTest::newRow(path) << format << images << captions << test;
        };
        add("domains/coco", "COCO captions", 2000, 10003, 81);
        add("domains/coco/annotations/captions_val2017.json", "COCO captions", 2000, 10003, 81);
        add("domains/flickr8k", "Flickr token file", 2000, 10000, 250);
        add("domains/flickr8k/Flickr8k_text", "Flickr token file", 2000, 10000, 250);
        add("domains/oxford102", "text_c10 folders", 1938, 19380, 0);
        add("domains/cub200", "text_c10 folders", 412, 4120, 203);
        add("domains/cub200/text_c10", "text_c10 folders", 412, 4120, 203);
        add("formats/karpathy/dataset_coco.json", "Karpathy JSON", 300, 1501, 50);
        add("formats/karpathy/dataset_flickr30k.json", "Karpathy JSON", 300, 1500, 16);
        add("formats/flickr30k", "Flickr token file", 300, 1500, 0);
        add("formats/kaggle_flickr30k", "Kaggle Flickr30k table", 301, 1505, 0);
        add("formats/kaggle_flickr8k", "table", 300, 1500, 0);
        add("formats/vizwiz", "VizWiz captions", 16, 63, 0);
        add("formats/tgif/tgif-v1.0.tsv", "TGIF", 36, 40, 1);
        add("formats/hf_imagefolder", "Hugging Face metadata", 300, 300, 0);
        add("formats/hf_imagefolder_csv", "Hugging Face metadata", 300, 300, 0);
        add("formats/hf_imagefolder_lists", "Hugging Face metadata", 300, 1501, 0);
        add("formats/coco_results", "COCO results", 1000, 1000, 0);
    }

    void readsThePublishedFormats() {
        const std::string path = QTest::currentDataTag();
        SKIP_WITHOUT(sharedData(path));
        const ImportReport report = importData({.path = sharedData(path)}).report;
        QTEST(QString::fromStdString(report.format), "format");
        QTEST(static_cast<int>(report.images), "images");
        QTEST(static_cast<int>(report.captions), "captions");
        QTEST(static_cast<int>(report.test), "test");
        QCOMPARE(report.imageFiles, path.starts_with("domains") ? report.images : 0);
    }
};

CROSSCAP_TEST(CaptionFilesTest)
#include "caption_files_test.moc"

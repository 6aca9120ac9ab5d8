#include "harness/comma_locale.h"
#include "scoring/coco_files.h"
#include "scoring/official_spice.h"

using namespace crosscap;
using namespace crosscap::test;

class CocoFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsTheFormsThatToolsWrite_data() {
        QTest::addColumn<QString>("text");
        QTest::newRow("results") << R"([{"image_id": 7, "caption": "a"}, {"image_id": 8, "caption": "b"}])";
        QTest::newRow("text and real ids")
            << R"([{"image_id": "7", "caption": "a"}, {"image_id": 8.0, "caption": "b"}])";
        QTest::newRow("lines")
            << "{\"image_id\": 7, \"caption\": \"a\"}\r\n\r\n{\"image_id\": 8, \"caption\": \"b\"}";
        QTest::newRow("by id") << R"({"7": "a", "8": [{"caption": "b"}]})";
        QTest::newRow("annotations")
            << R"({"annotations": [{"image_id": 7, "caption": "a", "p": NaN}, {"image_id": 8, "caption": "b"}]})";
        QTest::newRow("Karpathy") << R"({"images": [{"imgid": 0, "cocoid": 7, "sentences": [{"raw": "a"}]},)"
                                     R"({"imgid": 8, "sentences": [{"raw": "b"}]}]})";
    }
    void readsTheFormsThatToolsWrite() {
        std::vector<std::string> ignored;
        QFETCH(QString, text);
        const std::vector<CaptionRecord> results = readResults({file(text.toStdString())}, ignored);
        QCOMPARE(results.size(), 2U);
        QCOMPARE(results[0].id + results[0].captions.at(0) + results[1].id + results[1].captions.at(0),
                 "7a8b");
    }

    void theTrueCaptionsBesideResultsAreNotScored() {
        const auto captionIn = [&](const std::string& text, const std::string& column = "") {
            std::vector<std::string> ignored;
            return readResults({.path = file(text), .captionColumn = column}, ignored).at(0).captions.at(0);
        };
        for (const char* text :
             {R"([{"image_id": 7, "caption": "the truth", "generated_caption": "a guess"}])",
              R"([{"image_id": 7, "text": "the truth", "prediction": "a guess"}])",
              R"([{"image_id": 7, "caption": "a guess", "gt_caption": "the truth"}])",
              R"({"7": {"caption": "the truth", "pred": "a guess"}})"}) {
            QCOMPARE(captionIn(text), "a guess");
        }
        const std::string open = R"([{"image_id": 7, "caption": "the truth", "blip": "a guess"}])";
        VERIFY_CONTAINS(inputErrorOf([&] { captionIn(open); }), "--results-caption-column 'blip'");
        QCOMPARE(captionIn(open, "blip"), "a guess");
    }

    void namesTheFault_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("cause");
        QTest::newRow("empty") << "[]" << "holds no captions";
        QTest::newRow("cut short") << R"([{"image_id": 1, "caption")" << "not valid JSON";
        QTest::newRow("a number") << "3" << "no column looks like image names";
        QTest::newRow("no id") << R"([{"caption": "a"}])" << "it needs an \"image_id\"";
        QTest::newRow("odd id") << R"([{"image_id": 1.5, "caption": "a"}])"
                                << "names no images";
        QTest::newRow("no caption") << R"([{"image_id": 1}])" << "no column looks like captions";
        QTest::newRow("null") << R"([{"image_id": 1, "caption": null}])"
                              << "rows without a caption: input.json, record 1";
        QTest::newRow("repeated") << R"([{"image_id": 1, "caption": "a"}, {"image_id": "1", "caption": "a"}])"
                                  << "repeated ids: more than one caption for 1 image (1)";
        QTest::newRow("repeated key")
            << R"({"1": "a", "2": ["b"], "1": "c"})" << "more than one caption for 1 image (1)";
        QTest::newRow("too long") << QString(R"({"1": "%1"})").arg(QString(30000, 'a'))
                                  << "more than 20000 bytes";
    }
    void namesTheFault() {
        std::vector<std::string> ignored;
        QFETCH(QString, text);
        QFETCH(QString, cause);
        const std::string error = inputErrorOf([&] { readResults({file(text.toStdString())}, ignored); });
        VERIFY_CONTAINS(error, "input.json");
        VERIFY_CONTAINS(error, cause.toStdString());
    }

    void idsMayShareAPicture() {
        std::vector<std::string> ignored;
        const auto records = readReferences(
            {file(R"({"images": [{"id": 1, "file_name": "a.jpg"}, {"id": 2, "file_name": "a.jpg"}],
            "annotations": [{"image_id": 1, "caption": "one"}, {"image_id": 2, "caption": "two"}]})")},
            ignored);
        QCOMPARE(records.size(), 2U);
        QCOMPARE(records[1].id + records[1].fileName + records[1].captions.at(0), "2a.jpgtwo");
    }

    void reportsUnknownAndMissingIds() {
        std::vector<std::string> ignored;
        const std::vector<CaptionRecord> references =
            readReferences({file(R"({"a": ["1", "2"], "b": "3"})")}, ignored);
        std::vector<std::string> warnings;
        VERIFY_CONTAINS(inputErrorOf([&] { referencesFor({{.id = "c"}}, "results", references, warnings); }),
                        "unknown ids: the references have no captions for 1 image (c)");
        QCOMPARE(referencesFor({{.id = "a"}}, "results", references, warnings).at(0).captions.size(), 2U);
        VERIFY_CONTAINS(warnings.at(0), "missing for 1 image (b)");
    }

    void writesWhatCocoCaptionCanRead() {
        writeReferences(scratch_ / "out.json", {{"9", true, "9.jpg", {"a\rb\u2028café"}}});
        const std::string bytes = readFile(scratch_ / "out.json");
        VERIFY_CONTAINS(bytes, R"({"caption":"a b caf\u00e9","id":1,"image_id":9})");
        VERIFY_CONTAINS(bytes, R"("images":[{"file_name":"9.jpg","id":9}])");
    }

    void readsOfficialSpiceUnderADecimalComma() {
        USE_COMMA_LOCALE();
        const OfficialSpice spice = readOfficialSpice(
            file(R"([{"image_id": 2, "scores": {"All": {"f": 0.5}, "Relation": {"f": NaN}}},)"
                 R"({"image_id": 1, "SPICE": {"All": {"f": 0.25}, "Relation": {"f": 0.125}}}])"),
            {"1", "2"});
        QCOMPARE(toJsonText(spice.corpus), R"({"SPICE":0.375,"SPICE_relation":0.125})");
        QCOMPARE(toJsonText(spice.sheet.ofImage(1)), R"({"SPICE":0.5})");
        QCOMPARE(readOfficialSpice(file(R"({"CIDEr": 1.1, "SPICE": 0.2})"), {"1"}).corpus.at("SPICE"), 0.2);
    }

    void refusesSpiceOfOtherImages() {
        const auto error = [&](const std::string& text) {
            return inputErrorOf([&] { readOfficialSpice(file(text), {"1", "2"}); });
        };
        VERIFY_CONTAINS(error(R"([{"image_id": 1, "SPICE": 0.1}])"), "missing 1 image (2)");
        VERIFY_CONTAINS(error(R"([{"image_id": 3, "SPICE": 0.1}])"),
                        "unknown or repeated ids for 1 image (3)");
        VERIFY_CONTAINS(error(R"({"SPICE": 18.2})"), "from 0 to 1");
    }

private:
    fs::path file(const std::string& text) const { return scratch_.write("input.json", text); }

    Scratch scratch_;
};

CROSSCAP_TEST(CocoFilesTest)
#include "coco_files_test.moc"

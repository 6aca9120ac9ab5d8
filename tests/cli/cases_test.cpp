// Folders in the shapes of public data sets and bug reports, each with the result that it should give.
#include "harness/harness.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

/// Layouts that are ambiguous or rare, with what the refusal must tell the user to do.
const std::map<std::string, std::string> refusals{{"gbk-csv", "--encoding"},
                                                  {"utf8-with-one-ansi-row", "--encoding"},
                                                  {"scan-precomp", "one .npy file for each image"}};

/// What is read in another way than the case's first choice, and says so.
const std::map<std::string, std::string> warnedInstead{{"meshed-memory-folder", "splits"},
                                                       {"score-chinese-unsegmented", "corpus"}};

CliResult runIn(const fs::path& folder, const Json& command) {
    return runCli({command.begin() + 1, command.end()}, "", folder);
}

} // namespace

class CasesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT(sharedData("cases")); }

    void aCaseGivesItsResult_data() {
        QTest::addColumn<QString>("folder");
        for (const auto& entry : fs::directory_iterator(sharedData("cases"))) {
            if (entry.is_directory()) {
                QTest::newRow(entry.path().filename().c_str()) << entry.path().c_str();
            }
        }
    }

    void aCaseGivesItsResult() {
        QFETCH(const QString, folder);
        const std::string name = QTest::currentDataTag();
        const Scratch scratch;
        for (const auto& entry : fs::directory_iterator(folder.toStdString())) {
            fs::create_symlink(entry.path(), scratch / entry.path().filename());
        }
        Json expected = readJsonFile(scratch / "expected.json");
        for (const Json& command : expected.value("before", Json::array())) {
            const CliResult step = runIn(scratch.path(), command);
            QVERIFY2(step.status == 0, step.err.c_str());
        }
        const CliResult result = runIn(scratch.path(), expected.at("command"));
        if (refusals.contains(name)) {
            QCOMPARE(result.status, 2);
            VERIFY_CONTAINS(result.err, expected.at("or_refusal_naming").get<std::string>());
            VERIFY_CONTAINS(result.err, refusals.at(name));
            return;
        }
        QVERIFY2(result.status == 0, result.err.c_str());
        const Json found = result.json();
        if (warnedInstead.contains(name)) {
            VERIFY_CONTAINS(found.at("warnings").dump(), expected.at("or_warning_naming").get<std::string>());
            expected.erase(warnedInstead.at(name));
        }
        for (const char* key : {"images", "captions", "image_files"}) {
            if (expected.contains(key)) {
                QCOMPARE(found.at(key).dump(), expected.at(key).dump());
            }
        }
        const Json splits = expected.value("splits", Json::object());
        for (const auto& [part, count] : splits.items()) {
            QCOMPARE(found.at("split").at(part).get<int>(), count.get<int>());
        }
        if (expected.contains("first_caption")) {
            QCOMPARE(found.at("items").at(0).at("captions").at(0).dump(),
                     expected.at("first_caption").dump());
        }
        const Json corpus = expected.value("corpus", Json::object());
        for (const auto& [metric, score] : corpus.items()) {
            VERIFY_NEAR(found.at("corpus").at(metric).get<double>(), score.get<double>(), 1e-6);
        }
    }
};

CROSSCAP_TEST(CasesTest)
#include "cases_test.moc"

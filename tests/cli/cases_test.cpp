// Folders in the shapes of public data sets and bug reports, each with the result that it should give.
#include "arrays/npy.h"
#include "harness/harness.h"
#include "harness/mock_chat.h"
#include "support/strings.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

/// Layouts that are ambiguous or rare, with what the refusal must tell the user to do.
const std::map<std::string, std::string> refusals{{"gbk-csv", "--encoding"},
                                                  {"utf8-with-one-ansi-row", "--encoding"},
                                                  {"score-vlmevalkit-sheet", "--results-image-column"},
                                                  {"scan-precomp", "one .npy file for each image"}};

/// What is read in another way than the case's first choice, and says so.
const std::map<std::string, std::string> warnedInstead{{"meshed-memory-folder", "splits"},
                                                       {"score-chinese-unsegmented", "corpus"}};

CliResult runIn(const fs::path& folder, const Json& command, const MockChat& chat) {
    std::vector<std::string> words(command.begin() + 1, command.end());
    std::ranges::replace(words, std::string("SERVER"), chat.url());
    return runCli(words, "", folder);
}

/// A copy that can be written to, whatever the modes of the original.
void copyCase(const fs::path& folder, const Scratch& scratch) {
    for (const auto& entry : fs::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file()) {
            scratch.write(entry.path().lexically_relative(folder), readFile(entry.path()));
        }
    }
}

MockChat::Rule ruleOf(const Json& server) {
    return [server](const Json& request, int width) -> MockChat::Reply {
        const Json refused = server.value("refuses", Json::object());
        for (const auto& [parameter, error] : refused.items()) {
            if (request.contains(parameter) && request.at(parameter) != error.value("unless", Json())) {
                return {.status = 400, .text = error.at("message"), .param = parameter};
            }
        }
        const Json reply = server.value("by_width", Json::object())
                               .value(std::to_string(width), Json::array({server.at("reply"), "stop"}));
        return {.text = reply.at(0), .finishReason = reply.at(1)};
    };
}

void checkCaptioning(const Json& found, const Json& expected, const Scratch& scratch) {
    Json captioned = Json::array();
    for (const Json& caption : found.at("captions")) {
        captioned.push_back(caption.at("image"));
    }
    QCOMPARE(captioned.dump(), expected.at("captioned").dump());
    std::vector<std::string> named = expected.value("captioned_or_named", Json::array());
    const Json unwanted = expected.value("unwanted", Json::object());
    for (const auto& [picture, text] : unwanted.items()) {
        named.push_back(picture);
        QVERIFY(!fs::exists((scratch / picture).replace_extension(".txt")));
    }
    for (const std::string& picture : named) {
        VERIFY_CONTAINS(found.at("warnings").dump(), picture);
    }
    const Json files = expected.value("files", Json::object());
    for (const auto& [file, text] : files.items()) {
        QCOMPARE(std::string(trimmed(readFile(scratch / file))), text.get<std::string>());
    }
}

void checkSameVectors(const Json& expected, const Scratch& scratch) {
    const Matrix first = readNpy(scratch / expected.at("same_vectors").at(0).get<std::string>());
    const Matrix second = readNpy(scratch / expected.at("same_vectors").at(1).get<std::string>());
    QCOMPARE(first.values.size(), second.values.size());
    double difference = 0;
    double length = 0;
    for (std::size_t place = 0; place < first.values.size(); ++place) {
        difference = std::hypot(difference, first.values[place] - second.values[place]);
        length = std::hypot(length, second.values[place]);
    }
    QCOMPARE_LT(difference / length, expected.at("within").get<double>());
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
        copyCase(folder.toStdString(), scratch);
        qputenv("XDG_CONFIG_HOME", (scratch / "config").c_str());
        Json expected = readJsonFile(scratch / "expected.json");
        MockChat chat;
        chat.follow(ruleOf(expected.value("server", Json())));
        for (const Json& command : expected.value("before", Json::array())) {
            const CliResult step = runIn(scratch.path(), command, chat);
            QVERIFY2(step.status == 0, step.err.c_str());
        }
        const CliResult result = runIn(scratch.path(), expected.at("command"), chat);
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
        if (expected.contains("captioned")) {
            checkCaptioning(found, expected, scratch);
        }
        if (expected.contains("same_vectors")) {
            checkSameVectors(expected, scratch);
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

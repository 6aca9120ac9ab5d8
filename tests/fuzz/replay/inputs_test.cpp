// The fuzzers' seeds must parse, and what the fuzzers once found must parse or be refused.
#include "fuzz/parsers.h"
#include "harness/harness.h"

using namespace crosscap;
using namespace crosscap::test;

class InputsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anInputEndsInAResultOrARefusal_data() {
        QTest::addColumn<QString>("path");
        for (const auto& [name, parser] : parsers()) {
            for (const auto& entry : fs::directory_iterator(sourceFolder() / "tests/fuzz/inputs" / name)) {
                QTest::newRow((name / entry.path().filename()).c_str()) << entry.path().c_str();
            }
        }
    }

    void anInputEndsInAResultOrARefusal() {
        QFETCH(const QString, path);
        const fs::path file = path.toStdString();
        const Scratch scratch;
        fs::create_directory(scratch / "files");
        const std::string refusal = inputErrorOf(
            [&] { parsers().at(file.parent_path().filename())(readFile(file), scratch / "files"); });
        QVERIFY2(refusal.empty() || file.filename().string().starts_with("found-"), refusal.c_str());
    }
};

CROSSCAP_TEST(InputsTest)
#include "inputs_test.moc"

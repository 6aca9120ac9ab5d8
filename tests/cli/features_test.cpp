#include "arrays/npy.h"
#include "harness/harness.h"

using namespace crosscap;
using namespace crosscap::test;

class FeaturesCommandTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    CliResult inWorkspace(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), {"--json", "-C", (scratch_ / "workspace").string()});
        return runCli(arguments);
    }

private Q_SLOTS:
    void initTestCase() {
        qputenv("HF_HOME", (scratch_ / "hub").c_str());
        qputenv("HF_HUB_OFFLINE", "1");
        scratch_.write("pairs/a.png", readFile(sourceFolder() / "tests/core/pretrained/models/picture.png"));
        scratch_.write("pairs/a.txt", "some coloured squares\nrows of tiles\n");
        QCOMPARE(runCli({"init", (scratch_ / "workspace").string()}).status, 0);
        QCOMPARE(inWorkspace({"add", "pairs", (scratch_ / "pairs").string()}).status, 0);
    }

    void countsAndExportsWhatItEncodes() {
        const CliResult result =
            inWorkspace({"features", "--set", "encoder.image=builtin-patches", "--set",
                         "encoder.sentence=builtin-words", "--export", (scratch_ / "out").string()});
        QVERIFY2(result.status == 0, result.err.c_str());
        const Json domain = result.json()["domains"][0];
        QCOMPARE(domain["images"].get<int>(), 1);
        QCOMPARE(domain["sentences"].get<int>(), 2);
        QCOMPARE(readNpy(scratch_ / "out/pairs.images.npy").rows, 1);
        QCOMPARE(readNpy(scratch_ / "out/pairs.sentences.npy").rows, 2);
        QCOMPARE(readJsonFile(scratch_ / "out/pairs.sentences.json")["rows"][1].get<std::string>(),
                 "rows of tiles");
    }

    void explainsBadInput_data() {
        QTest::addColumn<QString>("argument");
        QTest::addColumn<QString>("message");
        QTest::newRow("domain") << "pears" << "pairs";
        QTest::newRow("part") << "--only=words" << "images or sentences";
        QTest::newRow("key") << "--set=encoder.gird=2" << "encoder.grid";
        QTest::newRow("device") << "--device=abacus" << "cpu, cuda";
        QTest::newRow("model") << "--preset=paper" << "resnet-101";
        QTest::newRow("language model") << "--model=prefix" << "distilgpt2";
    }

    void explainsBadInput() {
        QFETCH(QString, argument);
        QFETCH(QString, message);
        const CliResult result = inWorkspace({"features", argument.toStdString()});
        QCOMPARE(result.status, 2);
        VERIFY_CONTAINS(result.err, message.toStdString());
    }
};

CROSSCAP_TEST(FeaturesCommandTest)
#include "features_test.moc"

#include "harness/harness.h"
#include "support/settings.h"
#include "support/settings_file.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

enum class Shape { Round, Square };

struct ToyOptions {
    bool enabled = true;
    std::int64_t count = 3;
    double rate = 0.5;
    Shape shape = Shape::Round;
    std::vector<std::string> names;

    void declare(SettingsBinder& settings) {
        settings.flag("enabled", enabled, "");
        settings.integer("toy.count", count, {1, 10'000}, "");
        settings.real("toy.rate", rate, {0, 1}, "").fromPaper(1);
        settings.choice("toy.shape", shape, {"round", "square"}, "");
        settings.list("toy.names", names, "");
    }
};

} // namespace

class SettingsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void describesDefaults() {
        const SettingSpec rate = findSetting(describeOptions<ToyOptions>(), "toy.rate");
        QCOMPARE(std::get<double>(rate.defaultValue), 0.5);
        QCOMPARE(std::get<double>(*rate.paperValue), 1.0);
    }

    void givesTextItsType() {
        const auto options =
            readOptions<ToyOptions>({parseAssignment("enabled=off"), parseAssignment("toy.count=1e3"),
                                     parseAssignment("toy.shape=Square"), parseAssignment("toy.names=a, b")});
        QVERIFY(!options.enabled);
        QCOMPARE(options.count, 1000);
        QCOMPARE(options.rate, 0.5);
        QVERIFY(options.shape == Shape::Square);
        QCOMPARE(options.names, (std::vector<std::string>{"a", "b"}));
    }

    void refusesBadFiles_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("message");
        QTest::newRow("typo") << "[toy]\n\ncuont = 2"
                              << "line 3: there is no setting 'toy.cuont'; the nearest is 'toy.count'";
        QTest::newRow("no section") << "rate = 1" << "the nearest is 'toy.rate'";
        QTest::newRow("range") << "toy.rate = 2" << "toy.rate must be from 0 to 1";
        QTest::newRow("nan") << "toy.rate = nan" << "toy.rate must be from 0 to 1";
        QTest::newRow("fraction") << "toy.count = 2.5" << "must be a whole number";
        QTest::newRow("choice") << "toy.shape = 'oval'" << "one of round, square";
        QTest::newRow("twice") << "enabled = true\nEnabled = false" << "is set twice";
        QTest::newRow("syntax") << "enabled = true\ntoy.rate = 0,5" << "toy.toml, line 2";
    }

    void refusesBadFiles() {
        QFETCH(QString, text);
        QFETCH(QString, message);
        const Scratch scratch;
        const fs::path file = scratch.write("toy.toml", text.toStdString());
        VERIFY_CONTAINS(inputErrorOf([&] { readSettingsFile(file, describeOptions<ToyOptions>()); }),
                        message.toStdString());
    }

    void survivesTomlAndJson() {
        const Settings settings{{"enabled", false},
                                {"toy.count", 7},
                                {"toy.rate", 5e-5},
                                {"toy.names", std::vector<std::string>{"say \"hi\"\\", "花"}}};
        const Scratch scratch;
        QVERIFY(readSettingsFile(scratch.write("toy.toml", settingsToToml(settings)),
                                 describeOptions<ToyOptions>()) == settings);
        QVERIFY(Json(settings).get<Settings>() == settings);
    }
};

CROSSCAP_TEST(SettingsTest)
#include "settings_test.moc"

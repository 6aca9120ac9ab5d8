#include "common/controls/settings_form.h"
#include "common/text/choice_names.h"
#include "common/text/core_text.h"
#include "shell/language.h"
#include "shell/main_window.h"
#include "shell/preferences.h"
#include "training/experiment.h"
#include "widgets/fixture.h"

#include <QRegularExpression>
#include <QXmlStreamReader>

using namespace crosscap;
using namespace crosscap::test;

namespace {

QStringList placeholders(const QString& text) {
    static const QRegularExpression pattern("%L?(n|\\d+)");
    QStringList found;
    for (const QRegularExpressionMatch& match : pattern.globalMatch(text)) {
        found << match.captured();
    }
    found.sort();
    return found;
}

} // namespace

class TranslationTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void systemLanguageIsTheFirstThatExists() {
        QVERIFY(preferredLanguage({"zh-CN", "en-US"}) == Language::Chinese);
        QVERIFY(preferredLanguage({"en-GB", "zh-CN"}) == Language::English);
        QVERIFY(preferredLanguage({"de-DE", "zh-Hans-SG"}) == Language::Chinese);
        QVERIFY(preferredLanguage({"zh-TW", "C"}) == Language::English);
    }

    void rememberedLanguageTranslatesWindowAndSettings() {
        preferences::setLanguage(Language::Chinese);
        QObject owner;
        applyLanguage(preferences::language(), owner);
        QCOMPARE(MainWindow::tr("&Help"), QString("帮助(&H)"));

        SettingSpec known = findSetting(allSettings(), "target");
        SettingSpec unknown = known;
        unknown.key = "other";
        unknown.help = "Not in the catalogue.";
        SettingsForm form;
        form.setSettings({known, unknown}, {});
        form.show();
        VERIFY_CONTAINS(visibleText(form), "要泛化或适应到的域。");
        VERIFY_CONTAINS(visibleText(form), unknown.help);
    }

    void everySettingAndMethodIsTranslated() {
        QObject owner;
        applyLanguage(Language::Chinese, owner);
        for (const SettingSpec& spec : allSettings()) {
            QVERIFY2(translatedCoreText(spec.help) != toQt(spec.help), spec.key.c_str());
        }
        for (const MethodInfo& method : methodInfos()) {
            QVERIFY2(translatedCoreText(method.summary) != toQt(method.summary), method.name.c_str());
            QVERIFY2(methodTitle(method.name) != toQt(method.name), method.name.c_str());
        }
        for (const std::string& model : findSetting(allSettings(), "model").choices) {
            QVERIFY2(!modelHelp(model).isEmpty(), model.c_str());
        }
    }

    void entriesAreFinishedAndKeepTheirPlaceholders() {
        for (const char* name : {"crosscap_zh_CN.ts", "settings_zh_CN.ts"}) {
            QFile file(sourceFolder() / "translations" / name);
            QVERIFY(file.open(QIODevice::ReadOnly));
            QXmlStreamReader xml(&file);
            QString source;
            int entries = 0;
            while (!xml.atEnd()) {
                if (xml.readNext() != QXmlStreamReader::StartElement) {
                    continue;
                }
                if (xml.name() == u"source") {
                    source = xml.readElementText();
                } else if (xml.name() == u"translation") {
                    QVERIFY2(!xml.attributes().hasAttribute("type"), qPrintable("unfinished: " + source));
                    const QString text = xml.readElementText(QXmlStreamReader::IncludeChildElements);
                    QVERIFY2(!text.trimmed().isEmpty(), qPrintable("empty: " + source));
                    QVERIFY2(placeholders(text) == placeholders(source), qPrintable(source + " -> " + text));
                    ++entries;
                }
            }
            QVERIFY2(!xml.hasError(), qPrintable(xml.errorString()));
            QVERIFY(entries > 0);
        }
    }
};

CROSSCAP_TEST(TranslationTest)
#include "translation_test.moc"

// What models say, as it reaches the user.
#include "harness/harness.h"
#include "text/flaws.h"
#include "text/written_text.h"

using namespace crosscap;
using namespace crosscap::test;

class FlawsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void whatIsNoCaptionIsKnown_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("flaw");
        const auto rows = [](const char* flaw, const QStringList& texts) {
            for (const QString& text : texts) {
                QTest::newRow(qPrintable(text.left(50))) << text << flaw;
            }
        };
        rows("refusal",
             {"I'm sorry, I can't help with that request.", "I’m sorry, but I can’t assist with that.",
              "I cannot describe this image.", "As an AI, I am unable to identify people.",
              "Sorry, I won't be able to provide a caption.", "抱歉，我无法描述这张图片。"});
        rows("no_picture",
             {"I don't see an image in your message.", "It seems you forgot to attach the picture.",
              "No image was provided.", "I'd be happy to help! However, I can't see any image.",
              "Please upload the image you want captioned.", "It looks like there is no image attached."});
        rows("loop", {"a kettle next to a shelf next to a shelf next to a shelf next to a",
                      "a " + QString("very ").repeated(12), QString("!").repeated(200),
                      "The sky is blue and clear. A car. The sky is blue and clear. A bus. The sky is blue "
                      "and clear."});
        rows("empty", {" \n"});
        rows("none", {"A sign says \"Sorry, I can't help you\".", "Sorry We're Closed hangs on a door.",
                      "I can see a dog on a beach.", "I can't see its face, but a dog runs.",
                      "No image is shown on the television.", "A very, very, very tall tower.",
                      "A red car, a red bus and a red van.", "Please Do Not Feed sign in a park.",
                      "一只猫坐在窗台上。"});
    }
    void whatIsNoCaptionIsKnown() {
        QFETCH(QString, text);
        QFETCH(QString, flaw);
        const std::optional<Flaw> found = flawIn(text.toStdString());
        QCOMPARE(found ? flawName(*found) : "none", flaw.toStdString());
    }

    void tokensAreWrittenAsPeopleWrite() {
        for (const char* text :
             {"diffusion weighted image (dwi)", "the man's dogs aren't [sic] {so} fast",
              "a (very) big (50%) cut for $5", "a 1 1/2 inch nail", "一只黑色的猫坐在窗台上"}) {
            QCOMPARE(writtenText(tokenize(text)), text);
        }
    }
};

CROSSCAP_TEST(FlawsTest)
#include "flaws_test.moc"

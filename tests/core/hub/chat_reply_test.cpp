#include "harness/harness.h"
#include "hub/chat_reply.h"

using namespace crosscap;
using namespace crosscap::hub;

class ChatReplyTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void eachShapeGivesItsAnswer_data() {
        QTest::addColumn<QString>("choice");
        QTest::addColumn<QString>("expected");
        QTest::newRow("thinking part")
            << R"("message": {"content": [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": "A cat."}]})"
            << "A cat.";
        QTest::newRow("reasoning part")
            << R"("message": {"content": [{"type": "reasoning", "text": "Hm."}, {"text": "A "}, {"text": "cat."}]})"
            << "A cat.";
        QTest::newRow("tag in the prompt") << R"("message": {"content": "Hm.</think>\nA cat."})" << "A cat.";
        QTest::newRow("open tag") << R"("message": {"content": "<think>Hm"})" << "thought: <think>Hm";
        QTest::newRow("thoughts alone")
            << R"("message": {"content": null, "reasoning_content": "Hm"})" << "thought: ";
        QTest::newRow("cut off") << R"("message": {"content": "Okay, the user"}, "finish_reason": "length")"
                                 << "cut_off: Okay, the user";
        QTest::newRow("refusal") << R"("message": {"content": null, "refusal": "No."})" << "refusal: No.";
        QTest::newRow("refusal part")
            << R"("message": {"content": [{"type": "refusal", "refusal": "No."}]})" << "refusal: No.";
        QTest::newRow("filter") << R"("message": {"content": "A"}, "finish_reason": "content_filter")"
                                << "refusal: A";
    }
    void eachShapeGivesItsAnswer() {
        QFETCH(QString, choice);
        QFETCH(QString, expected);
        const ChatAnswer answer =
            ChatReply({200}, R"({"choices": [{)" + choice.toStdString() + "}]}", "").answer().value();
        QCOMPARE((answer.flaw ? flawName(*answer.flaw) + ": " : "") + answer.text, expected.toStdString());
    }

    void anErrorIsFoundWhereverItIsPut() {
        QCOMPARE(ChatReply({400}, R"([{"error": {"code": 400, "message": "Bad picture"}}])", "").error(),
                 "status 400: Bad picture");
        QCOMPARE(ChatReply({200}, R"({"error": {"code": 429, "message": "Later"}})", "").error(),
                 "status 429: Later");
    }
};

CROSSCAP_TEST(ChatReplyTest)
#include "chat_reply_test.moc"

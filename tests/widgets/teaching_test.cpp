// Teaching a house style in the real window: two rounds over two folders.
#include "common/controls/model_dialog.h"
#include "harness/kinds_of_picture.h"
#include "harness/tiny.h"
#include "pretrained/encoder_choices.h"
#include "review/caption_editor.h"
#include "review/teach_dialog.h"
#include "shell/preferences.h"
#include "widgets/reviewer.h"

using namespace crosscap;
using namespace crosscap::test;

class TeachingTest : public QObject {
    Q_OBJECT

    std::optional<Scratch> scratch_;

    static void fineTune(Reviewer& user, const std::string& lesson, const std::string& run) {
        child<QPushButton>(user.panel, "Fine-tune…").click();
        auto& dialog = user.dialog<TeachDialog>();
        user.require([&] { return child<QPushButton>(dialog, "Start").isEnabled(); });
        VERIFY_CONTAINS(visibleText(dialog), lesson);
        child<QPushButton>(dialog, "Start").click();
        user.require([&] { return user.caption(user.model.review()->size() - 1).writer == run; });
        VERIFY_CONTAINS(visibleText(dialog), "The nearest caption");
        screenshot(dialog, toQt(run));
        child<QPushButton>(dialog, "Close").click();
        user.settle();
    }

private Q_SLOTS:
    void init() {
        qputenv("XDG_DATA_HOME", (scratch_.emplace() / "data").c_str());
        Workspace::create(preferences::captionsFolder());
        writeFileAtomically(
            preferences::captionsFolder() / "crosscap.toml",
            "format_version = 2\n[settings]\ndecode.max_words = 6\ntrain.steps = 2\nencoder.image = " +
                toJsonText(tinyModel("siglip").string()) +
                "\nvlm.model = " + toJsonText(tinyTalker(*scratch_).string()) + '\n');
    }

    void twoRoundsOverTwoFolders() {
        Reviewer user;
        drop(user.window, writeKinds(*scratch_, "first", 16, {0, 1}));
        child<QLineEdit>(user.dialog<WriterDialog>(), "Start").setText("ohwx");
        QCOMPARE(user.caption(0).text, "");
        user.haveCaptioned();
        QVERIFY(user.caption(15).text.starts_with("ohwx red "));
        for (int entry = 0; entry < 12; ++entry) {
            if (entry < 2) {
                Reviewer::retype(captionsOfKinds.at(entry));
            } else {
                WAIT_FOR(user.panel.findChild<Offers*>()->candidates().size() == 2);
                Reviewer::press(Qt::Key_2, Qt::AltModifier); // after the model's comes the nearest
            }
            QCOMPARE(user.caption(entry).text, captionsOfKinds.at(entry % 2));
            Reviewer::press(Qt::Key_Return);
        }
        WAIT_FOR(visibleText(user.panel).find("You changed 0% of the words in your last 10") !=
                 std::string::npos);
        QVERIFY(user.model.review()->effort().front() > 0.5);
        fineTune(user, "12 corrected pictures", "first-tuned");
        QCOMPARE(user.caption(15).text, captionsOfKinds[1]);

        drop(user.panel, writeKinds(*scratch_, "second", 13, {2}));
        auto& writer = user.dialog<WriterDialog>();
        QCOMPARE(child<QLineEdit>(writer, "Start").text(), "ohwx");
        QCOMPARE(child<QComboBox>(writer, "Who writes the captions").currentText(), "first-tuned");
        user.haveCaptioned();
        QVERIFY(user.caption(12).text != captionsOfKinds[2]);
        for (int entry = 0; entry < 10; ++entry) {
            Reviewer::retype(captionsOfKinds[2]);
            Reviewer::press(Qt::Key_Return);
        }
        fineTune(user, "22 corrected pictures", "second-tuned");
        QCOMPARE(user.caption(12).text, captionsOfKinds[2]);
    }

    void anotherPretrainedModelAndLengthCanBeChosen() {
        fs::copy(*scratch_ / "talker", *scratch_ / "other-model");
        Reviewer user;
        drop(user.window, writeKinds(*scratch_, "photos", 4, {0}));
        auto& writer = user.dialog<WriterDialog>();
        child<QPushButton>(writer, "Pretrained…").click();
        child<QLineEdit>(user.dialog<ModelDialog>(), "Hub name or folder")
            .setText(toQt((*scratch_ / "other-model").string()));
        user.dialog<ModelDialog>().accept();
        child<QPushButton>(writer, "Detailed").click();
        screenshot(writer, "writer");
        user.haveCaptioned();
        QCOMPARE(user.caption(0).writer, std::string("other-model, vlm.prompt=") + detailedCaptionPrompt);
    }

    void breachesAndMarksAreShownFilteredAndUndone() {
        const fs::path folder = writeKinds(*scratch_, "photos", 4, {0});
        scratch_->write("photos/10.txt", "A cat");
        Reviewer user;
        drop(user.window, folder);
        auto& writer = user.dialog<WriterDialog>();
        child<QLineEdit>(writer, "Start").setText("ohwx,");
        child<QPlainTextEdit>(writer, "Banned").setPlainText("ohwx");
        child<QPushButton>(writer, "Caption").click();
        VERIFY_CONTAINS(visibleText(writer), "no caption can obey");
        child<QPlainTextEdit>(writer, "Banned").setPlainText("dog");
        user.haveCaptioned();
        VERIFY_CONTAINS(visibleText(user.panel), "Does not begin with “ohwx,”");

        Reviewer::press(Qt::Key_PageDown);
        Reviewer::press(Qt::Key_M, Qt::ControlModifier);
        Reviewer::press(Qt::Key_K, Qt::ControlModifier);
        Reviewer::type("too dark");
        Reviewer::press(Qt::Key_Return);
        Reviewer::press(Qt::Key_D, Qt::ControlModifier);
        QCOMPARE(user.list.currentEntry(), 2U);
        QVERIFY(Review(user.window.session().workspace(), "photos", {}).marksOf(1) ==
                (Marks{true, true, "too dark"}));
        Reviewer::press(Qt::Key_Z, Qt::ControlModifier);
        Reviewer::press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.list.currentEntry() == 1U && user.caption(1).marks == Marks{.flagged = true});
        Reviewer::press(Qt::Key_R, Qt::ControlModifier);
        WAIT_FOR(!user.panel.findChild<Offers*>()->candidates().empty());

        child<QToolButton>(user.panel, "Grid").click();
        QCOMPARE(user.list.visualRect(user.model.index(1)).top(),
                 user.list.visualRect(user.model.index(0)).top());
        pick(child<QComboBox>(user.panel, "Captions to show"), "Breaking the style");
        WAIT_FOR(user.model.rowCount() == 1);
        child<QLineEdit>(user.panel, "Add before").setText("ohwx,");
        child<QPushButton>(user.panel, "Add to all shown").click();
        WAIT_FOR(user.caption(0).text == "ohwx, a cat");

        const int height = user.text.height();
        user.text.setPlainText(QString("many words ").repeated(60));
        WAIT_FOR(user.text.height() > 2 * height);
    }

    void theWordsThatTheModelDoubtsAreShaded() {
        const Workspace workspace = Workspace::open(preferences::captionsFolder());
        auto review = std::make_shared<Review>(
            workspace, reviewOfPictures(workspace, {writeKinds(*scratch_, "photos", 1, {0})}), Job());
        const GeneratedCaption written{"Un café’s terrier.",
                                       {{"un", 0.9F}, {"café", 0.9F}, {"'s", 0.9F}, {"terrier", 0.05F}}};
        review->takeDrafts({"model", "0"}, {{0, draftOf(written)}});
        Session session;
        openAndWait(session, workspace);
        ReviewModel model;
        model.setReview(review);
        CaptionEditor editor(session, model);
        editor.showEntry(0);
        const QList<QTextEdit::ExtraSelection> shaded =
            child<QPlainTextEdit>(editor, "Caption").extraSelections();
        QCOMPARE(shaded.size(), 1);
        QCOMPARE(shaded.front().cursor.selectedText(), "terrier");
        auto& text = child<QPlainTextEdit>(editor, "Caption");
        text.moveCursor(QTextCursor::Start);
        QTest::keyClicks(&text, "So ");
        QCOMPARE(text.extraSelections().value(0).cursor.selectedText(), "terrier");
        text.selectAll();
        QTest::keyClicks(&text, "a poodle");
        QVERIFY(text.extraSelections().isEmpty());
    }
};

CROSSCAP_TEST(TeachingTest)
#include "teaching_test.moc"

// The user's whole job in the real window: caption a folder, correct, be killed, reopen, save.
#include "harness/mock_chat.h"
#include "harness/small_sample.h"
#include "inference/server_run.h"
#include "review/save_dialog.h"
#include "shell/preferences.h"
#include "widgets/reviewer.h"

#include <QAbstractItemModelTester>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QProcess>
#include <QSignalSpy>

#include <csignal>

using namespace crosscap;
using namespace crosscap::test;

namespace {

constexpr int pictureCount = 8;
/// Names the folder of the test that started this process to be killed.
constexpr const char* victimVariable = "CROSSCAP_TEST_VICTIM";

} // namespace

class ReviewTest : public QObject {
    Q_OBJECT

    std::optional<Scratch> scratch_;
    fs::path pictures_;

private Q_SLOTS:
    void init() {
        if (qEnvironmentVariableIsSet(victimVariable)) {
            return;
        }
        pictures_ = scratch_.emplace() / "holiday";
        qputenv("XDG_DATA_HOME", (*scratch_ / "data").c_str());
        Workspace::create(preferences::captionsFolder());
        const fs::path file = preferences::captionsFolder() / "crosscap.toml";
        writeFileAtomically(file, "format_version = 2\n[settings]\ndecode.max_words = 6\nvlm.model = " +
                                      toJsonText(tinyTalker(*scratch_).string()) + '\n');
        const Domain& drawn = *sampleWorkspace().domain("linen");
        for (int index = 0; index < pictureCount; ++index) {
            scratch_->write("holiday/" + std::to_string(index) + ".png", readFile(drawn.items[index].file));
        }
    }

    /// The first half of the loop, which the next test runs in a process of its own.
    void correctsUntilItIsKilled() {
        const fs::path folder = qEnvironmentVariable(victimVariable).toStdString();
        if (folder.empty()) {
            return; // it is a part of theWholeLoop, which checks what it left
        }
        qputenv("XDG_DATA_HOME", (folder / "data").c_str());
        Reviewer user;
        drop(user.window, folder / "holiday");
        user.haveCaptioned();
        QVERIFY(user.caption(pictureCount - 1).origin == Origin::Model && user.text.hasFocus());
        for (const char* words : {"a red kite", "a blue kite", "a green boat"}) {
            Reviewer::retype(words);
            Reviewer::press(Qt::Key_Return);
        }
        Reviewer::press(Qt::Key_Return);
        WAIT_FOR(fs::exists(preferences::captionsFolder() / "window.json") &&
                 readJsonFile(preferences::captionsFolder() / "window.json")["review"]["entry"] == 4);
        Reviewer::retype("half a sent");
        std::raise(SIGKILL);
    }

    void theWholeLoop() {
        QProcess victim;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(victimVariable, toQt(scratch_->path()));
        victim.setProcessEnvironment(environment);
        victim.start(QCoreApplication::applicationFilePath(), {"review_test", "correctsUntilItIsKilled"});
        victim.waitForFinished(patience);
        QVERIFY2(victim.exitStatus() == QProcess::CrashExit && victim.exitCode() == SIGKILL,
                 victim.readAll());

        scratch_->write("holiday/0.txt", "the user's own\n");
        Reviewer user;
        user.window.openWorkspace(preferences::captionsFolder());
        user.settle();
        QVERIFY(user.caption(0).doubt == Doubt::Conflict && user.caption(0).text == "the user's own");
        user.list.goToRow(0);
        screenshot(user.window, "review-conflict");
        Reviewer::press(Qt::Key_2, Qt::AltModifier);
        user.list.goToRow(4);
        QCOMPARE(user.text.toPlainText(), "half a sent");
        QCOMPARE(user.caption(1).text, "a blue kite");
        QVERIFY(user.caption(2).origin == Origin::Edited && user.caption(3).origin == Origin::Accepted &&
                user.caption(5).origin == Origin::Model);
        Reviewer::type("ence");
        const std::string accepted = user.caption(3).text;
        child<QPushButton>(user.panel, "Caption…").click();
        child<QLineEdit>(user.panel, "Prompt").setText("Say what this is.");
        user.haveCaptioned();
        QCOMPARE(user.model.review()->candidates(1).size(), 2U);
        QCOMPARE(user.caption(4).text, "half a sentence");
        QCOMPARE(user.caption(3).text, accepted);
        screenshot(user.window, "review");

        Reviewer::press(Qt::Key_S, Qt::ControlModifier);
        auto& dialog = *user.panel.findChild<SaveDialog*>();
        pick(child<QComboBox>(dialog, "Captions"), "Edited or accepted (5)");
        screenshot(dialog, "review-save");
        dialog.accept();
        WAIT_FOR(dialog.findChild<QMessageBox*>() != nullptr);
        QCOMPARE(readFile(pictures_ / "0.txt"), "the user's own\n");
        child<QPushButton>(dialog, "Replace").click();
        WAIT_FOR(user.panel.findChild<SaveDialog*>() == nullptr);
        const Domain saved = importData({.path = pictures_}).domain;
        QCOMPARE(saved.items.size(), 5U);
        QCOMPARE(saved.items[0].captions, std::vector<std::string>{"a red kite"});
    }

    void everythingIsDoneAndUndoneByKeyboard() {
        for (int index = 0; index < pictureCount; ++index) {
            scratch_->write("holiday/" + std::to_string(index) + ".txt",
                            index % 2 == 0 ? "A Cat (1) and a catalogue" : "a dog");
        }
        Reviewer user;
        const QAbstractItemModelTester tester(&user.model);
        drop(user.window, pictures_);
        user.settle();
        QVERIFY(user.model.review()->file().columns.empty());
        Reviewer::type("!");
        Reviewer::press(Qt::Key_Backspace);
        QVERIFY(user.caption(0).origin == Origin::Data);
        Reviewer::type(" or two");
        Reviewer::press(Qt::Key_PageDown);
        Reviewer::press(Qt::Key_Return);
        QCOMPARE(user.list.currentEntry(), 2U);
        Reviewer::press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(user.list.currentEntry() == 1U && user.caption(1).origin == Origin::Data);
        Reviewer::press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(user.text.toPlainText(), "A Cat (1) and a catalogue");
        action(user.window, "Redo typing").trigger();
        QCOMPARE(user.text.toPlainText(), "A Cat (1) and a catalogue or two");
        Reviewer::press(Qt::Key_1, Qt::AltModifier);
        QVERIFY(user.text.toPlainText().endsWith("catalogue") && user.caption(0).origin == Origin::Accepted);

        Reviewer::press(Qt::Key_H, Qt::ControlModifier);
        Reviewer::type("cat (1)");
        WAIT_FOR(user.model.rowCount() == pictureCount / 2);
        child<QLineEdit>(user.panel, "Replace with").setFocus();
        Reviewer::type("\\1 $1");
        Reviewer::press(Qt::Key_Return);
        WAIT_FOR(user.caption(6).text == "A \\1 $1 and a catalogue");
        QVERIFY(user.caption(6).origin == Origin::Replaced && user.caption(1).text == "a dog");
        QVERIFY(user.caption(0).origin == Origin::Edited && user.model.review()->reviewedCount() == 1);
        screenshot(user.window, "review-replace");
        Reviewer::press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(Review(user.window.session().workspace(), "holiday", {}).reviewedCount(), 1U);
    }

    void aLargeChangeTakesTurnsAndStaysOneChange() {
        constexpr std::size_t count = 2 * ReviewModel::captionsPerTurn + 1;
        std::string lines;
        for (std::size_t line = 0; line < count - (pictureCount - 1); ++line) {
            lines += "caption " + std::to_string(line) + '\n';
        }
        scratch_->write("holiday/0.txt", lines);
        const Workspace workspace = Workspace::open(preferences::captionsFolder());
        const auto stored = [&] {
            return std::make_shared<Review>(workspace, reviewOfPictures(workspace, {pictures_}), Job());
        };
        ReviewModel model;
        model.setReview(stored());
        CorrectionChanges changes;
        for (std::size_t entry = 0; entry < count; ++entry) {
            changes.emplace_back(entry, Correction{"all alike"});
        }
        model.correct(changes, {});
        QCOMPARE(model.review()->reviewedCount(), ReviewModel::captionsPerTurn);
        WAIT_FOR(model.review()->reviewedCount() == count);
        model.undoStack().undo();
        QCOMPARE(model.list().captions.back().text, "");

        model.undoStack().redo();
        model.correct({{count - 1, Correction{"typed meanwhile"}}}, {});
        QCOMPARE(stored()->reviewedCount(), count);
        QCOMPARE(stored()->caption(count - 1).text, "typed meanwhile");
        model.undoStack().setIndex(0);
        model.setReview(nullptr);
        model.setReview(stored());
        QCOMPARE(model.review()->reviewedCount(), 0U);

        // If the rest cannot be saved, what was saved can still be taken back.
        const QSignalSpy failures(&model, &ReviewModel::savingFailed);
        model.correct(changes, {});
        const fs::path log = reviewFolder(workspace, "holiday") / "corrections.jsonl";
        fs::rename(log, *scratch_ / "aside");
        fs::create_directory(log);
        model.finishChange();
        QVERIFY(!failures.back().front().toString().isEmpty());
        fs::remove(log);
        fs::rename(*scratch_ / "aside", log);
        QCOMPARE(stored()->reviewedCount(), ReviewModel::captionsPerTurn);
        model.undoStack().undo();
        QCOMPARE(stored()->reviewedCount(), 0U);
    }

    void aServerBecomesAColumnAndItsKeyIsNotStored() {
        MockChat chat;
        Reviewer user;
        drop(user.window, pictures_);
        child<QPushButton>(user.dialog<WriterDialog>(), "Server…").click();
        child<QLineEdit>(user.panel, "Address").setText(toQt(chat.url()));
        child<QLineEdit>(user.panel, "Key").setText("made-up-key");
        screenshot(*user.dialog<WriterDialog>().findChild<QDialog*>(), "server-dialog");
        child<QPushButton>(user.panel, "Add the server").click();
        WAIT_FOR(child<QComboBox>(user.panel, "Who writes the captions").currentText() == "server");
        user.haveCaptioned();
        QVERIFY(user.caption(0).text.starts_with("caption "));
        QCOMPARE(chat.takeRequests().back().authorization, "Bearer made-up-key");
        user.window.closeWorkspace();
        for (const fs::path& folder :
             {scratch_->path(), fs::path(qEnvironmentVariable("XDG_CONFIG_HOME").toStdString())}) {
            for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
                QVERIFY(!entry.is_regular_file() ||
                        readFile(entry.path()).find("made-up-key") == std::string::npos);
            }
        }
    }

    void enterInAnotherControlAcceptsNothing() {
        Reviewer user;
        drop(user.window, pictures_);
        user.haveCaptioned();
        user.list.selectAll();
        for (QWidget* control : std::initializer_list<QWidget*>{
                 &child<QLineEdit>(user.panel, "Comment"), &child<QLineEdit>(user.panel, "Find"),
                 &child<QComboBox>(user.panel, "Pictures to review")}) {
            control->setFocus();
            Reviewer::press(Qt::Key_Return);
            user.settle();
            QCOMPARE(user.model.review()->reviewedCount(), 0U);
        }
        user.list.setFocus();
        Reviewer::press(Qt::Key_Return);
        QCOMPARE(user.model.review()->reviewedCount(), pictureCount);
    }

    void savingShowsAFileThatWasEditedMeanwhile() {
        Reviewer user;
        drop(user.window, pictures_);
        user.haveCaptioned();
        const auto save = [&] {
            Reviewer::press(Qt::Key_S, Qt::ControlModifier);
            user.panel.findChild<SaveDialog*>()->accept();
            user.require([&] { return user.panel.findChild<SaveDialog*>() == nullptr; });
            user.settle();
        };
        Reviewer::retype("mine");
        save();
        Reviewer::type(", again");
        QCOMPARE(Review(user.window.session().workspace(), "holiday", {}).caption(0).text, "mine, again");
        scratch_->write("holiday/0.txt", "by hand");
        save();
        QCOMPARE(readFile(pictures_ / "0.txt"), "by hand");
        QVERIFY(user.caption(0).doubt == Doubt::Conflict);
    }

    void whatIsNoCaptionIsMarked() {
        MockChat chat;
        chat.expect({{.text = "I'm sorry, I can't help with that."},
                     {.text = "A red square next to", .finishReason = "length"}});
        addServer(Workspace::open(preferences::captionsFolder()), "server", "",
                  {{"server.url", chat.url()}, {"server.parallel", 1}}, {});
        Reviewer user;
        user.window.openWorkspace(preferences::captionsFolder());
        WAIT_FOR(user.window.session().findRun("server") != nullptr);
        user.window.session().showPanel("review");
        Q_EMIT user.window.session().reviewRequested({.paths = {pictures_}, .run = "server"});
        user.haveCaptioned();
        user.list.goToRow(1);
        screenshot(user.window, "review-flaws");
        QVERIFY(user.caption(0).flaw == Flaw::Refusal && user.caption(1).flaw == Flaw::CutOff &&
                user.caption(1).text.empty());
        pick(child<QComboBox>(user.panel, "Captions to show"), "In doubt");
        WAIT_FOR(user.model.rowCount() == 2);
    }

    void aFolderWithoutPicturesIsRefused() {
        Reviewer user;
        drop(user.window, scratch_->write("papers/notes.txt", "words").parent_path());
        WAIT_FOR(visibleText(user.window).find("holds no pictures") != std::string::npos);
    }
};

CROSSCAP_TEST(ReviewTest)
#include "review_test.moc"

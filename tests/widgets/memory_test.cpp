// What the window remembers, and what it leaves as the user set it.
#include "captions/captions_panel.h"
#include "captions/table/caption_table.h"
#include "gap/gap_controls.h"
#include "harness/small_sample.h"
#include "shell/main_window.h"
#include "splits/images_page.h"
#include "training/run_list.h"
#include "training/training.h"
#include "training/training_panel.h"
#include "widgets/fixture.h"

#include <QInputDialog>
#include <QMessageBox>

using namespace crosscap;
using namespace crosscap::test;

namespace {

struct Visit {
    explicit Visit(const fs::path& workspace) {
        window.resize(1600, 1000);
        window.show();
        window.openWorkspace(workspace);
        if (!QTest::qWaitFor([this] { return session.isLoaded(); }, patience)) {
            throw std::runtime_error("the window shows: " + visibleText(window));
        }
    }

    QStringList columns() const {
        QStringList runs;
        for (std::size_t column = 0; model.board() && column < model.board()->columns.size(); ++column) {
            runs << toQt(model.board()->columns[column].choice.run);
        }
        return runs;
    }

    MainWindow window;
    Session& session = window.session();
    CaptionsPanel& captions = *window.findChild<CaptionsPanel*>();
    const captions::CaptionModel& model =
        *qobject_cast<captions::CaptionModel*>(window.findChild<captions::CaptionTable*>()->model());
    QTreeWidget& runs = child<QTreeWidget>(window, "Runs");
};

} // namespace

class MemoryTest : public QObject {
    Q_OBJECT

    std::optional<Scratch> scratch_;
    fs::path folder_;

private Q_SLOTS:
    void init() {
        folder_ = scratch_.emplace() / "workspace";
        const Workspace workspace = smallWorkspace(folder_);
        for (const char* name : {"first", "second"}) {
            train(workspace, name, smallSettings({{"method", "xe"}}), {});
        }
    }

    void choicesComeBack() {
        QColor color;
        Settings draft;
        {
            Visit visit(folder_);
            WAIT_FOR(!visit.window.findChildren<PictureView*>().isEmpty() &&
                     visibleText(visit.window).find("30 images") != std::string::npos);
            child<QAbstractButton>(visit.window, "b: Target").click();
            visit.session.setDraftValue("model", "transformer");
            visit.session.setDraftValue("train.steps", std::int64_t{77});
            WAIT_FOR(visibleText(visit.window).find("77 steps on cpu: about 1 min") != std::string::npos);
            draft = visit.session.draft();
            child<QSpinBox>(*visit.window.findChild<GapControls*>(), "Samples").setValue(25);
            visit.runs.topLevelItem(0)->setCheckState(0, Qt::Checked);
            color = visit.session.runColor("second");
            visit.session.showCaptions("second");
            visit.captions.addColumn({"first"});
            visit.captions.captionFiles(
                {scratch_->write("picked.png", readFile(visit.session.domain("a")->items[0].file))});
            WAIT_FOR(visit.model.rowCount() == 1);
        }
        Visit visit(folder_);
        QCOMPARE(visit.session.draft(), draft);
        QCOMPARE(visit.window.findChild<GapControls*>()->options().samples, 25);
        QCOMPARE(visit.runs.topLevelItem(0)->checkState(0), Qt::Checked);
        QVERIFY(visit.session.runColor("first") != color && visit.session.runColor("second") == color);
        QVERIFY(visit.captions.isVisible());
        WAIT_FOR(visit.columns() == (QStringList{"second", "first"}) && visit.model.rowCount() == 1);
        QCOMPARE(visit.model.index(0, 0).data().toString(), "picked.png");
    }

    void damagedChoicesArePassedOverAndNewerOnesKept() {
        writeFileAtomically(
            folder_ / "window.json",
            R"({"format_version": 1, "experiment": 3, "gap": [], "columns": [1], "scope": {}, "queue": [{}], "run": "gone", "panel": 7})");
        QVERIFY(Visit(folder_).session.currentRun() != nullptr);
        const std::string newer = R"({"format_version": 99})";
        writeFileAtomically(folder_ / "window.json", newer);
        Visit(folder_).session.setDraftValue("seed", std::int64_t{5});
        QCOMPARE(readFile(folder_ / "window.json"), newer);
    }

    void startingARunLeavesTheChosenColumns() {
        Visit visit(folder_);
        visit.session.showCaptions("first");
        visit.captions.addColumn({"second"});
        visit.session.requestTraining("third", smallSettings());
        WAIT_FOR(visit.session.findRun("third") != nullptr &&
                 visit.session.findRun("third")->status.state == RunState::Finished);
        visit.session.showPanel("captions");
        WAIT_FOR(!visit.columns().isEmpty());
        QCOMPARE(visit.columns(), (QStringList{"first", "second"}));
        action(visit.window, "Read the Captions").trigger();
        WAIT_FOR(visit.columns() == (QStringList{"third", "first", "second"}));
        screenshot(visit.window, "captions-three-columns");
    }

    void aRunIsRenamedAnnotatedAndDeleted() {
        Visit visit(folder_);
        visit.session.showCaptions("first");
        visit.captions.addColumn({"second"});
        visit.session.showPanel("training");
        const QColor color = visit.session.runColor("first");
        const auto answer = [&](const QString& command, const QString& text) {
            action(visit.window, command).trigger();
            QInputDialog& dialog = *visit.window.findChildren<QInputDialog*>().back();
            dialog.setTextValue(text);
            dialog.accept();
        };
        answer("Rename the Run…", "base");
        WAIT_FOR(visit.session.currentRun() != nullptr && visit.session.currentRun()->run.name() == "base");
        QCOMPARE(visit.session.runColor("base"), color);
        answer("Annotate the Run…", "<b>for the paper</b>");
        WAIT_FOR(visibleText(visit.window).find("<b>for the paper</b>") != std::string::npos);
        visit.session.showPanel("captions");
        WAIT_FOR(visit.columns() == (QStringList{"base", "second"}));

        action(visit.window, "Delete the Run…").trigger();
        WAIT_FOR(visit.window.findChild<QMessageBox*>() != nullptr);
        QVERIFY(fs::exists(folder_ / "runs/base"));
        child<QPushButton>(*visit.window.findChild<QMessageBox*>(), "Delete").click();
        WAIT_FOR(visit.columns() == QStringList{"second"});
        QVERIFY(!fs::exists(folder_ / "runs/base"));
    }

    void severalImagesAreExcludedAndOneIsEnlarged() {
        Visit visit(folder_);
        visit.session.showPanel("splits.images");
        auto& page = *visit.window.findChild<ImagesPage*>();
        auto& grid = *page.findChild<ImageGrid*>();
        pick(child<QComboBox>(page, "Split to browse"), "Validation");
        WAIT_FOR(!grid.images().empty() && grid.images().size() < 30);
        const auto centreOf = [&](int row) { return grid.visualRect(grid.model()->index(row, 0)).center(); };
        QTest::mouseClick(grid.viewport(), Qt::LeftButton, {}, centreOf(0));
        QTest::mouseClick(grid.viewport(), Qt::LeftButton, Qt::ShiftModifier, centreOf(2));
        VERIFY_CONTAINS(visibleText(page), " · Validation");
        screenshot(visit.window, "images-selection");
        child<QPushButton>(page, "Enlarge").click();
        QVERIFY(std::ranges::count(QApplication::topLevelWidgets(), "enlarged", &QObject::objectName) == 1);
        child<QCheckBox>(page, "Exclude these 3 images").click();
        QCOMPARE(std::get<std::vector<std::string>>(visit.session.draft().at("split.exclude")).size(), 3U);
    }
};

CROSSCAP_TEST(MemoryTest)
#include "memory_test.moc"

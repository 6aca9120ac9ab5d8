#include "common/pictures/figure_export.h"
#include "common/pictures/image_grid.h"
#include "common/work/task_bar.h"
#include "widgets/fixture.h"

#include <QAbstractItemModelTester>
#include <QSignalSpy>
#include <QTextDocument>

#include <atomic>
#include <thread>

using namespace crosscap;
using namespace crosscap::test;

namespace {

void workUntilStopped(const Job& job) {
    for (std::int64_t done = 0;; ++done) {
        job.advance("counting", done, 1'000'000);
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

} // namespace

class CommonTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onlyTheNewestWorkDeliversAndNoneOverlap() {
        Task task;
        auto inside = std::make_shared<std::atomic<int>>(0);
        std::vector<int> delivered;
        const auto record = [&](int value) { delivered.push_back(value); };
        task.start(
            "first",
            [inside](const Job& job) {
                ++*inside;
                while (!job.stop.stop_requested()) {
                    std::this_thread::yield();
                }
                std::this_thread::sleep_for(std::chrono::milliseconds(50));
                return --*inside + 100;
            },
            record);
        WAIT_FOR(*inside == 1);
        task.start("second", [](const Job&) { return 200; }, record);
        task.start("third", [inside](const Job&) { return *inside + 300; }, record);
        WAIT_FOR(!task.isRunning());
        QCOMPARE(delivered, std::vector{300});
    }

    void workOutlivesItsOwner() {
        auto entered = std::make_shared<std::atomic<bool>>(false);
        bool delivered = false;
        auto task = std::make_unique<Task>();
        task->start(
            "orphan",
            [entered](const Job& job) {
                *entered = true;
                while (!job.stop.stop_requested()) {
                    std::this_thread::yield();
                }
            },
            [&] { delivered = true; });
        WAIT_FOR(*entered);
        task.reset();
        Task::waitForAll();
        QCoreApplication::processEvents();
        QVERIFY(!delivered);
    }

    void theBarShowsProgressCancelsAndShowsErrors() {
        QWidget window;
        Task task;
        const TaskBar bar(task, &window);
        window.show();
        const QSignalSpy cancelled(&task, &Task::cancelled);
        task.start("slow", workUntilStopped, [] {});
        WAIT_FOR(visibleText(window).find(" left") != std::string::npos);
        VERIFY_CONTAINS(visibleText(window), "counting");
        child<QPushButton>(bar, "Cancel").click();
        QCOMPARE(cancelled.size(), 1);
        QVERIFY(!bar.isVisible());

        task.start("broken", [](const Job&) { throw InputError("<b>a.json</b> is empty"); }, [] {});
        WAIT_FOR(!task.isRunning());
        QCOMPARE(visibleText(window), "<b>a.json</b> is empty\n");
    }

    void toolTipsShowMarkupAsText() {
        QTextDocument document;
        document.setHtml(plainToolTip("<img src=x> & <b>"));
        QCOMPARE(document.toPlainText(), "<img src=x> & <b>");
    }

    void theDraftCanBeUndone() {
        Session session;
        session.setDraftValue("seed", std::int64_t{2});
        session.setDraftValue("seed", std::int64_t{2});
        session.setDraftValue("seed", std::nullopt);
        QVERIFY(session.draft().empty());
        session.undoStack().undo();
        QCOMPARE(settingText(session.draft().at("seed")), "2");
        session.undoStack().undo();
        QVERIFY(session.draft().empty());
    }

    void theGridReadsOnlyWhatIsInSight() {
        constexpr std::size_t count = 253'000;
        auto domain = std::make_shared<Domain>(Domain{.name = "large"});
        std::vector<GridImage> images;
        for (std::size_t index = 0; index < count; ++index) {
            const std::string id = std::to_string(1'000'000 + index);
            domain->items.push_back({.id = id, .file = "absent/" + id + ".jpg"});
            images.push_back({domain, index});
        }
        Session session;
        ImageGrid grid(session);
        const QAbstractItemModelTester tester(grid.model());
        const QSignalSpy decoded(&session.thumbnails(), &ThumbnailCache::ready);
        grid.resize(800, 600);
        grid.setImages(std::move(images));
        grid.show();
        const ImageRef last{"large", domain->items.back().id};
        QVERIFY(grid.reveal(last));
        WAIT_FOR(!decoded.isEmpty() && session.thumbnails().isIdle());
        QVERIFY(grid.viewport()->rect().contains(grid.visualRect(grid.currentIndex()).center()));
        QVERIFY(session.selectedImage() == last);
        QVERIFY(decoded.size() < 100);
    }

    void figuresAreWrittenInEachFormat() {
        const Scratch scratch;
        const auto paint = [](QPainter& painter) { painter.fillRect(50, 0, 50, 40, QColor(0x0072B2)); };
        for (const char* name : {"a.pdf", "a.SVG", "a.png"}) {
            writeFigure(scratch / name, {100, 40}, paint);
        }
        VERIFY_CONTAINS(readFile(scratch / "a.pdf"), "/MediaBox [0 0 75");
        VERIFY_CONTAINS(readFile(scratch / "a.SVG"), "#0072b2");
        const QImage image(toQt(scratch / "a.png"));
        QCOMPARE(image.size(), QSize(300, 120));
        QCOMPARE(image.pixelColor(149, 119), QColor(Qt::white));
        QCOMPARE(image.pixelColor(299, 119), QColor(0x0072B2));
        VERIFY_CONTAINS(inputErrorOf([&] { writeFigure(scratch / "a.doc", {1, 1}, paint); }), ".pdf");
    }
};

CROSSCAP_TEST(CommonTest)
#include "common_test.moc"

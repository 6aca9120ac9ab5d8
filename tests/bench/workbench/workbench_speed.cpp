// Drives the real window and prints one JSON object of times. workbench.py calls it.
//   workbench_speed watch WORKSPACE RUN EXPERIMENT.toml | browse WORKSPACE | pan WORKSPACE | pages WORKSPACE
//   |
//                   review WORKSPACE FOLDER
#include "common/pictures/image_grid.h"
#include "common/style/theme.h"
#include "gap/maps/map_plot.h"
#include "review/find_bar.h"
#include "review/offers.h"
#include "review/review_list.h"
#include "review/review_panel.h"
#include "shell/main_window.h"
#include "support/json.h"
#include "support/random.h"
#include "support/settings_file.h"
#include "training/experiment.h"
#include "training/training_panel.h"

#include <QElapsedTimer>
#include <QPlainTextEdit>
#include <QScrollBar>

#include <iostream>

using namespace crosscap;

namespace {

constexpr QSize smallScreen(1366, 768);
constexpr int frameCount = 200;

struct Wait {
    double seconds = 0;
    double longestStall = 0; ///< in milliseconds, between two turns of the event loop

    Json json() const { return {{"seconds", seconds}, {"longest_stall_ms", longestStall}}; }
};

Wait waitUntil(const std::function<bool()>& condition) {
    QEventLoop loop;
    QElapsedTimer clock;
    QTimer tick;
    Wait wait;
    tick.setTimerType(Qt::PreciseTimer);
    QObject::connect(&tick, &QTimer::timeout, [&] {
        const double now = static_cast<double>(clock.nsecsElapsed()) / 1e9;
        wait = {now, std::max(wait.longestStall, 1e3 * (now - wait.seconds))};
        if (condition()) {
            loop.quit();
        }
    });
    clock.start();
    tick.start(10);
    loop.exec();
    return wait;
}

/// Calls `move` for each frame, and lets `widget` draw it.
Json timeFrames(QWidget& widget, const std::function<void(int)>& move) {
    QElapsedTimer whole;
    whole.start();
    qint64 longest = 0;
    for (int frame = 0; frame < frameCount; ++frame) {
        const qint64 start = whole.elapsed();
        move(frame);
        QApplication::processEvents();
        widget.repaint();
        longest = std::max(longest, whole.elapsed() - start);
    }
    return {{"frames_per_second", 1e3 * frameCount / static_cast<double>(whole.elapsed())},
            {"longest_frame_ms", longest}};
}

Wait open(MainWindow& window, const fs::path& workspace) {
    window.resize(smallScreen);
    window.show();
    QApplication::processEvents();
    window.openWorkspace(workspace);
    return waitUntil([&] { return window.session().isLoaded(); });
}

Json watch(const fs::path& workspace, const std::string& run, const fs::path& experiment) {
    MainWindow window;
    open(window, workspace);
    const TrainingQueue& queue = window.findChild<TrainingPanel*>()->queue();
    window.session().requestTraining(run, readSettingsFile(experiment, allSettings()));
    return waitUntil([&] { return !queue.isBusy(); }).json();
}

Json browse(const fs::path& workspace) {
    MainWindow window;
    Json result{{"opening", open(window, workspace).json()}};
    auto& page = *window.findChild<Panel*>("splits.images");
    auto& grid = *page.findChild<ImageGrid*>();
    int turnsAfter = 0; // the grid lays itself out a turn after it gets its images
    window.session().showPanel(page.objectName());
    result["listing"] = waitUntil([&] { return !grid.images().empty() && ++turnsAfter > 3; }).json();
    const std::size_t all = grid.images().size();
    result["images"] = all;

    QScrollBar& bar = *grid.verticalScrollBar();
    result["scrolling"] = timeFrames(grid, [&](int frame) { bar.setValue(frame * 3 * bar.singleStep()); });
    result["jumping"] =
        timeFrames(grid, [&](int frame) { bar.setValue(bar.maximum() / frameCount * frame); });
    page.findChild<QLineEdit*>()->setText(toQt(grid.images().back().item().captions.front()));
    result["searching"] = waitUntil([&] { return grid.images().size() < all; }).json();
    return result;
}

/// Until the work that a page sets off has ended, and it has set off no more.
Wait settle() {
    constexpr double quiet = 0.4; // longer than any page waits before it starts
    QElapsedTimer clock;
    clock.start();
    double lastBusy = 0;
    Wait wait = waitUntil([&, before = 0.0]() mutable {
        const double now = static_cast<double>(clock.nsecsElapsed()) / 1e9;
        lastBusy = Task::isAnyRunning() || now - before > 0.02 ? now : lastBusy;
        before = now;
        return now - lastBusy > quiet;
    });
    wait.seconds = lastBusy;
    return wait;
}

Json pages(const fs::path& workspace) {
    MainWindow window;
    Json result{{"opening", open(window, workspace).json()}};
    settle();
    for (Panel* page : window.findChildren<Panel*>()) {
        // A page is a panel, or a tab of the panel before it.
        if (auto* tabs = qobject_cast<QTabWidget*>(page->parent()->parent())) {
            tabs->setCurrentWidget(page);
        } else {
            window.session().showPanel(page->objectName());
        }
        result[page->objectName().toStdString()] = settle().json();
        if (!page->isVisible()) {
            throw std::logic_error(page->objectName().toStdString() + " was not shown");
        }
    }
    return result;
}

QLineEdit* named(const QWidget& parent, const QString& name) {
    const QList<QLineEdit*> fields = parent.findChildren<QLineEdit*>();
    return *std::ranges::find(fields, name, &QWidget::accessibleName);
}

Json review(const fs::path& workspace, const fs::path& folder) {
    MainWindow window;
    open(window, workspace);
    auto& panel = *window.findChild<ReviewPanel*>();
    auto& list = *panel.findChild<ReviewList*>();
    const auto& finder = *panel.findChild<FindBar*>();
    const ReviewModel& model = panel.model();
    window.captionPictures({folder});
    Json result{{"opening", waitUntil([&] { return model.rowCount() > 0 && !finder.isBusy(); }).json()}};
    const int all = model.rowCount();
    result["pictures"] = all;

    QScrollBar& bar = *list.verticalScrollBar();
    result["scrolling"] = timeFrames(list, [&](int frame) { bar.setValue(frame * 3 * bar.singleStep()); });
    result["jumping"] =
        timeFrames(list, [&](int frame) { bar.setValue(bar.maximum() / frameCount * frame); });
    auto& text = *panel.findChild<QPlainTextEdit*>();
    const auto press = [&](Qt::Key key, const QString& typed) {
        QKeyEvent event(QEvent::KeyPress, key, {}, typed);
        QApplication::sendEvent(&text, &event);
    };
    result["correcting"] = timeFrames(text, [&](int) {
        press(Qt::Key_X, "x");
        press(Qt::Key_Return, {});
    });
    if (model.review()->reviewedCount() < frameCount) {
        throw std::logic_error("the corrections were not made");
    }
    // From Enter to the similar pictures' captions for the next picture.
    const auto& offers = *panel.findChild<Offers*>();
    const auto hasOffers = [&] { return !offers.isSearching(); };
    waitUntil(hasOffers);
    std::vector<double> waits;
    for (int turn = 0; turn < 21; ++turn) {
        QElapsedTimer clock;
        clock.start();
        press(Qt::Key_Return, {});
        waitUntil(hasOffers);
        waits.push_back(static_cast<double>(clock.elapsed()));
    }
    std::ranges::sort(waits);
    if (!offers.candidates().empty()) { // else SigLIP is not on this machine
        result["offering"] = {{"median_ms", waits[waits.size() / 2]}, {"longest_ms", waits.back()}};
    }
    const QList<QLineEdit*> fields{finder.findChild<QLineEdit*>(), named(panel, "Replace with")};
    fields.front()->setText("things");
    fields.back()->setText("objects");
    for (QPushButton* button : panel.findChildren<QPushButton*>()) {
        if (button->text() == "Replace in all shown") {
            button->click();
        }
    }
    result["replacing"] =
        waitUntil([&] {
            return model.index(all - 1).data().toString().contains("objects") && !finder.isBusy();
        }).json();
    fields.front()->setText(model.index(all - 1).data().toString());
    result["searching"] = waitUntil([&] { return model.rowCount() < all; }).json();
    return result;
}

Json pan(const fs::path& workspace) {
    constexpr std::size_t points = 100'000;
    Session session;
    session.setWorkspace(Workspace::open(workspace));
    waitUntil([&] { return session.isLoaded(); });
    const auto sample = std::make_shared<GapSample>(GapSample{.domains = session.domains()});
    Matrix map(0, 2);
    Random random(1);
    for (std::size_t domain = 0; domain < sample->domains.size(); ++domain) {
        for (std::size_t row = 0; row < sample->domains[domain]->items.size() && map.rows < points; ++row) {
            sample->points.push_back({domain, row});
            map.values.insert(map.values.end(),
                              {static_cast<float>(random.normal()), static_cast<float>(random.normal())});
            ++map.rows;
        }
    }
    MapPlot plot(session, "Map");
    plot.resize(smallScreen);
    plot.show();
    plot.setMap(sample, std::move(map));
    const auto send = [&plot](QEvent::Type type, Qt::MouseButton button, int frame) {
        const QPointF at = QPointF(600, 400) + 60 * QPointF(std::sin(frame / 9.0), std::cos(frame / 9.0));
        QMouseEvent event(type, at, plot.mapToGlobal(at), button, Qt::LeftButton, {});
        QApplication::sendEvent(&plot, &event);
    };
    send(QEvent::MouseButtonPress, Qt::LeftButton, 0);
    const QPointF before = plot.positionOf(0);
    Json result = timeFrames(plot, [&](int frame) { send(QEvent::MouseMove, Qt::NoButton, frame); });
    if (plot.positionOf(0) == before) {
        throw std::logic_error("the map did not move");
    }
    result["points"] = sample->points.size();
    return result;
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    applyTheme(Theme::Light);
    const std::vector<std::string> words(argv + 1, argv + argc);
    const std::map<std::string, decltype(&pan)> ofWorkspace{
        {"browse", browse}, {"pan", pan}, {"pages", pages}};
    if (words.size() == 4 && words[0] == "watch") {
        std::cout << watch(words[1], words[2], words[3]) << '\n';
    } else if (words.size() == 3 && words[0] == "review") {
        std::cout << review(words[1], words[2]) << '\n';
    } else if (words.size() == 2 && ofWorkspace.contains(words[0])) {
        std::cout << ofWorkspace.at(words[0])(words[1]) << '\n';
    } else {
        std::cerr << "usage: workbench_speed watch WORKSPACE RUN EXPERIMENT.toml | browse|pan|pages "
                     "WORKSPACE | review WORKSPACE FOLDER\n";
        return 2;
    }
    Task::waitForAll();
}

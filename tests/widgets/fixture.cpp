#include "widgets/fixture.h"

#include "training/training.h"

#include <QApplication>
#include <QDropEvent>
#include <QLabel>
#include <QMimeData>

namespace crosscap::test {

const Workspace& sampleWorkspace() {
    static const Scratch scratch;
    static const Workspace workspace = Workspace::createSample(scratch / "sample", {});
    return workspace;
}

Settings quickSettings() {
    return {{"method", std::string("lsml")},
            {"train.steps", std::int64_t{20}},
            {"validation.images", std::int64_t{4}}};
}

const std::string& trainedRun() {
    static const std::string name = train(sampleWorkspace(), "trained", quickSettings(), {}).run;
    return name;
}

void forgetChoices(const Workspace& workspace) {
    fs::remove(workspace.folder() / "window.json");
}

QAction& action(const QWidget& parent, const QString& text) {
    for (QAction* each : parent.findChildren<QAction*>()) {
        if (each->text().remove('&') == text) {
            return *each;
        }
    }
    throw std::runtime_error("no action is named " + text.toStdString());
}

void pick(QComboBox& box, const QString& text) {
    const int index = box.findText(text, Qt::MatchStartsWith);
    if (index < 0) {
        throw std::runtime_error("nothing to pick starts with " + text.toStdString());
    }
    box.setCurrentIndex(index);
    Q_EMIT box.activated(index);
}

void drop(QWidget& widget, const fs::path& path) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(toQt(path))});
    QDragEnterEvent enter({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&widget, &enter);
    QDropEvent dropped({50, 50}, Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&widget, &dropped);
}

void openAndWait(Session& session, const Workspace& workspace) {
    forgetChoices(workspace);
    session.setWorkspace(workspace);
    if (!QTest::qWaitFor([&] { return session.isLoaded(); }, patience)) {
        throw std::runtime_error("the workspace did not load");
    }
}

std::string visibleText(const QWidget& parent) {
    std::string text;
    for (const QLabel* label : parent.findChildren<QLabel*>()) {
        if (label->isVisible()) {
            text += label->text().toStdString() + '\n';
        }
    }
    return text;
}

void screenshot(QWidget& widget, const QString& name) {
    const QString folder = qEnvironmentVariable("CROSSCAP_SCREENSHOTS");
    if (!folder.isEmpty()) {
        QTest::qWait(1500); // for thumbnails
        widget.grab().save(folder + '/' + name + ".png");
    }
}

} // namespace crosscap::test

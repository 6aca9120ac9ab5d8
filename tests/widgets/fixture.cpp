#include "widgets/fixture.h"

#include "training/training.h"

#include <QLabel>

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

void openAndWait(Session& session, const Workspace& workspace) {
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

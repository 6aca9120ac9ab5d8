#include "common/style/theme.h"
#include "common/work/task.h"
#include "harness/harness.h"

#include <QApplication>

int main(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    // The user's own layout, recent workspaces and sample stay untouched.
    const crosscap::test::Scratch home;
    qputenv("XDG_CONFIG_HOME", (home / "config").c_str());
    qputenv("XDG_DATA_HOME", (home / "data").c_str());

    const QApplication application(argc, argv);
    QApplication::setOrganizationName("crosscap");
    QLocale::setDefault(QLocale(QLocale::English, QLocale::UnitedStates));
    QApplication::setFont(QFont("DejaVu Sans", 9)); // what fits must not depend on the machine's usual font
    crosscap::applyTheme(crosscap::Theme::Light);
    const int status = crosscap::test::runTests(argc, argv);
    crosscap::Task::waitForAll();
    return status;
}

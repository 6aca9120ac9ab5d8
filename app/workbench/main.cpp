#include "shell/log_pane.h"
#include "shell/main_window.h"
#include "shell/preferences.h"
#include "support/version.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QScreen>

#include <clocale>
#include <csignal>

namespace {

volatile std::sig_atomic_t interrupted = 0;

/// The first SIGINT or SIGTERM closes the window, which keeps a checkpoint; a second ends the process.
void closeOnSignal(crosscap::MainWindow& window) {
    for (const int number : {SIGINT, SIGTERM}) {
        std::signal(number, [](int received) {
            interrupted = 1;
            std::signal(received, SIG_DFL);
        });
    }
    auto* watch = new QTimer(&window);
    QObject::connect(watch, &QTimer::timeout, &window, [&window, watch] {
        if (interrupted != 0) {
            watch->stop();
            window.shutDown();
        }
    });
    watch->start(200);
}

int showWindow(const QCommandLineParser& arguments) {
    crosscap::MainWindow window;
    closeOnSignal(window);
    // On a small screen the first window would hang over the edge by the height of its title bar.
    if (crosscap::preferences::layout().geometry.isEmpty() &&
        window.height() >= window.screen()->availableSize().height()) {
        window.setWindowState(Qt::WindowMaximized);
    }
    window.show();
    if (arguments.isSet("sample")) {
        window.openSample();
    } else if (!arguments.positionalArguments().isEmpty()) {
        window.openWorkspace(arguments.positionalArguments().front().toStdString());
    }
    return QApplication::exec();
}

} // namespace

int main(int argc, char** argv) {
    std::signal(SIGXFSZ, SIG_IGN); // so that a limit on file size is an error that names the file
    QApplication application(argc, argv);
    std::setlocale(LC_NUMERIC, "C"); // Qt adopts the user's locale, but files have decimal points
    QApplication::setApplicationName("crosscap-workbench");
    QApplication::setApplicationVersion(crosscap::toQt(crosscap::programVersion()));
    crosscap::applyLanguage(crosscap::preferences::language(), application);

    QCommandLineParser arguments;
    arguments.setApplicationDescription(crosscap::MainWindow::tr("Image captioning across domains"));
    arguments.addHelpOption();
    arguments.addVersionOption();
    arguments.addOption({"sample", crosscap::MainWindow::tr("Open the synthetic sample.")});
    arguments.addPositionalArgument("workspace", crosscap::MainWindow::tr("The folder to open."),
                                    "[workspace]");
    arguments.process(application);

    crosscap::LogPane::capture();
    crosscap::applyTheme(crosscap::preferences::theme());
    const int status = showWindow(arguments);
    crosscap::Task::waitForAll();
    return status;
}

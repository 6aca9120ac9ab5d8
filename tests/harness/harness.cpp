#include "harness/harness.h"

#include "support/strings.h"

#include <QCoreApplication>
#include <QProcess>

#include <map>

namespace crosscap::test {
namespace {

bool hasSkipped = false;

auto& testsByFile() {
    static std::map<std::string, std::function<std::unique_ptr<QObject>()>> tests;
    return tests;
}

fs::path buildFolder() {
    return fs::path(QCoreApplication::applicationDirPath().toStdString()).parent_path();
}

} // namespace

bool registerTest(const char* sourceFile, std::function<std::unique_ptr<QObject>()> create) {
    return testsByFile().emplace(fs::path(sourceFile).stem(), std::move(create)).second;
}

int runTests(int argc, char** argv) {
    std::vector<char*> arguments(argv, argv + argc);
    std::string only;
    if (argc > 1 && argv[1][0] != '-') {
        only = argv[1];
        arguments.erase(arguments.begin() + 1);
        if (!testsByFile().contains(only)) {
            qCritical("%s.cpp registers no test", only.c_str());
            return 1;
        }
    }
    int failures = 0;
    for (const auto& [file, create] : testsByFile()) {
        if (only.empty() || only == file) {
            failures += QTest::qExec(create().get(), static_cast<int>(arguments.size()), arguments.data());
        }
    }
    if (failures > 0) {
        return 1;
    }
    return hasSkipped ? CROSSCAP_SKIPPED_STATUS : 0;
}

void skip(const char* reason, const char* file, int line) {
    hasSkipped = true;
    QTest::qSkip(reason, file, line);
}

fs::path sourceFolder() {
    return CROSSCAP_SOURCE_FOLDER;
}

fs::path sharedData(const fs::path& relative) {
    const std::string chosen = environmentVariable("CROSSCAP_TEST_DATA");
    return (chosen.empty() ? sourceFolder().parent_path() / "shared/data" : fs::path(chosen)) / relative;
}

fs::path Scratch::write(const fs::path& relative, std::string_view bytes) const {
    fs::path file = path() / relative;
    fs::remove(file);
    appendToFile(file, bytes);
    return file;
}

std::string inputErrorOf(const std::function<void()>& action) {
    try {
        action();
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

fs::path cliProgram() {
    return buildFolder() / "bin/crosscap";
}

CliResult runCli(const std::vector<std::string>& arguments, const std::string& input,
                 const fs::path& folder) {
    QStringList words;
    for (const std::string& argument : arguments) {
        words.push_back(QString::fromStdString(argument));
    }
    QProcess process;
    process.setWorkingDirectory(QString::fromStdString(folder));
    process.start(QString::fromStdString(cliProgram()), words);
    process.write(QByteArray::fromStdString(input));
    process.closeWriteChannel();
    const bool exited = process.waitForFinished(-1) && process.exitStatus() == QProcess::NormalExit;
    return {exited ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

} // namespace crosscap::test

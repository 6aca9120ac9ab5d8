#pragma once

#include "support/error.h"
#include "support/files.h"
#include "support/json.h"

#include <QTemporaryDir>
#include <QTest>

#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace crosscap::test {

bool registerTest(const char* sourceFile, std::function<std::unique_ptr<QObject>()> create);

/// Runs the test class of the file that the first argument names, or every class without one.
/// The other arguments go to Qt Test.
int runTests(int argc, char** argv);

/// Has runTests end with the status that ctest shows as skipped, unless something fails.
void skip(const char* reason, const char* file, int line);

fs::path sourceFolder();

/// `relative` under CROSSCAP_TEST_DATA, by default ../shared/data beside the checkout.
fs::path sharedData(const fs::path& relative);

/// A folder that is removed with this object.
class Scratch {
public:
    fs::path path() const { return folder_.path().toStdString(); }
    fs::path operator/(const fs::path& relative) const { return path() / relative; }

    /// Creates the file, with its folders, and returns its path.
    fs::path write(const fs::path& relative, std::string_view bytes) const;

private:
    QTemporaryDir folder_;
};

/// The message of the InputError that `action` throws; empty if it throws none.
std::string inputErrorOf(const std::function<void()>& action);

struct CliResult {
    int status = -1;
    std::string out;
    std::string err;

    Json json() const { return parseJson(out); }
};

fs::path cliProgram();

/// Runs the built `crosscap`, in `folder` if there is one.
CliResult runCli(const std::vector<std::string>& arguments, const std::string& input = "",
                 const fs::path& folder = {});

} // namespace crosscap::test

/// Ends a test file, before its `#include "NAME.moc"`.
#define CROSSCAP_TEST(Class)                                                                                 \
    static const bool registered =                                                                           \
        crosscap::test::registerTest(__FILE__, [] { return std::make_unique<Class>(); });

/// Qt Test ends with status 0 after a skip, which ctest would show as passed.
#undef QSKIP
#define QSKIP(reason) return crosscap::test::skip(reason, __FILE__, __LINE__)

#define SKIP_WITHOUT(file)                                                                                   \
    if (!std::filesystem::exists(file)) {                                                                    \
        QSKIP(("needs " + std::filesystem::path(file).string()).c_str());                                    \
    }

#define VERIFY_NEAR(actual, expected, tolerance)                                                             \
    do {                                                                                                     \
        const double actualValue = (actual);                                                                 \
        const double expectedValue = (expected);                                                             \
        QVERIFY2(std::abs(actualValue - expectedValue) <= (tolerance),                                       \
                 qPrintable(                                                                                 \
                     QString("%1 is not %2").arg(actualValue, 0, 'g', 12).arg(expectedValue, 0, 'g', 12)));  \
    } while (false)

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const std::string wholeText = (text);                                                                \
        QVERIFY2(wholeText.find(part) != std::string::npos, ("got: " + wholeText).c_str());                  \
    } while (false)

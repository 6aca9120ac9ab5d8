#include "sweeps/failures.h"

#include "support/json.h"

namespace crosscap {
namespace {

constexpr int failureVersion = 1;

fs::path failureFile(const Sweep& sweep, const std::string& run) {
    return sweep.folder / "failures" / (run + ".json");
}

} // namespace

void recordFailure(const Sweep& sweep, const std::string& run, const std::string& message) {
    writeVersionedJson(failureFile(sweep, run), failureVersion, {{"message", message}});
}

std::optional<std::string> readFailure(const Sweep& sweep, const std::string& run) {
    return readDerivedJson(failureFile(sweep, run), failureVersion,
                           [](const Json& object) { return object.at("message").get<std::string>(); });
}

void forgetFailure(const Sweep& sweep, const std::string& run) {
    fs::remove(failureFile(sweep, run));
}

} // namespace crosscap

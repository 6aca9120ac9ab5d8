// libFuzzer's entry point. The variable CROSSCAP_PARSER names the parser.
#include "fuzz/parsers.h"
#include "support/error.h"
#include "support/strings.h"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace crosscap;
    static const std::string name = environmentVariable("CROSSCAP_PARSER");
    // Two levels down, because a reader looks beside its file's folder for pictures.
    static const fs::path scratch = fs::absolute("scratch") / name / "files";
    [[maybe_unused]] static const bool created = fs::create_directories(scratch);
    try {
        test::parsers().at(name)({reinterpret_cast<const char*>(data), size}, scratch);
    } catch (const InputError&) {
        return 0;
    }
    return 0;
}

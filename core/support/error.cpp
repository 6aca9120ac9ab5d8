#include "support/error.h"

#include "support/strings.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>

namespace crosscap {
namespace {

void logInputError(const std::function<void()>& work, spdlog::level::level_enum level) {
    try {
        work();
    } catch (const InputError& error) {
        spdlog::log(level, "{}", error.what());
    }
}

} // namespace

std::string failureText(const std::exception& error) {
    const std::string_view whole = error.what();
    const std::string_view message = trimmed(whole.substr(0, whole.find("\nException raised from ")));
    // As the C++ library, LibTorch on the processor and on a GPU, and OpenCV say it.
    constexpr std::array signs{"std::bad_alloc", "can't allocate memory", "CUDA out of memory",
                               "Insufficient memory"};
    const bool lacksMemory = dynamic_cast<const InputError*>(&error) == nullptr &&
                             std::ranges::any_of(signs, [&](const char* sign) {
                                 return message.find(sign) != std::string_view::npos;
                             });
    if (!lacksMemory) {
        return std::string(message);
    }
    return std::string(message.find("CUDA") == std::string_view::npos ? "there is" : "the GPU has") +
           " not enough memory. Close other programs, or take a smaller model, batch (train.images) or beam";
}

void warnOfInputError(const std::function<void()>& work) {
    logInputError(work, spdlog::level::warn);
}

void ignoreInputError(const std::function<void()>& work) {
    logInputError(work, spdlog::level::debug);
}

} // namespace crosscap

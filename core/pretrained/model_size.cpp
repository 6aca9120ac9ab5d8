#include "pretrained/model_size.h"

#include "pretrained/families.h"
#include "support/system.h"
#include "tensors/devices.h"

#include <fmt/core.h>

namespace crosscap::pretrained {

std::int64_t memoryToCaption(std::int64_t weights, const Compute& compute) {
    constexpr std::int64_t forABatch = 1'200'000'000;
    const auto bytesOfAWeight = static_cast<std::int64_t>(compute.int8 ? 1 : c10::elementSize(compute.type));
    return weights * bytesOfAWeight + weights / 4 + forABatch;
}

std::int64_t memoryOf(const Compute& compute) {
    return compute.device.is_cpu() ? usableMemory() : gpuMemory(compute.device.index());
}

void checkFits(hub::ModelFiles files, const Compute& compute) {
    const Json config = readJsonFile(files.require("config.json"));
    const std::int64_t weights = blamingConfig(files.name(), [&] {
        if (familyOf(config).decoder == nullptr) {
            return std::int64_t{0}; // it is refused for that
        }
        const Json type = config.value(
            "dtype", config.value("torch_dtype", config.value("text_config", config).value("dtype", Json())));
        return weightBytes(files) / (type == "bfloat16" || type == "float16" ? 2 : 4);
    });
    const std::int64_t needed = memoryToCaption(weights, compute);
    constexpr std::int64_t alwaysTried = 100'000'000;
    if (const std::int64_t usable = memoryOf(compute);
        weights > alwaysTried && usable > 0 && needed > usable) {
        throw InputError(fmt::format("{} needs about {:.1f} GB of memory in {}, and {} has {:.1f} GB. "
                                     "`crosscap models` lists smaller ones",
                                     files.name(), static_cast<double>(needed) / 1e9, compute.precisionName(),
                                     compute.device.is_cpu() ? "this machine" : "the GPU",
                                     static_cast<double>(usable) / 1e9));
    }
}

} // namespace crosscap::pretrained

#include "cli/command.h"
#include "cli/terminal.h"
#include "training/known_models.h"

#include <fmt/core.h>

namespace crosscap::cli {
namespace {

class ListModels : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"--device", &compute_.device, "cpu, cuda or cuda:N, for the memory and the speed"}};
    }

    Output run(const Context& /*context*/) override {
        const auto gigabytes = [](std::int64_t bytes) {
            return fmt::format("{:.1f} GB", static_cast<double>(bytes) / 1e9);
        };
        Output output{{{"models", Json::array()}}};
        std::vector<std::vector<std::string>> rows{
            {"model", "family", "download", "licence", "memory", "a picture", "cached"}};
        for (const KnownModel& model : knownModels(compute_)) {
            output.json["models"].push_back({{"name", model.name},
                                             {"family", model.family},
                                             {"bytes", model.bytes},
                                             {"licence", model.licence},
                                             {"cached", model.cached},
                                             {"weights", model.weights},
                                             {"estimated_memory", model.memory},
                                             {"estimated_seconds", model.seconds},
                                             {"fits", model.fits}});
            rows.push_back({model.name, model.family, gigabytes(model.bytes), model.licence,
                            gigabytes(model.memory) + (model.fits ? "" : ", too much"),
                            fmt::format("{:.{}f} s", model.seconds, model.seconds < 0.1 ? 3 : 1),
                            model.cached ? "yes" : "no"});
        }
        output.text = textTable(rows) + "Memory and time are estimates for this machine. Any other hub name "
                                        "or folder of these families works too.\n";
        return output;
    }

private:
    ComputeOptions compute_;
};

const bool modelsRegistered =
    registerCommand<ListModels>("models", "List the pretrained captioners, with their size and speed");

} // namespace
} // namespace crosscap::cli

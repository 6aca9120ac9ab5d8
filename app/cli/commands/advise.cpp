#include "analysis/advice.h"
#include "cli/experiment_arguments.h"
#include "support/settings_file.h"
#include "training/train_command.h"

#include <fmt/core.h>

namespace crosscap::cli {
namespace {

class AdviseCommand : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"--target", &named_["target"], "The domain to caption"},
                {"--sources", &named_["sources"],
                 "The domains that may be sources (default: all but the target)"},
                {"--unseen", &unseen_, "Read nothing of the target, and advise only runs that generalize"},
                {"--set", &assignments_, "A setting that the runs are to share, as KEY=VALUE"}};
    }

    Output run(const Context& context) override {
        const Settings given = checkedSettings(givenSettings(assignments_, named_), allSettings());
        const AdviceList list =
            advise(Workspace::open(context.workspaceFolder), {given, unseen_}, context.job);
        Output output{{{"advice", Json::array()}, {"notes", list.notes}}};
        for (const Advice& advice : list.ranked) {
            const ExperimentOptions& named = advice.named;
            const std::string protocol = std::array{"generalization", "adaptation", "upper-bound"}.at(
                static_cast<std::size_t>(advice.protocol));
            output.json["advice"].push_back({{"protocol", protocol},
                                             {"method", named.method},
                                             {"model", named.model},
                                             {"sources", named.sources},
                                             {"oracle", named.sourcesByGap},
                                             {"reason", advice.reason},
                                             {"seconds", advice.seconds ? Json(*advice.seconds) : Json()},
                                             {"settings", advice.chosen}});
            output.text += fmt::format(
                "{}. {}{}: {}{}\n   {}\n   {}\n\n", output.json["advice"].size(), named.method,
                named.model.empty() ? "" : " with " + named.model, protocol,
                advice.seconds > 0 ? fmt::format(", about {:.0f} min of training",
                                                 std::ceil(advice.seconds.value_or(0) / 60))
                                   : "",
                advice.reason, trainCommand(context.workspaceFolder, advice.runName(), advice.chosen));
        }
        for (const std::string& note : list.notes) {
            output.text += "Note: " + note + '\n';
        }
        return output;
    }

private:
    std::map<std::string, std::string> named_;
    std::vector<std::string> assignments_;
    bool unseen_ = false;
};

const bool adviseRegistered =
    registerCommand<AdviseCommand>("advise", "Rank the runs that are worth making for a target");

} // namespace
} // namespace crosscap::cli

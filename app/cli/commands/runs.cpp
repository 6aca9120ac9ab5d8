// The commands that look into runs.
#include "analysis/triplets.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "support/strings.h"
#include "sweeps/housekeeping.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

namespace crosscap::cli {
namespace {

class Runs : public Command {
public:
    std::vector<Argument> arguments() override { return {}; }

    Output run(const Context& context) override {
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        Json runs = Json::array();
        std::vector<std::vector<std::string>> rows{{"run", "state", "step", "method", "model", "target", ""}};
        for (const std::string& name : runNames(workspace)) {
            try {
                const Run run = Run::open(workspace, name);
                const RunStatus status = run.status();
                const std::string note = readNote(workspace, Kept::Run, name);
                const auto setting = [&](const char* key) {
                    return run.settings().contains(key) ? settingText(run.settings().at(key)) : "";
                };
                runs.push_back({{"run", name},
                                {"state", run.stateName(status.state)},
                                {"step", status.step},
                                {"total_steps", status.totalSteps},
                                {"selected_step", status.selectedStep},
                                {"method", setting("method")},
                                {"model", setting("model")},
                                {"target", setting("target")},
                                {"message", status.message},
                                {"note", note}});
                rows.push_back({name, run.stateName(status.state),
                                fmt::format("{}/{}", status.step, status.totalSteps), setting("method"),
                                setting("model"), setting("target"),
                                onOneLine(note + '\n' + status.message)});
            } catch (const InputError& error) {
                spdlog::warn("{}", error.what());
            }
        }
        return {{{"runs", runs}}, runs.empty() ? "There are no runs yet.\n" : textTable(rows)};
    }
};

std::string describe(std::string_view role, const TripletMember& member) {
    std::string text = fmt::format("  {:<8}  {}/{}: {}\n            words: {}\n", role, member.domain,
                                   member.image, member.caption, joined(member.visualWords, " "));
    if (role != "anchor") {
        text += fmt::format("            IoU {:.2f}, cosine {:.2f}, similarity {:.3f}, distance {:.2f}\n",
                            member.iou, member.cosine, member.similarity, member.distance);
    }
    return text;
}

class Triplets : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"RUN", &run_, "The run's name", true},
                {"--probes", &probes_, "Print the fixed triplets that were followed through training"}};
    }

    Output run(const Context& context) override {
        const TripletRecord log = readTriplets(Run::open(Workspace::open(context.workspaceFolder), run_));
        Output output{{{"triplets", Json::array()}, {"supply", log.supply}}};
        for (const Triplet& triplet : probes_ ? log.probes : log.triplets) {
            output.json["triplets"].push_back(toJson(triplet));
            output.text +=
                fmt::format("step {}, {}, hinge {:.3f}\n", triplet.step, triplet.kind, triplet.hinge) +
                describe("anchor", triplet.anchor) + describe("positive", triplet.positive) +
                describe("negative", triplet.negative) + '\n';
        }
        output.json["other_domains"] = Json::object();
        for (const auto& [kind, crossing] : crossingOf(log.triplets)) {
            output.json["other_domains"][kind] = {{"triplets", crossing.triplets},
                                                  {"positives", crossing.positives},
                                                  {"negatives", crossing.negatives}};
            output.text +=
                fmt::format("Of {} {}-domain triplets, {:.0f}% have their positive and {:.0f}% their "
                            "negative from another domain.\n",
                            crossing.triplets, kind, 100 * crossing.positives, 100 * crossing.negatives);
        }
        if (output.text.empty()) {
            output.text = fmt::format("Run '{}' has recorded no triplets. Only lsml records them.\n", run_);
        }
        return output;
    }

private:
    std::string run_;
    bool probes_ = false;
};

const bool runsRegistered =
    registerCommand<Runs>("runs", "List the runs and their states") &&
    registerCommand<Triplets>("triplets", "Print a sample of the triplets that a run trained on");

} // namespace
} // namespace crosscap::cli

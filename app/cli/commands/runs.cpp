// The commands that look into runs.
#include "analysis/triplets.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "inference/loose_images.h"
#include "inference/trained_captioner.h"
#include "support/strings.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <numeric>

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
                const auto setting = [&](const char* key) {
                    return run.settings().contains(key) ? settingText(run.settings().at(key)) : "";
                };
                runs.push_back({{"run", name},
                                {"state", runStateName(status.state)},
                                {"step", status.step},
                                {"total_steps", status.totalSteps},
                                {"selected_step", status.selectedStep},
                                {"method", setting("method")},
                                {"model", setting("model")},
                                {"target", setting("target")},
                                {"message", status.message}});
                rows.push_back({name, runStateName(status.state),
                                fmt::format("{}/{}", status.step, status.totalSteps), setting("method"),
                                setting("model"), setting("target"), status.message});
            } catch (const InputError& error) {
                spdlog::warn("{}", error.what());
            }
        }
        return {{{"runs", runs}}, runs.empty() ? "There are no runs yet.\n" : textTable(rows)};
    }
};

class CaptionImages : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"RUN", &run_, "The run's name", true},
                {"IMAGE_OR_FOLDER", &paths_, "Pictures, or folders of them", true},
                {"--decoder", &decoder_, "How words are chosen (default: as the run says)"},
                {"--step", &step_, "The checkpoint (default: the selected one)"},
                {"--device", &device_, "cpu, cuda or cuda:N"},
                {"--set", &assignments_, "A decoding setting, as KEY=VALUE"}};
    }

    Output run(const Context& context) override {
        Settings overrides;
        for (const std::string& assignment : assignments_) {
            const auto [key, value] = parseAssignment(assignment);
            overrides[key] = value;
        }
        for (const auto& [key, value] :
             {std::pair{"decode.decoder", decoder_}, std::pair{"device", device_}}) {
            if (!value.empty()) {
                overrides[key] = value;
            }
        }
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        const Run run = Run::open(workspace, run_);
        const Domain loose = looseImages({paths_.begin(), paths_.end()});
        std::vector<std::size_t> all(loose.items.size());
        std::iota(all.begin(), all.end(), 0);
        const auto captions =
            TrainedCaptioner(workspace, run, step_, withImpliedDecoder(overrides), context.job)
                .caption(loose, all, context.job);

        Output output{{{"captions", Json::array()}, {"warnings", loose.warnings}}};
        for (const std::size_t index : all) {
            const std::string& image = loose.items[index].image;
            if (captions[index]) {
                output.json["captions"].push_back({{"image", image}, {"caption", captions[index]->text}});
                output.text += fmt::format("{}\t{}\n", image, captions[index]->text);
            } else {
                output.json["warnings"].push_back(image + ": cannot be read as an image");
            }
        }
        if (output.text.empty()) {
            throw InputError(output.json["warnings"].front().get<std::string>());
        }
        for (const Json& warning : output.json["warnings"]) {
            spdlog::warn("{}", warning.get<std::string>());
        }
        return output;
    }

private:
    std::string run_;
    std::vector<std::string> paths_;
    std::string decoder_;
    std::optional<std::int64_t> step_;
    std::string device_;
    std::vector<std::string> assignments_;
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
    registerCommand<CaptionImages>("caption", "Caption any pictures with a run") &&
    registerCommand<Triplets>("triplets", "Print a sample of the triplets that a run trained on");

} // namespace
} // namespace crosscap::cli

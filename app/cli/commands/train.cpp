#include "cli/experiment_arguments.h"
#include "training/training.h"

#include <fmt/core.h>

namespace crosscap::cli {
namespace {

Output trainingOutput(const TrainingResult& result) {
    if (!result.finished) {
        throw std::runtime_error(
            fmt::format("run '{}' was stopped, and saved at step {}; the resume command goes on from there",
                        result.run, result.steps));
    }
    Output output{{{"run", result.run},
                   {"steps", result.steps},
                   {"loss", result.loss},
                   {"seconds", result.seconds},
                   {"left_out", result.leftOut}},
                  fmt::format("Run '{}' has finished: {} steps in {:.0f} s, last loss {:.3f}.\n", result.run,
                              result.steps, result.seconds, result.loss)};
    if (result.storedSentences > 0) {
        output.json["sentences"] = result.storedSentences;
        output.text = fmt::format("Run '{}' has finished: it keeps {} sentences to choose among.\n",
                                  result.run, result.storedSentences);
    } else if (!result.trained) {
        output.text = fmt::format("Run '{}' is ready: it needs no training.\n", result.run);
    }
    return output;
}

class Train : public Command {
public:
    std::vector<Argument> arguments() override {
        return experiment_.after({{"--name", &name_, "The new run's name", true}});
    }

    Output run(const Context& context) override {
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        const Settings chosen = experiment_.chosen(workspace);
        return trainingOutput(train(workspace, name_, chosen, context.job));
    }

private:
    std::string name_;
    ExperimentArguments experiment_;
};

class Resume : public Command {
public:
    std::vector<Argument> arguments() override { return {{"RUN", &name_, "The run's name", true}}; }

    Output run(const Context& context) override {
        const TrainingResult result =
            resumeTraining(Workspace::open(context.workspaceFolder), name_, context.job);
        Output output = trainingOutput(result);
        output.json["resumed_from"] = result.resumedFrom;
        return output;
    }

private:
    std::string name_;
};

const bool trainRegistered = registerCommand<Train>("train", "Train a captioner") &&
                             registerCommand<Resume>("resume", "Go on with a run from its last checkpoint");

} // namespace
} // namespace crosscap::cli

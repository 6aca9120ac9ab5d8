#include "cli/command.h"
#include "inference/peft_export.h"

namespace crosscap::cli {
namespace {

class ExportCommand : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"RUN", &run_, "A run of the model vlm", true},
                {"DIR", &folder_, "Where to write it", true},
                {"--merged", &merged_, "Write the whole tuned model, as transformers and llama.cpp take it"},
                {"--step", &step_, "The checkpoint (default: the selected one)"}};
    }

    Output run(const Context& context) override {
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        Output output{{{"files", Json::array()}}};
        for (const fs::path& file :
             exportAdapter(workspace, Run::open(workspace, run_), step_, fs::absolute(folder_), context.job,
                           merged_ ? ExportForm::Merged : ExportForm::Adapter)) {
            output.json["files"].push_back(file.string());
            output.text += file.string() + '\n';
        }
        return output;
    }

private:
    std::string run_;
    std::string folder_;
    bool merged_ = false;
    std::optional<std::int64_t> step_;
};

const bool exportRegistered =
    registerCommand<ExportCommand>("export", "Write a vlm run's LoRA as a PEFT adapter, or as a whole model");

} // namespace
} // namespace crosscap::cli

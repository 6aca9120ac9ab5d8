#include "cli/command.h"
#include "evaluation/adaptation.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap::cli {
namespace {

class Pairs : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"RUN", &run_, "The run's name", true},
                {"--sentences", &shown_, "The most sentences of each image, best first (default: 3)"}};
    }

    Output run(const Context& context) override {
        if (shown_ < 1) {
            throw InputError("--sentences must be at least 1");
        }
        const auto record = readPseudoPairs(Run::open(Workspace::open(context.workspaceFolder), run_));
        if (!record) {
            throw InputError(
                fmt::format("run '{}' has made no pseudo-pairs; the method pseudo-pairs makes them", run_));
        }
        Output output{{{"domain", record->domain}, {"pairs", Json::array()}}};
        for (const PseudoPairedImage& image : record->images) {
            output.text += fmt::format("{} ({})\n", image.image, joined(image.detected, ", "));
            Json sentences = Json::array();
            for (std::int64_t rank = 0; rank < std::min<std::int64_t>(shown_, std::ssize(image.sentences));
                 ++rank) {
                const std::string& text = record->sentences[image.sentences[rank]];
                sentences.push_back({{"text", text}, {"score", image.scores[rank]}});
                output.text += fmt::format("  {:7.4f}  {}\n", image.scores[rank], text);
            }
            output.json["pairs"].push_back(
                {{"image", image.image}, {"detected", image.detected}, {"sentences", std::move(sentences)}});
        }
        return output;
    }

private:
    std::string run_;
    std::int64_t shown_ = 3;
};

const bool pairsRegistered = registerCommand<Pairs>("pairs", "Print the pseudo-pairs that a run trained on");

} // namespace
} // namespace crosscap::cli

#include "analysis/joint_gap.h"
#include "cli/gap_arguments.h"
#include "cli/terminal.h"
#include "support/settings_file.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap::cli {
namespace {

class CoverageCommand : public Command {
public:
    std::vector<Argument> arguments() override {
        return {
            {"--domains", &domains_, "Separated by commas (default: all)"},
            {"--samples", &samples_,
             fmt::format("The most pictures and sentences from one domain (default: {})", usualJointSamples)},
            {"--set", &assignments_, "An encoder.* setting, device or precision, as KEY=VALUE"}};
    }

    Output run(const Context& context) override {
        GapOptions options{.samples = samples_};
        for (const std::string_view name :
             domains_.empty() ? std::vector<std::string_view>() : splitAt(domains_, ',')) {
            options.domains.emplace_back(trimmed(name));
        }
        for (const std::string& assignment : assignments_) {
            const auto [key, value] = parseAssignment(assignment);
            options.encoders[key] = value;
        }
        const Coverage coverage =
            measureCoverage(Workspace::open(context.workspaceFolder), options, context.job);
        const GapSample& sample = coverage.sample;

        Output output{
            {{"encoder", sample.encoder}, {"sentences", coverage.sentences}, {"pairs", Json::array()}}};
        std::vector<std::vector<std::string>> rows{{"sentences of"}};
        for (std::size_t row = 0; row < sample.domains.size(); ++row) {
            rows.front().push_back(sample.domains[row]->name);
            rows.push_back({sample.domains[row]->name});
            for (std::size_t column = 0; column < sample.domains.size(); ++column) {
                const std::optional<CoverageCell>& cell = coverage.cells[row][column];
                rows.back().push_back(cell ? fmt::format("{:.3f}", cell->meanCosine) : "-");
                if (cell) {
                    output.json["pairs"].push_back({{"sentences", sample.domains[row]->name},
                                                    {"pictures", sample.domains[column]->name},
                                                    {"cosine", cell->meanCosine},
                                                    {"worst", worstOf(*cell, sample)}});
                }
            }
        }
        output.text =
            fmt::format(
                "The mean cosine of each column's pictures with their nearest of {} sentences, in {}:\n",
                coverage.sentences, sample.encoder) +
            textTable(rows);
        addNotes(output, sample.notes);
        return output;
    }

private:
    static Json worstOf(const CoverageCell& cell, const GapSample& sample) {
        Json worst = Json::array();
        for (const CoveredPicture& one : cell.worst) {
            worst.push_back({{"image", sample.item(one.picture)->id},
                             {"sentence", sample.caption(one.sentence)},
                             {"cosine", one.cosine}});
        }
        return worst;
    }

    std::string domains_;
    std::int64_t samples_ = usualJointSamples;
    std::vector<std::string> assignments_;
};

const bool coverageRegistered = registerCommand<CoverageCommand>(
    "coverage", "Measure how well each domain's sentences cover each domain's pictures");

} // namespace
} // namespace crosscap::cli

#include "cli/command.h"
#include "cli/gap_arguments.h"
#include "cli/terminal.h"
#include "support/parallel.h"

#include <fmt/core.h>

namespace crosscap::cli {
namespace {

class Mmd : public Command {
public:
    std::vector<Argument> arguments() override {
        return mmd_.appendedTo(
            {{"A", &first_, "A .npy file with one point in each row", true},
             {"B", &second_, "Another, of the same width", true},
             {"MORE", &more_, "Further files, for a matrix; then all need one number of rows"}});
    }

    Output run(const Context& context) override {
        const MmdOptions options = mmd_.options();
        std::vector<fs::path> files{first_, second_};
        files.insert(files.end(), more_.begin(), more_.end());
        std::vector<Matrix> samples = readSamples(files);
        const std::array sizes{samples[0].rows, samples[1].rows};
        const MmdMatrix result = maximumMeanDiscrepancy(std::move(samples), options, context.job);
        const MmdCell& cell = result.cells[0][1];

        Output output{methodToJson(options, result), "MMD² " + cellText(cell) + '\n'};
        output.json.update(
            {{"mmd2", cell.mmd2}, {"p", cell.p}, {"low", cell.low}, {"high", cell.high}, {"n", sizes}});
        if (!more_.empty()) {
            output.json["matrix"] = cellsToJson(result);
            output.text = cellsText(result, {files.begin(), files.end()});
        }
        output.text += fmt::format("{}, n = {} and {}\n", methodText(options, result), sizes[0], sizes[1]);
        addNotes(output, result.notes);
        return output;
    }

private:
    static std::vector<Matrix> readSamples(const std::vector<fs::path>& files) {
        std::vector<Matrix> samples(files.size());
        parallelFor(files.size(), [&](std::size_t index) { samples[index] = readPoints(files[index], 2); });
        for (std::size_t index = 1; index < files.size(); ++index) {
            const fs::path& file = files[index];
            const Matrix& sample = samples[index];
            if (sample.columns != samples[0].columns) {
                throw InputError(file, fmt::format("has {} columns, but {} has {}", sample.columns,
                                                   files[0].string(), samples[0].columns));
            }
            if (files.size() > 2 && sample.rows != samples[0].rows) {
                throw InputError(file,
                                 fmt::format("has {} rows, but {} has {}; a matrix needs samples of one size",
                                             sample.rows, files[0].string(), samples[0].rows));
            }
        }
        return samples;
    }

    fs::path first_;
    fs::path second_;
    std::vector<std::string> more_;
    MmdArguments mmd_;
};

const bool mmdRegistered =
    registerCommand<Mmd>("mmd", "Measure the maximum mean discrepancy between the rows of two arrays");

} // namespace
} // namespace crosscap::cli

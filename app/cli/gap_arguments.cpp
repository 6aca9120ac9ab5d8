#include "cli/gap_arguments.h"

#include "arrays/npy.h"
#include "cli/terminal.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace crosscap::cli {

std::vector<Argument> MmdArguments::appendedTo(std::vector<Argument> others) {
    others.insert(others.end(),
                  {{"--kernel", &kernel_, "gaussian (the default), multiscale or linear"},
                   {"--sigma", &options_.sigma, "The bandwidth (default: the median distance)"},
                   {"--biased", &options_.biased, "Use the biased estimator"},
                   {"--permutations", &options_.permutations, "For the p-value (default 200); 0 for none"},
                   {"--seed", &seed_, "Seed (default 0)"}});
    return others;
}

MmdOptions MmdArguments::options() const {
    const auto name = std::ranges::find(kernelNames, kernel_);
    if (name == kernelNames.end()) {
        throw InputError("there is no kernel '" + kernel_ + "'; choose from " + joined(kernelNames, ", "));
    }
    MmdOptions options = options_;
    options.kernel = static_cast<Kernel>(name - kernelNames.begin());
    options.seed = static_cast<std::uint64_t>(seed_);
    options.check();
    return options;
}

Matrix readPoints(const fs::path& file, std::size_t fewestRows) {
    Matrix points = readNpy(file);
    if (points.rows < fewestRows || points.columns == 0) {
        throw InputError(file, fmt::format("is {} x {}, and at least {} x 1 values are needed", points.rows,
                                           points.columns, fewestRows));
    }
    const auto bad = std::ranges::find_if(points.values, [](float value) { return !std::isfinite(value); });
    if (bad != points.values.end()) {
        const auto index = static_cast<std::size_t>(bad - points.values.begin());
        throw InputError(file, fmt::format("holds NaN or infinity at [{}, {}]", index / points.columns,
                                           index % points.columns));
    }
    return points;
}

Json methodToJson(const MmdOptions& options, const MmdMatrix& result) {
    return {{"kernel", kernelNames[static_cast<std::size_t>(options.kernel)]},
            {"sigma", result.sigma ? Json(*result.sigma) : Json()},
            {"estimator", options.biased ? "biased" : "unbiased"},
            {"permutations", options.permutations}};
}

std::string methodText(const MmdOptions& options, const MmdMatrix& result) {
    const std::string bandwidth =
        result.sigma ? fmt::format(", sigma {:.5g}{}", *result.sigma, options.sigma ? "" : " (median)") : "";
    return fmt::format("{} kernel{}, {}, {} permutations",
                       kernelNames[static_cast<std::size_t>(options.kernel)], bandwidth,
                       options.biased ? "biased" : "unbiased", options.permutations);
}

std::string cellText(const MmdCell& cell) {
    std::string text = fmt::format("{:.5g}", cell.mmd2);
    if (!std::isnan(cell.low)) {
        text += fmt::format(", 95% interval {:.4g} to {:.4g}", cell.low, cell.high);
    }
    return std::isnan(cell.p) ? text : text + fmt::format(", p {} {:.3g}", cell.pIsBound ? "≤" : "=", cell.p);
}

Json cellsToJson(const MmdMatrix& result) {
    Json json;
    for (std::size_t row = 0; row < result.cells.size(); ++row) {
        for (const MmdCell& cell : result.cells[row]) {
            json["mmd2"][row].push_back(cell.mmd2);
            json["p"][row].push_back(cell.p);
            json["low"][row].push_back(cell.low);
            json["high"][row].push_back(cell.high);
        }
    }
    return json;
}

std::string cellsText(const MmdMatrix& result, const std::vector<std::string>& names) {
    std::vector<std::vector<std::string>> table;
    for (std::size_t row = 0; row < names.size(); ++row) {
        for (std::size_t column = row + 1; column < names.size(); ++column) {
            if (const MmdCell& cell = result.cells[row][column]; !std::isnan(cell.mmd2)) {
                table.push_back({names[row], names[column], cellText(cell)});
            }
        }
    }
    return textTable(table);
}

void addNotes(Output& output, const std::vector<std::string>& notes) {
    output.json["notes"] = notes;
    for (const std::string& note : notes) {
        output.text += "note: " + note + '\n';
    }
}

} // namespace crosscap::cli

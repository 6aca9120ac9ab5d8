#include "analysis/domain_gap.h"
#include "analysis/gap_transfer.h"
#include "arrays/npy.h"
#include "cli/command.h"
#include "cli/gap_arguments.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <cmath>

namespace crosscap::cli {
namespace {

constexpr std::size_t examplesInText = 5;
constexpr std::size_t wordsInText = 12;
constexpr int pointsVersion = 1;

template <class Value>
Json valueOrNull(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

std::vector<std::string> namesIn(const std::string& list) {
    std::vector<std::string> names;
    for (const std::string_view name : splitAt(list, ',')) {
        if (!trimmed(name).empty()) {
            names.emplace_back(trimmed(name));
        }
    }
    return names;
}

std::string firstWords(std::vector<std::string> words) {
    words.resize(std::min(words.size(), wordsInText));
    return joined(words, ", ");
}

std::string titleOf(const Domain& domain) {
    return domain.name + (domain.synthetic ? " (synthetic)" : "");
}

Json pointToJson(const GapSample& sample, const GapPoint& point) {
    const Item* item = sample.item(point);
    return {{"domain", sample.domains[point.domain]->name},
            {"image", item != nullptr ? Json(item->id) : Json()},
            {"caption", sample.caption(point)}};
}

std::string pointText(const GapSample& sample, const GapPoint& point) {
    const Item* item = sample.item(point);
    return (item != nullptr ? item->id + ": " : "") + std::string(trimmed(sample.caption(point)));
}

Output describeMatrix(const std::string& name, const GapMatrix& matrix) {
    const GapSample& sample = matrix.sample;
    Output output{methodToJson(matrix.options.mmd, matrix.mmd)};
    output.json.update({{"encoder", sample.encoder},
                        {"width", sample.width},
                        {"n", matrix.sampleSize},
                        {"variance", valueOrNull(matrix.variance)}});
    output.json.update(cellsToJson(matrix.mmd));
    std::vector<std::string> titles;
    titles.reserve(sample.domains.size());
    for (const auto& domain : sample.domains) {
        titles.push_back(titleOf(*domain));
    }
    output.text = matrix.sampleSize == 0
                      ? fmt::format("No {} gap: fewer than two domains have points\n", name)
                      : fmt::format("The {} gap, as MMD² on {} ({}-D)\n{}, n = {} a domain\n{}", name,
                                    sample.encoder, sample.width, methodText(matrix.options.mmd, matrix.mmd),
                                    matrix.sampleSize, cellsText(matrix.mmd, titles));
    if (matrix.variance) {
        output.text += fmt::format("Variance of the scaled cells: {:.4f}\n", *matrix.variance);
    }
    addNotes(output, matrix.notes());
    return output;
}

Output describeExplanation(const GapSample& sample, const GapExplanation& explanation) {
    Output output{{{"sides", Json::array()}, {"closest", Json::array()}}};
    for (std::size_t side = 0; side < 2; ++side) {
        const std::string& name = sample.domains[explanation.domains[side]]->name;
        Json typical = Json::array();
        output.text += "Most typical of " + name + ":\n";
        for (const auto& [point, witness] : explanation.typical[side]) {
            output.text += typical.size() < examplesInText ? "  " + pointText(sample, point) + '\n' : "";
            typical.push_back(pointToJson(sample, point));
            typical.back()["witness"] = witness;
        }
        Json scored = Json::array();
        std::vector<std::string> words;
        for (const WordContrast& word : explanation.telltales[side]) {
            scored.push_back({{"word", word.word}, {"z", std::abs(word.score)}});
            words.push_back(word.word);
        }
        output.text += words.empty() ? "" : "  its words: " + firstWords(words) + '\n';
        output.json["sides"].push_back({{"domain", name}, {"typical", typical}, {"words", scored}});
    }
    output.text += "Closest pairs:\n";
    for (const NearPoints& pair : explanation.closest) {
        if (output.json["closest"].size() < examplesInText) {
            output.text += fmt::format("  {:<8.3g}{}\n{:10}{}\n", pair.distance,
                                       pointText(sample, pair.first), "", pointText(sample, pair.second));
        }
        output.json["closest"].push_back({{"first", pointToJson(sample, pair.first)},
                                          {"second", pointToJson(sample, pair.second)},
                                          {"distance", pair.distance}});
    }
    return output;
}

Output describeTransfer(const Transfer& transfer) {
    Output output{{{"run", transfer.run}, {"domain", transfer.domain}, {"sources", transfer.sources}},
                  fmt::format("{} on {}\n", transfer.run, transfer.domain)};
    if (const auto& coverage = transfer.coverage) {
        output.json["coverage"] = {{"running", coverage->runningShare},
                                   {"distinct", coverage->distinctShare},
                                   {"missing", coverage->missing}};
        output.text +=
            fmt::format("It can say {:.1f}% of the running words and {:.1f}% of the distinct ones\n",
                        100 * coverage->runningShare, 100 * coverage->distinctShare);
        output.text += coverage->missing.empty() ? "" : "Missing: " + firstWords(coverage->missing) + '\n';
    }
    if (const auto& scores = transfer.scores) {
        output.json["CIDEr"] = {{"images", scores->images},
                                {"run", scores->run},
                                {"low", scores->low},
                                {"high", scores->high},
                                {"constant", valueOrNull(scores->constant)},
                                {"finetuned", valueOrNull(scores->fineTuned)},
                                {"finetuned_run", scores->fineTunedRun},
                                {"position", valueOrNull(scores->position())}};
        output.text += fmt::format("CIDEr-D x 100 on {} test images: {:.1f} ({:.1f} to {:.1f})\n",
                                   scores->images, 100 * scores->run, 100 * scores->low, 100 * scores->high);
        if (scores->constant) {
            output.text += fmt::format("  one constant caption: {:.1f}\n", 100 * *scores->constant);
        }
        if (scores->fineTuned) {
            output.text +=
                fmt::format("  {}, fine-tuned: {:.1f}\n", scores->fineTunedRun, 100 * *scores->fineTuned);
        }
    }
    addNotes(output, transfer.notes);
    return output;
}

class Gap : public Command {
public:
    std::vector<Argument> arguments() override {
        return mmd_.appendedTo(
            {{"--domains", &domains_, "The domains to compare, separated by commas (default: all)"},
             {"--samples", &options_.samples, "The most points from one domain (default 2000)"},
             {"--explain", &explained_, "Two domains, as A,B: list the images and words behind their gap"},
             {"--run", &run_, "Also measure the gap in this run's embeddings, and its transfer"},
             {"--step", &step_, "With --run, the checkpoint whose embeddings to use"},
             {"--transfer", &transferDomain_, "With --run, the domain to assess (default: its target)"},
             {"--vectors", &vectorsFolder_, "A folder for the vectors that the maps are made from"},
             {"--set", &assignments_, "An encoder setting, as KEY=VALUE"}});
    }

    Output run(const Context& context) override {
        readArguments();
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        options_.domains = options_.domains.empty() ? workspace.domainNames() : options_.domains;
        const std::vector<std::size_t> pair = explainedPair();
        std::vector<std::pair<std::string, GapSpace>> spaces{{"visual", {GapSpace::Kind::Visual}},
                                                             {"linguistic", {GapSpace::Kind::Linguistic}}};
        std::optional<Run> run;
        if (!run_.empty()) {
            run = Run::open(workspace, run_);
            spaces.push_back({"learned", {GapSpace::Kind::Learned, run_, step_}});
        }

        Output output{{{"domains", options_.domains}}};
        const auto add = [&](Json& place, Output part) {
            place = std::move(part.json);
            output.text += (output.text.empty() ? "" : "\n") + part.text;
        };
        for (const auto& [name, space] : spaces) {
            const GapMatrix matrix = measureGap(workspace, space, options_, context.job);
            output.json["synthetic"] = std::ranges::any_of(
                matrix.sample.domains, [](const auto& domain) { return domain->synthetic; });
            add(output.json[name], describeMatrix(name, matrix));
            if (!pair.empty() && !std::isnan(matrix.mmd.cells[pair[0]][pair[1]].mmd2)) {
                add(output.json[name]["explanation"],
                    describeExplanation(matrix.sample,
                                        explainGap(workspace, matrix, pair[0], pair[1], context.job)));
            }
            if (!vectorsFolder_.empty()) {
                writeVectors(name, drawVectors(workspace, space, options_, SampleSizes::Capped, context.job));
            }
        }
        if (run) {
            add(output.json["transfer"],
                describeTransfer(assessTransfer(workspace, *run, transferDomain_, context.job)));
        }
        return output;
    }

private:
    void readArguments() {
        if (run_.empty() && (step_ || !transferDomain_.empty())) {
            throw InputError("--step and --transfer need --run");
        }
        options_.domains = namesIn(domains_);
        options_.mmd = mmd_.options();
        for (const std::string& assignment : assignments_) {
            const auto [key, value] = parseAssignment(assignment);
            options_.encoders[key] = value;
        }
    }

    /// Empty without --explain.
    std::vector<std::size_t> explainedPair() const {
        std::vector<std::size_t> pair;
        for (const std::string& name : namesIn(explained_)) {
            const auto found = std::ranges::find(options_.domains, name);
            if (found == options_.domains.end()) {
                throw InputError("--explain: " + name + " is not among " + joined(options_.domains, ", "));
            }
            pair.push_back(found - options_.domains.begin());
        }
        if (!explained_.empty() && (pair.size() != 2 || pair[0] == pair[1])) {
            throw InputError("--explain takes two different domains, as A,B");
        }
        return pair;
    }

    void writeVectors(const std::string& name, const GapVectors& drawn) const {
        Json points = Json::array();
        for (const GapPoint& point : drawn.sample.points) {
            points.push_back(pointToJson(drawn.sample, point));
        }
        writeNpy(savingPlace(vectorsFolder_ / (name + ".npy")), drawn.vectors);
        writeVersionedJson(vectorsFolder_ / (name + ".json"), pointsVersion,
                           {{"encoder", drawn.sample.encoder}, {"points", points}});
    }

    GapOptions options_;
    MmdArguments mmd_;
    std::string domains_;
    std::string explained_;
    std::string run_;
    std::optional<std::int64_t> step_;
    std::string transferDomain_;
    fs::path vectorsFolder_;
    std::vector<std::string> assignments_;
};

const bool gapRegistered =
    registerCommand<Gap>("gap", "Measure and explain the visual and linguistic gaps between the domains");

} // namespace
} // namespace crosscap::cli

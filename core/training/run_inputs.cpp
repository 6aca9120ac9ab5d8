#include "training/run_inputs.h"

#include "data/splits.h"
#include "features/features.h"
#include "features/fingerprints.h"
#include "features/match_lead.h"
#include "methods/planning.h"
#include "support/hash.h"
#include "text/vocabulary.h"
#include "training/experiment.h"
#include "training/guarded_splits.h"
#include "training/internal/checkpoint.h"
#include "training/run_options.h"

#include <spdlog/spdlog.h>

#include <set>

namespace crosscap {
namespace {

constexpr int inputsVersion = 1;
constexpr const char* fileName = "inputs.json";

/// Before copies are left out, so that the digest of a generalizing run knows nothing of its target.
std::string dataDigest(DataSurvey& survey, const Settings& settings, const RunPlan& plan) {
    const auto named = readOptions<ExperimentOptions>(settings);
    const bool useRegions = encoderOptions(settings).useRegions && plan.hasCaptioner();
    Digest sum;
    for (const std::string& name : trainedDomains(settings, plan)) {
        const Domain& domain = *survey.domain(name);
        const Signatures& signatures = survey.signatures(name);
        DomainSplit split = splitDomain(domain, readOptions<SplitOptions>(settings));
        if (name == named.target && plan.protocol == Protocol::Adaptation) {
            split.val.clear();
        }
        if (name == named.target && plan.unpairedTarget) {
            sum.add(domain.sentences);
        }
        for (const std::vector<std::size_t>& part : {split.train, split.val}) {
            sum.add(part.size());
            for (const std::size_t item : part) {
                const Signature signature = signatures[item].value_or(Signature());
                sum.add(domain.items[item].id).add(domain.items[item].captions);
                sum.add(domain.regions && useRegions ? signature.regions : signature.content);
            }
        }
    }
    return sum.text();
}

void addOwnImages(const Run& run, ImageIds& images) {
    const RunSplits splits = run.splits();
    for (const std::string& name : trainedDomains(run)) {
        if (splits.contains(name)) {
            append(images[name], splits.at(name).train);
        }
    }
}

/// Whether its training images are those that it would get now, or got from release 0.1, which left out only
/// what a selection shared with the target.
bool splitsFit(DataSurvey& survey, const Run& run) {
    const std::string target = readOptions<ExperimentOptions>(run.settings()).target;
    RunSplits recorded = run.splits();
    return std::ranges::all_of(trainedDomains(run), [&](const std::string& name) {
        const Domain& domain = *survey.domain(name);
        std::vector<std::size_t> items = splitDomain(domain, readOptions<SplitOptions>(run.settings())).train;
        if (name != target && survey.workspace().originOf(name) == survey.workspace().originOf(target)) {
            const std::vector<Item>& heldOut = survey.domain(target)->items;
            std::erase_if(items, [&](std::size_t item) {
                return std::ranges::binary_search(heldOut, domain.items[item].id, {}, &Item::id);
            });
        }
        return idsOf(domain, items) == recorded[name].train ||
               guardSplits(survey, run.settings()).splits.at(name).train == recorded[name].train;
    });
}

WordCounts trainingWords(DataSurvey& survey, const Run& run) {
    const auto named = readOptions<ExperimentOptions>(run.settings());
    RunSplits recorded = run.splits();
    WordCounts counts;
    const auto count = [&](const std::vector<std::string>& texts) {
        for (const std::string& text : texts) {
            std::ranges::for_each(tokenizeWith(text, run.segmenting()),
                                  [&](const std::string& word) { ++counts[word]; });
        }
    };
    for (const std::string& name : trainedDomains(run)) {
        const Domain& domain = *survey.domain(name);
        const bool unpaired = name == named.target && run.plan().protocol == Protocol::Adaptation;
        if (unpaired && !readOptions<VocabularyOptions>(run.settings()).withTarget) {
            continue;
        }
        if (unpaired) {
            count(domain.sentences);
        }
        for (const std::size_t item : itemsOf(domain, recorded[name].train)) {
            if (unpaired || survey.signatures(name)[item]) {
                count(domain.items[item].captions);
            }
        }
    }
    return counts;
}

bool vocabularyFits(DataSurvey& survey, const Run& run) {
    if (!run.selectedStep() || !run.plan().trains()) {
        return true;
    }
    Vocabulary now;
    now.grow(trainingWords(survey, run), readOptions<VocabularyOptions>(run.settings()).minCount);
    const std::vector<std::string> stored = readSelectedWeights(run).card.vocabulary.words();
    const std::set<std::string> known(stored.begin(), stored.end());
    const bool inheritsWords = !readOptions<ExperimentOptions>(run.settings()).from.empty();
    return std::ranges::all_of(now.words(), [&](const std::string& word) { return known.contains(word); }) &&
           (inheritsWords || now.words().size() == stored.size());
}

Standing adopt(DataSurvey& survey, const Run& run) {
    if (!splitsFit(survey, run) || !vocabularyFits(survey, run)) {
        return Standing::Changed;
    }
    const RunInputs inputs = currentInputs(survey, run.settings());
    ignoreInputError([&] { writeInputs(run.folder(), inputs); });
    return Standing::Same;
}

} // namespace

std::optional<Run> earlierRun(const Workspace& workspace, const Settings& settings) {
    return Run::find(workspace, readOptions<ExperimentOptions>(settings).from);
}

RunInputs currentInputs(DataSurvey& survey, const Settings& settings) {
    RunInputs inputs{dataDigest(survey, settings, planRun(settings))};
    if (const std::optional<Run> earlier = earlierRun(survey.workspace(), settings)) {
        inputs.start = weightsDigest(survey, *earlier);
        inputs.inherited = trainedImages(survey.workspace(), *earlier);
    }
    return inputs;
}

void writeInputs(const fs::path& runFolder, const RunInputs& inputs) {
    writeVersionedJson(runFolder / fileName, inputsVersion,
                       {{"data", inputs.data},
                        {"start", inputs.start},
                        {"inherited", inputs.inherited},
                        {"left_out", inputs.leftOut},
                        {"match_lead", inputs.matchLead ? Json(*inputs.matchLead) : Json()}});
}

std::optional<MatchVerdict> matchVerdictOf(const Run& run) {
    const std::optional<double> lead = readInputs(run).value_or(RunInputs()).matchLead;
    if (!lead) {
        return std::nullopt;
    }
    return MatchVerdict{*lead, *lead >= leastSoundLead,
                        describeMatchLead(*lead, readOptions<ExperimentOptions>(run.settings()).target)};
}

std::optional<RunInputs> readInputs(const Run& run) {
    return readDerivedJson(run.folder() / fileName, inputsVersion, [](const Json& stored) {
        const Json lead = stored.value("match_lead", Json());
        return RunInputs{stored.at("data"), stored.at("start"), stored.at("inherited"), stored.at("left_out"),
                         lead.is_null() ? std::nullopt : std::optional(lead.get<double>())};
    });
}

Standing dataStanding(DataSurvey& survey, const Run& run) {
    const std::optional<RunInputs> inputs = readInputs(run);
    try {
        if (!inputs) {
            return run.plan().isExperiment() ? adopt(survey, run) : Standing::Same;
        }
        return inputs->data == dataDigest(survey, run.settings(), run.plan()) ? Standing::Same
                                                                              : Standing::Changed;
    } catch (const InputError& unreadable) {
        spdlog::debug("{}", unreadable.what());
        return Standing::Unknown;
    }
}

Standing standingOf(DataSurvey& survey, const Run& run) {
    const std::optional<Run> earlier = earlierRun(survey.workspace(), run.settings());
    const std::optional<RunInputs> inputs = earlier ? readInputs(run) : std::nullopt;
    if (earlier && inputs && !inputs->start.empty()) {
        if (const std::string now = weightsDigest(survey, *earlier); !now.empty() && now != inputs->start) {
            return Standing::Changed;
        }
    }
    return dataStanding(survey, run);
}

std::string weightsDigest(const DataSurvey& survey, const Run& run, std::optional<std::int64_t> step) {
    step = step ? step : run.selectedStep();
    if (!step || !fs::exists(run.weightsFile(*step))) {
        return "";
    }
    return cache::contentDigest({run.weightsFile(*step)}, survey.workspace().cacheFolder(), survey.job());
}

ImageIds trainedImages(const Workspace& workspace, const Run& run) {
    ImageIds images;
    std::set<std::string> visited;
    // The first run that has inputs.json knows all before it.
    for (std::optional<Run> next = run; next && visited.insert(next->name()).second;) {
        addOwnImages(*next, images);
        const std::optional<RunInputs> inputs = readInputs(*next);
        for (const auto& [name, ids] : inputs ? inputs->inherited : ImageIds()) {
            append(images[name], ids);
        }
        next = inputs ? std::nullopt : earlierRun(workspace, next->settings());
    }
    for (auto& [name, ids] : images) {
        std::ranges::sort(ids);
        ids.erase(std::ranges::unique(ids).begin(), ids.end());
    }
    return images;
}

} // namespace crosscap

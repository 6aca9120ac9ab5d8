#include "training/averaging.h"

#include "training/experiment.h"
#include "training/internal/run_recorder.h"
#include "training/internal/weight_mean.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

struct Ingredient {
    Run run;
    StoredWeights weights;
    NamedTensors firstWeights; ///< as its seed gave them
    std::string start;         ///< the digest of the run's that took their place, if any did
    std::string digest;

    const Settings& settings() const { return run.settings(); }
};

Ingredient ingredientOf(DataSurvey& survey, const std::string& name) {
    const Workspace& workspace = survey.workspace();
    const Run run = Run::open(workspace, name);
    if (!run.plan().trains()) {
        throw InputError(fmt::format("run '{}' has trained no weights to average", name));
    }
    if (dataStanding(survey, run) == Standing::Changed) {
        throw InputError(fmt::format("the training data of run '{}' has changed since it was trained", name));
    }
    StoredWeights weights = readSelectedWeights(run);
    Settings& settings = weights.card.settings;
    settings = overlaid(settings, {{"device", "cpu"}, {"precision", "auto"}});
    const Network first(weights.card, loadBackbone(workspace, settings, survey.job()));
    std::string digest = weightsDigest(survey, run, weights.step);
    return {run, std::move(weights), first.weights(), readInputs(run).value_or(RunInputs()).start,
            std::move(digest)};
}

std::string rankKey(const Settings& settings) {
    return settingText(settings.at("model")) + ".lora_rank";
}

/// The first setting that they must share and do not; empty if there is none.
std::string differingKey(const Settings& one, const Settings& other) {
    const std::string ofModel = settingText(one.at("model")) + '.';
    for (const auto& [key, value] : one) {
        const bool mayDiffer = key == rankKey(one) || key.ends_with("dropout") || key.ends_with("model");
        const bool counts = key == "model" || key == "target" || key == "finetune.pairs" ||
                            key.starts_with("split.") || (key.starts_with(ofModel) && !mayDiffer);
        if (counts && other.contains(key) && other.at(key) != value) {
            return key;
        }
    }
    return {};
}

/// Networks that began apart have their units in other orders, and their mean is noise. A LoRA has no such
/// order, since only its product counts.
bool beganAlike(const Ingredient& one, const Ingredient& other) {
    const bool sharesRun = (!one.start.empty() && (one.start == other.start || one.start == other.digest)) ||
                           one.digest == other.start;
    return (sharesRun || one.start == other.start) &&
           std::ranges::all_of(one.firstWeights, [&](const auto& entry) {
               const auto& [name, tensor] = entry;
               return isLoraFactor(name) || (sharesRun && name.starts_with("captioner.")) ||
                      tensor.equal(other.firstWeights.at(name));
           });
}

void checkMatch(const Ingredient& one, const Ingredient& other) {
    const auto refuse = [&](const std::string& reason) {
        throw InputError(fmt::format("runs '{}' and '{}' cannot be averaged: {}", one.run.name(),
                                     other.run.name(), reason));
    };
    if (const std::string key = differingKey(one.settings(), other.settings()); !key.empty()) {
        refuse("they differ in " + key);
    }
    const RunPlan& plan = one.run.plan();
    if (plan.protocol != other.run.plan().protocol) {
        refuse("they have not seen the same of the target");
    }
    const ModelCard& card = one.weights.card;
    const ModelCard& theirs = other.weights.card;
    if (card.encoder != theirs.encoder || card.backbone != theirs.backbone ||
        plan.projection != other.run.plan().projection) {
        refuse("they read pictures through different models");
    }
    const bool hasOwnWords = card.backbone.empty() || plan.composes || plan.critics;
    if (card.subwords != theirs.subwords ||
        (hasOwnWords && card.vocabulary.words() != theirs.vocabulary.words())) {
        refuse("their vocabularies differ");
    }
    const auto isLike = [](const auto& own, const auto& its) {
        return own.first == its.first &&
               (isLoraFactor(own.first) || own.second.sizes() == its.second.sizes());
    };
    if (!std::ranges::equal(one.weights.tensors, other.weights.tensors, isLike)) {
        refuse("their networks have different layers");
    }
    if (!beganAlike(one, other)) {
        refuse("they began from different weights, so their mean would be noise. Start both from one run, or "
               "give them the same seed");
    }
}

/// The runs taken so far, as one.
struct Mixture {
    Settings settings;
    ModelCard card;
    NamedTensors weights;
    std::int64_t count = 0;
    std::int64_t rank = 0;
    std::set<std::string> sources;
    RunSplits splits;
    ImageIds trained;

    void add(const Workspace& workspace, const Ingredient& next) {
        weights = extendedMean(weights, count, next.weights.tensors);
        ++count;
        if (const auto own = next.settings().find(rankKey(settings)); own != next.settings().end()) {
            rank += std::get<std::int64_t>(own->second);
            settings[own->first] = rank;
        }
        std::ranges::copy(readOptions<ExperimentOptions>(next.settings()).sources,
                          std::inserter(sources, sources.end()));
        settings["sources"] = std::vector(sources.begin(), sources.end());
        splits.merge(next.run.splits());
        for (const auto& [domain, ids] : trainedImages(workspace, next.run)) {
            const std::vector<std::string> before = std::exchange(trained[domain], {});
            std::ranges::set_union(before, ids, std::back_inserter(trained[domain]));
        }
        for (const auto& [domain, given] : next.weights.card.seen) {
            card.seen[domain] = std::max(card.seen[domain], given);
        }
        for (const SourceShare& share : next.weights.card.shares) {
            if (!contains(card.shares, share.source, &SourceShare::source)) {
                card.shares.push_back(share);
            }
        }
        card.jointEncoder = card.jointEncoder.empty() ? next.weights.card.jointEncoder : card.jointEncoder;
    }
};

} // namespace

Run averageRuns(const Workspace& workspace, const std::vector<std::string>& runs, const std::string& name,
                const Job& job) {
    if (runs.size() < 2) {
        throw InputError(
            "name at least two runs to average. To average along one, train it with train.average");
    }
    checkRunNameIsFree(workspace, name);
    DataSurvey survey(workspace, job);
    const Ingredient first = ingredientOf(survey, runs.front());
    Mixture mixture{first.weights.card.settings, first.weights.card};
    mixture.add(workspace, first);
    while (mixture.count < std::ssize(runs)) {
        job.advance("Averaging", mixture.count, std::ssize(runs));
        const Ingredient next = ingredientOf(survey, runs[mixture.count]);
        checkMatch(first, next);
        mixture.add(workspace, next);
    }
    Settings& settings = mixture.settings;
    if (const std::string key = rankKey(settings); settings.contains(key)) {
        if (const double most = findSetting(allSettings(), key).range.value().high;
            static_cast<double>(mixture.rank) > most) {
            throw InputError(
                fmt::format("the runs' LoRA ranks add up to {}, and a run can have {}", mixture.rank, most));
        }
    }
    settings["from"] = first.settings().at("from"); // that run may have been renamed
    settings[averagedRunsKey] = runs;
    mixture.card.settings = settings;
    const Network network(std::move(mixture.card), loadBackbone(workspace, settings, job));
    network.restore(mixture.weights);
    RunInputs inputs = currentInputs(survey, settings);
    inputs.start = first.start;
    inputs.inherited = mixture.trained;

    Run run = Run::create(workspace, name, settings, mixture.splits, {.totalSteps = onlyStep}, {},
                          [&](const fs::path& folder) {
                              writeInputs(folder, inputs);
                              StoreGuard::keep(folder, first.run.plan(), StoreGuard::kept(first.run));
                          });
    const FileLock lock = FileLock::await(run.lockFile(), "", job);
    RunRecorder recorder(run, onlyStep);
    recorder.add({onlyStep, 0, "Averaging"});
    recorder.save(onlyStep, 0, network, {});
    return run;
}

} // namespace crosscap

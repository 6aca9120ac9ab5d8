#include "analysis/gap_transfer.h"

#include "evaluation/evaluation.h"
#include "features/features.h"
#include "training/experiment.h"

#include <algorithm>

namespace crosscap {
namespace {

/// Finished runs that were fine-tuned on `domain`, those that started from `run` first.
std::vector<Run> fineTunedRuns(const Workspace& workspace, const Run& run, const std::string& domain,
                               std::vector<std::string>& notes) {
    std::vector<Run> found;
    for (const std::string& name : runNames(workspace)) {
        try {
            Run other = Run::open(workspace, name);
            const auto is = [&](const std::string& key, const std::string& value) {
                return other.settings().contains(key) && settingText(other.settings().at(key)) == value;
            };
            if (name != run.name() && other.plan().protocol == Protocol::UpperBound && is("target", domain) &&
                other.status().state == RunState::Finished) {
                const auto place = is("from", run.name()) ? found.begin() : found.end();
                found.insert(place, std::move(other));
            }
        } catch (const InputError& error) {
            notes.push_back("The run " + name + " cannot be read: " + error.what());
        }
    }
    return found;
}

TransferScores scoresOn(const Workspace& workspace, const Run& run, const std::string& domain,
                        std::vector<std::string>& notes, const Job& job) {
    DataSurvey survey(workspace, job);
    const Evaluation own = findOrEvaluate(survey, run, {.domain = domain});
    const Interval interval = own.intervals.at(ciderKey);
    TransferScores scores{own.images.size(), own.scores.at(ciderKey), interval.low, interval.high};
    if (own.controls.constant) {
        scores.constant = own.controls.constant->scores.at(ciderKey);
        scores.constantCaption = own.controls.constantCaption;
    }
    for (const Run& tuned : fineTunedRuns(workspace, run, domain, notes)) {
        const Evaluation other = findOrEvaluate(survey, tuned, {.domain = domain});
        if (std::ranges::equal(own.images, other.images, {}, &EvaluatedImage::id, &EvaluatedImage::id)) {
            scores.fineTuned = other.scores.at(ciderKey);
            scores.fineTunedRun = tuned.name();
            break;
        }
        notes.push_back("The fine-tuned run " + tuned.name() + " has other test images, so it is left out.");
    }
    return scores;
}

} // namespace

std::optional<double> TransferScores::position() const {
    if (!constant || !fineTuned || *fineTuned <= *constant) {
        return std::nullopt;
    }
    return (run - *constant) / (*fineTuned - *constant);
}

Transfer assessTransfer(const Workspace& workspace, const Run& run, const std::string& domain,
                        const Job& job) {
    const auto experiment = readOptions<ExperimentOptions>(run.settings());
    Transfer result{run.name(), domain.empty() ? experiment.target : domain, experiment.sources};
    const auto data = workspace.domain(result.domain, job);
    if (contains(result.sources, result.domain)) {
        result.notes.push_back(result.domain + " is a source of this run, so this is no transfer.");
    }

    WordTally words;
    for (const std::string& text : textsOf(*data)) {
        job.throwIfStopped();
        for (const std::string& word : tokenize(text)) {
            words.add(word);
        }
    }
    if (words.total > 0 && run.plan().isExperiment()) {
        if (const auto vocabulary = openCaptionSource(workspace, {run.name()}, job)->vocabulary();
            !vocabulary) {
            result.notes.emplace_back("This run spells its words, so none is outside its vocabulary.");
        } else {
            result.coverage = wordCoverage(words, *vocabulary);
        }
    }
    if (std::ranges::any_of(data->items, [&](const Item& item) {
            return !item.captions.empty() && (!item.file.empty() || data->regions);
        })) {
        result.scores = scoresOn(workspace, run, result.domain, result.notes, job);
    } else {
        result.notes.push_back(result.domain + " has no captioned images, so there is no score.");
    }
    return result;
}

ImageScores imageScores(const Workspace& workspace, const Run& run, const Job& job) {
    ImageScores scores;
    const auto add = [&](const Evaluation& evaluation) {
        for (std::size_t image = 0; image < evaluation.images.size(); ++image) {
            if (const Scores ofImage = evaluation.sheet.ofImage(image); ofImage.contains(ciderKey)) {
                scores[evaluation.domain].emplace(evaluation.images[image].id, ofImage.at(ciderKey));
            }
        }
    };
    DataSurvey survey(workspace, job);
    add(findOrEvaluate(survey, run, {}));
    for (const std::string& domain : workspace.domainNames()) {
        for (const auto split : {EvaluatedSplit::Test, EvaluatedSplit::Val, EvaluatedSplit::All}) {
            if (const auto stored = findEvaluation(survey, run, {.domain = domain, .split = split})) {
                add(*stored);
            }
        }
    }
    return scores;
}

} // namespace crosscap

#include "evaluation/evaluation.h"

#include "evaluation/adaptation.h"
#include "evaluation/evaluation_import.h"
#include "evaluation/evaluation_store.h"
#include "evaluation/image_text.h"
#include "evaluation/scored_images.h"
#include "inference/drafts.h"
#include "inference/server_run.h"
#include "scoring/coco_files.h"
#include "support/strings.h"
#include "text/segmenter.h"
#include "training/experiment.h"
#include "training/pretrained_models.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <unordered_set>

namespace crosscap {
namespace {

using Indices = std::vector<std::size_t>;

const std::vector<std::string> splitNames{"val", "test", "all"};

/// A run's model, its server, or the captions that were imported in its place.
class CaptionSource {
public:
    CaptionSource(const Workspace& workspace, const Run& run, const EvaluationRequest& request,
                  Evaluation& result, const Job& job)
        : workspace_(workspace), run_(run) {
        result.run = run.name();
        result.oneReference = request.scoring.oneReference;
        result.decoding = request.overrides;
        result.decoding.erase("device");
        const RunStatus status = run.status();
        if (status.state == RunState::Imported) {
            if (request.step || !result.decoding.empty()) {
                throw InputError("run '" + run.name() +
                                 "' is imported captions, so it has no checkpoint or decoder");
            }
            imported_ = importedCaptions(run);
            return;
        }
        if (status.state == RunState::Server) {
            server_.emplace(workspace, WriterChoice{run.name(), request.step, result.decoding}, job);
            pretrained_ = pretrainedModelsOf(workspace, run);
            result.pretrained = pretrained_.names;
            return;
        }
        model_.emplace(workspace, run, request.step, request.overrides, job);
        result.step = model_->step();
        result.decoder =
            retrieves(run.settings()) ? "" : settingText(model_->settings().at("decode.decoder"));
        pretrained_ = pretrainedModelsOf(workspace, run);
        result.pretrained = pretrained_.names;
        result.upperBound = protocolOf(run) == Protocol::UpperBound;
        if (result.upperBound) {
            result.notes.emplace_back("An upper bound: this run trained on true pairs of its target.");
        }
        if (status.state != RunState::Finished) {
            result.notes.push_back(fmt::format("The run had not finished: this is step {} of {}.",
                                               model_->step(), status.totalSteps));
        }
    }

    std::vector<std::optional<GeneratedCaption>> caption(const Domain& domain, const Indices& images,
                                                         const Job& job) {
        if (model_) {
            return model_->caption(domain, images, job);
        }
        std::vector<std::optional<GeneratedCaption>> captions(images.size());
        if (server_) {
            const Drafts replies = completeDrafts(*server_, serverReplies(run_), domain, images, {}, job);
            for (std::size_t place = 0; place < images.size(); ++place) {
                if (const std::optional<Draft>& reply = replies[images[place]];
                    reply && reply->flaw == Flaw::NoAnswer) {
                    spdlog::warn("{}: {}", domain.items[images[place]].image, whyNoCaption(reply));
                } else if (reply) {
                    captions[place] = GeneratedCaption{.text = reply->text, .flaw = reply->flaw};
                }
            }
            return captions;
        }
        if (std::ranges::count(workspace_.domainNames(), domain.name) == 0 ||
            workspace_.originOf(domain.name) != workspace_.originOf(normalizedRequest(run_, {}).domain)) {
            return captions;
        }
        for (std::size_t place = 0; place < images.size(); ++place) {
            if (const auto found = imported_.find(domain.items[images[place]].id); found != imported_.end()) {
                captions[place] = GeneratedCaption{.text = found->second, .flaw = flawIn(found->second)};
            }
        }
        return captions;
    }

    /// Nothing for imported captions.
    std::optional<std::size_t> mostWords() const {
        return model_ ? std::optional<std::size_t>(readOptions<DecodeOptions>(model_->settings()).maxWords)
                      : std::nullopt;
    }

    bool restsOn(const JointSpace& space) const {
        return pretrained_.imageEncoder.starts_with(space.identity()) ||
               std::ranges::count(pretrained_.names, space.encoder()) > 0;
    }

    /// Why an image may get no caption.
    std::string excuse() const {
        return model_    ? "as unreadable"
               : server_ ? "for getting no answer from the server"
                         : "for having no imported caption";
    }

    std::vector<std::string>
    wordsOutsideVocabulary(const std::vector<std::vector<Tokens>>& references) const {
        if (!model_ || model_->saysAnyWord()) {
            return {};
        }
        const std::vector<std::string> vocabulary = model_->vocabulary();
        const std::unordered_set<std::string_view> known(vocabulary.begin(), vocabulary.end());
        std::set<std::string_view> outside;
        for (const std::string& word : references | std::views::join | std::views::join) {
            if (!known.contains(word)) {
                outside.insert(word);
            }
        }
        return {outside.begin(), outside.end()};
    }

private:
    const Workspace& workspace_;
    const Run& run_;
    std::optional<TrainedCaptioner> model_;
    std::optional<CaptionWriter> server_;
    PretrainedModels pretrained_;
    std::map<std::string, std::string> imported_;
};

struct TrainingText {
    std::vector<std::string> ofDomain; ///< from which the constant caption is chosen
    std::vector<Tokens> seen;          ///< by the run
};

/// `pictures` has the item of each of the result's images.
void scoreImages(Evaluation& result, const CaptionSource& source, const ScoringPlan& plan,
                 const Domain& pictures, const TrainingText& training, const Job& job) {
    std::vector<std::string> captionTexts;
    std::vector<std::vector<std::string>> referenceTexts;
    for (const EvaluatedImage& image : result.images) {
        captionTexts.push_back(image.caption.text);
        referenceTexts.push_back(image.references);
    }
    const std::vector<Tokens> captions = tokenizeAll(captionTexts);
    const std::vector<std::vector<Tokens>> references = tokenizeAll(referenceTexts);
    result.wordsOutsideVocabulary = source.wordsOutsideVocabulary(references);
    if (const std::optional<CriticShares> shares = criticShares(result)) {
        result.notes.push_back(
            fmt::format("The critics decided {:.1f}% of the words, and overruled the captioner in {:.1f}%.",
                        100 * shares->decided, 100 * shares->overruled));
    }
    for (const auto& [flaw, count] : result.flaws()) {
        const std::optional<std::size_t> limit = source.mostWords();
        result.notes.push_back(
            flaw == Flaw::CutOff && limit
                ? fmt::format("{} of the captions were cut off at {} words (decode.max_words).", count,
                              *limit)
                : fmt::format("For {} of the images the answer {}, and is scored as it is.", count,
                              flawText(flaw)));
    }
    result.diversity = measureDiversity(captions, training.seen);
    std::ranges::copy(plan.notes, std::back_inserter(result.notes));
    if (plan.options.metrics.empty() || captions.empty()) {
        return;
    }
    result.sheet = ScoreSheet(captions.size());
    if (plan.options.metrics != std::set{Metric::ImageText}) {
        if (std::ranges::any_of(referenceTexts | std::views::join, needsSegmenting)) {
            result.notes.emplace_back(segmentingNote);
        }
        const CaptionScorer scorer(references, plan.options, job);
        std::ranges::move(scorer.notes(), std::back_inserter(result.notes));
        result.sheet = scorer.score(captions, job);
        result.controls =
            measureControls(scorer, captions, result.sheet, tokenizeAll(training.ofDomain), job);
    }
    if (plan.space) {
        const ImageTextScorer scorer(*plan.space, pictures, plan.options.oneReference, job);
        result.sheet.pool(scorer.score(captionTexts));
        scorer.addControls(result.controls, captionTexts, training.ofDomain);
        result.scoringEncoder = plan.space->encoder();
        result.usesScoringEncoder = source.restsOn(*plan.space);
        if (result.usesScoringEncoder) {
            result.notes.emplace_back(ownEncoderCaveat);
        }
        result.notes.push_back(scorer.note());
    }
    result.scores = result.sheet.corpus();
    result.intervals = bootstrapIntervals({&result.sheet, 1}, job);
}

/// Carries one evaluation through its steps.
class Evaluator {
public:
    Evaluator(DataSurvey& survey, const Run& run, const EvaluationRequest& request)
        : survey_(survey), run_(run), request_(normalizedRequest(run, request)), job_(survey.job()),
          chosen_(chooseImages(survey, run, request_)) {
        result_.folder = evaluationFolder(run, request_);
        result_.domain = request_.domain;
        result_.synthetic = chosen_.domain->synthetic;
        result_.split = request_.split;
        result_.inputs = chosen_.inputs;
        result_.imageNotes = chosen_.notes;
    }

    Evaluation finish() && {
        CaptionSource source(survey_.workspace(), run_, request_, result_, survey_.job());
        keepCaptioned(source);
        result_.notes.insert(result_.notes.begin(), result_.imageNotes.begin(), result_.imageNotes.end());
        scoreImages(result_, source, chosen_.scoring, pictures_,
                    {chosen_.controlSentences, sentencesSeenInTraining()}, job_);
        if (!result_.controls.constant) {
            result_.notes.emplace_back(
                "There is no constant-caption control, since the domain has no training sentences.");
        }
        noteExposure(survey_, run_, result_);
        keepImportedSpice();
        writeCocoFiles();
        writeEvaluation(result_);
        return std::move(result_);
    }

private:
    void keepCaptioned(CaptionSource& source) {
        const Indices& images = chosen_.items;
        std::vector<std::optional<GeneratedCaption>> captions = source.caption(*chosen_.domain, images, job_);
        std::vector<std::string> missing;
        for (std::size_t place = 0; place < images.size(); ++place) {
            const Item& item = chosen_.domain->items[images[place]];
            if (captions[place]) {
                result_.images.push_back({item.id, std::move(*captions[place]), item.captions});
                pictures_.items.push_back(item);
            } else {
                missing.push_back(item.id);
            }
        }
        if (result_.images.empty()) {
            throw InputError(fmt::format("every image of the split '{}' of '{}' was left out, {}",
                                         splitName(request_.split), request_.domain, source.excuse()));
        }
        noteLeftOut(result_.imageNotes, missing, source.excuse());
    }

    /// None if a source can no longer be read: that should not stop the evaluation.
    std::vector<Tokens> sentencesSeenInTraining() {
        std::vector<Tokens> seen;
        try {
            for (const std::string& name : trainedDomains(run_.settings())) {
                job_.advance("Reading the training sentences of " + name, 0, 0);
                std::ranges::move(tokenizeAll(trainingSentences(run_, *survey_.domain(name))),
                                  std::back_inserter(seen));
            }
        } catch (const InputError& error) {
            result_.notes.push_back(
                fmt::format("The share copied from training is unknown: {}.", error.what()));
            return {};
        }
        return seen;
    }

    /// Official SPICE values took the user a run of another tool, and hold as long as the text is the same.
    void keepImportedSpice() {
        const std::optional<Evaluation> earlier = readEvaluation(run_, result_.folder);
        if (!earlier || !earlier->scores.contains(officialSpiceKey)) {
            return;
        }
        const auto text = [](const EvaluatedImage& image) {
            return std::tie(image.id, image.caption.text, image.references);
        };
        if (std::ranges::equal(earlier->images, result_.images, {}, text, text)) {
            copyOfficialSpice(*earlier, result_);
        } else {
            result_.notes.emplace_back(
                "The SPICE values imported earlier were for other captions, and are dropped.");
        }
    }

    void writeCocoFiles() const {
        // The official tools sort ids, which fails on a mix of numbers and text.
        const bool numeric = std::ranges::all_of(result_.images, [](const EvaluatedImage& image) {
            const std::optional<std::int64_t> number = parseInteger(image.id);
            return number && std::to_string(*number) == image.id;
        });
        std::vector<CaptionRecord> results;
        std::vector<CaptionRecord> references;
        for (std::size_t place = 0; place < result_.images.size(); ++place) {
            const EvaluatedImage& image = result_.images[place];
            results.push_back({image.id, numeric, pictures_.items[place].image, {image.caption.text}});
            references.push_back({image.id, numeric, pictures_.items[place].image, image.references});
        }
        writeResults(result_.resultsFile(), results);
        writeReferences(result_.referencesFile(), references);
    }

    DataSurvey& survey_;
    const Run& run_;
    EvaluationRequest request_;
    const Job& job_;
    ScoredImages chosen_;
    Domain pictures_{.name = request_.domain}; ///< those that got a caption
    Evaluation result_;
};

} // namespace

std::map<Flaw, std::size_t> Evaluation::flaws() const {
    std::map<Flaw, std::size_t> counts;
    for (const EvaluatedImage& image : images) {
        if (image.caption.flaw) {
            ++counts[*image.caption.flaw];
        }
    }
    return counts;
}

std::vector<std::string> Evaluation::flags() const {
    std::vector<std::string> flags = controlFlags(scores, controls);
    if (gave == TargetGave::References) {
        flags.emplace_back("The run trained on text that holds the references it is scored against.");
    }
    return flags;
}

std::string splitName(EvaluatedSplit split) {
    return splitNames.at(static_cast<std::size_t>(split));
}

EvaluatedSplit parseSplit(const std::string& name) {
    const auto found = std::ranges::find(splitNames, name);
    if (found == splitNames.end()) {
        throw InputError("'" + name + "' is not a split that can be scored: choose val, test or all");
    }
    return static_cast<EvaluatedSplit>(found - splitNames.begin());
}

Evaluation evaluate(const Workspace& workspace, const Run& run, const EvaluationRequest& request,
                    const Job& job) {
    DataSurvey survey(workspace, job);
    return evaluate(survey, run, request);
}

Evaluation evaluate(DataSurvey& survey, const Run& run, const EvaluationRequest& request) {
    return Evaluator(survey, run, request).finish();
}

Evaluation evaluateImages(const Workspace& workspace, const Run& run, const std::vector<DomainImage>& images,
                          const EvaluationRequest& request, const Job& job) {
    Evaluation result;
    CaptionSource source(workspace, run, request, result, job);
    DataSurvey survey(workspace, job);
    const auto withReferences = std::ranges::count_if(
        images, [](const DomainImage& image) { return !image.item().captions.empty(); });
    const ScoringPlan plan = withReferences == 0 || withReferences == std::ssize(images)
                                 ? planScoring(survey, request, withReferences > 0)
                                 : ScoringPlan{{.metrics = {}}};
    const bool scored = !plan.options.metrics.empty();
    Domain pictures{.name = "the chosen images"};
    std::vector<std::string> missing;
    std::vector<std::string> trained;
    for (auto first = images.begin(); first != images.end();) {
        const Domain& domain = *first->domain;
        const auto last = std::find_if(
            first, images.end(), [&](const DomainImage& image) { return image.domain.get() != &domain; });
        Indices indices(last - first);
        std::transform(first, last, indices.begin(), [](const DomainImage& image) { return image.index; });
        result.synthetic = result.synthetic || domain.synthetic;
        const std::vector<bool> seen =
            scored ? findTrainedOn(survey, run, domain, indices).images : std::vector<bool>(indices.size());
        std::vector<std::optional<GeneratedCaption>> captions = source.caption(domain, indices, job);
        for (std::size_t place = 0; place < captions.size(); ++place, ++first) {
            std::optional<GeneratedCaption>& caption = captions[place];
            if (!caption) {
                missing.push_back(first->item().id);
                continue;
            }
            (seen[place] ? result.unscored : result.images)
                .push_back({first->key(), std::move(*caption), first->item().captions});
            if (seen[place]) {
                trained.push_back(first->item().id);
            } else {
                pictures.items.push_back(first->item());
            }
        }
    }
    noteLeftOut(result.notes, missing, source.excuse());
    if (!trained.empty()) {
        result.notes.push_back("Not scored, as pictures that were trained on: " + describeImages(trained) +
                               '.');
    }
    scoreImages(result, source, plan, pictures, {}, job);
    return result;
}

Evaluation findOrEvaluate(DataSurvey& survey, const Run& run, const EvaluationRequest& request) {
    std::optional<Evaluation> stored = findEvaluation(survey, run, request);
    return stored ? std::move(*stored) : evaluate(survey, run, request);
}

} // namespace crosscap

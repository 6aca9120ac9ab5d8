#include "cli/score_text.h"
#include "cli/scoring_arguments.h"
#include "cli/terminal.h"
#include "scoring/coco_files.h"
#include "scoring/markers.h"
#include "scoring/score_json.h"
#include "text/segmenter.h"

#include <spdlog/spdlog.h>

#include <ranges>

namespace crosscap::cli {
namespace {

class ScoreCommand : public Command {
public:
    std::vector<Argument> arguments() override {
        std::vector<Argument> list{
            {"--references", &referenceOptions_.path, "A COCO captions file, or any other that inspect reads",
             true},
            {"--results", &results_, "A COCO results file", true},
            {"--image-column", &referenceOptions_.imageColumn, "The references' image column"},
            {"--caption-column", &referenceOptions_.captionColumn, "The references' caption column"},
            {"--keep-flagged", &referenceOptions_.keepFlagged,
             "Keep VizWiz's precanned and rejected captions"},
            {"--encoding", &referenceOptions_.encoding, "Of both files, if they are not UTF-8"},
            {"--per-image", &perImage_, "Also give each image's scores"},
            {"--intervals", &intervals_, "Also give 95% bootstrap intervals"}};
        scoring_.addTo(list);
        return list;
    }

    Output run(const Context& context) override {
        const ScoringOptions options = scoring_.options();
        std::vector<std::string> warnings;
        std::vector<CaptionRecord> results =
            readResults({.path = results_, .encoding = referenceOptions_.encoding}, warnings);
        removeMarkers(results, warnings);
        const auto references =
            referencesFor(results, results_, readReferences(referenceOptions_, warnings), warnings);
        if (std::ranges::any_of(references | std::views::join, needsSegmenting)) {
            warnings.emplace_back(segmentingNote);
        }
        std::vector<std::string> texts;
        texts.reserve(results.size());
        for (const CaptionRecord& result : results) {
            texts.push_back(result.captions.front());
        }
        const std::vector<Tokens> captions = tokenizeAll(texts);
        const CaptionScorer scorer(tokenizeAll(references), options, context.job);
        const ScoreSheet sheet = scorer.score(captions, context.job);

        noteEmptyCaptions(results, captions, warnings);
        std::ranges::move(scorer.notes(), std::back_inserter(warnings));
        for (const std::string& warning : warnings) {
            spdlog::warn("{}", warning);
        }
        Output output = corpusOutput(sheet, options, context.job);
        output.json["warnings"] = warnings;
        output.text += '\n' + diversityLine(measureDiversity(captions, {}), captions.size());
        if (perImage_) {
            addImages(output, results, sheet);
        }
        return output;
    }

private:
    static void noteEmptyCaptions(const std::vector<CaptionRecord>& results,
                                  const std::vector<Tokens>& captions, std::vector<std::string>& warnings) {
        std::vector<std::string> empty;
        for (std::size_t image = 0; image < results.size(); ++image) {
            if (captions[image].empty()) {
                empty.push_back(results[image].id);
            }
        }
        if (!empty.empty()) {
            warnings.push_back("Empty captions score zero: " + describeImages(empty) + '.');
        }
    }

    Output corpusOutput(const ScoreSheet& sheet, const ScoringOptions& options, const Job& job) const {
        const Scores corpus = sheet.corpus();
        const Intervals intervals = intervals_ ? bootstrapIntervals({&sheet, 1}, job) : Intervals();
        Output output{
            {{"corpus", corpus}, {"images", sheet.size()}, {"one_reference", options.oneReference}}};
        std::vector<std::vector<std::string>> rows;
        if (intervals_) {
            rows.push_back({"", " score", "    95% interval"});
            output.json["intervals"] = intervalsToJson(intervals);
        }
        for (const std::string& key : orderedKeys(corpus)) {
            rows.push_back({scoreTitle(key), scoreText(corpus, key), intervalText(intervals, key)});
        }
        output.text = scaleLine(options.oneReference) + textTable(rows);
        return output;
    }

    static void addImages(Output& output, const std::vector<CaptionRecord>& results,
                          const ScoreSheet& sheet) {
        std::vector<std::string> keys = orderedKeys(sheet.corpus());
        std::erase_if(keys, isBreakdown);
        std::vector<std::vector<std::string>> rows{{"image"}};
        std::ranges::transform(keys, std::back_inserter(rows.front()), scoreTitle);
        Json& images = output.json["images"] = Json::array();
        for (std::size_t image = 0; image < results.size(); ++image) {
            const Scores scores = sheet.ofImage(image);
            images.emplace_back(scores)["image_id"] = results[image].idAsJson();
            rows.push_back({results[image].id});
            for (const std::string& key : keys) {
                rows.back().push_back(scoreText(scores, key));
            }
        }
        output.text += '\n' + textTable(rows);
    }

    DataSource referenceOptions_;
    fs::path results_;
    bool perImage_ = false;
    bool intervals_ = false;
    ScoringArguments scoring_;
};

const bool scoreRegistered =
    registerCommand<ScoreCommand>("score", "Score a COCO results file as coco-caption does");

} // namespace
} // namespace crosscap::cli

#include "cli/score_text.h"
#include "cli/scoring_arguments.h"
#include "cli/terminal.h"
#include "data/reading/listing.h"
#include "data/reading/names.h"
#include "evaluation/image_text.h"
#include "scoring/coco_files.h"
#include "scoring/markers.h"
#include "scoring/score_json.h"
#include "text/segmenter.h"
#include "training/experiment.h"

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
            {"--results", &results_.path, "A COCO results file", true},
            {"--image-column", &referenceOptions_.imageColumn, "The references' image column"},
            {"--caption-column", &referenceOptions_.captionColumn, "The references' caption column"},
            {"--results-image-column", &results_.imageColumn, "The results' image column"},
            {"--results-caption-column", &results_.captionColumn, "The results' caption column"},
            {"--keep-flagged", &referenceOptions_.keepFlagged,
             "Keep VizWiz's precanned and rejected captions"},
            {"--encoding", &referenceOptions_.encoding, "Of both files, if they are not UTF-8"},
            {"--images", &images_, "The folder of the pictures, which image-text needs"},
            {"--per-image", &perImage_, "Also give each image's scores"},
            {"--intervals", &intervals_, "Also give 95% bootstrap intervals"}};
        scoring_.addTo(list);
        return list;
    }

    Output run(const Context& context) override {
        const ScoringOptions options = scoring_.options();
        std::vector<std::string> warnings;
        results_.encoding = referenceOptions_.encoding;
        std::vector<CaptionRecord> results = readResults(results_, warnings);
        removeMarkers(results, warnings);
        const std::vector<CaptionRecord> matched =
            referencesFor(results, results_.path, readReferences(referenceOptions_, warnings), warnings);
        const std::vector<std::vector<std::string>> references = captionsOf(matched);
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
        ScoreSheet sheet = scorer.score(captions, context.job);
        Output ofPictures;
        if (options.metrics.contains(Metric::ImageText)) {
            ofPictures = addImageText(sheet, matched, texts, options, context);
        }

        noteEmptyCaptions(results, captions, warnings);
        std::ranges::move(scorer.notes(), std::back_inserter(warnings));
        for (const std::string& warning : warnings) {
            spdlog::warn("{}", warning);
        }
        Output output = corpusOutput(sheet, options, context.job);
        output.json["warnings"] = warnings;
        output.json.update(ofPictures.json);
        output.text += ofPictures.text;
        output.text += '\n' + diversityLine(measureDiversity(captions, {}), captions.size());
        if (perImage_) {
            addImages(output, results, sheet);
        }
        return output;
    }

private:
    Domain picturesOf(const std::vector<CaptionRecord>& references, const Job& job) const {
        if (!fs::is_directory(images_)) {
            throw InputError("image-text needs the folder of the pictures: give it with --images");
        }
        Listing listing;
        listing.addAll(fs::absolute(images_), job);
        NameIndex index;
        std::ranges::for_each(listing.images, [&](const std::string& path) { index.add(path); });
        Domain pictures{.name = "the scored images"};
        for (const CaptionRecord& record : references) {
            const std::string name = record.fileName.empty() ? record.id : record.fileName;
            const std::vector<std::size_t> found = index.find(cleanPath(name)).indices;
            if (found.size() != 1) {
                throw InputError(images_,
                                 (found.empty() ? "has no picture " : "has several pictures that could be ") +
                                     name);
            }
            pictures.items.push_back({record.id, name, index.path(found.front()), record.captions});
        }
        return pictures;
    }

    /// Returns what the output says of it besides its values. A workspace lends its encoder and its cache.
    Output addImageText(ScoreSheet& sheet, const std::vector<CaptionRecord>& references,
                        const std::vector<std::string>& captions, const ScoringOptions& options,
                        const Context& context) const {
        const Domain pictures = picturesOf(references, context.job);
        EncoderOptions encoders;
        fs::path cacheFolder = userCacheFolder();
        if (fs::exists(context.workspaceFolder / "crosscap.toml")) {
            const Workspace workspace = Workspace::open(context.workspaceFolder);
            encoders = workspaceEncoders(workspace, {{"encoder.view", "model"}});
            cacheFolder = workspace.cacheFolder();
        }
        if (!options.encoder.empty()) {
            encoders.image = checkedJointEncoder(options.encoder, cacheFolder.parent_path(), context.job);
        }
        JointSpace space(encoders, cacheFolder, context.job);
        const ImageTextScorer scorer(space, pictures, options.oneReference, context.job);
        sheet.pool(scorer.score(captions));
        return {{{"image_text", {{"encoder", space.encoder()}}}}, scorer.note() + '\n'};
    }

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
    DataSource results_;
    fs::path images_;
    bool perImage_ = false;
    bool intervals_ = false;
    ScoringArguments scoring_;
};

const bool scoreRegistered =
    registerCommand<ScoreCommand>("score", "Score a COCO results file as coco-caption does");

} // namespace
} // namespace crosscap::cli

// The commands that write, review and save captions.
#include "cli/command.h"
#include "cli/experiment_arguments.h"
#include "cli/terminal.h"
#include "inference/server_run.h"
#include "review/captioning.h"
#include "review/fine_tuning.h"
#include "review/review.h"
#include "review/review_order.h"
#include "support/rollback.h"
#include "support/strings.h"
#include "training/experiment.h"
#include "training/training.h"
#include "workspace/workspace_file.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

namespace crosscap::cli {
namespace {

void addSaveArguments(std::vector<Argument>& arguments, SaveChoice& choice) {
    arguments.insert(
        arguments.end(),
        {{"-o,--output", &choice.file, "Save them as .csv, .jsonl (Hugging Face) or .json (COCO)"},
         {"--beside", &choice.beside, "Save them as NAME.txt beside each picture"},
         {"--overwrite", &choice.overwrite, "Replace what is there"}});
}

void addWarnings(Output& output, const std::vector<std::string>& warnings) {
    output.json["warnings"] = Json::array();
    std::set<std::string_view> seen;
    for (const std::string& warning : warnings) {
        if (seen.insert(warning).second) {
            output.json["warnings"].push_back(warning);
            spdlog::warn("{}", warning);
        }
    }
}

class CaptionImages : public Command {
public:
    std::vector<Argument> arguments() override {
        std::vector<Argument> list{
            {"RUN", &first_, "The run's name; left out with --pretrained or --server"},
            {"IMAGE_OR_FOLDER", &paths_, "Pictures, or folders of them"},
            {"--pretrained", &pretrained_, "Use the pretrained vlm, which needs no run and no workspace"},
            {"--server", &flags_["server.url"], "Use the chat server at this address, likewise"},
            {"--decoder", &flags_["decode.decoder"], "How words are chosen (default: as the run says)"},
            {"--step", &step_, "The checkpoint (default: the selected one)"},
            {"--device", &flags_["device"], "cpu, cuda or cuda:N"},
            {"--set", &assignments_, "A decoding setting, vlm.prompt, or one of the server, as KEY=VALUE"}};
        addSaveArguments(list, save_);
        return list;
    }

    Output run(const Context& context) override {
        WriterChoice writer{.step = step_, .settings = captioningSettings(assignments_, flags_)};
        const bool served = !flags_.at("server.url").empty();
        const bool hasRun = !pretrained_ && !served;
        if (pretrained_ && writer.settings.contains("server.url")) {
            throw InputError("give --pretrained or --server, not both");
        }
        std::vector<fs::path> paths(paths_.begin(), paths_.end());
        if (hasRun) {
            writer.run = first_;
        } else if (!first_.empty()) {
            paths.insert(paths.begin(), first_);
        }
        if (paths.empty() || first_.empty()) {
            throw InputError("name a run, or give --pretrained, and then the pictures (see --help)");
        }
        const bool inWorkspace = hasRun || context.workspaceFolder != "." || fs::exists(WorkspaceFile::name);
        const std::optional<Workspace> workspace =
            inWorkspace ? std::optional(Workspace::open(context.workspaceFolder)) : std::nullopt;
        if (hasRun) {
            Run::open(*workspace, writer.run);
        }
        const Captioning result = captionPictures(workspace, writer, paths, save_, context.job);

        Output output{{{"captions", Json::array()}, {"skipped", result.skipped + result.unread}}};
        for (const ListedCaption& caption : result.written.captions) {
            const std::string& image = result.written.itemOf(caption).image;
            output.json["captions"].push_back({{"image", image}, {"caption", caption.text}});
            output.text += fmt::format("{}\t{}\n", image, caption.text);
        }
        if (result.skipped > 0) {
            spdlog::info(
                "{} pictures have saved captions already, and were skipped; --overwrite replaces those",
                result.skipped);
        }
        addWarnings(output, result.warnings);
        return output;
    }

private:
    std::string first_;
    std::vector<std::string> paths_;
    bool pretrained_ = false;
    std::map<std::string, std::string> flags_;
    std::optional<std::int64_t> step_;
    std::vector<std::string> assignments_;
    SaveChoice save_;
};

template <class Enum>
Enum chosenAmong(const std::vector<std::string>& names, const std::string& name, const char* flag) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw InputError(fmt::format("{} is \"{}\"; it must be one of {}", flag, name, joined(names, ", ")));
    }
    return static_cast<Enum>(found - names.begin());
}

class ReviewCaptions : public Command {
public:
    std::vector<Argument> arguments() override {
        std::vector<Argument> list{
            {"NAME", &name_, "A review, a domain or a folder of pictures (default: list the reviews)"},
            {"--order", &order_, "name, unsure, mismatch or varied"},
            {"--only", &only_, "all, unreviewed, reviewed, edited or doubtful"},
            {"--top", &top_, "Only so many of the first"},
            {"--fine-tune", &fineTune_, "Make the reviewed captions a domain, and train on it"}};
        addSaveArguments(list, save_);
        return list;
    }

    Output run(const Context& context) override {
        const auto order = chosenAmong<ReviewOrder>(reviewOrderNames, order_, "--order");
        const auto only =
            chosenAmong<Only>({"all", "unreviewed", "reviewed", "edited", "doubtful"}, only_, "--only");
        if (top_ && *top_ < 1) {
            throw InputError("--top must be 1 or more");
        }
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        if (name_.empty()) {
            const std::vector<std::string> names = reviewNames(workspace);
            return {{{"reviews", names}},
                    names.empty() ? "There are no reviews yet.\n" : joined(names, "\n") + '\n'};
        }
        Review review(workspace, reviewMeant(workspace), context.job);
        const CaptionList list = review.list();
        Ranking ranking = rankCaptions(workspace, list, order, context.job);
        std::erase_if(ranking.places,
                      [&](std::size_t place) { return !isAmong(list.captions[place], only); });
        ranking.places.resize(
            std::min<std::size_t>(ranking.places.size(), top_.value_or(ranking.places.size())));

        Output output = listing(review, list, ranking);
        std::vector<std::string> warnings = warningsOn(review, list);
        if (save_.beside || !save_.file.empty()) {
            SaveReport report = saveCaptions(list, ranking.places, save_, context.job);
            review.noteSavedBeside(list, report.beside);
            std::ranges::move(report.warnings, std::back_inserter(warnings));
            std::ranges::move(report.notes, std::back_inserter(warnings));
            if (report.kept > 0) {
                warnings.push_back(fmt::format(
                    "{} files hold other text, and were kept; --overwrite replaces them", report.kept));
            }
            output.json["saved"] = report.captions;
            output.text = fmt::format("Saved {} captions.\n", report.captions);
        }
        addWarnings(output, warnings);
        if (fineTune_) {
            const FineTuning tuning = prepareFineTuning(workspace, review.name(), list, context.job);
            Rollback rollback;
            rollback.add([&] { discardFineTuning(workspace, tuning.chosen); });
            if (!train(workspace, tuning.run, tuning.chosen, context.job).finished) {
                throw std::runtime_error(
                    fmt::format("run '{}' was stopped; the resume command goes on with it", tuning.run));
            }
            rollback.dismiss();
            output.json.update({{"domain", tuning.domain}, {"run", tuning.run}});
            output.text = fmt::format("Run '{}' is fine-tuned on the domain '{}', of {} pictures.\n",
                                      tuning.run, tuning.domain, tuning.pictures);
        }
        return output;
    }

private:
    std::string reviewMeant(const Workspace& workspace) const {
        if (std::ranges::count(reviewNames(workspace), name_) > 0) {
            return name_;
        }
        if (std::ranges::count(workspace.domainNames(), name_) > 0) {
            return reviewOfDomain(workspace, name_);
        }
        return fs::is_directory(name_) ? reviewOfPictures(workspace, {name_}) : name_;
    }

    /// The corrections that are in doubt for an entry.
    static std::vector<std::string> suggestionsFor(const Review& review, std::size_t entry) {
        std::vector<std::string> texts;
        for (const Candidate& candidate : review.candidates(entry)) {
            if (candidate.kind == Candidate::Kind::Corrected) {
                texts.push_back(candidate.taken.text);
            }
        }
        return texts;
    }

    static std::vector<std::string> warningsOn(const Review& review, const CaptionList& list) {
        std::vector<std::string> warnings =
            review.file().domain.empty() ? list.pictures->warnings : std::vector<std::string>();
        for (std::size_t entry = 0; entry < list.captions.size(); ++entry) {
            const ListedCaption& caption = list.captions[entry];
            const std::string& id = list.itemOf(caption).id;
            if (caption.doubt == Doubt::Conflict || caption.doubt == Doubt::Suggestion) {
                warnings.push_back(fmt::format(
                    "{}: {}, so your correction \"{}\" is only a suggestion. Choose in the Review panel", id,
                    caption.doubt == Doubt::Conflict ? "its caption was edited later"
                                                     : "the picture has changed or is a copy",
                    suggestionsFor(review, entry).front()));
            } else if (caption.flaw) {
                warnings.push_back(
                    fmt::format("{}: has no caption; the answer {}", id, flawText(*caption.flaw)));
            }
        }
        return warnings;
    }

    static Output listing(const Review& review, const CaptionList& list, const Ranking& ranking) {
        Output output{{{"captions", Json::array()}, {"conflicts", Json::array()}}};
        for (std::size_t entry = 0; entry < list.captions.size(); ++entry) {
            if (const ListedCaption& caption = list.captions[entry]; caption.doubt == Doubt::Conflict) {
                output.json["conflicts"].push_back({{"image", list.itemOf(caption).id},
                                                    {"caption", caption.given},
                                                    {"correction", suggestionsFor(review, entry).front()}});
            }
        }
        for (const std::size_t place : ranking.places) {
            const ListedCaption& caption = list.captions[place];
            const std::optional<float>& measure = ranking.measures[place];
            const std::string origin =
                caption.text.empty() && !caption.isReviewed() ? "none" : originName(caption.origin);
            output.json["captions"].push_back(
                {{"image", list.itemOf(caption).id},
                 {"caption", caption.text},
                 {"origin", origin},
                 {"writer", caption.writer},
                 {"measure", measure ? Json(*measure) : Json()},
                 {"flaw", caption.flaw ? Json(flawName(*caption.flaw)) : Json()},
                 {"suggestions", suggestionsFor(review, place)}});
            output.text +=
                fmt::format("{}\t{}\t{}{}\n", list.itemOf(caption).id, origin,
                            measure ? fmt::format("{:.3f}\t", *measure) : "", onOneLine(caption.text));
        }
        return output;
    }

    std::string name_;
    std::string order_ = "name";
    std::string only_ = "all";
    std::optional<std::int64_t> top_;
    bool fineTune_ = false;
    SaveChoice save_;
};

class AddServer : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"NAME", &name_, "The name of the run that will stand for it", true},
                {"URL", &flags_["server.url"],
                 "Such as http://localhost:8080/v1. A key goes in CROSSCAP_API_KEY", true},
                {"--model", &flags_["server.model"], "The model to ask (default: the only one that it has)"},
                {"--target", &target_, "The domain to score it on"},
                {"--set", &assignments_, "A setting of the server, as KEY=VALUE"}};
    }

    Output run(const Context& context) override {
        const Run run = addServer(Workspace::open(context.workspaceFolder), name_, target_,
                                  givenSettings(assignments_, flags_), context.job);
        const auto server = readOptions<hub::ChatOptions>(run.settings());
        return {
            {{"run", run.name()}, {"url", server.url}, {"model", server.model}},
            fmt::format("Run '{}' gets its captions from {} at {}.\n", run.name(), server.model, server.url)};
    }

private:
    std::string name_;
    std::string target_;
    std::map<std::string, std::string> flags_;
    std::vector<std::string> assignments_;
};

const bool captionRegistered =
    registerCommand<CaptionImages>("caption", "Caption any pictures, and save the captions") &&
    registerCommand<ReviewCaptions>(
        "review", "List captions in a useful order, save them, or fine-tune on their corrections") &&
    registerCommand<AddServer>("add-server", "Make a run of a model behind the OpenAI chat API");

} // namespace
} // namespace crosscap::cli

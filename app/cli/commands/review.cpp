#include "cli/caption_output.h"
#include "cli/experiment_arguments.h"
#include "cli/review_output.h"
#include "cli/teaching.h"
#include "review/likeness.h"
#include "review/review_writing.h"
#include "review/rewording.h"
#include "review/taking.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap::cli {
namespace {

template <class Enum>
Enum chosenAmong(const std::vector<std::string>& names, const std::string& name, const char* flag) {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        throw InputError(fmt::format("{} is \"{}\"; it must be one of {}", flag, name, joined(names, ", ")));
    }
    return static_cast<Enum>(found - names.begin());
}

enum class Marking { Accepted, Rejected, Flagged, None };

/// In this order: it stores the style, takes a file, chooses captions, changes those, and lists, saves or
/// teaches.
class ReviewCaptions : public Command {
public:
    std::vector<Argument> arguments() override {
        std::vector<Argument> list{
            {"NAME", &name_, "A review, a domain or a folder of pictures (default: list the reviews)"},
            {"--set", &assignments_,
             "KEY=VALUE. A style.* is stored; any other is for --caption, --again or --fine-tune"},
            {"--take", &taken_, "Take the corrections in this table; with --overwrite, also over your own"},
            {"--order", &order_, joined(reviewOrderNames, ", ")},
            {"--only", &only_, joined(onlyNames, ", ")},
            {"--image", &images_, "Only this picture; repeatable"},
            {"--find", &search_.text, "Only those with this text in their caption, name or comment"},
            {"--regex", &search_.isRegex, "Take --find as a regular expression"},
            {"--top", &top_, "Only so many of the first"},
            {"--caption", &captions_, "Have the model caption them. What you corrected stays"},
            {"--run", &run_, "The run that does so (default: the last that did, or was taught)"},
            {"--pretrained", &pretrained_, "The pretrained vlm does so"},
            {"--replace", &replacement_, "Put this in the place of what --find finds in them"},
            {"--prepend", &start_, "Add this before those that lack it"},
            {"--append", &ending_, "Add this after those that lack it"},
            {"--mark", &marking_, "Mark them as accepted, rejected or flagged; none takes the last two back"},
            {"--comment", &comment_, "Give them this comment"},
            {"--again", &again_, "List other captions that the model could write for them"},
            {"--similar", &similar_, "List the reviewed captions of the pictures that are most like them"},
            {"--check", &checks_, "List how they break the style"},
            {"--fine-tune", &fineTune_, "Compare ways to learn from the corrections, and train the best"},
            {"--without", &lesson_.without, "Leave this other folder's corrections out of that; repeatable"},
            {"--seed", &seed_, "The seed of that"},
            {"--dry-run", &onlyPlans_, "Only say what that would learn from, and how long it would take"}};
        addSaveArguments(list, save_);
        return list;
    }

    Output run(const Context& context) override {
        const Job& job = context.job;
        settings_ = captioningSettings(assignments_, {});
        const Settings style = takeStyle(settings_);
        checkArguments();
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        if (name_.empty()) {
            const std::vector<std::string> names = reviewNames(workspace);
            return {{{"reviews", names}},
                    names.empty() ? "There are no reviews yet.\n" : joined(names, "\n") + '\n'};
        }
        Review review(workspace, reviewMeant(workspace), job);
        if (!style.empty()) {
            review.setStyle(style);
        }
        if (checks_ && !review.style().style().isSet()) {
            throw InputError(
                "the review has no style to check. Give it one, as with --set style.sentences=2");
        }
        const Taking taking = taken_.empty() ? Taking() : takingFrom(taken_, review, save_.overwrite);
        review.correct(taking.changes);
        warnings_ = taking.warnings;
        const Ranking chosen = choose(workspace, review, job);
        change(workspace, review, chosen.places, job);

        const CaptionList list = review.list();
        Output output = reviewListing(review, list, chosen);
        append(warnings_, reviewWarnings(review, list));
        addOffers(output, workspace, review, chosen.places, job);
        if (!taken_.empty()) {
            addTaking(output, review, taking);
        }
        if (checks_) {
            output.text = breachesText(output.json);
        }
        if (save_.beside || !save_.file.empty()) {
            save(output, review, list, chosen.places, job);
        }
        addWarnings(output, warnings_);
        if (fineTune_) {
            lesson_.settings = overlaid(settings_, seed_ ? Settings{{"seed", *seed_}} : Settings());
            Output taught = teach(workspace, review, lesson_, onlyPlans_, job);
            output.json.update(taught.json);
            output.text = std::move(taught.text);
        }
        return output;
    }

private:
    void checkArguments() const {
        const auto require = [](bool holds, const std::string& otherwise) {
            if (!holds) {
                throw InputError(otherwise);
            }
        };
        const bool writes = captions_ || again_;
        require(top_.value_or(1) >= 1, "--top must be 1 or more");
        require(taken_.empty() || !save_.overwrite || (!save_.beside && save_.file.empty()),
                "--overwrite could be meant for --take or for saving, so give those as two commands");
        require(replacement_.empty() || !search_.text.empty(), "--replace needs --find");
        require(replacement_.size() <= 1 && comment_.size() <= 1,
                "give --replace and --comment one text each");
        require(writes || (run_.empty() && !pretrained_), "--run and --pretrained need --caption or --again");
        require(run_.empty() || !pretrained_, "give --run or --pretrained, not both");
        require(fineTune_ || (!onlyPlans_ && !seed_ && lesson_.without.empty()),
                "--without, --seed and --dry-run need --fine-tune");
        require(settings_.empty() || writes || fineTune_,
                "only style.* can be set without --caption, --again or --fine-tune");
        chosenAmong<ReviewOrder>(reviewOrderNames, order_, "--order");
        chosenAmong<Only>(onlyNames, only_, "--only");
        marking();
    }

    std::optional<Marking> marking() const {
        return marking_.empty() ? std::nullopt
                                : std::optional(chosenAmong<Marking>(
                                      {"accepted", "rejected", "flagged", "none"}, marking_, "--mark"));
    }

    std::string reviewMeant(const Workspace& workspace) const {
        if (contains(reviewNames(workspace), name_)) {
            return name_;
        }
        if (contains(workspace.domainNames(), name_)) {
            return reviewOfDomain(workspace, name_);
        }
        return fs::is_directory(name_) ? reviewOfPictures(workspace, {name_}) : name_;
    }

    Ranking choose(const Workspace& workspace, const Review& review, const Job& job) const {
        const CaptionList list = review.list();
        Ranking ranking =
            rankCaptions(workspace, list, chosenAmong<ReviewOrder>(reviewOrderNames, order_, "--order"), job);
        ranking.places =
            foundCaptions(list, std::move(ranking.places), chosenAmong<Only>(onlyNames, only_, "--only"),
                          TextFinder(search_), job);
        if (!images_.empty()) {
            const ItemFinder finder = finderOfPictures(*list.pictures);
            const std::vector<std::size_t> items = mapped(images_, [&](const std::string& image) {
                const std::optional<std::size_t> item = finder.find(image);
                return item ? *item
                            : throw InputError(image + ": fits no picture of this review, or several");
            });
            std::erase_if(ranking.places,
                          [&](std::size_t place) { return !contains(items, list.captions[place].item); });
        }
        ranking.places.resize(
            std::min<std::size_t>(ranking.places.size(), top_.value_or(ranking.places.size())));
        return ranking;
    }

    WriterChoice writer(const Workspace& workspace, const Review& review) const {
        WriterChoice choice = presentWriter(workspace, review);
        if (pretrained_ || !run_.empty()) {
            choice = {.run = run_, .style = choice.style};
        }
        choice.settings = overlaid(choice.settings, settings_);
        return choice;
    }

    void change(const Workspace& workspace, Review& review, const std::vector<std::size_t>& entries,
                const Job& job) {
        if (captions_) {
            append(warnings_, writeDrafts(workspace, writer(workspace, review), review.draftsFolder(),
                                          *review.pictures(), itemsToCaption(review, entries),
                                          std::bind_front(&Review::takeDrafts, &review), job));
        }
        if (!replacement_.empty()) {
            const TextFinder finder(search_);
            review.correct(reworded(review.list(), entries, [&](const std::string& text) {
                return finder.replaced(text, replacement_.front());
            }));
        }
        if (!start_.empty() || !ending_.empty()) {
            review.correct(reworded(review.list(), entries, adding(start_, ending_)));
        }
        const std::optional<Marking> mark = marking();
        if (mark == Marking::Accepted) {
            review.correct(accepting(review, entries));
        }
        MarkChanges changes;
        for (const std::size_t entry : mark || !comment_.empty() ? entries : std::vector<std::size_t>()) {
            const Marks had = review.marksOf(entry);
            const Marks now{mark == Marking::Rejected || (had.rejected && mark != Marking::None),
                            mark == Marking::Flagged || (had.flagged && mark != Marking::None),
                            comment_.empty() ? had.comment : comment_.front()};
            if (now != had) {
                changes.emplace_back(entry, now);
            }
        }
        review.mark(changes);
    }

    void addOffers(Output& output, const Workspace& workspace, const Review& review,
                   const std::vector<std::size_t>& entries, const Job& job) const {
        if (!again_ && !similar_) {
            return;
        }
        const std::unique_ptr<CaptionSource> source =
            again_ ? openWriter(workspace, writer(workspace, review), job) : nullptr;
        const auto finder =
            similar_ ? std::make_unique<SimilarCaptions>(workspace, review.pictures(), job) : nullptr;
        const ReviewedCaptions reviewed = review.reviewedCaptions();
        output.text.clear();
        for (std::size_t row = 0; row < entries.size(); ++row) {
            job.advance("Finding captions", static_cast<std::int64_t>(row), std::ssize(entries));
            const auto offer = [&](const char* key, const std::vector<Candidate>& candidates) {
                output.json["captions"][row][key] =
                    mapped(candidates, [](const Candidate& one) { return one.taken.text; });
                for (const Candidate& candidate : candidates) {
                    output.text +=
                        fmt::format("{}\t{}\t{}\n", review.item(entries[row]).id, key, candidate.taken.text);
                }
            };
            if (source) {
                offer("alternatives", writeAgain(*source, "", review.item(entries[row]), {job.stop}));
            }
            if (finder) {
                offer("similar", finder->offers(review.itemIndex(entries[row]), reviewed, {job.stop}));
            }
        }
    }

    void addTaking(Output& output, const Review& review, const Taking& taking) {
        for (const auto& [entry, theirs] : taking.conflicts) {
            const std::string ours = review.caption(entry).text;
            output.json["conflicts"].push_back(
                {{"image", review.item(entry).id}, {"caption", ours}, {"correction", theirs}});
            warnings_.push_back(
                fmt::format(R"({}: keeps "{}", and not the file's "{}"; --overwrite takes that)",
                            review.item(entry).id, ours, theirs));
        }
        output.json["taken"] = taking.changes.size();
        output.text = fmt::format("Took {} corrections. {} are in conflict with yours.\n",
                                  taking.changes.size(), taking.conflicts.size());
    }

    void save(Output& output, Review& review, const CaptionList& list,
              const std::vector<std::size_t>& entries, const Job& job) {
        const SaveReport report = saveCaptions(list, entries, save_, job);
        review.noteSavedBeside(list, report.beside);
        append(warnings_, report.warnings);
        append(warnings_, report.notes);
        if (report.kept > 0) {
            warnings_.push_back(fmt::format(
                "{} files hold other text, and were kept; --overwrite replaces them", report.kept));
        }
        output.json["saved"] = report.captions;
        output.text = fmt::format("Saved {} captions.\n", report.captions);
    }

    std::string name_;
    std::vector<std::string> assignments_;
    fs::path taken_;
    std::string order_ = "name";
    std::string only_ = "all";
    std::vector<std::string> images_;
    Search search_;
    std::optional<std::int64_t> top_;
    bool captions_ = false;
    std::string run_;
    bool pretrained_ = false;
    std::vector<std::string> replacement_; ///< a list, since an empty text counts
    std::string start_;
    std::string ending_;
    std::string marking_;
    std::vector<std::string> comment_; ///< likewise
    bool again_ = false;
    bool similar_ = false;
    bool checks_ = false;
    bool fineTune_ = false;
    LessonChoice lesson_;
    std::optional<std::int64_t> seed_;
    bool onlyPlans_ = false;
    SaveChoice save_;
    Settings settings_; ///< without those of the style
    std::vector<std::string> warnings_;
};

const bool reviewRegistered = registerCommand<ReviewCaptions>(
    "review", "Order, correct, check and save captions, and fine-tune on the corrections");

} // namespace
} // namespace crosscap::cli

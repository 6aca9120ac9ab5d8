#include "analysis/advice.h"

#include "analysis/domain_gap.h"
#include "data/splits.h"
#include "hub/http.h"
#include "support/strings.h"
#include "training/text_style.h"
#include "training/time_estimate.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

/// The order of the advice and its reasons. docs/advice.md has the runs that they rest on.
class Adviser {
public:
    Adviser(const Workspace& workspace, AdviceRequest request, const Job& job)
        : workspace_(workspace), request_(std::move(request)), job_(job) {
        Settings& given = request_.given;
        for (const char* own : {"model", "from", sourcesByGapSetting}) {
            given.erase(own);
        }
        given["method"] = "lsml";
        const Settings settings = draftExperiment(workspace, given).settings;
        named_ = readOptions<ExperimentOptions>(settings);
        split_ = readOptions<SplitOptions>(settings);
        if (named_.target.empty()) {
            throw InputError("choose a target domain: " + joined(workspace.domainNames(), ", "));
        }
        workspace.entry(named_.target);
        encoders_ = given;
        std::erase_if(encoders_, [](const auto& entry) {
            return !entry.first.starts_with("encoder.") && entry.first != "device" &&
                   entry.first != "precision";
        });
        usesPretrained_ = workspaceEncoders(workspace, encoders_).image != builtinImageEncoder &&
                          !workspace.hasRegions(named_.target);
    }

    AdviceList rank() && {
        const auto target = request_.keepsTargetUnseen ? nullptr : workspace_.domain(named_.target, job_);
        const auto sentences = target ? trainingText(*target, split_) : std::vector<std::string_view>();
        if (sentences.empty()) {
            offerGeneralization();
            offerUntrained();
        } else {
            rankByStyle(styleOf(sentences));
        }
        list_.notes.emplace_back(
            request_.keepsTargetUnseen
                ? "Nothing of the target was read."
                : "This order comes from reading the target. A study of generalization may not read it, so "
                  "there only the runs "
                  "that were chosen without it count, and one whose sources its gap chose is an oracle.");
        return std::move(list_);
    }

private:
    void rankByStyle(const TextStyle& style) {
        const std::string measured = fmt::format("The {} commonest words make {:.0f}% of its sentences, ",
                                                 TextStyle::commonestWords, 100 * style.repetitiveness);
        Settings adapting{{"method", proposedAdaptation(*workspace_.domain(named_.target, job_))}};
        const std::string unpaired = "This learns from its sentences without their pairing.";
        const std::string varied = measured + "so they are varied. ";
        if (!style.suitsPretrained() || !usesPretrained_) {
            offer(adapting,
                  (style.isNarrow() ? measured + "so it has a narrow style, which only its own text teaches. "
                                    : varied) +
                      unpaired);
            offerUsingItsText();
            offerGeneralization();
            offerUntrained();
            return;
        }
        const std::string knowsMore = varied + "A pretrained captioner knows more than they teach. ";
        const bool hasPictures = settingText(adapting.at("method")) == "pseudo-pairs";
        if (hasPictures) {
            adapting["model"] = "vlm";
            offer(adapting, knowsMore + unpaired);
        }
        offerGeneralization(hasPictures ? "" : knowsMore);
        offerUntrained();
        if (!hasPictures) {
            offer(adapting, unpaired);
        }
        offerUsingItsText();
    }

    void offerUsingItsText() {
        if (usesPretrained_) {
            offer({{"method", "target-retrieval"}},
                  "This trains nothing, and can only repeat the target's sentences.");
        }
        if (!workspace_.isUnpaired(named_.target)) {
            offer({{"method", "finetune"}},
                  "This learns from its true pairs, so it is an upper bound for the papers' methods.");
        }
    }

    void offerGeneralization(const std::string& lead = "") {
        if (named_.sources.empty()) {
            return;
        }
        Settings chosen{{"method", "lsml"},
                        {"model", usesPretrained_ ? "vlm" : "transformer"},
                        {"sources", named_.sources}};
        offer(chosen, lead + "This is the default recipe on all sources, and was chosen without the target.");
        if (const auto near = request_.keepsTargetUnseen ? std::nullopt : nearSources()) {
            chosen["sources"] = near->names;
            chosen[sourcesByGapSetting] = true;
            offer(chosen, near->reason);
        }
    }

    void offerUntrained() {
        if (usesPretrained_) {
            offer({{"method", "zero-shot"}},
                  "This trains nothing, and is the score that any training must beat.");
        }
    }

    struct NearSources {
        std::vector<std::string> names;
        std::string reason;
    };

    /// Nothing if all are about as near.
    std::optional<NearSources> nearSources() {
        constexpr double furthestOfNearest = 1.5;
        const std::map<std::string, double> gaps = gapsOfSources();
        const double least = gaps.empty() ? 0 : std::ranges::min(std::views::values(gaps));
        NearSources near;
        for (const auto& [source, gap] : gaps) {
            if (gap <= std::max(least, furthestOfNearest * least)) {
                near.names.push_back(source);
            }
        }
        if (near.names.size() == gaps.size()) {
            return std::nullopt;
        }
        const auto gapText = [](const auto& entry) {
            return fmt::format("{} {:.2f}", entry.first, entry.second);
        };
        near.reason = fmt::format("These sources are the nearest to the target (MMD² of the pictures: {}). "
                                  "That reads the target, so the run is an oracle.",
                                  joined(mapped(gaps, gapText), ", "));
        return near;
    }

    /// Empty, with a note, if they cannot be measured.
    std::map<std::string, double> gapsOfSources() {
        constexpr std::int64_t samples = 100;
        std::map<std::string, double> gaps;
        if (named_.sources.size() < 2) {
            return gaps;
        }
        const auto goWithout = [&](const std::string& cause) {
            list_.notes.push_back("The gaps of the sources were not measured: " + cause + '.');
        };
        try {
            const std::string encoder = workspaceEncoders(workspace_, encoders_).image;
            if (request_.mayDownload == MayDownload::No &&
                !pendingDownloads(workspace_, {{encoder}}, job_).empty()) {
                goWithout(encoder + " has not been downloaded");
                return gaps;
            }
            GapOptions options{named_.sources, samples, {.permutations = 1}, encoders_};
            options.domains.push_back(named_.target);
            const GapMatrix matrix = measureGap(workspace_, {GapSpace::Kind::Visual}, options, job_);
            for (std::size_t source = 0; matrix.sampleSize > 0 && source < named_.sources.size(); ++source) {
                if (const double gap = matrix.mmd.cells[source][named_.sources.size()].mmd2;
                    !std::isnan(gap)) {
                    gaps[named_.sources[source]] = gap;
                }
            }
        } catch (const InputError& error) {
            goWithout(error.what());
        } catch (const hub::NetworkError& error) {
            goWithout(error.what());
        }
        return gaps;
    }

    /// Unless it cannot be trained here.
    void offer(const Settings& own, std::string reason) {
        Settings chosen = overlaid(request_.given, own);
        try {
            const Experiment experiment = draftExperiment(workspace_, chosen);
            chosen = experiment.withoutIdle(chosen);
            const Settings settings = resolveExperiment(workspace_, chosen);
            Advice advice{experiment.plan.protocol, readOptions<ExperimentOptions>(settings), chosen,
                          std::move(reason)};
            if (!experiment.plan.hasCaptioner()) {
                advice.named.model.clear();
            }
            std::size_t captions = 0;
            for (const std::string& name : trainedDomains(settings, experiment.plan)) {
                captions += trainingText(*workspace_.domain(name, job_), split_).size();
            }
            const TimeEstimate time = estimateTraining(workspace_, settings, captions);
            advice.seconds = time.steps == 0 ? 0 : time.seconds;
            list_.ranked.push_back(std::move(advice));
        } catch (const InputError& error) {
            list_.notes.push_back(
                fmt::format("{} is left out: {}.", settingText(own.at("method")), error.what()));
        }
    }

    const Workspace& workspace_;
    AdviceRequest request_;
    const Job& job_;
    ExperimentOptions named_;
    SplitOptions split_;
    Settings encoders_;
    bool usesPretrained_ = true; ///< false for the sample, which trains offline, and for precomputed features
    AdviceList list_;
};

} // namespace

AdviceList advise(const Workspace& workspace, const AdviceRequest& request, const Job& job) {
    return Adviser(workspace, request, job).rank();
}

} // namespace crosscap

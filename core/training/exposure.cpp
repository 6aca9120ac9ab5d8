#include "training/exposure.h"

#include "data/leaks.h"
#include "training/experiment.h"

#include <spdlog/spdlog.h>

#include <set>
#include <unordered_set>

namespace crosscap {
namespace {

/// Of the domains that the runs of its chain name. A run that was deleted ends the chain.
std::map<std::string, Protocol> levelsByDomain(const Workspace& workspace, const Run& run) {
    std::map<std::string, Protocol> levels;
    std::set<std::string> visited;
    for (std::optional<Run> next = run; next && visited.insert(next->name()).second;
         next = earlierRun(workspace, next->settings())) {
        const auto named = readOptions<ExperimentOptions>(next->settings());
        for (const std::string& name : trainedDomains(*next)) {
            levels[name] =
                std::max(levels[name], name == named.target ? next->plan().protocol : Protocol::UpperBound);
        }
    }
    return levels;
}

} // namespace

bool sharesPictures(DataSurvey& survey, const std::string& name, const std::vector<std::size_t>& items,
                    const std::string& other) {
    std::vector<const Signature*> own;
    for (const std::size_t item : items) {
        if (const std::optional<Signature>& signature = survey.signatures(name)[item]) {
            own.push_back(&*signature);
        }
    }
    const Signatures& others = survey.signatures(other);
    return 100 * std::ranges::count(haveCopies(others, own), true) >
           std::min(std::ssize(own), std::ssize(others));
}

Exposure exposureTo(DataSurvey& survey, const Run& run, const std::string& domain) {
    const Workspace& workspace = survey.workspace();
    const std::map<std::string, Protocol> levels = levelsByDomain(workspace, run);
    Exposure exposure;
    for (const auto& [name, ids] : trainedImages(workspace, run)) {
        try {
            const Protocol level = levels.contains(name)        ? levels.at(name)
                                   : workspace.isUnpaired(name) ? Protocol::Adaptation
                                                                : Protocol::UpperBound;
            if (level > exposure.level &&
                (name == domain ||
                 sharesPictures(survey, name, itemsOf(*survey.domain(name), ids), domain))) {
                exposure = {level, name};
            }
        } catch (const InputError& unreadable) {
            spdlog::debug("{}", unreadable.what());
        }
    }
    return exposure;
}

SeenReferences seenReferences(DataSurvey& survey, const Run& run, const std::string& domain,
                              const std::vector<std::size_t>& scored) {
    using Keys = std::unordered_set<std::uint64_t>;
    const auto addTo = [](Keys& keys, const std::vector<CaptionFacts>& captions) {
        std::ranges::transform(captions, std::inserter(keys, keys.end()), &CaptionFacts::key);
    };
    Keys trained;
    for (const auto& [name, ids] : trainedImages(survey.workspace(), run)) {
        try {
            const std::vector<std::vector<CaptionFacts>>& captions = survey.captionFacts(name);
            addTo(trained, captions.back());
            for (const std::size_t item : itemsOf(*survey.domain(name), ids)) {
                addTo(trained, captions[item]);
            }
        } catch (const InputError& unreadable) {
            spdlog::debug("{}", unreadable.what());
        }
    }
    const std::string origin = survey.workspace().originOf(domain);
    const std::vector<std::size_t> scoredThere =
        itemsOf(*survey.domain(origin), idsOf(*survey.domain(domain), scored));
    const std::vector<std::vector<CaptionFacts>>& captions = survey.captionFacts(origin);
    Keys ofOtherImages;
    for (std::size_t item = 0; item < captions.size(); ++item) {
        if (!std::ranges::binary_search(scoredThere, item)) {
            addTo(ofOtherImages, captions[item]);
        }
    }
    SeenReferences seen;
    for (const std::size_t item : scoredThere) {
        for (const CaptionFacts& reference : captions[item]) {
            const bool wasTrained = trained.contains(reference.key);
            ++seen.all;
            seen.inTraining += wasTrained ? 1 : 0;
            seen.fromElsewhere += wasTrained && !ofOtherImages.contains(reference.key) ? 1 : 0;
        }
    }
    return seen;
}

} // namespace crosscap

#include "evaluation/evaluation_import.h"

#include "data/reading/item_finder.h"
#include "data/splits.h"
#include "evaluation/evaluation_store.h"
#include "scoring/coco_files.h"
#include "scoring/markers.h"
#include "scoring/official_spice.h"
#include "support/strings.h"
#include "training/experiment.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace crosscap {
namespace {

struct Matching {
    std::shared_ptr<const Domain> domain;
    std::map<std::string, std::string> captions;
    std::vector<std::string> unknown;
    std::vector<std::string> repeated;
    std::vector<std::string> warnings;
};

Matching matchResults(const std::shared_ptr<const Domain>& domain,
                      const std::vector<CaptionRecord>& results) {
    std::vector<ImageNames> names = mapped(domain->items, [](const Item& item) {
        return ImageNames{item.id, item.image, item.number, item.split};
    });
    const std::vector<std::string> ids = mapped(results, &CaptionRecord::id);
    Matching matching{.domain = domain};
    std::vector<std::optional<std::size_t>> places;
    try {
        places = ItemFinder(std::move(names)).findAll(ids, matching.warnings);
    } catch (const InputError& ambiguous) {
        throw InputError(fmt::format("in the domain '{}', {}", domain->name, ambiguous.what()));
    }
    for (std::size_t place = 0; place < results.size(); ++place) {
        const CaptionRecord& result = results[place];
        if (const std::optional<std::size_t> index = places[place]; !index) {
            matching.unknown.push_back(result.id);
        } else if (!matching.captions.emplace(domain->items[*index].id, result.captions.front()).second) {
            matching.repeated.push_back(result.id);
        }
    }
    return matching;
}

Matching matchDomain(const Workspace& workspace, const std::vector<std::string>& names, const fs::path& file,
                     const std::vector<CaptionRecord>& results, const Job& job) {
    std::vector<Matching> matchings;
    std::vector<std::string> complete;
    for (const std::string& name : names) {
        if (matchings.emplace_back(matchResults(workspace.domain(name, job), results)).unknown.empty()) {
            complete.push_back(name);
        }
    }
    if (matchings.empty()) {
        throw InputError(file, "cannot be imported before the workspace has the domain that it describes");
    }
    if (complete.size() > 1) {
        throw InputError(file,
                         "has ids that fit several domains (" + joined(complete, ", ") + "), so name one");
    }
    Matching& best =
        *std::ranges::min_element(matchings, {}, [](const Matching& one) { return one.unknown.size(); });
    if (!best.unknown.empty()) {
        throw InputError(file, fmt::format("has unknown ids: {} '{}' lacks {}",
                                           names.size() > 1 ? "the nearest domain" : "domain",
                                           best.domain->name, describeImages(best.unknown)));
    }
    if (!best.repeated.empty()) {
        throw InputError(file, "has repeated ids: under another name it already has " +
                                   describeImages(best.repeated));
    }
    return std::move(best);
}

bool isOfficialSpice(const std::string& key) {
    return key.starts_with(officialSpiceKey) && !key.starts_with(nativeSpiceKey);
}

template <class Map>
void replaceOfficialSpice(const Map& from, Map& to) {
    std::erase_if(to, [](const auto& entry) { return isOfficialSpice(entry.first); });
    std::ranges::copy_if(from, std::inserter(to, to.end()),
                         [](const auto& entry) { return isOfficialSpice(entry.first); });
}

} // namespace

ImportedRun importResults(const Workspace& workspace, const std::string& name, const std::string& domain,
                          const DataSource& source, const Job& job) {
    const fs::path& file = source.path;
    std::vector<std::string> wholeDomains = workspace.domainNames();
    std::erase_if(wholeDomains, [&](const std::string& one) { return !workspace.entry(one).parent.empty(); });
    std::vector<std::string> warnings;
    std::vector<CaptionRecord> results = readResults(source, warnings);
    removeMarkers(results, warnings);
    const Matching matching =
        matchDomain(workspace, domain.empty() ? wholeDomains : std::vector{domain}, file, results, job);
    append(warnings, matching.warnings);
    const Domain& matched = *matching.domain;
    const DomainSplit own =
        splitDomain(matched, readOptions<SplitOptions>(workspace.defaults(allSettings())));
    const auto withoutCaption = [&](const std::vector<std::size_t>& indices) {
        return filtered(idsOf(matched, indices),
                        [&](const std::string& id) { return !matching.captions.contains(id); });
    };
    SplitIds split{.train = withoutCaption(own.train), .val = withoutCaption(own.val)};
    append(split.test, std::views::keys(matching.captions));

    const std::vector<std::string> missing = withoutCaption(own.test);
    if (!missing.empty()) {
        warnings.push_back(fmt::format("Results are missing for {} of the test split of '{}'.",
                                       describeImages(missing), matched.name));
    }
    if (const std::size_t others = split.test.size() + missing.size() - own.test.size(); others > 0) {
        warnings.push_back(fmt::format("Results outside the test split of '{}': {}. They are scored too.",
                                       matched.name, others));
    }
    job.throwIfStopped();
    const auto addCaptions = [&](const fs::path& folder) {
        writeVersionedJson(folder / importedCaptionsName, importedVersion,
                           {{"source", file.filename().string()}, {"captions", matching.captions}});
    };
    Run run = Run::create(workspace, name, {{"target", matched.name}}, {{matched.name, split}},
                          {.state = RunState::Finished, .message = joined(warnings, " ")}, {}, addCaptions);
    return {std::move(run), std::move(warnings)};
}

void importOfficialSpice(Evaluation& evaluation, const fs::path& file) {
    if (evaluation.oneReference) {
        throw InputError(file,
                         "holds SPICE against all references, and this evaluation takes them one at a time");
    }
    const std::vector<std::string> ids = mapped(evaluation.images, &EvaluatedImage::id);
    OfficialSpice spice = readOfficialSpice(file, ids);
    Evaluation imported;
    imported.scores = std::move(spice.corpus);
    imported.sheet = std::move(spice.sheet);
    imported.intervals = bootstrapIntervals({&imported.sheet, 1});
    copyOfficialSpice(imported, evaluation);
    writeEvaluation(evaluation);
}

void copyOfficialSpice(const Evaluation& from, Evaluation& to) {
    replaceOfficialSpice(from.scores, to.scores);
    replaceOfficialSpice(from.intervals, to.intervals);
    ScoreSheet::Tallies tallies = to.sheet.tallies();
    replaceOfficialSpice(from.sheet.tallies(), tallies);
    to.sheet = ScoreSheet(to.images.size());
    for (auto& [name, counts] : tallies) {
        to.sheet.set(name, std::move(counts));
    }
}

} // namespace crosscap

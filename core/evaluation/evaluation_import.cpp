#include "evaluation/evaluation_import.h"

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
#include <unordered_map>

namespace crosscap {
namespace {

constexpr int importedVersion = 1;

/// Finds items by the names that other tools give them.
class ItemFinder {
public:
    explicit ItemFinder(const Domain& domain) {
        for (std::size_t index = 0; index < domain.items.size(); ++index) {
            const Item& item = domain.items[index];
            const fs::path image = item.image;
            const std::array<std::string, forms> names{item.id, item.image, image.filename(), image.stem(),
                                                       endingNumber(image.stem())};
            for (std::size_t form = 0; form < forms; ++form) {
                if (const auto [entry, added] = byName_[form].try_emplace(names[form], index); !added) {
                    entry->second.reset();
                }
            }
        }
    }

    /// Nothing for a name that no item has, or several.
    std::optional<std::size_t> find(const std::string& id) const {
        for (const std::string& name : {id, fs::path(id).filename().string()}) {
            for (const auto& names : byName_) {
                if (const auto found = names.find(name); !name.empty() && found != names.end()) {
                    return found->second;
                }
            }
        }
        return {};
    }

private:
    static constexpr std::size_t forms = 5;

    /// "400" for "COCO_val2014_000000000400".
    static std::string endingNumber(const std::string& stem) {
        const std::optional<std::int64_t> number =
            parseInteger(stem.substr(stem.find_last_not_of("0123456789") + 1));
        return number ? std::to_string(*number) : "";
    }

    std::array<std::unordered_map<std::string, std::optional<std::size_t>>, forms> byName_;
};

struct Matching {
    std::shared_ptr<const Domain> domain;
    std::map<std::string, std::string> captions;
    std::vector<std::string> unknown;
    std::vector<std::string> repeated;
};

Matching matchResults(const std::shared_ptr<const Domain>& domain,
                      const std::vector<CaptionRecord>& results) {
    const ItemFinder finder(*domain);
    Matching matching{.domain = domain};
    for (const CaptionRecord& result : results) {
        if (const std::optional<std::size_t> index = finder.find(result.id); !index) {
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
                          const fs::path& file, const Job& job) {
    std::vector<std::string> wholeDomains = workspace.domainNames();
    std::erase_if(wholeDomains, [&](const std::string& one) { return !workspace.entry(one).parent.empty(); });
    std::vector<std::string> warnings;
    std::vector<CaptionRecord> results = readResults(file);
    removeMarkers(results, warnings);
    const Matching matching =
        matchDomain(workspace, domain.empty() ? wholeDomains : std::vector{domain}, file, results, job);
    const Domain& matched = *matching.domain;
    const DomainSplit own =
        splitDomain(matched, readOptions<SplitOptions>(workspace.defaults(allSettings())));
    const auto withoutCaption = [&](const std::vector<std::size_t>& indices) {
        std::vector<std::string> ids;
        for (const std::size_t index : indices) {
            if (!matching.captions.contains(matched.items[index].id)) {
                ids.push_back(matched.items[index].id);
            }
        }
        return ids;
    };
    SplitIds split{.train = withoutCaption(own.train), .val = withoutCaption(own.val)};
    std::ranges::copy(std::views::keys(matching.captions), std::back_inserter(split.test));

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
                          {.state = RunState::Imported, .message = joined(warnings, " ")}, {}, addCaptions);
    return {std::move(run), std::move(warnings)};
}

std::map<std::string, std::string> importedCaptions(const Run& run) {
    return readVersionedJson(run.folder() / importedCaptionsName, importedVersion, [](const Json& stored) {
        return stored.at("captions").get<std::map<std::string, std::string>>();
    });
}

void importOfficialSpice(Evaluation& evaluation, const fs::path& file) {
    if (evaluation.oneReference) {
        throw InputError(file,
                         "holds SPICE against all references, and this evaluation takes them one at a time");
    }
    std::vector<std::string> ids(evaluation.images.size());
    std::ranges::transform(evaluation.images, ids.begin(), &EvaluatedImage::id);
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

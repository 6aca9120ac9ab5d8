#include "training/guarded_splits.h"

#include "data/leaks.h"
#include "methods/planning.h"
#include "support/strings.h"
#include "training/experiment.h"

#include <fmt/core.h>

#include <set>

namespace crosscap {
namespace {

struct Copies {
    std::set<std::size_t> items;
    std::size_t ofTarget = 0;
};

std::map<std::string, Copies> copiesByDomain(DataSurvey& survey, const Settings& settings) {
    const auto named = readOptions<ExperimentOptions>(settings);
    const std::vector<std::shared_ptr<const Domain>> sources =
        mapped(named.sources, [&](const std::string& name) { return survey.domain(name); });
    const LeakAudit audit =
        auditLeaks(sources, named.target.empty() ? nullptr : survey.domain(named.target),
                   readOptions<SplitOptions>(settings), survey.workspace().cacheFolder(), survey.job());
    std::map<std::string, Copies> copies;
    for (const Leak& leak : audit.leaks) {
        copies[leak.seen.domain].items.insert(leak.seen.item);
        copies[leak.seen.domain].ofTarget += leak.kind == LeakKind::SourceAndTarget ? 1 : 0;
    }
    return copies;
}

std::string describe(const std::string& domain, std::size_t count, std::size_t ofTarget,
                     const std::string& target) {
    const std::string originals =
        ofTarget == count ? "pictures of the target " + target
        : ofTarget == 0   ? "validation or test pictures"
                          : fmt::format("pictures of the target {} ({}), or of validation or test pictures",
                                        target, ofTarget);
    return fmt::format("{} images of {} are left out of training, as copies or near-copies of {}", count,
                       domain, originals);
}

} // namespace

GuardedSplits guardSplits(DataSurvey& survey, const Settings& settings) {
    const auto named = readOptions<ExperimentOptions>(settings);
    const auto options = readOptions<SplitOptions>(settings);
    const RunPlan plan = planRun(settings);
    std::vector<std::string> used = named.sources;
    used.push_back(named.target);
    survey.workspace().readAhead(used, survey.job());
    std::map<std::string, Copies> copies = copiesByDomain(survey, settings);
    GuardedSplits result;
    std::vector<std::string> emptied;
    for (const std::string& name : trainedDomains(settings, plan)) {
        const Domain& domain = *survey.domain(name);
        DomainSplit split = splitDomain(domain, options);
        const bool needsPictures = (plan.trains() && plan.targetPictures) || domain.sentences.empty();
        if (split.train.empty() && needsPictures) {
            throw InputError(fmt::format("the domain {} has no training images", name));
        }
        const auto isCopy = [&](std::size_t item) { return copies[name].items.contains(item); };
        if (const std::size_t count = std::erase_if(split.train, isCopy) + std::erase_if(split.val, isCopy);
            count > 0) {
            result.leftOut[name] = count;
            result.warnings.push_back(describe(name, count, copies[name].ofTarget, named.target));
        }
        if (split.train.empty() && needsPictures) {
            emptied.push_back(name);
            result.warnings.back() += ", which leaves it nothing to train on";
        }
        result.splits[name] = {idsOf(domain, split.train), idsOf(domain, split.val),
                               idsOf(domain, split.test)};
    }
    if (contains(emptied, named.target) || named.sources.size() - emptied.size() < plan.fewestSources) {
        throw InputError(fmt::format("{}. Too little is left for {}; the leaks command lists the copies",
                                     joined(result.warnings, "; "), named.method));
    }
    if (!named.target.empty() && !result.splits.contains(named.target)) {
        const Domain& target = *survey.domain(named.target);
        const DomainSplit split = splitDomain(target, options);
        result.splits[named.target] = {idsOf(target, split.train), idsOf(target, split.val),
                                       idsOf(target, split.test)};
    }
    return result;
}

} // namespace crosscap

#include "data/splits.h"
#include "methods/planning.h"
#include "training/experiment.h"
#include "training/run_options.h"

#include <algorithm>

namespace crosscap {
namespace {

/// The policy's rollouts cost the square of its limit, so a few long sentences must not set it.
constexpr double shareForPolicy = 0.95;

/// Ascending.
std::vector<std::int64_t> trainingLengths(DataSurvey& survey, const std::string& name,
                                          const Settings& settings, bool withUnpaired) {
    const auto& ofItems = survey.captionFacts(name);
    std::vector<std::int64_t> lengths;
    if (withUnpaired) {
        std::ranges::transform(ofItems.back(), std::back_inserter(lengths), &CaptionFacts::words);
    }
    for (const std::size_t item :
         splitDomain(*survey.domain(name), readOptions<SplitOptions>(settings)).train) {
        std::ranges::transform(ofItems[item], std::back_inserter(lengths), &CaptionFacts::words);
    }
    std::ranges::sort(lengths);
    return lengths;
}

} // namespace

Settings withWordLimits(DataSurvey& survey, Settings settings) {
    const auto named = readOptions<ExperimentOptions>(settings);
    const MethodPlan plan = planRun(settings);
    if (!plan.trains()) {
        return settings;
    }
    std::int64_t longest = VocabularyOptions().maxWords;
    std::int64_t forPolicy = plan.policyLimit.least;
    for (const std::string& name : trainedDomains(settings, plan)) {
        const std::vector<std::int64_t> lengths = trainingLengths(
            survey, name, settings, name == named.target && plan.protocol == Protocol::Adaptation);
        if (lengths.empty()) {
            continue;
        }
        longest = std::clamp(lengths.back(), longest, mostCaptionWords);
        if (name == named.target) {
            const auto place = static_cast<std::size_t>(shareForPolicy * static_cast<double>(lengths.size()));
            forPolicy = std::max(forPolicy, lengths[place]);
        }
    }
    const auto settle = [&](const std::string& key, std::int64_t fromData) {
        auto& limit = std::get<std::int64_t>(settings.at(key));
        limit = limit > 0 ? limit : fromData;
        return limit;
    };
    longest = std::min(longest, settle("vocabulary.max_words", longest));
    if (settings.contains(plan.policyLimit.key)) {
        forPolicy = settle(plan.policyLimit.key, std::min(forPolicy, longest));
    }
    settle("decode.max_words", plan.policyLimit.boundsCaptions ? forPolicy : longest);
    return settings;
}

} // namespace crosscap

#include "training/word_limits.h"

#include "data/splits.h"
#include "methods/adaptation/options.h"
#include "training/experiment.h"
#include "training/run_options.h"

#include <algorithm>

namespace crosscap {
namespace {

/// The policy's rollouts cost the square of its limit, so a few long sentences must not set it.
constexpr double shareForPolicy = 0.95;

/// Ascending.
std::vector<std::int64_t> trainingLengths(DataSurvey& survey, const std::string& name,
                                          const Settings& settings) {
    const auto named = readOptions<ExperimentOptions>(settings);
    const auto& ofItems = survey.captionFacts(name);
    std::vector<std::int64_t> lengths;
    if (name == named.target && protocolOfMethod(named.method) == Protocol::Adaptation) {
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
    std::int64_t longest = VocabularyOptions().maxWords;
    std::int64_t forPolicy = AdversarialOptions().maxWords;
    for (const std::string& name : trainedDomains(settings)) {
        const std::vector<std::int64_t> lengths = trainingLengths(survey, name, settings);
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
    if (settings.contains("adversarial.max_words")) {
        forPolicy = settle("adversarial.max_words", std::min(forPolicy, longest));
    }
    // The policy is cut off at its limit, so it never learns to end a longer sentence.
    settle("decode.max_words", named.method == "adversarial" ? forPolicy : longest);
    return settings;
}

} // namespace crosscap

#pragma once

#include "support/settings.h"

#include <cstdint>
#include <string>
#include <vector>

namespace crosscap {

/// Of stages, in a run's log.
inline constexpr const char* pretrainingTitle = "pre-training";
inline constexpr const char* matchingTitle = "matching";

enum class CriticChoice { Both, Domain, Multimodal };
enum class RewardScale { Product, Logarithm };
enum class RewardBaseline { None, Others, Prefix };

struct CriticOptions {
    CriticChoice used = CriticChoice::Both;
    std::int64_t wordWidth = 64;
    std::vector<std::string> filters{"1x32", "2x32", "3x32"};
    double outputPenalty = 0.02;
    std::int64_t lstmWidth = 96;
    double dropout = 0.25;

    struct Filter {
        std::int64_t words = 0;
        std::int64_t count = 0;
    };
    /// Throws InputError for an entry that is not WORDSxCOUNT.
    std::vector<Filter> parsedFilters() const;

    void declare(SettingsBinder& settings);
};

struct AdversarialOptions {
    double pretraining = 1.2;
    double matching = 0.4;
    std::int64_t images = 32;
    std::int64_t samples = 1;
    std::int64_t rollouts = 1;
    std::int64_t criticSteps = 1;
    double rate = 1.5e-4;
    double criticRate = 2e-3;
    RewardScale scale = RewardScale::Logarithm;
    RewardBaseline baseline = RewardBaseline::Prefix;
    double multimodalPower = 0.1;
    double entropy = 0;
    double wordPrior = 1;
    double grounding = 0;
    std::int64_t maxWords = 16;

    void declare(SettingsBinder& settings);
};

struct PseudoPairOptions {
    double top = 0.1;
    std::int64_t perImage = 32;
    double ridge = 5;
    double encoderWeight = 1;
    double colourWeight = 1;
    double share = 0.85;
    double adversarialWeight = 0;

    void declare(SettingsBinder& settings);
};

/// Of the method pseudo-pairs alone.
struct FollowUpOptions {
    double adversarial = 0;

    void declare(SettingsBinder& settings);
};

} // namespace crosscap

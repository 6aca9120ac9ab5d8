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
enum class PairMatch { Auto, Joint, Detectors };
/// Which of an image's near sentences become its pseudo-pairs.
enum class SentenceChoice {
    Drawn,  ///< by their votes, which keeps the variety of the target's sentences
    Agreed, ///< those that agree most with the others
};

struct CriticOptions {
    CriticChoice used = CriticChoice::Both;
    std::int64_t wordWidth = 64;
    std::vector<std::string> filters{"1x32", "2x32", "3x32"};
    double outputPenalty = 0.02;
    std::int64_t lstmWidth = 96;
    double dropout = 0.25;
    bool joint = true;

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
    std::int64_t images = 16;
    std::int64_t samples = 4;
    std::int64_t rollouts = 0;
    std::int64_t criticSteps = 1;
    double rate = 3e-4;
    bool scheduled = false;
    double criticRate = 2e-3;
    RewardScale scale = RewardScale::Logarithm;
    RewardBaseline baseline = RewardBaseline::Others;
    double multimodalPower = 1;
    double entropy = 0;
    double teacherForcing = 0;
    SentenceChoice sentences = SentenceChoice::Drawn;
    std::int64_t maxWords = 16;

    void declare(SettingsBinder& settings);
};

struct PseudoPairOptions {
    PairMatch matching = PairMatch::Auto; ///< never that in resolved settings
    std::int64_t perImage = 0;
    double share = 0.85;
    double adversarialWeight = 0;

    double balance = 1;
    double temperature = 0.02;

    double top = 0.1;
    double ridge = 5;
    double encoderWeight = 1;
    double colourWeight = 1;

    /// For each image, of those that agree.
    std::int64_t agreedPerImage() const { return perImage > 0 ? perImage : 2; }
    bool isJoint() const { return matching == PairMatch::Joint; }
    void declare(SettingsBinder& settings);
};

/// Of the method pseudo-pairs alone.
struct FollowUpOptions {
    std::int64_t rounds = 1;
    double adversarial = 0;

    void declare(SettingsBinder& settings);
};

struct FinetuneOptions {
    double pretraining = 1;
    double rate = 2e-3;
    std::int64_t pairs = 0;
    bool unpaired = false;

    void declare(SettingsBinder& settings);
};

/// Of the target's sentences in the joint space.
struct SentenceOptions {
    std::int64_t most = 4000;
    bool project = false;
    double temperature = 0.4;
    double noise = 2;
    double share = 0.5;

    void declare(SettingsBinder& settings);
};

} // namespace crosscap

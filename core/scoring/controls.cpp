#include "scoring/controls.h"

#include "support/random.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosscap {
namespace {

ScoreSheet scoreShuffled(const CaptionScorer& scorer, const std::vector<Tokens>& captions, const Job& job) {
    ScoreSheet pooled(captions.size());
    for (const std::vector<std::size_t>& shuffle : controlShuffles(captions.size())) {
        std::vector<Tokens> moved(captions.size());
        std::ranges::transform(shuffle, moved.begin(), [&](std::size_t image) { return captions[image]; });
        pooled.pool(scorer.score(moved, job));
    }
    return pooled;
}

/// The main score decides. BLEU-4 is checked too, since a constant caption can reach a publishable one.
std::optional<std::string> flagFor(const Scores& scores, const Control& control, const std::string& name,
                                   const std::string& meaning) {
    constexpr double rounding = 1e-9;
    constexpr double significance = 0.05;
    const auto both = [&](const std::string& key) {
        return fmt::format("{} {:.1f} against {:.1f}", scoreTitle(key), 100 * scores.at(key),
                           100 * control.scores.at(key));
    };
    const std::string bleu4 = bleuTally + "_4";
    if (const auto lead = control.lead.find(mainKey(scores)); lead != control.lead.end()) {
        if (lead->second.value <= rounding) {
            return fmt::format("These captions do not beat {} ({}): {}.", name, both(lead->first), meaning);
        }
        if (lead->second.p >= significance) {
            return fmt::format("These captions beat {} by no more than chance would ({}, p = {:.2f}).", name,
                               both(lead->first), lead->second.p);
        }
    }
    if (const auto lead = control.lead.find(bleu4);
        lead != control.lead.end() && lead->second.value <= rounding) {
        return fmt::format(
            "On BLEU-4 these captions do not beat {} ({}), so that score is no evidence for them.", name,
            both(bleu4));
    }
    return {};
}

} // namespace

std::vector<std::vector<std::size_t>> controlShuffles(std::size_t images) {
    // One shuffle of a hundred images is too noisy to judge a run by.
    constexpr std::size_t wantedPairs = 2000;
    constexpr std::size_t mostShuffles = 10;
    std::vector shuffles(std::clamp<std::size_t>(wantedPairs / images, 1, mostShuffles),
                         std::vector<std::size_t>(images));
    Random random(0);
    for (std::vector<std::size_t>& shuffle : shuffles) {
        // Passing captions round one ring leaves none on its own image.
        const std::vector<std::size_t> ring = random.permutation(images);
        for (std::size_t place = 0; place < images; ++place) {
            shuffle[ring[place]] = ring[(place + 1) % images];
        }
    }
    return shuffles;
}

Control controlOf(const ScoreSheet& real, const ScoreSheet& blind, const Job& job) {
    return {blind.corpus(), pairedTest({&real, 1}, {&blind, 1}, job)};
}

Controls measureControls(const CaptionScorer& scorer, const std::vector<Tokens>& captions,
                         const ScoreSheet& sheet, const std::vector<Tokens>& trainingSentences,
                         const Job& job) {
    Controls controls;
    if (captions.size() > 1) {
        controls.shuffled = controlOf(sheet, scoreShuffled(scorer, captions, job), job);
    }
    if (!trainingSentences.empty()) {
        job.advance("Finding the best constant caption", 0, 0);
        const Tokens& best = trainingSentences[scorer.bestConstant(trainingSentences)];
        controls.constantCaption = joined(best, " ");
        controls.constant = controlOf(sheet, scorer.score(std::vector(captions.size(), best), job), job);
    }
    return controls;
}

std::vector<std::string> controlFlags(const Scores& scores, const Controls& controls) {
    std::vector<std::string> flags;
    const auto check = [&](const std::optional<Control>& control, const std::string& name,
                           const std::string& meaning) {
        if (const auto flag = control ? flagFor(scores, *control, name, meaning) : std::nullopt) {
            flags.push_back(*flag);
        }
    };
    check(controls.shuffled, "the same captions shuffled among the images",
          "nothing shows that they depend on the image");
    check(controls.constant, "one constant caption",
          fmt::format("answering \"{}\" to every image does at least as well", controls.constantCaption));
    return flags;
}

} // namespace crosscap

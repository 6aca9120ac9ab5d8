#pragma once

#include "support/settings.h"

#include <cstdint>

namespace crosscap {

inline constexpr std::int64_t mostCaptionWords = 1000;
/// Enough for a pretrained captioner's detailed description. It mostly ends long before.
inline constexpr std::int64_t roomyCaptionWords = 600;

class StyleGuide;

enum class Decoder { Greedy, Beam, Sample, Planning, Vote };

inline constexpr const char* voteWithoutSentences =
    "the decoder vote needs the target's sentences, which this run does not keep";

/// Who chose a word. In planning the critics do where the captioner is unsure, and may take its likeliest.
enum class Decider { Captioner, CriticsAgreed, CriticsOverruled };

struct DecodeOptions {
    Decoder decoder = Decoder::Beam;
    std::int64_t beam = 3;
    double lengthPenalty = 0.7;
    double temperature = 1;
    std::int64_t topK = 0;
    double topP = 0.9;
    bool blockTrigrams = true;
    bool blockUnknown = true;
    std::int64_t maxWords = 30;
    std::int64_t seed = 1;
    std::int64_t planningWords = 2;
    double planningThreshold = 0.1;
    std::int64_t planningRollouts = 3;
    std::int64_t voteSamples = 32;
    const StyleGuide* guide = nullptr; ///< of a house style, if there is one

    void declare(SettingsBinder& settings) {
        settings.choice("decode.decoder", decoder, {"greedy", "beam", "sample", "planning", "vote"},
                        "How words are chosen. Planning needs a run with critics, and vote one that keeps "
                        "the target's sentences.");
        settings.integer("decode.beam", beam, {1, 1024}, "Captions that beam search keeps.")
            .implies("decode.decoder", "beam");
        settings
            .real("decode.length_penalty", lengthPenalty, {0, 4},
                  "Beam search divides a caption's log probability by its length to this power.")
            .implies("decode.decoder", "beam")
            .forPaperPreset(0);
        settings.real("decode.temperature", temperature, {0.01, 10}, "Above 1, sampling is bolder.")
            .implies("decode.decoder", "sample");
        settings.integer("decode.top_k", topK, {0, 1e6}, "Sample among this many likeliest words; 0 for all.")
            .implies("decode.decoder", "sample");
        settings
            .real("decode.top_p", topP, {0, 1},
                  "Sample among the likeliest words that make up this probability (nucleus sampling).")
            .implies("decode.decoder", "sample");
        settings.flag("decode.block_trigrams", blockTrigrams, "Never say the same three words twice.")
            .forPaperPreset(false);
        settings.flag("decode.block_unknown", blockUnknown, "Never say the unknown word.");
        settings.limit("decode.max_words", maxWords, mostCaptionWords,
                       "Longest caption to generate; 0 for the longest that training saw.");
        settings.integer("decode.seed", seed, {0, 1e9}, "Seed of sampling and of rollouts.");
        settings
            .integer("decode.planning_words", planningWords, {2, 64},
                     "The likeliest words that planning chooses among (J).")
            .implies("decode.decoder", "planning")
            .fromPaper(2);
        settings
            .real("decode.planning_threshold", planningThreshold, {0, 1},
                  "The critics choose where the two likeliest words' probabilities differ by less than this.")
            .implies("decode.decoder", "planning")
            .fromPaper(0.1);
        settings
            .integer("decode.planning_rollouts", planningRollouts, {1, 256},
                     "Rollouts that estimate each such word's Q.")
            .implies("decode.decoder", "planning")
            .fromPaper(3);
        settings
            .integer("decode.vote_samples", voteSamples, {1, 256},
                     "Drawn captions that stand for the vote, beside that of beam search.")
            .implies("decode.decoder", "vote");
    }
};

} // namespace crosscap

#pragma once

#include "models/language/tuning.h"
#include "models/run_plan.h"
#include "pretrained/encoder_choices.h"

namespace crosscap {

/// A retrieved sentence is cut to this many tokens in a prompt.
inline constexpr std::int64_t mostRetrievedTokens = 40;

struct PrefixOptions {
    std::string languageModel = "distilbert/distilgpt2";
    std::int64_t tokens = 4;
    double dropout = 0.2;
    std::int64_t retrieved = 0;
    std::int64_t sentences = 2000;
    TuningOptions tuning{.softTokens = 2};

    void declare(SettingsBinder& settings);
    void plan(Planning& plan) const;
};

struct VlmOptions {
    std::string model = "HuggingFaceTB/SmolVLM-256M-Instruct";
    std::string prompt = shortCaptionPrompt;
    std::string tiles = "1";
    std::int64_t retrieved = 0;
    TuningOptions tuning;
    bool shareByPicture = false;

    void declare(SettingsBinder& settings);
    void plan(Planning& plan) const;
    /// Whether any trained weight lies between the features and the embedding.
    bool tunesEncoder() const { return tuning.hasAdapters(); }
};

} // namespace crosscap

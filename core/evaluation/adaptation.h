#pragma once

#include "evaluation/evaluation.h"
#include "methods/adaptation/pair_record.h"

// What the programs ask about runs that adapt to their target.
namespace crosscap {

struct EarlierCaptioner {
    std::string run;
    std::optional<std::int64_t> step; ///< as in WriterChoice
};

/// The run that it started from, or else the last kept checkpoint of its own pre-training.
std::optional<EarlierCaptioner> beforeAdaptation(const Run& run);

fs::path pseudoPairsFile(const Run& run);

/// Nothing if the run has made none, or none yet. Throws InputError for a damaged file.
std::optional<PseudoPairRecord> readPseudoPairs(const Run& run);

/// Of all the captions' words, end tokens aside.
struct CriticShares {
    double decided = 0;
    double overruled = 0; ///< decided, and not for the captioner's likeliest word
};

/// Nothing unless the decoder was planning.
std::optional<CriticShares> criticShares(const Evaluation& evaluation);

} // namespace crosscap

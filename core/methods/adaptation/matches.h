#pragma once

#include "methods/adaptation/options.h"
#include "methods/method.h"

// The two ways to give a target's images some of its sentences.
namespace crosscap {

/// What one image gets.
struct Match {
    struct Sentence {
        std::int64_t index = 0; ///< in the UnpairedSet
        double score = 0;
    };

    std::vector<Sentence> sentences; ///< best first; one may occur several times
    WordIds words;                   ///< the few that stand out most for it, strongest first
};

inline constexpr std::int64_t wordsOfMatch = 5;

struct Matches {
    std::vector<Match> ofImages;
    std::vector<std::string> warnings;
};

/// `count` sentences for each image, by votes in the joint space. Scores are shares of the best one's merit
/// or, for drawn sentences, of the whole vote.
Matches matchJointly(const Training& training, const Vocabulary& vocabulary, const PseudoPairOptions& options,
                     SentenceChoice choice, std::int64_t count);

/// How many sentences are in an image's top share, by the word detectors.
std::int64_t topCount(const UnpairedSet& target, const PseudoPairOptions& options);

/// `count` of each image's top share, drawn.
Matches matchByDetectors(const Training& training, const Vocabulary& vocabulary,
                         const PseudoPairOptions& options, std::int64_t count);

/// [images, sentences]: the sum of `detections` ([images, words]) over each sentence's distinct words, by the
/// sentence's length. `words` names the columns.
Tensor sentenceScores(const Tensor& detections, const WordIds& words, const std::vector<Caption>& sentences);

} // namespace crosscap

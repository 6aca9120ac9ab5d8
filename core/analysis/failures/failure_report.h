#pragma once

#include "evaluation/evaluation.h"
#include "training/pretrained_models.h"

namespace crosscap {

/// Indices into FailureReport::images, ascending.
using ImagePlaces = std::vector<std::size_t>;

/// Images that have something in common.
struct PictureKind {
    std::string by; ///< "class", "cluster", "length", "distance", or the name of a column of the data
    std::string name;
    ImagePlaces images;

    double score = 0;
    Interval interval;
    bool standsOut = false;            ///< it is worse than the others, by much and beyond chance
    std::optional<double> confidence;  ///< the mean probability of its captions' words
    std::vector<std::string> invented; ///< its commonest, like `missed`
    std::vector<std::string> missed;

    std::optional<Difference> lead; ///< over the other run
    bool leadIsClear = false;       ///< beyond chance, however many kinds there are
};

/// A word that went wrong in `images`, of `of` in which it could have.
struct WordFault {
    std::string word;
    ImagePlaces images;
    std::size_t of = 0;
    std::string said; ///< of a confusion: what stood in the word's place
};

/// The images in which only one of two runs invented or missed a word.
struct WordChange {
    std::string word;
    ImagePlaces gained; ///< only the other run did
    ImagePlaces lost;
    double p = 1;         ///< of McNemar's exact test
    bool isClear = false; ///< beyond chance, however many words there are
};

/// The points between a run's score and that of each image's best reference.
struct LossParts {
    double attainable = 0;
    double unknownWords = 0;
    double content = 0;
    double style = 0;
};

struct SourceDistances {
    std::vector<double> ofImages; ///< NaN for a picture that cannot be read
    double correlation = 0;       ///< Spearman's, with the score
    double p = 1;
};

struct FailureReport {
    std::string run;
    std::string against; ///< empty without another run
    std::string domain;
    std::string key; ///< of the score: CIDEr-D, or without references ImageText or else the confidence
    std::vector<EvaluatedImage> images;
    std::vector<double> scores;
    double score = 0;
    std::optional<Difference> lead;

    std::vector<PictureKind> kinds; ///< worst first

    // The most telling first.
    std::vector<WordFault> invented;
    std::vector<WordFault> missed;
    std::vector<WordFault> confused;
    std::vector<WordFault> unsure; ///< only without references
    std::vector<WordChange> changes;

    /// Of the captions that name an object which no reference has. It is our measure, and not CHAIR.
    std::optional<double> inventedObjectShare;
    std::optional<LossParts> loss;
    std::optional<SourceDistances> distances;
    std::vector<Download> downloads; ///< without which there are no clusters and no distances
    std::vector<std::string> notes;
};

inline const std::string confidenceKey = "confidence";

/// Where and why the captions of a stored evaluation fail. With `against`, on the images that both have.
/// Throws InputError if there is nothing to judge the captions by.
FailureReport findFailures(const Workspace& workspace, const Evaluation& evaluation,
                           const Evaluation* against, MayDownload mayDownload, const Job& job);

} // namespace crosscap

#pragma once

#include "text/subwords/learned_pieces.h"
#include "training/internal/picture_feed.h"
#include "training/run_inputs.h"

namespace crosscap {

/// What each domain has given to a captioner's training, in its own run and in those it started from.
using SeenDomains = std::map<std::string, Protocol>;

/// What a run may learn from and choose by. Of the workspace's data, nothing else reaches a trainer.
struct GuardedData {
    TrainingData training;
    /// Of the sources; of the target only for the upper bound. Without the domains that have none.
    std::vector<PairedSet> validation;
    Vocabulary vocabulary;
    WrittenWords written; ///< of what `vocabulary` was counted on, for a run that learns subwords
    std::shared_ptr<const ImageFeatures> features; ///< of the first domain; the others' are of the same kind
    SeenDomains seen;
    /// In adaptation, the share of the target's sentences that were dropped for an unknown word.
    std::optional<double> droppedSentences;
    std::vector<std::string> warnings;
    std::string digest; ///< of all that training reads, to tell whether it changed
};

/// False for a run that was stored before there were subwords.
bool hasSubwords(const Settings& settings);

/// Reads the images of `splits` for resolved `settings`. `vocabulary`
/// gains the training words that it lacks.
GuardedData guardData(DataSurvey& survey, const Settings& settings, const RunSplits& splits,
                      PictureFeed& feed, Vocabulary vocabulary = Vocabulary(),
                      Segmenting segmenting = Segmenting::On);

/// Throws InputError if the captioner of run `earlier`, which has seen `seen`, knows more of the target than
/// the protocol of `settings` allows.
void checkNoLeakFrom(DataSurvey& survey, const Settings& settings, const Run& earlier,
                     const SeenDomains& seen);

} // namespace crosscap

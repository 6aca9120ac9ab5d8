#pragma once

#include "gap/word_statistics.h"
#include "runs/run.h"
#include "support/job.h"

#include <map>
#include <optional>

namespace crosscap {

/// CIDEr-D on a domain's test images, on the reference scorer's scale.
struct TransferScores {
    std::size_t images = 0;
    double run = 0;
    double low = 0; ///< of its 95% interval over the images
    double high = 0;
    std::optional<double> constant; ///< of the best single training sentence
    std::string constantCaption;
    std::optional<double> fineTuned; ///< on the same images
    std::string fineTunedRun;

    /// 0 at the constant caption and 1 at the fine-tuned run, if there are both and they are in that order.
    std::optional<double> position() const;
};

/// How well a run's captioner suits a domain.
struct Transfer {
    std::string run;
    std::string domain;
    std::vector<std::string> sources;
    std::optional<WordCoverage> coverage; ///< of the domain's text by the run's vocabulary
    std::optional<TransferScores> scores; ///< nothing for a domain without captioned images
    std::vector<std::string> notes;
};

/// An empty `domain` is the run's target. Evaluates the runs that it needs, unless they have that stored.
Transfer assessTransfer(const Workspace& workspace, const Run& run, const std::string& domain,
                        const Job& job);

/// CIDEr-D by domain and item id.
using ImageScores = std::map<std::string, std::map<std::string, double>>;

/// Of the target's test images, and of whatever else the run was evaluated on with its own settings.
ImageScores imageScores(const Workspace& workspace, const Run& run, const Job& job);

} // namespace crosscap

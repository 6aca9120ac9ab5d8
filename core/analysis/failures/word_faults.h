#pragma once

#include "analysis/failures/failure_report.h"
#include "scoring/word_marks.h"

namespace crosscap {

/// Lemmas, each with the class in which it was used.
using Lemmas = std::map<std::string, WordClass>;

/// One caption held against its references.
struct CaptionReading {
    explicit CaptionReading(const EvaluatedImage& image);

    Claims caption;
    std::vector<Claims> references;
    Lemmas said;
    Lemmas invented; ///< said, and supported by no reference
    Lemmas due;      ///< supported by at least half of the references
    Lemmas missed;   ///< due, and not supported by the caption

    /// What is known of the picture: its references, or without any its caption.
    std::span<const Claims> descriptions() const {
        return references.empty() ? std::span(&caption, 1) : std::span(references);
    }
    /// Their lemmas.
    std::vector<std::string> subjects() const;
};

std::vector<CaptionReading> readCaptions(const std::vector<EvaluatedImage>& images, const Job& job);

/// Fills the report's lists of words, but for the changes, and those of each of its kinds.
void addWordFaults(FailureReport& report, const std::vector<CaptionReading>& readings);

std::vector<WordChange> wordChanges(const std::vector<CaptionReading>& own,
                                    const std::vector<CaptionReading>& other);

} // namespace crosscap

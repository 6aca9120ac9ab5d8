#pragma once

#include "review/review.h"

// Finding text in many captions, and changing them all at once.
namespace crosscap {

struct Search {
    std::string text;
    bool isRegex = false; ///< in RE2's syntax; a replacement may then name its groups as \1 to \9
    bool matchesCase = false;
    bool wholeWords = false;
};

/// Copies are cheap, and safe on any thread.
class TextFinder {
public:
    /// Throws InputError for a regular expression that is not one.
    explicit TextFinder(Search search);

    /// An empty search finds every text.
    bool finds(std::string_view text) const;
    /// Throws InputError if `replacement` names a group that the search lacks.
    std::string replaced(const std::string& text, const std::string& replacement) const;

private:
    struct Pattern;

    Search search_;
    std::shared_ptr<const Pattern> pattern_;
};

/// Those of `places` whose caption is among `only`, and has the text in itself, its picture's name or its
/// comment.
std::vector<std::size_t> foundCaptions(const CaptionList& list, std::vector<std::size_t> places, Only only,
                                       const TextFinder& finder, const Job& job);

using Rewording = std::function<std::string(const std::string& caption)>;

/// Puts `start` before and `ending` after a caption, unless it has them.
Rewording adding(const std::string& start, const std::string& ending);

/// For the captions at `places` that it changes. One that nobody has read is not reviewed by it, and a
/// caption that is empty or in conflict is left alone.
CorrectionChanges reworded(const CaptionList& list, const std::vector<std::size_t>& places,
                           const Rewording& rewording);

/// For those of `entries` that have a caption which is neither reviewed nor rejected.
CorrectionChanges accepting(const Review& review, const std::vector<std::size_t>& entries);

} // namespace crosscap

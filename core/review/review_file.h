#pragma once

#include "inference/caption_source.h"

namespace crosscap {

/// A writer whose captions a review holds.
struct ReviewColumn {
    std::string title;
    std::string identity;       ///< CaptionSource::identity, when it wrote them
    WriterChoice choice;        ///< its style is not stored
    std::string variablePrompt; ///< as CaptionSource::variablePrompt
};

/// What a review is of, as its reviews/NAME/review.json says.
struct ReviewFile {
    std::string domain;                ///< empty for a folder of pictures
    fs::path pictures;                 ///< that folder; absolute
    std::vector<std::string> only;     ///< the files and folders in it that were asked for; none for all
    std::vector<ReviewColumn> columns; ///< the one that was asked last comes first
    Settings style;                    ///< the "style.*" that were chosen for it
};

/// The column of a writer that was opened by `choice`.
ReviewColumn columnOf(const Workspace& workspace, const WriterChoice& choice, const CaptionSource& writer,
                      const Job& job);

fs::path reviewFolder(const Workspace& workspace, const std::string& name);
std::vector<std::string> reviewNames(const Workspace& workspace);
/// Throws InputError, with the nearest name, if there is no such review.
ReviewFile readReviewFile(const Workspace& workspace, const std::string& name);
/// By name. One that is damaged is left out, so that it does not keep the others from being found.
std::map<std::string, ReviewFile> soundReviews(const Workspace& workspace);
void writeReviewFile(const Workspace& workspace, const std::string& name, const ReviewFile& file);

// These give the name of the review that has these pictures, and make one if there is none.

std::string reviewOfDomain(const Workspace& workspace, const std::string& domain);
/// A review whose folder has gone takes this one for it, if this has its corrected pictures.
/// The reviews of its subfolders follow it.
std::string reviewOfPictures(const Workspace& workspace, std::vector<fs::path> paths);

} // namespace crosscap

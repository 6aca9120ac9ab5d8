#pragma once

#include "review/review.h"

// Having a review's captions written.
namespace crosscap {

/// The pictures of these entries, once each: in that order, but with the corrected ones last.
std::vector<std::size_t> itemsToCaption(const Review& review, std::vector<std::size_t> entries);

/// Writes and keeps the drafts of these items, and hands each batch to `take`. Returns a warning for each
/// picture that got no caption.
std::vector<std::string> writeDrafts(const Workspace& workspace, const WriterChoice& choice,
                                     const fs::path& draftsFolder, const Domain& pictures,
                                     const std::vector<std::size_t>& items,
                                     const std::function<void(const ReviewColumn&, const DraftBatch&)>& take,
                                     const Job& job);

/// A few different captions of one picture, under the writer's title. They are not kept.
std::vector<Candidate> writeAgain(CaptionSource& writer, const std::string& title, const Item& item,
                                  const Job& job);

/// The writer of its first column, with its style. A folder without any has the model that was last taught on
/// a folder, or else the pretrained one.
WriterChoice presentWriter(const Workspace& workspace, const Review& review);

/// After a review's name, in that of a domain that fine-tuning makes of it.
inline constexpr const char* correctedSuffix = "-corrected";

/// Whether fine-tuning made it.
bool isTaught(const Workspace& workspace, const Run& run);

} // namespace crosscap

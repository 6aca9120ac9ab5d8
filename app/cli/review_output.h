#pragma once

#include "cli/command.h"
#include "review/review.h"
#include "review/review_order.h"

namespace crosscap::cli {

/// The captions at `ranking.places`, and what is known of the whole review: its conflicts, style and effort.
Output reviewListing(const Review& review, const CaptionList& list, const Ranking& ranking);

std::vector<std::string> reviewWarnings(const Review& review, const CaptionList& list);

/// A line for each of the "breaches" in `listing`.
std::string breachesText(const Json& listing);

} // namespace crosscap::cli

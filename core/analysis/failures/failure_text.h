#pragma once

#include "analysis/failures/failure_report.h"
#include "support/json.h"

// A report on failures as the command line, the window and the page all show it.
namespace crosscap {

/// What a reader should know first, a sentence each.
std::vector<std::string> failureFindings(const FailureReport& report);

struct FailureTable {
    std::string title;
    std::vector<std::vector<std::string>> rows; ///< after a header
    std::vector<ImagePlaces> images;            ///< of each row but the header
    std::vector<bool>
        findings; ///< likewise: whether it has a figure that is beyond chance, and so has a star
};

FailureTable kindTable(const FailureReport& report);
/// Those that have any rows.
std::vector<FailureTable> wordTables(const FailureReport& report);

/// `images`, the lowest score first.
ImagePlaces worstFirst(const FailureReport& report, ImagePlaces images);

/// On the reference scorer's scale.
Json toJson(const FailureReport& report);

} // namespace crosscap

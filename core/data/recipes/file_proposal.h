#pragma once

#include "data/reading/annotations.h"
#include "data/reading/names.h"
#include "support/strings.h"

#include <set>

namespace crosscap {

class JsonFile;

/// What a proposal may go by, besides the file itself.
struct Evidence {
    const DataSource& source;
    const NameIndex& pictures; ///< those that are there
    Rules rules = Rules::Current;
    bool required = false;  ///< the user named this very file, so a near miss is worth explaining
    bool forScores = false; ///< captions may be anything, and ids go before file names

    bool isPicture(std::string_view name) const {
        return !pictures.find(cleanPath(withoutCaptionNumber(trimmed(name)))).indices.empty();
    }
};

/// One way to read a file.
struct Proposal {
    fs::path file;
    Format format = Format::Table;
    RecipePart part;
    std::vector<std::string> notes;
    std::vector<std::string> sampledImages; ///< the names in its first records
    bool givesSplit = false;
};

// Each of these gives nothing for a file that holds neither captions nor a split, and throws InputError for
// one that is broken or ambiguous.

/// By content. A workbook gives one for each sheet. Plain lines are left to proposeLines.
std::vector<Proposal> proposeFile(const fs::path& file, const Evidence& evidence);
/// Sentences, or captions that each follow a bare id.
std::optional<Proposal> proposeLines(const fs::path& file, const Evidence& evidence);

/// `draft` has the file and its encoding.
std::optional<Proposal> proposeJson(const std::shared_ptr<JsonFile>& json, Proposal draft,
                                    const Evidence& evidence);
std::optional<Proposal> proposeDelimited(const std::shared_ptr<const std::string>& text, Proposal draft,
                                         const Evidence& evidence);
std::optional<Proposal> proposeSheet(const RowOpener& rows, Proposal draft, const Evidence& evidence);

std::optional<Proposal> proposeParquet(const fs::path& file, const Evidence& evidence);

/// Fills in the fields of `draft`: by the source's options, then by their names, then by their values.
/// Throws AmbiguousColumns.
std::optional<Proposal> chooseFields(Records& records, Proposal draft, const Evidence& evidence);

/// The same for records that each belong to a picture already. Empty if no field holds captions.
std::vector<std::string> chooseCaptionFields(Records& records, const fs::path& file,
                                             const Evidence& evidence);

/// Whether a header cell is one that caption tables use, or one that `source` asks for.
bool isKnownColumn(std::string_view name, const DataSource& source);

/// Whether a value reads as a sentence, in any script.
bool looksLikeProse(std::string_view text);

/// Whether the start of `file` is text in some encoding.
bool isTextFile(const fs::path& file);

/// What a recipe says of the encoding of `file`.
std::string encodingFor(const fs::path& file, const Evidence& evidence);

} // namespace crosscap

#pragma once

#include "data/import.h"

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace crosscap {

inline constexpr std::size_t longestCaption = 100'000; ///< bytes

/// Where a folder holds several, the first is read.
enum class Format {
    TextC10,
    Coco,
    VizWiz,
    FlickrTokens,
    Karpathy,
    Tgif,
    HuggingFace,
    KaggleFlickr,
    Table,
    JsonRecords,
    TextPerImage,
    AlignedLines,
    WebDataset,
    Parquet,
    CocoWithoutNames,
    CocoResults,
    Sentences,
    SplitOnly,
};

std::string formatName(Format format);
/// Table for any other name.
Format formatNamed(std::string_view name);

/// One image as one file describes it.
struct Entry {
    Item item;        ///< its id is empty unless the format numbers its images
    std::string path; ///< what to look for among the image files
    /// If they are asked for, the fields that the recipe does not use. One that its rows differ in is empty.
    std::map<std::string, std::string> columns;
};

/// What a reader makes of one file, before the images are looked for.
class Annotations {
public:
    Annotations(fs::path origin, Format kind) : file(std::move(origin)), format(kind) {}

    fs::path file;
    Format format;
    std::vector<Entry> entries;
    std::vector<std::string> sentences;
    Findings findings;
    bool synthetic = false;
    bool numericNames = false; ///< the file writes its images' names as numbers
    bool keepsBlanks = false;  ///< an empty caption counts, as in results that are scored
    std::size_t part = 0;      ///< of the recipe
    std::vector<std::string> columns;
    std::string imageColumn;
    std::string captionColumn;

    /// The index of the entry of `image`, which lies in `folder` if the format says so. Adds one if need be.
    std::size_t entryFor(std::string_view image, std::string_view folder = {});

    /// Even if the image has one already.
    std::size_t newEntry(std::string_view image);

    /// Skips and reports a caption that is blank or above the limit.
    void addCaption(std::size_t entry, std::string_view text);
    void addSentence(std::string_view text, std::size_t line);

    /// An image that rows put in two splits stays in the one that is held out.
    void setSplit(std::size_t entry, std::string_view word);

    bool hasCaptions() const;

    /// "captions.csv, line 12".
    std::string place(std::size_t number, std::string_view unit = "line") const;

private:
    std::unordered_map<std::string, std::size_t> byPath_;
};

/// Each run of U+FFFD as one space: the published CUB captions have them where no-break spaces were typed.
std::string withSpacesMended(std::string_view text);

} // namespace crosscap

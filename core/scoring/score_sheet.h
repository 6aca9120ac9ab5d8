#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

namespace crosscap {

/// By coco-caption's names ("Bleu_4", "ROUGE_L", "CIDEr") and on its scale.
using Scores = std::map<std::string, double>;

inline const std::string ciderKey = "CIDEr";
inline const std::string rougeKey = "ROUGE_L";
inline const std::string bleuTally = "Bleu";
inline const std::string meteorKey = "METEOR";
inline const std::string meteorNoParaphraseKey = "METEOR_no_paraphrase";
inline const std::string nativeSpiceKey = "SPICE_native";
inline const std::string officialSpiceKey = "SPICE";
inline const std::string imageTextKey = "ImageText";
inline const std::string refImageTextKey = "RefImageText";

/// The score by which captions are judged: CIDEr-D, or without references ImageText.
const std::string& mainKey(const Scores& scores);

/// The keys in the order of the papers' tables.
std::vector<std::string> orderedKeys(const Scores& scores);

/// As papers write it: "BLEU-4" for "Bleu_4", "CIDEr-D" for "CIDEr".
std::string scoreTitle(const std::string& key);

/// Whether it is SPICE over one kind of tuple, which short tables leave out.
bool isBreakdown(const std::string& key);

struct MeteorCounts;

/// As a row of a METEOR tally.
std::vector<double> meteorRow(const MeteorCounts& counts);

/// The counts behind a set of captions' scores, image by image. Counts add up, so the score of any choice of
/// images follows without the captions, and that is what a bootstrap needs.
class ScoreSheet {
public:
    /// One row of tallyWidth(name) numbers for each image. "Bleu" and the METEOR tallies hold those metrics'
    /// counts; any other holds a sum of scores and their number, and gives the mean under its own name.
    using Tallies = std::map<std::string, std::vector<double>>;
    static std::size_t tallyWidth(const std::string& name);

    explicit ScoreSheet(std::size_t images = 0) : images_(images) {}

    std::size_t size() const { return images_; }
    const Tallies& tallies() const { return tallies_; }

    /// Adds or replaces a tally. Throws std::length_error unless it has a row for each image.
    void set(const std::string& name, std::vector<double> counts);
    /// Adds the counts of other captions for the same images.
    void pool(const ScoreSheet& other);

    Scores corpus() const;
    /// Without the SPICE of a kind of tuple that its references lack.
    Scores ofImage(std::size_t image) const;
    /// An image counts as often as it is listed.
    Scores ofImages(std::span<const std::size_t> images) const;

    /// For those who score many choices of images: a row for each image, with its tallies side by side.
    std::vector<double> joinedRows() const;
    /// From the sum of such rows, in the order of keys().
    std::vector<double> ofSums(std::span<const double> sums) const;
    std::vector<std::string> keys() const;

private:
    std::size_t images_;
    Tallies tallies_;
};

} // namespace crosscap

#include "scoring/score_sheet.h"

#include "scoring/bleu.h"
#include "scoring/meteor.h"

#include <algorithm>
#include <stdexcept>

namespace crosscap {
namespace {

bool isMeteor(const std::string& tally) {
    return tally == meteorKey || tally == meteorNoParaphraseKey;
}

/// Visits the fields in the order of a row.
template <class Counts, class Visitor>
void forMeteorFields(Counts& counts, const Visitor& visit) {
    for (auto* side : {&counts.candidate, &counts.reference}) {
        visit(side->all.content);
        visit(side->all.function);
        for (auto& words : side->matched) {
            visit(words.content);
            visit(words.function);
        }
    }
    visit(counts.chunks);
}

/// Those of a tally's scores, in their order.
std::vector<std::string> keysOfTally(const std::string& tally) {
    return tally == bleuTally ? std::vector<std::string>{"Bleu_1", "Bleu_2", "Bleu_3", "Bleu_4"}
                              : std::vector{tally};
}

/// From the sums of a tally's columns. Its kind shows in their number.
void appendScores(std::span<const double> sums, std::vector<double>& scores) {
    if (sums.size() == 2) {
        scores.push_back(sums[1] > 0 ? sums[0] / sums[1] : 0);
    } else if (sums.size() == std::tuple_size_v<BleuCounts>) {
        BleuCounts counts{};
        std::ranges::copy(sums, counts.begin());
        append(scores, bleuScores(counts));
    } else {
        MeteorCounts counts;
        auto sum = sums.begin();
        forMeteorFields(counts, [&](std::int32_t& field) { field = static_cast<std::int32_t>(*sum++); });
        scores.push_back(counts.score());
    }
}

} // namespace

const std::string& mainKey(const Scores& scores) {
    return scores.contains(imageTextKey) && !scores.contains(ciderKey) ? imageTextKey : ciderKey;
}

std::vector<std::string> orderedKeys(const Scores& scores) {
    const std::array families{bleuTally, meteorKey, rougeKey, ciderKey, officialSpiceKey};
    std::vector<std::string> keys = mapped(scores, &Scores::value_type::first);
    std::ranges::stable_sort(keys, {}, [&](const std::string& key) {
        const auto startsKey = [&](const std::string& family) { return key.starts_with(family); };
        return std::pair(std::ranges::find_if(families, startsKey) - families.begin(),
                         key.starts_with(nativeSpiceKey));
    });
    return keys;
}

std::string scoreTitle(const std::string& key) {
    if (key.starts_with(bleuTally + '_')) {
        return "BLEU-" + key.substr(bleuTally.size() + 1);
    }
    if (key == rougeKey) {
        return "ROUGE-L";
    }
    return key == ciderKey ? "CIDEr-D" : key;
}

bool isBreakdown(const std::string& key) {
    return key.starts_with(officialSpiceKey) && key != officialSpiceKey && key != nativeSpiceKey;
}

std::vector<double> meteorRow(const MeteorCounts& counts) {
    std::vector<double> row;
    forMeteorFields(counts, [&](std::int32_t field) { row.push_back(field); });
    return row;
}

std::size_t ScoreSheet::tallyWidth(const std::string& name) {
    if (isMeteor(name)) {
        static const std::size_t width = meteorRow({}).size();
        return width;
    }
    return name == bleuTally ? std::tuple_size_v<BleuCounts> : 2;
}

void ScoreSheet::set(const std::string& name, std::vector<double> counts) {
    if (counts.size() != images_ * tallyWidth(name)) {
        throw std::length_error("the counts of " + name + " do not have one row for each image");
    }
    tallies_[name] = std::move(counts);
}

void ScoreSheet::pool(const ScoreSheet& other) {
    for (const auto& [name, counts] : other.tallies_) {
        std::vector<double>& own = tallies_[name];
        own.resize(counts.size());
        std::ranges::transform(own, counts, own.begin(), std::plus());
    }
}

Scores ScoreSheet::corpus() const {
    return ofImages(firstIndices(images_));
}

Scores ScoreSheet::ofImage(std::size_t image) const {
    Scores scores = ofImages({&image, 1});
    std::erase_if(scores, [&](const auto& score) {
        return isBreakdown(score.first) && tallies_.at(score.first)[2 * image + 1] == 0;
    });
    return scores;
}

Scores ScoreSheet::ofImages(std::span<const std::size_t> images) const {
    std::vector<double> sums;
    for (const auto& [name, counts] : tallies_) {
        const std::size_t width = tallyWidth(name);
        sums.resize(sums.size() + width);
        for (const std::size_t image : images) {
            const std::span own = std::span(sums).last(width);
            std::ranges::transform(own, std::span(counts).subspan(image * width, width), own.begin(),
                                   std::plus());
        }
    }
    const std::vector<double> values = ofSums(sums);
    Scores scores;
    for (const std::string& key : keys()) {
        scores.emplace(key, values[scores.size()]);
    }
    return scores;
}

std::vector<std::string> ScoreSheet::keys() const {
    std::vector<std::string> keys;
    for (const auto& [name, counts] : tallies_) {
        append(keys, keysOfTally(name));
    }
    return keys;
}

std::vector<double> ScoreSheet::joinedRows() const {
    std::vector<double> rows;
    for (std::size_t image = 0; image < images_; ++image) {
        for (const auto& [name, counts] : tallies_) {
            const std::size_t width = counts.size() / images_;
            append(rows, std::span(counts).subspan(image * width, width));
        }
    }
    return rows;
}

std::vector<double> ScoreSheet::ofSums(std::span<const double> sums) const {
    std::vector<double> scores;
    scores.reserve(sums.size());
    for (const auto& [name, counts] : tallies_) {
        const std::size_t width = tallyWidth(name);
        appendScores(sums.first(width), scores);
        sums = sums.subspan(width);
    }
    return scores;
}

} // namespace crosscap

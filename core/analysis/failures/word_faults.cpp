#include "analysis/failures/word_faults.h"

#include "analysis/failures/chance.h"
#include "support/parallel.h"

#include <atomic>

namespace crosscap {
namespace {

using Readings = std::vector<CaptionReading>;
using PlacesByWord = std::map<std::string, ImagePlaces>;

constexpr std::size_t mostListedWords = 50;

PlacesByWord placesByWord(const Readings& readings, Lemmas CaptionReading::* list,
                          const ImagePlaces& images) {
    PlacesByWord places;
    for (const std::size_t image : images) {
        for (const auto& [word, wordClass] : readings[image].*list) {
            places[word].push_back(image);
        }
    }
    return places;
}

/// What happened only once is left out.
std::vector<WordFault> mostTelling(std::vector<WordFault> faults) {
    std::erase_if(faults, [](const WordFault& fault) { return fault.images.size() < 2; });
    std::ranges::stable_sort(faults, std::greater(),
                             [](const WordFault& fault) { return leastRate(fault.images.size(), fault.of); });
    return faults;
}

std::vector<WordFault> faultsAmong(const PlacesByWord& wrong, const PlacesByWord& chances) {
    return mostTelling(mapped(wrong, [&](const auto& entry) {
        return WordFault{entry.first, entry.second, chances.at(entry.first).size()};
    }));
}

/// Each word is in one pair only, or one wrong sentence would give every pairing of its words.
std::vector<WordFault> confusions(const Readings& readings, const PlacesByWord& invented,
                                  const PlacesByWord& due) {
    std::map<std::pair<std::string, std::string>, ImagePlaces> pairs;
    for (std::size_t image = 0; image < readings.size(); ++image) {
        for (const auto& [meant, ofMeant] : readings[image].missed) {
            for (const auto& [said, ofSaid] : readings[image].invented) {
                if (ofMeant == ofSaid) {
                    pairs[{meant, said}].push_back(image);
                }
            }
        }
    }
    // Among the images with either word, or one that is invented everywhere would be confused with all.
    const auto amongEither = [&](const auto& entry) {
        const auto& [meant, said] = entry.first;
        return WordFault{meant, entry.second,
                         due.at(meant).size() + invented.at(said).size() - entry.second.size(), said};
    };
    std::vector<WordFault> kept;
    for (WordFault& fault : mostTelling(mapped(pairs, amongEither))) {
        fault.of = due.at(fault.word).size();
        if (!contains(kept, fault.word, &WordFault::word) && !contains(kept, fault.said, &WordFault::said)) {
            kept.push_back(std::move(fault));
        }
    }
    return kept;
}

PlacesByWord unsureWords(const std::vector<EvaluatedImage>& images, const Readings& readings) {
    constexpr float leastSure = 0.3F;
    PlacesByWord places;
    for (std::size_t image = 0; image < images.size(); ++image) {
        const std::vector<WordChoice>& words = images[image].caption.words;
        const Claims& caption = readings[image].caption;
        for (const Claim& claim : caption.all()) {
            if (words.size() == caption.tokens().size() && words[claim.position].probability < leastSure) {
                appendOnce(places[claim.lemma], image);
            }
        }
    }
    return places;
}

std::vector<std::string> commonestIn(const Readings& readings, Lemmas CaptionReading::* list,
                                     const ImagePlaces& images) {
    constexpr std::size_t mostWords = 3;
    std::vector<WordFault> faults =
        mostTelling(mapped(placesByWord(readings, list, images), [&](const auto& entry) {
            return WordFault{entry.first, entry.second, images.size()};
        }));
    return mapped(faults | std::views::take(mostWords), &WordFault::word);
}

bool inventsAnObject(const CaptionReading& reading) {
    return std::ranges::any_of(reading.invented, [](const auto& lemma) {
        return lemma.second == WordClass::Noun && WordNet::installed().isObject(lemma.first);
    });
}

std::set<std::string> wrongWords(const CaptionReading& reading) {
    std::set<std::string> words;
    for (const Lemmas* list : {&reading.invented, &reading.missed}) {
        std::ranges::copy(std::views::keys(*list), std::inserter(words, words.end()));
    }
    return words;
}

} // namespace

CaptionReading::CaptionReading(const EvaluatedImage& image)
    : caption(tokenize(image.caption.text)),
      references(mapped(image.references, [](const std::string& text) { return Claims(tokenize(text)); })) {
    const auto supporters = [&](const Claims& sentence, const Claim& claim) {
        return std::ranges::count_if(references,
                                     [&](const Claims& one) { return one.supports(sentence, claim); });
    };
    for (const Claim& claim : caption.all()) {
        said.emplace(claim.lemma, claim.wordClass);
        if (!references.empty() && supporters(caption, claim) == 0) {
            invented.emplace(claim.lemma, claim.wordClass);
        }
    }
    for (const Claims& reference : references) {
        for (const Claim& claim : reference.all()) {
            if (!due.contains(claim.lemma) && 2 * supporters(reference, claim) >= std::ssize(references)) {
                due.emplace(claim.lemma, claim.wordClass);
                if (!caption.supports(reference, claim)) {
                    missed.emplace(claim.lemma, claim.wordClass);
                }
            }
        }
    }
}

std::vector<std::string> CaptionReading::subjects() const {
    std::vector<std::string> words;
    for (const Claims& sentence : descriptions()) {
        append(words, mapped(sentence.all(), &Claim::lemma));
    }
    return words;
}

Readings readCaptions(const std::vector<EvaluatedImage>& images, const Job& job) {
    std::vector<std::optional<CaptionReading>> readings(images.size());
    std::atomic<std::int64_t> done = 0;
    parallelFor(images.size(), [&](std::size_t image) {
        readings[image].emplace(images[image]);
        job.advance("Reading the captions", ++done, std::ssize(images));
    });
    return mapped(readings,
                  [](std::optional<CaptionReading>& reading) { return std::move(reading).value(); });
}

void addWordFaults(FailureReport& report, const Readings& readings) {
    const ImagePlaces all = firstIndices(readings.size());
    const PlacesByWord said = placesByWord(readings, &CaptionReading::said, all);
    const PlacesByWord due = placesByWord(readings, &CaptionReading::due, all);
    const PlacesByWord invented = placesByWord(readings, &CaptionReading::invented, all);
    report.invented = faultsAmong(invented, said);
    report.missed = faultsAmong(placesByWord(readings, &CaptionReading::missed, all), due);
    report.confused = confusions(readings, invented, due);
    if (readings.front().references.empty()) {
        report.unsure = faultsAmong(unsureWords(report.images, readings), said);
    } else {
        report.inventedObjectShare = static_cast<double>(std::ranges::count_if(readings, inventsAnObject)) /
                                     static_cast<double>(readings.size());
    }
    for (std::vector<WordFault>* list :
         {&report.invented, &report.missed, &report.confused, &report.unsure}) {
        list->resize(std::min(list->size(), mostListedWords));
    }
    for (PictureKind& kind : report.kinds) {
        kind.invented = commonestIn(readings, &CaptionReading::invented, kind.images);
        kind.missed = commonestIn(readings, &CaptionReading::missed, kind.images);
    }
}

std::vector<WordChange> wordChanges(const Readings& own, const Readings& other) {
    std::map<std::string, WordChange> byWord;
    for (std::size_t image = 0; image < own.size(); ++image) {
        const std::set<std::string> ours = wrongWords(own[image]);
        std::vector<std::string> differing;
        std::ranges::set_symmetric_difference(ours, wrongWords(other[image]), std::back_inserter(differing));
        for (const std::string& word : differing) {
            WordChange& change = byWord.try_emplace(word, WordChange{word}).first->second;
            (ours.contains(word) ? change.lost : change.gained).push_back(image);
        }
    }
    constexpr double level = 0.05;
    std::vector<WordChange> changes;
    for (auto& [word, change] : byWord) {
        change.p = signTest(change.gained.size(), change.lost.size());
        change.isClear = change.p * static_cast<double>(byWord.size()) < level; // Bonferroni
        if (change.p < 1) {
            changes.push_back(std::move(change));
        }
    }
    std::ranges::stable_sort(changes, {}, &WordChange::p);
    changes.resize(std::min(changes.size(), mostListedWords));
    return changes;
}

} // namespace crosscap

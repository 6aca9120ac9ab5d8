#include "text/lexicon.h"

#include "resources/lexiconText.h"
#include "support/strings.h"
#include "text/word_list.h"
#include "text/wordnet.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <mutex>
#include <shared_mutex>
#include <unordered_map>

namespace crosscap {
namespace {

/// A reading with an estimate of how often it occurs.
struct Use {
    Tag tag;
    std::string lemma;
    double count;
};
using Uses = std::vector<Use>;

struct Inflection {
    std::string_view ending;
    std::string_view lemmaEnding;
    Tag tag;
};

// WordNet's rules of detachment, from morphy(7WN).
constexpr auto inflections = std::to_array<Inflection>({
    {"s", "", Tag::Plural},         {"ses", "s", Tag::Plural},    {"xes", "x", Tag::Plural},
    {"zes", "z", Tag::Plural},      {"ches", "ch", Tag::Plural},  {"shes", "sh", Tag::Plural},
    {"men", "man", Tag::Plural},    {"ies", "y", Tag::Plural},    {"s", "", Tag::ThirdPerson},
    {"ies", "y", Tag::ThirdPerson}, {"es", "", Tag::ThirdPerson}, {"ed", "e", Tag::Participle},
    {"ed", "", Tag::Participle},    {"ing", "e", Tag::Gerund},    {"ing", "", Tag::Gerund},
    {"er", "", Tag::Adjective},     {"er", "e", Tag::Adjective},  {"est", "", Tag::Adjective},
    {"est", "e", Tag::Adjective},
});

WordClass classOf(Tag tag) {
    if (isNoun(tag)) {
        return WordClass::Noun;
    }
    if (isVerb(tag)) {
        return WordClass::Verb;
    }
    return tag == Tag::Adjective ? WordClass::Adjective : WordClass::Adverb;
}

/// The share of a lemma's uses that an inflected form has.
double inflectedShare(Tag tag) {
    return tag == Tag::Adjective ? 0.05 : tag == Tag::ThirdPerson ? 0.15 : 0.3;
}

bool isVowel(char letter) {
    return std::string_view("aeiou").find(letter) != std::string_view::npos;
}

/// Whether a suffix would double the last letter, so that "taped" cannot come from "tap".
bool doublesItsEnd(std::string_view stem) {
    return stem.size() >= 3 && std::ranges::count_if(stem, isVowel) == 1 && isVowel(stem[stem.size() - 2]) &&
           std::string_view("wxy").find(stem.back()) == std::string_view::npos;
}

bool isLetters(std::string_view word) {
    return std::ranges::all_of(word, [](char byte) { return byte >= 'a' && byte <= 'z'; });
}

void keepLikeliest(Uses& uses, Use use) {
    const auto same = std::ranges::find(uses, use.tag, &Use::tag);
    if (same == uses.end() && use.count > 0) {
        uses.push_back(std::move(use));
    } else if (same != uses.end() && use.count > same->count) {
        *same = std::move(use);
    }
}

double totalOf(const Uses& uses) {
    double total = 0;
    for (const Use& use : uses) {
        total += use.count;
    }
    return total;
}

/// Every string that one slip of the fingers turns into `word`, with how likely that kind of slip is.
std::vector<std::pair<std::string, double>> slipsOf(const std::string& word) {
    std::vector<std::pair<std::string, double>> slips;
    for (std::size_t at = 1; at < word.size(); ++at) {
        if (at + 1 < word.size()) {
            std::string& swapped = slips.emplace_back(word, 1).first;
            std::swap(swapped[at], swapped[at + 1]);
        }
        if (word.size() >= 5) {
            slips.emplace_back(std::string(word).erase(at, 1), word[at] == word[at - 1] ? 1 : 0.02);
            slips.emplace_back(std::string(word).insert(at, 1, word[at]), 1);
            for (char letter = 'a'; letter <= 'z'; ++letter) {
                slips.emplace_back(std::string(word).insert(at, 1, letter), 0.1);
                if (isVowel(letter) && isVowel(word[at])) {
                    slips.emplace_back(std::string(word).replace(at, 1, 1, letter), 0.05);
                }
            }
        }
    }
    return slips;
}

Uses guessFromEnding(const std::string& word) {
    const auto without = [&](std::size_t count) { return word.substr(0, word.size() - count); };
    const auto endsWith = [&](std::initializer_list<std::string_view> endings) {
        return std::ranges::any_of(endings, [&](std::string_view ending) {
            return word.size() >= ending.size() + 3 && word.ends_with(ending);
        });
    };
    if (endsWith({"ing"})) {
        return {{Tag::Gerund, without(3), 3}, {Tag::Noun, word, 1}};
    }
    if (endsWith({"ly"})) {
        return {{Tag::Adverb, word, 2}, {Tag::Adjective, word, 1}, {Tag::Noun, word, 1}};
    }
    if (endsWith({"ed", "ish", "ous", "ful", "less", "like", "able", "ive", "al", "ic", "y"})) {
        return {{Tag::Adjective, word, 3}, {Tag::Noun, word, 1}};
    }
    if (endsWith({"s"}) && !endsWith({"ss", "us", "is"})) {
        return {{Tag::Plural, without(1), 9}, {Tag::ThirdPerson, without(1), 1}};
    }
    return {{Tag::Noun, word, 9}, {Tag::Adjective, word, 1}};
}

class Lexicon {
public:
    Lexicon() {
        for (const WordList& list : parseWordLists(resources::lexiconText())) {
            auto& table = list.labels.at(0) == "word" ? words_ : lemmas_;
            for (const std::string_view item : list.words) {
                const std::vector<std::string_view> forms = splitAt(item, '=');
                table[forms.front()].push_back({tagNamed(list.labels.at(1)), std::string(forms.back()),
                                                parseReal(list.labels.at(2)).value()});
            }
        }
    }

    LexiconEntry entryFor(const std::string& word) const {
        Uses uses = known(word);
        if (uses.empty()) {
            uses = guessed(word);
        }
        LexiconEntry entry{.compoundHeads = wordNet_.compoundHeads(word)};
        const double total = totalOf(uses);
        for (Use& use : uses) {
            entry.animate = entry.animate || (isNoun(use.tag) && wordNet_.isAnimate(use.lemma));
            entry.readings.push_back(
                {use.tag, std::move(use.lemma), static_cast<float>(std::log(use.count / total))});
        }
        return entry;
    }

private:
    double wordNetCount(std::string_view lemma, WordClass wordClass) const {
        const auto meanings = static_cast<double>(wordNet_.synsets(lemma, wordClass).size());
        return meanings == 0
                   ? 0
                   : static_cast<double>(wordNet_.frequency(lemma, wordClass)) + std::sqrt(meanings);
    }

    double lemmaCount(std::string_view lemma, WordClass wordClass) const {
        double count = wordNetCount(lemma, wordClass);
        if (const auto listed = lemmas_.find(lemma); listed != lemmas_.end()) {
            double total = 10;
            for (const WordClass each : wordClasses) {
                total += wordNetCount(lemma, each);
            }
            for (const Use& use : listed->second) {
                count += classOf(use.tag) == wordClass ? use.count * total : 0;
            }
        }
        return count;
    }

    Uses inflected(const std::string& word) const {
        Uses uses;
        const auto add = [&](Tag tag, std::string_view lemma, double weight) {
            keepLikeliest(uses, {tag, std::string(lemma),
                                 lemmaCount(lemma, classOf(tag)) * inflectedShare(tag) * weight});
        };
        const Tag verbForm = word.ends_with("ing") ? Tag::Gerund
                             : word.ends_with('s') ? Tag::ThirdPerson
                                                   : Tag::Participle;
        std::array<bool, wordClasses.size()> irregular{};
        for (const Tag tag : {Tag::Plural, verbForm, Tag::Adjective}) {
            // WordNet lists a word as its own lemma to say that it only looks inflected.
            for (const std::string_view lemma : wordNet_.irregularLemmas(word, classOf(tag))) {
                irregular.at(static_cast<std::size_t>(classOf(tag))) |= lemma == word;
                add(tag, lemma, lemma == word ? 0 : 1);
            }
        }
        for (const auto& [ending, lemmaEnding, tag] : inflections) {
            if (word.size() > ending.size() + 1 && word.ends_with(ending) && !word.ends_with("ss") &&
                !irregular.at(static_cast<std::size_t>(classOf(tag)))) {
                const std::string lemma = word.substr(0, word.size() - ending.size()).append(lemmaEnding);
                add(tag, lemma, isVowel(ending.front()) && doublesItsEnd(lemma) ? 0.001 : 1);
            }
        }
        return uses;
    }

    Uses known(const std::string& word) const {
        if (const auto listed = words_.find(word); listed != words_.end()) {
            return listed->second;
        }
        Uses uses = inflected(word);
        const auto has = [&](Tag tag) { return contains(uses, tag, &Use::tag); };
        const bool listed = lemmas_.contains(word);
        // WordNet has an entry for many a form that is, in a caption, just the verb or the plural.
        const double discount = !listed && (has(Tag::Gerund) || has(Tag::Participle)) ? 0.25 : 1;
        const bool plural = has(Tag::Plural) && !listed && word.ends_with('s') && !word.ends_with("us");
        if (!listed && has(Tag::Adjective) && (word.ends_with("er") || word.ends_with("est")) &&
            lemmaCount(word, WordClass::Adjective) > 0) {
            std::ranges::find(uses, Tag::Adjective, &Use::tag)->count +=
                lemmaCount(word, WordClass::Adjective);
        }
        keepLikeliest(uses,
                      {Tag::Noun, word, plural ? 0 : 0.7 * discount * lemmaCount(word, WordClass::Noun)});
        keepLikeliest(uses, {Tag::Verb, word, 0.25 * lemmaCount(word, WordClass::Verb)});
        keepLikeliest(uses, {Tag::Adjective, word, discount * lemmaCount(word, WordClass::Adjective)});
        keepLikeliest(uses, {Tag::Adverb, word, 0.5 * lemmaCount(word, WordClass::Adverb)});
        return uses;
    }

    Uses corrected(const std::string& word) const {
        Uses best;
        double bestWeight = 0.5; // below this, it is more likely a name or a new word
        for (const auto& [slip, likelihood] : slipsOf(word)) {
            Uses uses = known(slip);
            const double weight = likelihood * (words_.contains(slip) ? 100 : totalOf(uses));
            if (weight > bestWeight) {
                bestWeight = weight;
                best = std::move(uses);
            }
        }
        return best;
    }

    Uses guessed(const std::string& word) const {
        // A compound behaves as its last part does, unless that makes it describe something.
        if (const std::size_t join = word.find_last_of("-/"); join > 0 && join < word.size() - 1) {
            Uses uses{{Tag::Adjective, word, 1}, {Tag::Noun, word, 0.1}};
            for (const Use& use : known(word.substr(join + 1))) {
                keepLikeliest(uses,
                              {isNoun(use.tag) ? use.tag : Tag::Adjective,
                               isNoun(use.tag) ? word.substr(0, join + 1) + use.lemma : word, use.count});
            }
            return uses;
        }
        constexpr std::size_t longestWord = 20;
        Uses uses = isLetters(word) && word.size() <= longestWord ? corrected(word) : Uses();
        return uses.empty() ? guessFromEnding(word) : uses;
    }

    const WordNet& wordNet_ = WordNet::installed();
    std::unordered_map<std::string_view, Uses> words_;
    std::unordered_map<std::string_view, Uses> lemmas_;
};

/// Numbers and symbols, which WordNet would take for nouns.
std::optional<Tag> tagOfNonWord(const std::string& word) {
    const bool hasLetter = std::ranges::any_of(word, [](unsigned char byte) {
        // Bytes that start a letter of another script; the others start symbols.
        return (byte >= 'a' && byte <= 'z') || (byte >= 0xc4 && byte < 0xef && byte != 0xe2);
    });
    if (hasLetter && !word.ends_with("b-") && !word.starts_with('<')) {
        return std::nullopt;
    }
    return word.find_first_of("0123456789") == std::string::npos ? Tag::Boundary : Tag::Number;
}

} // namespace

std::shared_ptr<const LexiconEntry> lookUpWord(const std::string& word) {
    static const Lexicon lexicon;
    constexpr std::size_t mostKept = 200'000;
    static std::shared_mutex mutex;
    static std::unordered_map<std::string, std::shared_ptr<const LexiconEntry>> kept;
    {
        const std::shared_lock reading(mutex);
        if (const auto found = kept.find(word); found != kept.end()) {
            return found->second;
        }
    }
    const std::optional<Tag> tag = word == "&" ? Tag::Conjunction : tagOfNonWord(word);
    const auto entry = std::make_shared<const LexiconEntry>(tag ? LexiconEntry{.readings = {{*tag, word}}}
                                                                : lexicon.entryFor(word));
    const std::scoped_lock writing(mutex);
    if (kept.size() >= mostKept) {
        kept.clear();
    }
    return kept[word] = entry;
}

} // namespace crosscap

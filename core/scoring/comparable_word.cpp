#include "scoring/comparable_word.h"

#include "resources/meteorSynsetText.h"
#include "support/hash.h"
#include "support/strings.h"
#include "text/stemmer.h"
#include "text/word_list.h"

#include <algorithm>
#include <array>
#include <unordered_map>

namespace crosscap {
namespace {

/// Meteor 1.5's English function words (Denkowski and Lavie, 2014): the commonest tokens of a news corpus.
bool isFunctionWord(std::string_view word) {
    static const std::vector<std::string_view> words =
        splitAt("\" $ ' 's 't ( ) , - -- -lrb- -rrb- . : ? — ’ “ ” a about after all also an and are as "
                "at be been but by can could first for from had has have he her his i if in into is it its "
                "last more new no not of on one or other out over people s said she so some than that the "
                "their there they this time to two up was we were what when which who will with would year "
                "years you",
                ' ');
    return std::ranges::find(words, word) != words.end();
}

/// Whether WordNet has the lemma.
bool addSynsets(std::vector<Synset>& synsets, std::string_view lemma) {
    const std::size_t before = synsets.size();
    for (const WordClass wordClass : wordClasses) {
        append(synsets, WordNet::installed().synsets(lemma, wordClass));
    }
    return synsets.size() > before;
}

/// Meteor knows no word classes: it takes every irregular base form, or else the first regular one that is
/// in WordNet at all. So "riding" gets "ride", but "swinging" gets "swinge".
void addSynsetsOfBaseForm(std::vector<Synset>& synsets, std::string_view word) {
    bool irregular = false;
    for (const WordClass wordClass : wordClasses) {
        for (const std::string_view lemma : WordNet::installed().irregularLemmas(word, wordClass)) {
            addSynsets(synsets, lemma);
            irregular = true;
        }
    }
    if (irregular || word.size() <= 2 || word.ends_with("ss")) {
        return;
    }
    using Endings = std::pair<std::string_view, std::string_view>;
    constexpr auto rules = std::to_array<Endings>({{"s", ""},
                                                   {"ses", "s"},
                                                   {"xes", "x"},
                                                   {"zes", "z"},
                                                   {"ches", "ch"},
                                                   {"shes", "sh"},
                                                   {"men", "man"},
                                                   {"ies", "y"},
                                                   {"es", ""},
                                                   {"ed", "e"},
                                                   {"ed", ""},
                                                   {"ing", "e"},
                                                   {"ing", ""},
                                                   {"er", ""},
                                                   {"est", ""},
                                                   {"er", "e"},
                                                   {"est", "e"}});
    for (const auto& [ending, baseEnding] : rules) {
        if (word.ends_with(ending) &&
            addSynsets(synsets,
                       std::string(word.substr(0, word.size() - ending.size())).append(baseEnding))) {
            return;
        }
    }
}

/// From LEMMA/CLASS/SENSE. Nothing if this copy of WordNet lacks it.
std::optional<Synset> synsetNamed(std::string_view name) {
    constexpr std::array<std::string_view, wordClasses.size()> classNames{"noun", "verb", "adj", "adv"};
    const std::vector<std::string_view> fields = splitAt(name, '/');
    const std::vector<Synset> meanings = WordNet::installed().synsets(
        fields.at(0), wordClasses.at(std::ranges::find(classNames, fields.at(1)) - classNames.begin()));
    const auto sense = static_cast<std::size_t>(parseInteger(fields.at(2)).value());
    return sense <= meanings.size() ? std::optional(meanings[sense - 1]) : std::nullopt;
}

/// Meteor confuses some unrelated synsets. Published scores depend on that, by up to 0.001.
Synset asMeteorSeesIt(Synset synset) {
    static const std::unordered_map<Synset, Synset> takenFor = [] {
        std::unordered_map<Synset, Synset> firsts;
        for (const WordList& confused : parseWordLists(resources::meteorSynsetText())) {
            const std::optional<Synset> first = synsetNamed(confused.words.at(0));
            for (const std::string_view name : confused.words) {
                if (const std::optional<Synset> other = synsetNamed(name); first && other) {
                    firsts[*other] = *first;
                }
            }
        }
        return firsts;
    }();
    const auto found = takenFor.find(synset);
    return found == takenFor.end() ? synset : found->second;
}

ComparableWord describe(std::string_view word) {
    std::vector<Synset> synsets;
    addSynsets(synsets, word);
    addSynsetsOfBaseForm(synsets, word);
    std::ranges::transform(synsets, synsets.begin(), asMeteorSeesIt);
    std::ranges::sort(synsets);
    return {hash64(word), hash64(englishStem(word)), std::move(synsets), isFunctionWord(word)};
}

} // namespace

bool ComparableWord::sharesMeaningWith(const ComparableWord& other) const {
    std::size_t mine = 0;
    std::size_t theirs = 0;
    while (mine < synsets.size() && theirs < other.synsets.size()) {
        if (synsets[mine] == other.synsets[theirs]) {
            return true;
        }
        const bool behind = synsets[mine] < other.synsets[theirs];
        mine += behind ? 1 : 0;
        theirs += behind ? 0 : 1;
    }
    return false;
}

std::shared_ptr<const ComparableWord> comparableWord(const std::string& word) {
    constexpr std::size_t mostKept = 200'000;
    thread_local std::unordered_map<std::string, std::shared_ptr<const ComparableWord>> kept;
    if (const auto found = kept.find(word); found != kept.end()) {
        return found->second;
    }
    if (kept.size() >= mostKept) {
        kept.clear();
    }
    return kept[word] = std::make_shared<const ComparableWord>(describe(word));
}

} // namespace crosscap

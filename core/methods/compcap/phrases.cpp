#include "methods/compcap/phrases.h"

#include "support/parallel.h"
#include "text/wordnet.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace crosscap {
namespace {

/// Whether the word at `place` belongs to the noun phrase that goes on after it.
bool extendsPhrase(std::span<const TaggedWord> words, std::size_t place) {
    const Tag before = place > 0 ? words[place - 1].tag : Tag::Boundary;
    const Tag after = words[place + 1].tag;
    switch (words[place].tag) {
    case Tag::Noun:
    case Tag::Plural:
        return isNoun(after) || after == Tag::Possessive;
    case Tag::Determiner:
    case Tag::Number:
    case Tag::Adjective:
    case Tag::Possessive:
        return after != Tag::Determiner;
    case Tag::Conjunction: // "black and white"
        return before == Tag::Adjective && after == Tag::Adjective;
    case Tag::Adverb:
        return after == Tag::Adjective;
    case Tag::Gerund:
    case Tag::Participle: // "a parked car", but not "riding horses"
        return after != Tag::Determiner &&
               (before == Tag::Determiner || before == Tag::Number || before == Tag::Adjective);
    default:
        return false;
    }
}

std::vector<CaptionPart> partsOf(const Caption& caption) {
    const std::size_t length = caption.words.size() - (caption.words.back() == Vocabulary::end ? 1 : 0);
    const std::vector<TaggedWord> tagged = tagWords(tokenize(caption.text));
    std::vector<CaptionPart> parts = mapped(nounPhrases(std::span(tagged).first(length)),
                                            [&](const WordSpan span) { return CaptionPart{span}; });
    if (!parts.empty() && parts.back().span.end < length) {
        parts.push_back({{static_cast<std::uint16_t>(length), static_cast<std::uint16_t>(length)}});
    }
    return parts;
}

/// Counts phrases, then numbers the commonest.
class Inventory {
public:
    void count(WordIds words, const Caption& caption, WordSpan span) {
        ++entries_.try_emplace(std::move(words), Entry{&caption, span}).first->second.count;
    }

    struct Entry {
        const Caption* caption = nullptr; ///< where it first occurs
        WordSpan span;
        std::int64_t count = 0;
        std::int32_t number = CaptionPart::unlisted;
    };

    std::vector<Entry*> keep(std::int64_t most, const PhraseLimits& limits) {
        std::vector<Entry*> kept;
        for (auto& [words, entry] : entries_) {
            if (entry.count >= limits.minCount && std::ssize(words) <= limits.words &&
                !contains(words, Vocabulary::unknown)) {
                kept.push_back(&entry);
            }
        }
        std::ranges::stable_sort(kept, std::greater(), &Entry::count);
        kept.resize(std::min(std::ssize(kept), most));
        for (std::int32_t number = 0; Entry* entry : kept) {
            entry->number = number++;
        }
        return kept;
    }

    std::int32_t numberOf(const WordIds& words) const { return entries_.at(words).number; }

private:
    std::map<WordIds, Entry> entries_;
};

std::int64_t meaningOf(const Caption& caption, WordSpan span) {
    const std::string lemma = tagWords(tokenize(caption.text))[span.end - 1].lemma;
    const std::vector<Synset> senses = WordNet::installed().synsets(lemma, WordClass::Noun);
    return senses.empty() ? -std::int64_t{caption.words[span.end - 1]} : std::int64_t{senses.front()};
}

} // namespace

std::vector<WordSpan> nounPhrases(std::span<const TaggedWord> words) {
    std::vector<WordSpan> phrases;
    for (std::size_t end = words.size(); end > 0;) {
        std::size_t begin = end - 1;
        if (isNoun(words[begin].tag)) {
            while (begin > 0 && extendsPhrase(words, begin - 1)) {
                --begin;
            }
            phrases.push_back({static_cast<std::uint16_t>(begin), static_cast<std::uint16_t>(end)});
        }
        end = begin;
    }
    std::ranges::reverse(phrases);
    return phrases;
}

PhraseCorpus::PhraseCorpus(std::span<const PairedSet> sets, const PhraseLimits& limits, const Job& job) {
    for (const PairedSet& set : sets) {
        job.advance("Finding noun phrases", std::ssize(parts), std::ssize(sets));
        auto& ofSet = parts.emplace_back(set.captions.size());
        parallelFor(ofSet.size(), [&](std::size_t image) {
            job.throwIfStopped();
            std::ranges::transform(set.captions[image], std::back_inserter(ofSet[image]), partsOf);
        });
    }

    Inventory nouns;
    Inventory links;
    // Calls `visit(inventory, caption, span, the number's field)` for every phrase.
    const auto forPhrases = [&](const auto& visit) {
        for (std::size_t set = 0; set < sets.size(); ++set) {
            for (std::size_t image = 0; image < parts[set].size(); ++image) {
                for (std::size_t index = 0; const Caption& caption : sets[set].captions[image]) {
                    CaptionPart* last = nullptr;
                    for (CaptionPart& part : parts[set][image][index++]) {
                        if (!part.span.empty()) {
                            visit(nouns, caption, part.span, part.nounPhrase);
                        }
                        if (last != nullptr) {
                            visit(links, caption, WordSpan{last->span.end, part.span.begin}, last->connector);
                        }
                        last = &part;
                    }
                }
            }
        }
    };
    forPhrases([](Inventory& inventory, const Caption& caption, WordSpan span, std::int32_t& /*number*/) {
        inventory.count(span.of(caption.words), caption, span);
    });
    for (const Inventory::Entry* entry : nouns.keep(limits.nounPhrases, limits)) {
        nounPhrases.push_back(
            {entry->span.of(entry->caption->words), meaningOf(*entry->caption, entry->span)});
    }
    for (const Inventory::Entry* entry : links.keep(limits.connectors, limits)) {
        connectors.push_back(entry->span.of(entry->caption->words));
    }
    forPhrases([](const Inventory& inventory, const Caption& caption, WordSpan span, std::int32_t& number) {
        number = inventory.numberOf(span.of(caption.words));
    });
    if (nounPhrases.empty()) {
        throw InputError(
            fmt::format("compcap finds no English noun phrase that occurs {} times in the training "
                        "captions. Lower compcap.min_count, or add captions",
                        limits.minCount));
    }
}

} // namespace crosscap

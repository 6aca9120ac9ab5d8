#include "text/stemmer.h"

#include "support/lists.h"
#include "text/characters.h"
#include "text/word_list.h"

#include <algorithm>
#include <array>
#include <span>

namespace crosscap {
namespace {

using View = std::u32string_view;

/// An ending and what takes its place.
struct SuffixRule {
    View ending;
    View replacement;
    View after; ///< one of these letters must come before it; empty for any
    bool needsSecondRegion = false;
};

constexpr auto derivations = std::to_array<SuffixRule>(
    {{U"tional", U"tion"},  {U"enci", U"ence"},   {U"anci", U"ance"},   {U"abli", U"able"},
     {U"entli", U"ent"},    {U"izer", U"ize"},    {U"ization", U"ize"}, {U"ational", U"ate"},
     {U"ation", U"ate"},    {U"ator", U"ate"},    {U"alism", U"al"},    {U"aliti", U"al"},
     {U"alli", U"al"},      {U"fulness", U"ful"}, {U"ousli", U"ous"},   {U"ousness", U"ous"},
     {U"iveness", U"ive"},  {U"iviti", U"ive"},   {U"biliti", U"ble"},  {U"bli", U"ble"},
     {U"ogi", U"og", U"l"}, {U"fulli", U"ful"},   {U"lessli", U"less"}, {U"li", U"", U"cdeghkmnrt"}});

constexpr auto furtherDerivations =
    std::to_array<SuffixRule>({{U"tional", U"tion"},
                               {U"ational", U"ate"},
                               {U"alize", U"al"},
                               {U"icate", U"ic"},
                               {U"iciti", U"ic"},
                               {U"ical", U"ic"},
                               {U"ful"},
                               {U"ness"},
                               {.ending = U"ative", .needsSecondRegion = true}});

constexpr auto residues = std::to_array<SuffixRule>({{U"al"},
                                                     {U"ance"},
                                                     {U"ence"},
                                                     {U"er"},
                                                     {U"ic"},
                                                     {U"able"},
                                                     {U"ible"},
                                                     {U"ant"},
                                                     {U"ement"},
                                                     {U"ment"},
                                                     {U"ent"},
                                                     {U"ism"},
                                                     {U"ate"},
                                                     {U"iti"},
                                                     {U"ous"},
                                                     {U"ive"},
                                                     {U"ize"},
                                                     {U"ion", U"", U"st"}});

bool isAmong(char32_t letter, View letters) {
    return letters.find(letter) != View::npos;
}

/// A "y" that acts as a consonant is held as "Y".
bool isStemVowel(char32_t letter) {
    return isAmong(letter, U"aeiouy");
}

bool endsInShortSyllable(View word) {
    const std::size_t size = word.size();
    return size >= 2 && !isStemVowel(word.back()) && isStemVowel(word[size - 2]) &&
           (size == 2 || (!isStemVowel(word[size - 3]) && !isAmong(word.back(), U"wxY")));
}

/// The steps and the regions R1 and R2 are those of Porter's definition.
class Stemming {
public:
    explicit Stemming(std::u32string word) : word_(std::move(word)) {
        if (word_.starts_with(U'\'')) {
            word_.erase(0, 1);
        }
        for (std::size_t at = 0; at < word_.size(); ++at) {
            if (word_[at] == U'y' && (at == 0 || isStemVowel(word_[at - 1]))) {
                word_[at] = U'Y';
            }
        }
        firstRegion_ = regionAfter(0);
        for (const View prefix : {U"gener", U"commun", U"arsen"}) {
            firstRegion_ = word_.starts_with(prefix) ? prefix.size() : firstRegion_;
        }
        secondRegion_ = regionAfter(firstRegion_);
    }

    std::u32string run() {
        removePlural();
        constexpr auto onlyLookInflected = std::to_array<View>(
            {U"inning", U"outing", U"canning", U"herring", U"earring", U"proceed", U"exceed", U"succeed"});
        if (!contains(onlyLookInflected, View(word_))) {
            removeVerbEnding();
            if (word_.size() > 2 && isAmong(word_.back(), U"yY") && !isStemVowel(word_[word_.size() - 2])) {
                word_.back() = U'i';
            }
            applyLongest(derivations, firstRegion_);
            applyLongest(furtherDerivations, firstRegion_);
            applyLongest(residues, secondRegion_);
            removeLastLetter();
        }
        std::ranges::replace(word_, U'Y', U'y');
        return std::move(word_);
    }

private:
    std::size_t regionAfter(std::size_t start) const {
        for (std::size_t at = start + 1; at < word_.size(); ++at) {
            if (isStemVowel(word_[at - 1]) && !isStemVowel(word_[at])) {
                return at + 1;
            }
        }
        return word_.size();
    }

    /// The length of the first of these that the word ends with, or 0.
    std::size_t endingAmong(std::initializer_list<View> endings) const {
        const auto* found =
            std::ranges::find_if(endings, [&](View ending) { return word_.ends_with(ending); });
        return found == endings.end() ? 0 : found->size();
    }

    View without(std::size_t count) const { return View(word_).substr(0, word_.size() - count); }
    void drop(std::size_t count) { word_.resize(word_.size() - count); }

    void removePlural() {
        drop(endingAmong({U"'s'", U"'s", U"'"}));
        if (word_.ends_with(U"sses")) {
            drop(2);
        } else if (endingAmong({U"ied", U"ies"}) > 0) {
            drop(word_.size() > 4 ? 2 : 1);
        } else if (word_.size() > 2 && endingAmong({U"us", U"ss", U"s"}) == 1 &&
                   std::ranges::any_of(without(2), isStemVowel)) {
            drop(1);
        }
    }

    void removeVerbEnding() {
        if (const std::size_t length = endingAmong({U"eedly", U"eed"}); length > 0) {
            drop(without(length).size() >= firstRegion_ ? length - 2 : 0);
            return;
        }
        const std::size_t length = endingAmong({U"ingly", U"edly", U"ing", U"ed"});
        if (length == 0 || std::ranges::none_of(without(length), isStemVowel)) {
            return;
        }
        drop(length);
        if (endingAmong({U"bb", U"dd", U"ff", U"gg", U"mm", U"nn", U"pp", U"rr", U"tt"}) > 0) {
            drop(1);
        } else if (endingAmong({U"at", U"bl", U"iz"}) > 0 ||
                   (word_.size() == firstRegion_ && endsInShortSyllable(word_))) {
            word_ += U'e';
        }
    }

    void applyLongest(std::span<const SuffixRule> rules, std::size_t region) {
        const SuffixRule& rule = *std::ranges::max_element(rules, {}, [&](const SuffixRule& each) {
            return word_.ends_with(each.ending) ? each.ending.size() : 0;
        });
        if (!word_.ends_with(rule.ending)) {
            return;
        }
        const View stem = without(rule.ending.size());
        if (stem.size() >= (rule.needsSecondRegion ? secondRegion_ : region) &&
            (rule.after.empty() || (!stem.empty() && isAmong(stem.back(), rule.after)))) {
            drop(rule.ending.size());
            word_ += rule.replacement;
        }
    }

    void removeLastLetter() {
        const bool inSecondRegion = word_.size() > secondRegion_;
        if ((word_.ends_with(U"ll") && inSecondRegion) ||
            (word_.ends_with(U'e') &&
             (inSecondRegion || (word_.size() > firstRegion_ && !endsInShortSyllable(without(1)))))) {
            drop(1);
        }
    }

    std::u32string word_;
    std::size_t firstRegion_ = 0;
    std::size_t secondRegion_ = 0;
};

} // namespace

std::string englishStem(std::string_view word) {
    constexpr auto exceptions =
        std::to_array<std::pair<std::string_view, std::string_view>>({{"skis", "ski"},
                                                                      {"skies", "sky"},
                                                                      {"dying", "die"},
                                                                      {"lying", "lie"},
                                                                      {"tying", "tie"},
                                                                      {"idly", "idl"},
                                                                      {"gently", "gentl"},
                                                                      {"ugly", "ugli"},
                                                                      {"early", "earli"},
                                                                      {"only", "onli"},
                                                                      {"singly", "singl"}});
    for (const auto& [form, stem] : exceptions) {
        if (word == form) {
            return std::string(stem);
        }
    }
    std::u32string letters;
    for (std::size_t at = 0; at < word.size();) {
        letters += nextCharacter(word, at);
    }
    if (letters.size() < 3 || isOneOf(word, {"sky", "news", "howe", "atlas", "cosmos", "bias", "andes"})) {
        return std::string(word);
    }
    std::string stem;
    for (const char32_t letter : Stemming(std::move(letters)).run()) {
        appendCharacter(stem, letter);
    }
    return stem;
}

} // namespace crosscap

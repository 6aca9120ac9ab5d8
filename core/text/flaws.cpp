#include "text/flaws.h"

#include "support/strings.h"
#include "text/characters.h"
#include "text/tokenizer.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace crosscap {
namespace {

/// The same words over and over, one after the other. Short phrases need more turns, as in "very, very tall".
bool repeatsInARow(const Tokens& words) {
    constexpr std::size_t longestPhrase = 100;
    for (std::size_t period = 1; period <= std::min(words.size() / 3, longestPhrase); ++period) {
        const std::size_t turns = std::max<std::size_t>(3, (10 + period - 1) / period);
        std::size_t matched = 0;
        for (std::size_t place = period; place < words.size(); ++place) {
            matched = words[place] == words[place - period] ? matched + 1 : 0;
            if (matched >= (turns - 1) * period) {
                return true;
            }
        }
    }
    return false;
}

bool repeatsASentence(std::string_view text) {
    constexpr int shortestSentence = 5;
    constexpr int turns = 3;
    std::map<std::string_view, int> counts;
    return std::ranges::any_of(splitAt(text, '.'), [&](std::string_view sentence) {
        sentence = trimmed(sentence);
        return std::ranges::count(sentence, ' ') + 1 >= shortestSentence && ++counts[sentence] == turns;
    });
}

/// A model that is stuck on a sign, or on a part of a word, makes no words to count.
bool stutters(std::string_view word) {
    constexpr std::size_t ending = 50;
    return word.size() > 2 * ending && std::ranges::any_of(std::array{1, 2, 3, 4}, [&](int period) {
               return word.substr(0, word.size() - period).ends_with(word.substr(word.size() - ending));
           });
}

// These match only at the start, so a caption may quote a sign that says "Sorry, I can't help".
const std::string flawOpening =
    R"(^\W*((i('m| am) (\w+ )?(sorry|afraid)|sorry|i apologi[sz]e|(my )?apologies|unfortunately|sure|certainly|)"
    R"(as an? (ai|text|large|language)|i('d| would) (be happy|be glad|love) to|i('m| am) (just |only )?an? (ai|text|large|language)))"
    R"([^.,!]*[.,!] (but |however,? |and |so )?)*(it (seems|looks|appears) (like |that |as if )?)?)";
const std::string flawCannot =
    R"(i( (can't|cannot|can not|couldn't|could not|won't|will not|don't|do not|didn't|did not|must decline to)|)"
    R"(('m| am| was) (\w+ )?(unable|not able|not allowed|not going) to) ([\w']+ ){0,5}?)";
const std::string flawPicture = "(image|picture|photo|attachment)";

bool saysItHasNoPicture(const std::string& lower) {
    static const RE2 pattern(
        flawOpening + "(" + flawCannot + R"((see|view|find|access|open|receive|get) (\w+ ){0,2})" +
        flawPicture + "|(there('s| is| was| are) )?no " + flawPicture +
        R"(s? ((is|was|has been|were) )?(attached|provided|uploaded|included|shared|given|received|in your|to (describe|caption)))"
        R"(|you (\w+ ){0,2}(forgot|forgotten|didn't|did not|haven't|have not) ([\w']+ ){1,4})" +
        flawPicture + "|the " + flawPicture +
        R"( (didn't|did not|wasn't|was not|failed to|hasn't been) (attach|upload|load|provide|come through))"
        R"(|((could|can) you )?please (provide|upload|attach|share|send) (me )?(with )?(the|an?|your) )" +
        flawPicture +
        ")|^(很?抱歉，|对不起，)?(我|您|你)[^。，]{0,6}(没有|未)(看到|收到|提供|上传)[^。，]{0,6}(图片|图像|"
        "照片)");
    return RE2::PartialMatch(lower, pattern);
}

bool refuses(const std::string& lower) {
    static const RE2 pattern(
        flawOpening + flawCannot +
        R"((help|assist|comply|fulfill?|provide|describe|describing|caption|generate|create|write|process|analy[sz]e|identify|discuss|engage|do that)\b)"
        "|^(很|非常)?(抱歉|对不起)[，,]|^我(无法|不能)|^申し訳|^(es tut mir leid|lo siento|(je suis "
        ")?désolée?|mi dispiace|desculpe|извините),");
    return RE2::PartialMatch(lower, pattern);
}

} // namespace

std::string flawName(Flaw flaw) {
    return std::string(flawNames.at(static_cast<std::size_t>(flaw)));
}

std::optional<Flaw> flawNamed(std::string_view name) {
    const auto* const found = std::ranges::find(flawNames, name);
    return found == flawNames.end() ? std::nullopt
                                    : std::optional(static_cast<Flaw>(found - flawNames.begin()));
}

std::string flawText(Flaw flaw) {
    constexpr std::array texts{"was cut off",
                               "was only a chain of thought",
                               "repeats itself",
                               "was a refusal",
                               "says that the model got no picture",
                               "was empty",
                               "was an error",
                               "breaks the style"};
    static_assert(texts.size() == flawNames.size());
    return texts.at(static_cast<std::size_t>(flaw));
}

std::optional<Flaw> flawIn(std::string_view text) {
    if (trimmed(text).empty()) {
        return Flaw::Empty;
    }
    std::string lower = lowerCase(text);
    static const RE2 apostrophe("’");
    RE2::GlobalReplace(&lower, apostrophe, "'");
    if (std::ranges::any_of(splitAt(lower, ' '), stutters) || repeatsInARow(tokenize(text)) ||
        repeatsASentence(lower)) {
        return Flaw::Loop;
    }
    if (saysItHasNoPicture(lower)) {
        return Flaw::NoPicture;
    }
    return refuses(lower) ? std::optional(Flaw::Refusal) : std::nullopt;
}

} // namespace crosscap

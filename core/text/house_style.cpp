#include "text/house_style.h"

#include "support/error.h"
#include "support/strings.h"
#include "text/characters.h"
#include "text/segmenter.h"
#include "text/sentences.h"
#include "text/tokenizer.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <deque>

namespace crosscap {
namespace {

/// A letter or a digit of a script that puts spaces between its words.
const std::string spacedLetter =
    R"([^\pP\pS\pZ\pC\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー])";
const std::string noSpacedLetter = '[' + spacedLetter.substr(2);

bool matches(std::string_view text, const RE2& pattern) {
    return RE2::PartialMatch({text.data(), text.size()}, pattern);
}

bool beginsInWord(std::string_view text) {
    static const RE2 pattern('^' + spacedLetter);
    return matches(text, pattern);
}

bool endsInWord(std::string_view text) {
    static const RE2 pattern(spacedLetter + '$');
    return matches(text, pattern);
}

std::string without(std::string_view text, const RE2& pattern) {
    std::string rest(text);
    RE2::Replace(&rest, pattern, "");
    return rest;
}

std::string phrasePattern(const std::string& phrase) {
    static const RE2 spaces(R"((\\ )+)");
    static const RE2 apostrophe(R"(\\'|’)");
    std::string pattern = RE2::QuoteMeta(phrase);
    RE2::GlobalReplace(&pattern, spaces, R"([\\s\\pZ]+)");
    RE2::GlobalReplace(&pattern, apostrophe, "['’]");
    return "(?i:" + (beginsInWord(phrase) ? "(?:^|" + noSpacedLetter + ')' : "") + pattern +
           (endsInWord(phrase) ? "(?:$|" + noSpacedLetter + ')' : "") + ')';
}

bool hasStart(std::string_view text, std::string_view start) {
    return text.starts_with(start) && !(endsInWord(start) && beginsInWord(text.substr(start.size())));
}

bool hasEnding(std::string_view text, std::string_view ending) {
    return text.ends_with(ending) &&
           !(beginsInWord(ending) && endsInWord(text.substr(0, text.size() - ending.size())));
}

/// A model that has learned the ending may write it in another case, or with other punctuation.
std::string_view withoutEnding(std::string_view text, std::string_view ending) {
    if (hasEnding(text, ending)) {
        return trimmed(text.substr(0, text.size() - ending.size()));
    }
    const Tokens last = tokenize(ending);
    const Tokens all = tokenize(text);
    if (last.empty() || all.size() <= last.size() || !std::equal(last.rbegin(), last.rend(), all.rbegin())) {
        return text;
    }
    return trimmed(text.substr(0, tokenSpans(text)[all.size() - last.size()].begin));
}

} // namespace

void HouseStyle::declare(SettingsBinder& settings) {
    settings.text("style.start", start, "What every caption of your own pictures begins with.");
    settings.text("style.end", end, "What each of them ends with.");
    settings.list("style.banned", banned, "Words and phrases that none of them may have.");
    settings.integer("style.sentences", sentences, {0, 100}, "The most sentences in one; 0 for any number.");
    settings.integer("style.max_words", maxWords, {0, 1000}, "The most words in one; 0 for any number.");
}

Settings HouseStyle::asSettings() const {
    return {{"style.start", start},
            {"style.end", end},
            {"style.banned", banned},
            {"style.sentences", sentences},
            {"style.max_words", maxWords}};
}

Settings takeStyle(Settings& settings) {
    const auto isOfStyle = [](const auto& entry) { return entry.first.starts_with("style."); };
    Settings style;
    std::ranges::copy_if(settings, std::inserter(style, style.end()), isOfStyle);
    std::erase_if(settings, isOfStyle);
    return checkedSettings(std::move(style), describeOptions<HouseStyle>());
}

std::string Breach::ruleName() const {
    constexpr std::array names{"start", "end", "banned", "sentences", "max_words"};
    return names.at(static_cast<std::size_t>(rule));
}

std::string Breach::text() const {
    constexpr std::array texts{R"(does not begin with "{}")", R"(does not end with "{}")",
                               R"(has the banned "{}")", "has {} sentences", "has {} words"};
    return fmt::format(fmt::runtime(texts.at(static_cast<std::size_t>(rule))), detail);
}

std::string withBeginning(std::string_view start, std::string_view text) {
    static const RE2 closing(R"(^[,.;:!?)，。、])");
    const bool touches = start.empty() || text.empty() || matches(text, closing) ||
                         (needsSegmenting(start) && needsSegmenting(text));
    return std::string(start) + (touches ? "" : " ") + std::string(text);
}

std::string withEnding(std::string_view text, std::string_view ending) {
    static const RE2 capital(R"(^\p{Lu})");
    static const RE2 fullStop(R"([\s.。]+$)");
    static const RE2 pause(R"([\s,;，]+$)");
    static const RE2 sign(R"(^[,.;，。])");
    if (ending.empty()) {
        return std::string(text);
    }
    if (matches(ending, capital)) {
        const std::string sentence = without(text, pause);
        return withBeginning(endsInWord(sentence) ? sentence + '.' : sentence, ending);
    }
    const std::string open = without(text, fullStop);
    return withBeginning(matches(ending, sign) ? without(open, pause) : open, ending);
}

struct StyleRules::Patterns {
    std::deque<RE2> ofPhrases;
};

StyleRules::StyleRules(HouseStyle style) : style_(std::move(style)) {
    const auto cleaned = [](const std::string& text) { return onOneLine(wellFormed(text)); };
    style_.start = cleaned(style_.start);
    style_.end = cleaned(style_.end);
    style_.banned = filtered(mapped(style_.banned, cleaned), std::not_fn(&std::string::empty));
    const auto patterns = std::make_shared<Patterns>();
    for (const std::string& phrase : style_.banned) {
        patterns->ofPhrases.emplace_back(phrasePattern(phrase));
    }
    banned_ = patterns;
    for (const Breach& breach : breaches(withEnding(withBeginning(style_.start, "qqq"), style_.end))) {
        throw InputError(
            fmt::format("no caption can obey style.{}: one word with style.start and style.end {}",
                        breach.ruleName(), breach.text()));
    }
}

bool StyleRules::bans(std::string_view text) const {
    return std::ranges::any_of(banned_->ofPhrases, [&](const RE2& phrase) { return matches(text, phrase); });
}

std::vector<Breach> StyleRules::limitBreaches(std::string_view text) const {
    std::vector<Breach> found;
    if (const auto count = style_.sentences > 0 ? std::ssize(sentenceEnds(text)) : 0;
        count > style_.sentences) {
        found.push_back({Breach::Rule::Sentences, std::to_string(count)});
    }
    if (const std::size_t count = style_.maxWords > 0 ? wordCount(text) : 0;
        std::cmp_greater(count, style_.maxWords)) {
        found.push_back({Breach::Rule::Words, std::to_string(count)});
    }
    return found;
}

std::vector<Breach> StyleRules::breaches(std::string_view text) const {
    text = trimmed(text);
    std::vector<Breach> found;
    if (text.empty()) {
        return found;
    }
    if (!style_.start.empty() && !hasStart(text, style_.start)) {
        found.push_back({Breach::Rule::Start, style_.start});
    }
    if (!style_.end.empty() && !hasEnding(text, style_.end)) {
        found.push_back({Breach::Rule::End, style_.end});
    }
    for (std::size_t phrase = 0; phrase < style_.banned.size(); ++phrase) {
        if (matches(text, banned_->ofPhrases[phrase])) {
            found.push_back({Breach::Rule::Banned, style_.banned[phrase]});
        }
    }
    append(found, limitBreaches(text));
    return found;
}

std::string StyleRules::openingPhrase() const {
    static const RE2 label(R"(^.*[,.:;!?)\]>|，。：]\s*)");
    return without(style_.start, label);
}

std::string StyleRules::withStart(std::string_view text) const {
    static const RE2 leadingSigns(R"(^[\s,.:;，。]+)");
    static const RE2 commonOpening(R"(^(A|An|The|This|These|There|In) )");
    const std::string& start = style_.start;
    if (hasStart(text, start)) {
        return std::string(text);
    }
    // It may have the start in another case, without its punctuation, or only the phrase of it.
    const Tokens all = tokenize(text);
    for (const Tokens& first : {tokenize(start), tokenize(openingPhrase())}) {
        if (!first.empty() && all.size() >= first.size() &&
            std::equal(first.begin(), first.end(), all.begin())) {
            const std::string_view rest = trimmed(text.substr(tokenSpans(text)[first.size() - 1].end));
            return withBeginning(start, endsInWord(start) ? std::string(rest) : without(rest, leadingSigns));
        }
    }
    const bool goesOn = (endsInWord(start) || start.ends_with(',')) && matches(text, commonOpening);
    return withBeginning(start,
                         goesOn ? lowerAscii(text.substr(0, 1)).append(text.substr(1)) : std::string(text));
}

bool StyleRules::isTooLong(std::string_view text) const {
    if (style_.sentences == 0 && style_.maxWords == 0) {
        return false;
    }
    const std::string started = withStart(trimmed(text));
    return !limitBreaches(withEnding(withoutEnding(started, style_.end), style_.end)).empty();
}

std::string StyleRules::fitted(std::string_view text) const {
    const std::string started = withStart(trimmed(text));
    const std::string_view body = withoutEnding(started, style_.end);
    std::string longest;
    for (const std::size_t end : sentenceEnds(body)) {
        if (end <= style_.start.size()) {
            continue;
        }
        std::string caption = withEnding(body.substr(0, end), style_.end);
        if (!longest.empty() && !limitBreaches(caption).empty()) {
            break;
        }
        longest = std::move(caption);
    }
    return longest;
}

std::string StyleRules::request() const {
    const auto quoted = [](const std::string& text) { return '"' + text + '"'; };
    std::string text;
    if (!style_.start.empty()) {
        text += " Begin with " + quoted(style_.start) + '.';
    }
    if (style_.sentences > 0) {
        text +=
            fmt::format(" Write at most {} sentence{}.", style_.sentences, style_.sentences > 1 ? "s" : "");
    }
    if (style_.maxWords > 0) {
        text +=
            fmt::format(" Write at most {} words.", style_.maxWords - std::int64_t(wordCount(style_.end)));
    }
    if (!style_.banned.empty()) {
        text += " Never write " + joined(mapped(style_.banned, quoted), " or ") + '.';
    }
    return text;
}

} // namespace crosscap

#include "review/rewording.h"

#include "support/strings.h"
#include "text/characters.h"

#include <re2/re2.h>

namespace crosscap {
namespace {

bool isWordCharacterAt(std::string_view text, std::size_t offset) {
    static const RE2 pattern(R"(^[\pL\pN\pM_])");
    return offset < text.size() && RE2::PartialMatch({&text[offset], text.size() - offset}, pattern);
}

bool isWordCharacterBefore(std::string_view text, std::size_t offset) {
    static const RE2 pattern(R"([\pL\pN\pM_]$)");
    return RE2::PartialMatch(re2::StringPiece(text).substr(0, offset), pattern);
}

} // namespace

struct TextFinder::Pattern {
    using Groups = std::array<re2::StringPiece, 10>;

    Pattern(const Search& search, const RE2::Options& options)
        : expression(search.text, options), wholeWords(search.wholeWords) {}

    /// The first match from `offset` on, as the place where it begins.
    std::optional<std::size_t> next(std::string_view text, std::size_t offset, Groups& groups) const {
        const int count = std::min<int>(1 + expression.NumberOfCapturingGroups(), std::ssize(groups));
        while (offset <= text.size() && expression.Match({text.data(), text.size()}, offset, text.size(),
                                                         RE2::UNANCHORED, groups.data(), count)) {
            offset = groups[0].data() - text.data();
            if (!wholeWords || !(isWordCharacterBefore(text, offset) ||
                                 isWordCharacterAt(text, offset + groups[0].size()))) {
                return offset;
            }
            if (offset == text.size()) {
                break;
            }
            nextCharacter(text, offset);
        }
        return {};
    }

    RE2 expression;
    bool wholeWords;
};

TextFinder::TextFinder(Search search) : search_(std::move(search)) {
    RE2::Options options(RE2::Quiet);
    options.set_literal(!search_.isRegex);
    options.set_case_sensitive(search_.matchesCase);
    pattern_ = std::make_shared<const Pattern>(search_, options);
    if (!pattern_->expression.ok()) {
        throw InputError("this is no regular expression: " + pattern_->expression.error());
    }
}

bool TextFinder::finds(std::string_view text) const {
    Pattern::Groups groups;
    return search_.text.empty() || pattern_->next(text, 0, groups);
}

std::string TextFinder::replaced(const std::string& text, const std::string& replacement) const {
    const RE2& expression = pattern_->expression;
    if (std::string cause; search_.isRegex && !expression.CheckRewriteString(replacement, &cause)) {
        throw InputError("the replacement does not fit the regular expression: " + cause);
    }
    std::string result;
    std::size_t done = 0;
    Pattern::Groups groups;
    for (std::size_t offset = 0;
         const std::optional<std::size_t> found = pattern_->next(text, offset, groups);) {
        // After ".*" has matched all, it would match the empty end too.
        const bool followsMatch = groups[0].empty() && *found == done && done > 0;
        result += text.substr(done, *found - done);
        if (!search_.isRegex) {
            result += replacement;
        } else if (!followsMatch) {
            expression.Rewrite(&result, replacement, groups.data(), std::ssize(groups));
        }
        done = offset = *found + groups[0].size();
        if (done == text.size()) {
            break;
        }
        if (groups[0].empty()) {
            nextCharacter(text, offset);
        } else if (replacement.empty() && result.ends_with(' ') && text[done] == ' ') {
            offset = ++done; // a word that goes leaves one space
        }
    }
    return result + text.substr(done);
}

std::vector<std::size_t> foundCaptions(const CaptionList& list, std::vector<std::size_t> places, Only only,
                                       const TextFinder& finder, const Job& job) {
    std::erase_if(places, [&](std::size_t place) {
        job.throwIfStopped();
        const ListedCaption& caption = list.captions[place];
        const std::string& comment = caption.marks.comment;
        const bool isFound = isAmong(caption, only, list.style) &&
                             (finder.finds(caption.text) || finder.finds(list.itemOf(caption).id) ||
                              (!comment.empty() && finder.finds(comment)));
        return !isFound;
    });
    return places;
}

Rewording adding(const std::string& start, const std::string& ending) {
    return [rules = StyleRules({.start = start, .end = ending})](const std::string& caption) {
        // A caption without a word of its own has no sentence to fit.
        const std::string fitted = rules.breaches(caption).empty() ? "" : rules.fitted(caption);
        return fitted.empty() ? caption : fitted;
    };
}

CorrectionChanges reworded(const CaptionList& list, const std::vector<std::size_t>& places,
                           const Rewording& rewording) {
    CorrectionChanges changes;
    for (const std::size_t place : places) {
        const ListedCaption& caption = list.captions[place];
        if (caption.text.empty() || caption.doubt == Doubt::Conflict) {
            continue;
        }
        if (const std::string text = rewording(caption.text); text != caption.text) {
            changes.emplace_back(place, Correction{onOneLine(text),
                                                   caption.isReviewed() ? Origin::Edited : Origin::Replaced,
                                                   caption.writer});
        }
    }
    return changes;
}

CorrectionChanges accepting(const Review& review, const std::vector<std::size_t>& entries) {
    CorrectionChanges changes;
    for (const std::size_t entry : entries) {
        if (ListedCaption caption = review.caption(entry);
            isAmong(caption, Only::Unreviewed, review.style()) && !caption.text.empty()) {
            changes.emplace_back(
                entry, Correction{std::move(caption.text),
                                  caption.origin == Origin::Replaced ? Origin::Edited : Origin::Accepted,
                                  std::move(caption.writer)});
        }
    }
    return changes;
}

} // namespace crosscap

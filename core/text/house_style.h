#pragma once

#include "support/settings.h"

#include <array>
#include <memory>
#include <string_view>

namespace crosscap {

/// What every caption of a team must be like. The limits count the start and the ending too.
struct HouseStyle {
    std::string start;
    std::string end;
    std::vector<std::string> banned;
    std::int64_t sentences = 0;
    std::int64_t maxWords = 0;

    void declare(SettingsBinder& settings);
    /// The inverse of readOptions.
    Settings asSettings() const;
    bool isSet() const { return *this != HouseStyle(); }
    bool operator==(const HouseStyle&) const = default;
};

/// Moves the "style.*" of `settings` into the result.
Settings takeStyle(Settings& settings);

struct Breach {
    enum class Rule { Start, End, Banned, Sentences, Words };

    Rule rule = Rule::Start;
    std::string detail; ///< the text that is missing or banned, or the number that is too high

    /// The key of its setting, without "style.".
    std::string ruleName() const;
    /// Completes "the caption ...".
    std::string text() const;
};

/// A style at work. Copies are cheap, and safe on any thread.
class StyleRules {
public:
    /// Throws InputError for a style that no caption could obey.
    explicit StyleRules(HouseStyle style = {});

    const HouseStyle& style() const { return style_; }

    /// The part of the start after its last punctuation mark, which a sentence may go on from.
    std::string openingPhrase() const;

    /// None for an empty text.
    std::vector<Breach> breaches(std::string_view text) const;
    /// Whether it has a banned phrase as whole words, in any case.
    bool bans(std::string_view text) const;
    /// Whether it is above a limit, once it has its start and its ending.
    bool isTooLong(std::string_view text) const;

    /// With the start and the ending, and as many whole sentences as the limits allow, but at least one.
    std::string fitted(std::string_view text) const;

    /// The same rules in words, to follow a prompt. The ending is left out, since it is simply added.
    std::string request() const;

private:
    struct Patterns;

    std::vector<Breach> limitBreaches(std::string_view text) const;
    std::string withStart(std::string_view text) const;

    HouseStyle style_;
    std::shared_ptr<const Patterns> banned_;
};

/// `text` and then `ending`. One that begins with a capital is a sentence of its own. Any other goes on with
/// the last sentence, and takes the place of its full stop.
std::string withEnding(std::string_view text, std::string_view ending);

/// `start` and then `text`, with a space between them where the script has spaces.
std::string withBeginning(std::string_view start, std::string_view text);

} // namespace crosscap

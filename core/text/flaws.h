#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

namespace crosscap {

/// Why what a model said is no caption.
enum class Flaw {
    CutOff,
    Thought, ///< a chain of thought, with no answer after it
    Loop,
    Refusal,
    NoPicture, ///< the model says that it got none
    Empty,
    NoAnswer, ///< the server gave an error for this picture
    Style,    ///< it breaks the house style
};

/// As files have them, in that order.
inline constexpr std::array<std::string_view, 8> flawNames{"cut_off",    "thought", "loop",      "refusal",
                                                           "no_picture", "empty",   "no_answer", "style"};

std::string flawName(Flaw flaw);
/// Nothing for any other name.
std::optional<Flaw> flawNamed(std::string_view name);
/// Completes "the answer ...".
std::string flawText(Flaw flaw);

/// Those that the words alone show. Refusals are known by their usual wordings, mostly English ones.
std::optional<Flaw> flawIn(std::string_view text);

} // namespace crosscap

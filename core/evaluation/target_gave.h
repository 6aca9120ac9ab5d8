#pragma once

#include "models/run_plan.h"

#include <array>
#include <string>
#include <string_view>

namespace crosscap {

/// What the scored domain gave to a run. Only runs to which it gave the same are ranked together.
enum class TargetGave {
    Nothing,
    Unpaired,
    Pairs,
    References, ///< its scored references were among the training text, so the run is ranked with none
    Unknown,    ///< as of imported captions
};

/// As files have them, in that order.
inline constexpr std::array<std::string_view, 5> targetGaveNames{"nothing", "unpaired", "pairs", "references",
                                                                 "unknown"};

inline std::string targetGaveName(TargetGave gave) {
    return std::string(targetGaveNames.at(static_cast<std::size_t>(gave)));
}

/// Of a run, for a table: "saw pairs".
inline std::string targetGaveText(TargetGave gave) {
    constexpr std::array texts{"unseen", "saw unpaired data", "saw pairs", "saw the references", "imported"};
    return texts.at(static_cast<std::size_t>(gave));
}

inline TargetGave gaveUnder(Protocol protocol) {
    return protocol == Protocol::Generalization ? TargetGave::Nothing
           : protocol == Protocol::Adaptation   ? TargetGave::Unpaired
                                                : TargetGave::Pairs;
}

} // namespace crosscap

#include "pretrained/encoder_choices.h"

#include "support/error.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap {

int tilesNamed(const std::string& text) {
    const std::int64_t tiles = text == "all" ? allTiles : parseInteger(text).value_or(0);
    if (tiles < 1 || tiles > allTiles) {
        throw InputError(
            fmt::format("{} must be all, or from 1 to {}, not '{}'", tilesSetting, allTiles, text));
    }
    return static_cast<int>(tiles);
}

} // namespace crosscap

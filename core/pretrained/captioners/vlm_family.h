#pragma once

#include "pretrained/language/decoders.h"
#include "pretrained/vision/image_architectures.h"
#include "text/pieces.h"

namespace crosscap::pretrained {

/// How a captioner sees a picture.
struct VlmTower {
    Architecture architecture;
    Preprocessing preprocessing;
    RaggedRegions ragged; ///< empty where every picture is one square
};

/// The tokens around a picture and a question. The user's text is split apart from them, so it cannot become
/// a marker.
struct ChatTemplate {
    WordIds lead;
    WordIds afterPicture;
    WordIds afterQuestion;
    WordIds decoderLead; ///< of an encoder-decoder, whose encoder reads the other three
    WordId start = 0;    ///< the token just before the caption
};

/// Of one picture's regions. Any that follow the rows are a view of the whole picture.
struct RegionLayout {
    std::int64_t count = 0;
    std::int64_t rows = 0;
    std::int64_t rowLength = 0;
};

/// In a picture's tokens, the place of its next region.
inline constexpr WordId regionToken = Vocabulary::unknown;

/// A kind of vision-language model. Its LoRA sites are those of its decoder's layers, and its connector.
struct VlmFamily {
    /// The settings of its image processor, changed to give at most so many tiles.
    Json (*withTiles)(Json processor, std::int64_t tiles) = nullptr;
    VlmTower (*tower)(const Json& config, const Json& processor, const std::string& model) = nullptr;
    DecoderWeights (*decoder)(const Json& config, hub::ModelFiles& files, const Compute& compute) = nullptr;
    ChatTemplate (*chat)(const Pieces& pieces) = nullptr;
    /// The last linear layer before the features that are cached, as transformers names it after "model.".
    std::string connector;
    bool spaceFirst = false; ///< as in Pieces
    WordIds (*pictureTokens)(const Pieces& pieces, const RegionLayout& layout) =
        [](const Pieces& /*pieces*/, const RegionLayout& layout) {
            return WordIds(layout.count, regionToken);
        };
    /// What it is asked for a value of `vlm.prompt`.
    std::string (*question)(const std::string& prompt) = [](const std::string& prompt) { return prompt; };
};

const VlmFamily& smolVlm();
const VlmFamily& florence2();
const VlmFamily& qwen3Vl();

inline WordIds joinedTokens(const std::vector<WordIds>& parts) {
    WordIds tokens;
    std::ranges::copy(parts | std::views::join, std::back_inserter(tokens));
    return tokens;
}

} // namespace crosscap::pretrained

#include "scoring/markers.h"

#include "support/strings.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <set>

namespace crosscap {

void removeMarkers(std::vector<CaptionRecord>& results, std::vector<std::string>& warnings) {
    constexpr std::array<std::string_view, 17> markers{"<start>",
                                                       "<end>",
                                                       "<s>",
                                                       "</s>",
                                                       "<sos>",
                                                       "<bos>",
                                                       "<eos>",
                                                       "<pad>",
                                                       "[cls]",
                                                       "[sep]",
                                                       "[pad]",
                                                       "[bos]",
                                                       "[eos]",
                                                       "<|endoftext|>",
                                                       "<|im_end|>",
                                                       "<|eot_id|>",
                                                       "<end_of_utterance>"};
    std::set<std::string> found;
    std::vector<std::string> images;
    for (CaptionRecord& result : results) {
        std::string& caption = result.captions.front();
        const std::string lower = lowerAscii(caption);
        std::string plain;
        for (std::size_t at = 0; at < caption.size();) {
            const std::string_view rest = std::string_view(lower).substr(at);
            const auto* marker =
                std::ranges::find_if(markers, [&](std::string_view one) { return rest.starts_with(one); });
            if (marker == markers.end()) {
                plain += caption[at];
                ++at;
            } else {
                found.insert(caption.substr(at, marker->size()));
                plain += ' ';
                at += marker->size();
            }
        }
        if (plain != caption) {
            caption = trimmed(plain);
            images.push_back(result.id);
        }
    }
    if (!images.empty()) {
        warnings.push_back(
            fmt::format("The captions of {} still held {}. Such markers are no words, and were "
                        "taken out; coco-caption would score them as wrong ones.",
                        describeImages(images), fmt::join(found, ", ")));
    }
}

} // namespace crosscap

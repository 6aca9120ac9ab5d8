#include "decoding/style_guide.h"

#include "decoding/search.h"
#include "text/flaws.h"
#include "text/segmenter.h"
#include "text/sentences.h"

#include <cmath>
#include <set>

namespace crosscap {
namespace {

/// With a style, a decoder chooses among this many of the likeliest tokens, since each must be checked.
constexpr std::int64_t checkedTokens = 32;
/// In log probability, so that of two places where a sentence can end the later one wins.
constexpr float gainOfAToken = 0.3F;

void allowOnly(const Tensor& logProbabilities, WordId token) {
    logProbabilities.fill_(-INFINITY).select(-1, token).fill_(0);
}

/// How many come before the first three that were said already.
std::size_t wordsBeforeRepeat(const std::vector<SpelledWord>& words) {
    std::set<std::array<std::string_view, 3>> said;
    for (std::size_t first = 0; first + 2 < words.size(); ++first) {
        if (!said.insert({words[first].word, words[first + 1].word, words[first + 2].word}).second) {
            return first;
        }
    }
    return words.size();
}

} // namespace

StyleGuide::StyleGuide(StyleRules rules, const TextCodec& codec) : rules_(std::move(rules)), codec_(codec) {
    const std::string phrase = rules_.openingPhrase();
    if (!phrase.empty()) {
        start_ = codec.tokens(phrase, mostCaptionWords);
        std::erase(start_, Vocabulary::end);
    }
    // A model that is made to say a made-up word writes about that, and forgets the picture.
    if (contains(start_, Vocabulary::unknown) || (wordCount(phrase) == 1 && start_.size() > 1)) {
        start_.clear();
    }
}

void StyleGuide::steer(Tensor& logProbabilities, const Tensor& said, const DecodeOptions& options) const {
    const std::int64_t position = said.size(1);
    if (position < std::ssize(start_)) {
        allowOnly(logProbabilities, start_[position]);
        return;
    }
    if (position == std::ssize(start_)) {
        logProbabilities.select(1, Vocabulary::end).fill_(-INFINITY);
    }
    const std::vector<WordIds> captions = position > 0 ? wordRows(said) : std::vector<WordIds>(said.size(0));
    forbidBanned(logProbabilities, captions,
                 options.decoder == Decoder::Greedy ? 1
                 : options.decoder == Decoder::Beam ? options.beam
                                                    : checkedTokens);
    for (std::int64_t row = 0; position > std::ssize(start_) && row < said.size(0); ++row) {
        if (rules_.isTooLong(codec_.text(captions[row]))) {
            allowOnly(logProbabilities[row], Vocabulary::end);
        }
    }
}

/// A model that may not begin as it is used to would else begin with a heading in Markdown.
bool StyleGuide::isAllowed(const WordIds& caption) const {
    const bool isMarkup = codec_.text({caption.back()}).find_first_of("*#") != std::string::npos;
    return !isMarkup && (rules_.style().banned.empty() || !rules_.bans(codec_.text(caption)));
}

void StyleGuide::forbidBanned(Tensor& logProbabilities, std::vector<WordIds> said,
                              std::int64_t wanted) const {
    const auto [best, tokens] = likeliestTokens(
        logProbabilities, std::min(std::max(checkedTokens, wanted), logProbabilities.size(1)));
    const Tensor kept = best.cpu().contiguous();
    const Tensor candidates = tokens.cpu().contiguous();
    const std::int64_t width = kept.size(1);
    std::vector<std::int64_t> stuck;
    for (std::int64_t row = 0; row < kept.size(0); ++row) {
        WordIds& caption = said[row];
        caption.emplace_back();
        std::int64_t allowed = 0;
        for (std::int64_t place = row * width; place < (row + 1) * width; ++place) {
            float& logProbability = kept.data_ptr<float>()[place];
            caption.back() = static_cast<WordId>(candidates.data_ptr<std::int64_t>()[place]);
            if (allowed < wanted && std::isfinite(logProbability) && isAllowed(caption)) {
                ++allowed;
            } else {
                logProbability = -INFINITY;
            }
        }
        if (allowed == 0) {
            stuck.push_back(row);
        }
    }
    logProbabilities.fill_(-INFINITY).scatter_(1, tokens, kept.to(tokens.device()));
    std::ranges::for_each(stuck,
                          [&](std::int64_t row) { allowOnly(logProbabilities[row], Vocabulary::end); });
}

void StyleGuide::closeEarly(const Captioner& model, const ImageBatch& images,
                            std::vector<Decoded>& captions) const {
    const std::vector<std::size_t> open = filtered(firstIndices(captions.size()), [&](std::size_t row) {
        const std::string fitted = rules_.fitted(codec_.text(captions[row].words));
        return rules_.isTooLong(fitted) || flawIn(fitted) == Flaw::Loop;
    });
    if (open.empty()) {
        return;
    }
    const CaptionBatch all(mapped(captions, &Decoded::words), model.compute().device);
    const Tensor states = all.layout.pad(model.read(model.encode(images, {}), all, {}));
    for (const std::size_t row : open) {
        closeAtBestPlace(captions[row], model.predict(states[static_cast<std::int64_t>(row)]));
    }
}

void StyleGuide::closeAtBestPlace(Decoded& caption, const Tensor& logProbabilities) const {
    const char* fullStop = needsSegmenting(codec_.text(caption.words)) ? "。" : ".";
    WordIds closing = codec_.pieces() == nullptr ? WordIds() : codec_.pieces()->split(fullStop);
    // Learned pieces put a space before any text.
    std::erase_if(closing, [&](WordId token) { return codec_.pieces()->bytes(token) == " "; });
    closing.push_back(Vocabulary::end);
    const Tensor liking = logProbabilities.select(1, closing.front())
                              .logaddexp(logProbabilities.select(1, Vocabulary::end))
                              .cpu()
                              .contiguous();
    WordIds best;
    float bestMerit = -INFINITY;
    const std::vector<SpelledWord> words = codec_.spelledWords(caption.words);
    const bool loops = flawIn(codec_.text(caption.words)) == Flaw::Loop;
    for (const SpelledWord& word : std::span(words).first(loops ? wordsBeforeRepeat(words) : words.size())) {
        WordIds closed(caption.words.begin(), caption.words.begin() + std::ptrdiff_t(word.last));
        append(closed, closing);
        const float merit =
            liking.data_ptr<float>()[word.last] + gainOfAToken * static_cast<float>(word.last);
        if (word.last > start_.size() && merit > bestMerit && !rules_.isTooLong(codec_.text(closed))) {
            best = std::move(closed);
            bestMerit = merit;
        }
    }
    if (!best.empty()) {
        caption.logProbabilities.resize(best.size() - closing.size());
        caption.logProbabilities.resize(best.size());
        caption.deciders.resize(caption.deciders.empty() ? 0 : best.size());
        caption.words = std::move(best);
    }
}

} // namespace crosscap

// CompCap's search. All images go through each round of joins together.
#include "methods/compcap/composer.h"
#include "scoring/diversity.h"

#include <cmath>

namespace crosscap {
namespace {

struct Phrase {
    Decoded text;         ///< without an end token
    double score = 0;     ///< the sum of the probabilities of its noun phrases and connectors
    bool closed = false;  ///< it ends in a connector, so nothing may follow it
    std::int64_t row = 0; ///< of its encoding
    float completeness = 0;
};

/// Phrases that are still to be joined, by their place among an image's.
using Pool = std::vector<std::size_t>;

struct Join {
    std::size_t pool = 0;
    std::size_t left = 0;
    std::size_t right = 0;
    std::int64_t connector = 0;
    float probability = 0;
    double score = 0;
};

struct ImageSearch {
    static constexpr std::size_t emptyPhrase = 0;

    std::vector<Phrase> phrases{Phrase{.closed = true}}; ///< all that were made
    std::size_t encoded = 0;                             ///< how many of them have their row
    std::vector<Pool> pools;                             ///< the beam; each has its newest phrase last
    std::vector<Join> joins;                             ///< that this round could make
};

void append(Decoded& text, const Decoded& more) {
    crosscap::append(text.words, more.words);
    crosscap::append(text.logProbabilities, more.logProbabilities);
}

Decoded withProbability(const WordIds& words, float probability) {
    return {words, std::vector(words.size(), std::log(probability))};
}

/// The first token of each word takes its probability.
Decoded inTokens(const Decoded& caption, const TextCodec& codec) {
    Decoded spelled;
    for (std::size_t word = 0; word < caption.words.size(); ++word) {
        Decoded tokens = withProbability(codec.spell({caption.words[word]}), 1);
        tokens.logProbabilities.at(0) = caption.logProbabilities[word];
        append(spelled, tokens);
    }
    return spelled;
}

class Search {
public:
    Search(const Composer& composer, const Captioner& captioner, const ImageBatch& images,
           const DecodeOptions& options)
        : composer_(composer), captioner_(captioner), encoded_(captioner.encode(images, {})),
          connectors_(composer.connectors()), beam_(options.decoder == Decoder::Beam ? options.beam : 1),
          maxWords_(options.maxWords), images_(images.size()) {
        chooseNounPhrases(images);
        encodeNewPhrases();
    }

    std::vector<Decoded> run() {
        while (scoreJoins()) {
            std::ranges::for_each(images_, [&](ImageSearch& image) { makeBestJoins(image); });
            encodeNewPhrases();
            for (ImageSearch& image : images_) {
                std::erase_if(image.pools,
                              [&](const Pool& pool) { return isComplete(image.phrases[pool.back()]); });
            }
        }
        std::vector<Decoded> captions;
        captions.reserve(images_.size());
        for (const ImageSearch& image : images_) {
            // The complete phrase with the highest score, or else the one that came closest to complete.
            const Phrase best =
                std::ranges::max(std::span(image.phrases).subspan(1), {}, [&](const Phrase& phrase) {
                    return isComplete(phrase) ? 1 + phrase.score : double{phrase.completeness};
                });
            Decoded& caption = captions.emplace_back(best.text);
            caption.words.resize(std::min(caption.words.size(), maxWords_));
            caption.logProbabilities.resize(caption.words.size());
            append(caption, withProbability({Vocabulary::end}, best.completeness));
            caption = inTokens(caption, composer_.codec());
        }
        return captions;
    }

private:
    bool isComplete(const Phrase& phrase) const {
        return phrase.completeness >= composer_.options().complete;
    }

    /// Such as "in front of", which cannot end a caption.
    bool dangles(const WordIds& connector) const {
        const TextCodec& codec = composer_.codec();
        return hasBrokenEnding(tokenize(codec.text(codec.spell(connector))));
    }

    /// The likeliest ones, of which no two name the same thing.
    void chooseNounPhrases(const ImageBatch& batch) {
        const std::vector<NounPhrase> known = composer_.nounPhrases();
        const auto [probabilities, order] = composer_.nounPhraseScores(batch, {})
                                                .slice(1, 0, std::ssize(known))
                                                .sigmoid()
                                                .cpu()
                                                .sort(1, true);
        for (std::int64_t index = 0; index < batch.size(); ++index) {
            ImageSearch& image = images_[index];
            Pool& pool = image.pools.emplace_back();
            std::vector<std::int64_t> meanings;
            for (std::int64_t rank = 0; rank < order.size(1) && std::ssize(pool) < composer_.options().pool;
                 ++rank) {
                const NounPhrase& phrase = known[order.accessor<std::int64_t, 2>()[index][rank]];
                const float probability = probabilities.accessor<float, 2>()[index][rank];
                if (rank > 0 && probability < composer_.options().least) {
                    break;
                }
                if (!contains(meanings, phrase.meaning)) {
                    meanings.push_back(phrase.meaning);
                    pool.push_back(image.phrases.size());
                    image.phrases.push_back({withProbability(phrase.words, probability), probability});
                }
            }
        }
    }

    void encodeNewPhrases() {
        std::size_t most = 0;
        for (const ImageSearch& image : images_) {
            most = std::max(most, image.phrases.size() - image.encoded);
        }
        if (most == 0) {
            return;
        }
        std::vector<WordIds> words(images_.size() * most);
        for (std::size_t index = 0; index < images_.size(); ++index) {
            const ImageSearch& image = images_[index];
            for (std::size_t place = image.encoded; place < image.phrases.size(); ++place) {
                words[index * most + place - image.encoded] = image.phrases[place].text.words;
            }
        }
        const Tensor fresh = composer_.encodePhrases(captioner_, encoded_, std::move(words), {});
        const Tensor completeness = composer_.completenessScores(fresh, {}).sigmoid().cpu().contiguous();
        const std::int64_t firstRow = encodings_.defined() ? encodings_.size(0) : 0;
        encodings_ = encodings_.defined() ? torch::cat({encodings_, fresh}) : fresh;
        for (std::size_t index = 0; index < images_.size(); ++index) {
            ImageSearch& image = images_[index];
            for (auto row = static_cast<std::int64_t>(index * most); image.encoded < image.phrases.size();
                 ++row) {
                Phrase& phrase = image.phrases[image.encoded++];
                phrase.row = firstRow + row;
                phrase.completeness = completeness.data_ptr<float>()[row];
            }
        }
    }

    static void listJoins(ImageSearch& image) {
        image.joins.clear();
        for (std::size_t pool = 0; pool < image.pools.size(); ++pool) {
            for (const std::size_t left : image.pools[pool]) {
                for (const std::size_t right : image.pools[pool]) {
                    if (!image.phrases[left].closed) {
                        image.joins.push_back({pool, left, right == left ? ImageSearch::emptyPhrase : right});
                    }
                }
            }
        }
    }

    /// Finds the likeliest connector for every ordered pair of every pool. False if there is nothing to join.
    bool scoreJoins() {
        std::vector<std::int64_t> lefts;
        std::vector<std::int64_t> rights;
        for (ImageSearch& image : images_) {
            listJoins(image);
            for (const Join& join : image.joins) {
                lefts.push_back(image.phrases[join.left].row);
                rights.push_back(image.phrases[join.right].row);
            }
        }
        if (lefts.empty() || connectors_.empty()) {
            return false;
        }
        const auto rows = [&](const std::vector<std::int64_t>& indices) {
            return encodings_.index_select(0, indexTensor(indices, encodings_.device()));
        };
        const auto [best, which] = composer_.connectorScores(rows(lefts), rows(rights), {})
                                       .softmax(1)
                                       .slice(1, 0, std::ssize(connectors_))
                                       .max(1);
        const Tensor probabilities = best.cpu();
        const Tensor connectors = which.cpu();
        for (std::size_t index = 0; ImageSearch& image : images_) {
            for (Join& join : image.joins) {
                join.connector = connectors.data_ptr<std::int64_t>()[index];
                join.probability = probabilities.data_ptr<float>()[index++];
                join.score =
                    image.phrases[join.left].score + join.probability + image.phrases[join.right].score;
            }
        }
        return true;
    }

    void makeBestJoins(ImageSearch& image) const {
        std::ranges::stable_sort(image.joins, std::greater(), &Join::score);
        std::vector<Pool> pools;
        for (const Join& join : image.joins) {
            if (std::ssize(pools) == beam_) {
                break;
            }
            if (join.right == ImageSearch::emptyPhrase && dangles(connectors_[join.connector])) {
                continue;
            }
            Phrase joined{image.phrases[join.left].text, join.score, image.phrases[join.right].closed};
            append(joined.text, withProbability(connectors_[join.connector], join.probability));
            append(joined.text, image.phrases[join.right].text);
            const bool repeats = std::ranges::any_of(
                image.phrases, [&](const Phrase& phrase) { return phrase.text.words == joined.text.words; });
            if (!repeats && joined.text.words.size() <= maxWords_) {
                Pool& pool = pools.emplace_back(image.pools[join.pool]);
                std::erase_if(pool,
                              [&](std::size_t place) { return place == join.left || place == join.right; });
                pool.push_back(image.phrases.size());
                image.phrases.push_back(std::move(joined));
            }
        }
        image.pools = std::move(pools);
    }

    const Composer& composer_;
    const Captioner& captioner_;
    Encoded encoded_;
    std::vector<WordIds> connectors_;
    std::int64_t beam_;
    std::size_t maxWords_;
    std::vector<ImageSearch> images_;
    Tensor encodings_; ///< [rows, output width]
};

} // namespace

void checkComposing(const DecodeOptions& options) {
    if (options.decoder != Decoder::Greedy && options.decoder != Decoder::Beam) {
        throw InputError("compcap joins whole phrases, so its decoder must be greedy or beam");
    }
}

std::vector<Decoded> compose(const Composer& composer, const Captioner& captioner, const ImageBatch& images,
                             const DecodeOptions& options) {
    checkComposing(options);
    const torch::NoGradGuard noGrad;
    return Search(composer, captioner, images, options).run();
}

} // namespace crosscap

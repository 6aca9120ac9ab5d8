#include "inference/internal/caption_vote.h"

#include "methods/retrieval/retrieval.h"
#include "text/flaws.h"

namespace crosscap {

CaptionVote::CaptionVote(const Network& network, const SentenceStore& store)
    : network_(network), store_(store), consensus_(store) {}

std::vector<Decoded> CaptionVote::operator()(const ImageBatch& images,
                                             std::span<const SentenceStore::Query> pictures,
                                             DecodeOptions options, const PictureSeeds& seeds) const {
    constexpr std::int64_t likeliestToDraw = 32; // a nucleus among all tokens would sort them at each place
    const Captioner& model = network_.captioner();
    const Encoded encoded = model.encode(images, {});
    options.decoder = Decoder::Beam;
    std::vector<Decoded> chosen = decode(model, encoded, options);
    options.topK = options.topK > 0 ? options.topK : likeliestToDraw;
    const std::vector<Decoded> drawn = drawCaptions(model, encoded, options.voteSamples, options, seeds);

    const RetrievalOptions usual;
    const TextCodec codec = network_.codec();
    store_.search(pictures, usual.neighbours, usual.centring,
                  [&](std::size_t image, const std::vector<SentenceStore::Hit>& hits) {
                      std::vector<const Decoded*> candidates{&chosen[image]};
                      std::vector<std::string> texts{codec.text(chosen[image].words)};
                      for (const Decoded& caption :
                           std::span(drawn).subspan(image * options.voteSamples, options.voteSamples)) {
                          if (std::string text = codec.text(caption.words);
                              !contains(texts, text) && !flawIn(text)) {
                              candidates.push_back(&caption);
                              texts.push_back(std::move(text));
                          }
                      }
                      const std::vector<double> supports =
                          consensus_.supports(texts, Consensus::voters(hits, usual.temperature));
                      chosen[image] = *candidates[std::ranges::max_element(supports) - supports.begin()];
                  });
    return chosen;
}

} // namespace crosscap

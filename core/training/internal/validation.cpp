#include "training/internal/validation.h"

#include "methods/batches.h"
#include "scoring/cider.h"

namespace crosscap {
namespace {

constexpr std::size_t batchImages = 64;
constexpr std::size_t samplesPerSet = 2;

std::vector<Decoded> greedyCaptions(const Network& network, const ImageBatch& images) {
    auto options = readOptions<DecodeOptions>(network.card().settings);
    options.decoder = Decoder::Greedy;
    return network.method().generate(network.captioner(), images, options, {});
}

/// On the words as written: a reference's rare word must not match the unknown word, or another rare one.
double cider(const std::vector<Tokens>& captions, const PairedSet& set) {
    std::unordered_map<std::string, WordId> numbers;
    const auto numbered = [&](const Tokens& tokens) {
        return mapped(tokens, [&](const std::string& token) {
            return numbers.try_emplace(token, numbers.size()).first->second;
        });
    };
    const auto references = mapped(set.captions, [&](const std::vector<Caption>& ofImage) {
        return mapped(ofImage, [&](const Caption& caption) { return numbered(tokenize(caption.text)); });
    });
    const CiderD scorer(references);
    double sum = 0;
    for (std::size_t image = 0; image < captions.size(); ++image) {
        sum += scorer.score(numbered(captions[image]), references[image]);
    }
    return sum / static_cast<double>(captions.size());
}

void addSamples(const ImageSet& images, const std::vector<std::string>& captions, Event& event) {
    for (std::size_t image = 0; image < std::min(captions.size(), samplesPerSet); ++image) {
        event.samples.push_back({images.domain(), images.id(image), captions[image]});
    }
}

} // namespace

void validate(const Network& network, const std::vector<PairedSet>& sets, Event& event) {
    const torch::NoGradGuard noGrad;
    const Captioner& model = network.captioner();
    const TextCodec codec = network.codec();
    const auto count = static_cast<double>(sets.size());
    for (std::size_t index = 0; index < sets.size(); ++index) {
        const PairedSet& set = sets[index];
        std::vector<std::string> captions;
        std::vector<Tokens> said;
        double loss = 0;
        double words = 0;
        for (std::size_t first = 0; first < set.images.size(); first += batchImages) {
            const auto images = firstIndices(std::min(batchImages, set.images.size() - first), first);
            auto samples = mapped(images, [&](std::size_t image) { return Sample{index, image, 0}; });
            const PairedBatch batch = loadPairs(sets, std::move(samples), 2, model.compute());
            const Tensor states = model.read(model.encode(batch.images, {}), batch.captions, {});
            loss -= model.score(states, batch.captions).sum().item<double>();
            words += batch.captions.mask.sum().item<double>();
            for (const Decoded& caption : greedyCaptions(network, batch.images)) {
                captions.push_back(codec.text(caption.words));
                said.push_back(mapped(codec.spelledWords(caption.words), &SpelledWord::word));
            }
        }
        const double score = cider(said, set);
        event.values["val/" + set.images.domain() + "_loss"] = loss / words;
        event.values["val/loss"] += loss / words / count;
        event.values["score/" + set.images.domain() + "_CIDEr"] = score;
        event.values["score/val_CIDEr"] += score / count;
        addSamples(set.images, captions, event);
    }
}

void watchTarget(const Network& network, const ImageSet& images, JointSpace* space, Event& event) {
    constexpr std::size_t shown = 4;
    constexpr std::size_t scored = 32; // each new caption takes a pass of the text tower
    const torch::NoGradGuard noGrad;
    const std::vector<std::size_t> probes = spreadIndices(images.size(), space != nullptr ? scored : shown);
    if (probes.empty()) {
        return;
    }
    std::vector<std::string> captions =
        mapped(greedyCaptions(network, loadImages(images, probes, network.captioner().compute())),
               [&](const Decoded& caption) { return network.codec().text(caption.words); });
    for (const std::size_t place : spreadIndices(probes.size(), shown)) {
        event.samples.push_back({images.domain(), images.id(probes[place]), captions[place]});
    }
    if (space != nullptr) {
        std::ranges::transform(captions, captions.begin(), asPhotoText);
        // Without a stop token, because a run that is stopped finishes its step and saves it.
        const std::shared_ptr<const UnitVectors> vectors = space->sentences(captions, {});
        const CosineScale scale = space->cosineScale();
        double sum = 0;
        for (std::size_t place = 0; place < probes.size(); ++place) {
            sum += scale.score(cosine(images.joint(probes[place]), vectors->vector(place)));
        }
        event.values[targetImageText] = sum / static_cast<double>(probes.size());
    }
}

} // namespace crosscap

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
    Random unused(0);
    return network.method().generate(network.captioner(), images, options, unused);
}

/// On the words as written: a reference's rare word must not match the unknown word, or another rare one.
double cider(const std::vector<Tokens>& captions, const PairedSet& set) {
    std::unordered_map<std::string, WordId> numbers;
    const auto numbered = [&](const Tokens& tokens) {
        WordIds ids;
        for (const std::string& token : tokens) {
            ids.push_back(numbers.try_emplace(token, numbers.size()).first->second);
        }
        return ids;
    };
    std::vector<std::vector<WordIds>> references(captions.size());
    for (std::size_t image = 0; image < captions.size(); ++image) {
        for (const Caption& caption : set.captions[image]) {
            references[image].push_back(numbered(tokenize(caption.text)));
        }
    }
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
            std::vector<Sample> samples;
            for (std::size_t image = first; image < std::min(first + batchImages, set.images.size());
                 ++image) {
                samples.push_back({index, image, 0});
            }
            const PairedBatch batch = loadPairs(sets, std::move(samples), 2, model.compute());
            const Tensor states = model.read(model.encode(batch.images, {}), batch.captions, {});
            loss -= model.score(states, batch.captions).sum().item<double>();
            words += batch.captions.mask.sum().item<double>();
            for (const Decoded& caption : greedyCaptions(network, batch.images)) {
                captions.push_back(codec.text(caption.words));
                const std::vector<SpelledWord> spelled = codec.spelledWords(caption.words);
                std::ranges::transform(spelled, std::back_inserter(said.emplace_back()), &SpelledWord::word);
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
    std::vector<std::string> captions;
    for (const Decoded& caption :
         greedyCaptions(network, loadImages(images, probes, network.captioner().compute()))) {
        captions.push_back(network.codec().text(caption.words));
    }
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

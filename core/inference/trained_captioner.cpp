#include "inference/trained_captioner.h"

#include "inference/internal/explanation.h"
#include "inference/internal/loaded_run.h"
#include "inference/internal/loaded_store.h"
#include "methods/adaptation/critics.h"
#include "training/experiment.h"
#include "training/internal/store_guard.h"

#include <fmt/core.h>

namespace crosscap {

/// Holds one of the two.
struct TrainedCaptioner::State {
    std::optional<LoadedRun> trained;
    std::optional<LoadedStore> store;

    LoadedRun& model() {
        if (!trained) {
            throw InputError(
                "this run retrieves whole sentences, so it has no words to explain and no critics");
        }
        return *trained;
    }
};

TrainedCaptioner::TrainedCaptioner(const Workspace& workspace, const Run& run,
                                   std::optional<std::int64_t> step, const Settings& overrides,
                                   const Job& job)
    : state_(std::make_unique<State>()) {
    if (retrieves(run.settings())) {
        state_->store.emplace(workspace, run, step, overrides);
    } else {
        state_->trained.emplace(workspace, run, step, overrides, job);
    }
}

TrainedCaptioner::TrainedCaptioner(const Workspace& workspace, const Settings& settings, const Job& job)
    : state_(std::make_unique<State>()) {
    state_->trained.emplace(workspace, settings, job);
}

TrainedCaptioner::~TrainedCaptioner() = default;

std::string TrainedCaptioner::backboneDigest() const {
    return state_->trained ? state_->trained->network().card().backbone : "";
}

std::int64_t TrainedCaptioner::step() const {
    return state_->store ? StoreGuard::step : state_->model().step();
}

const Settings& TrainedCaptioner::settings() const {
    return state_->store ? state_->store->settings() : state_->model().network().card().settings;
}

bool TrainedCaptioner::saysAnyWord() const {
    return state_->trained && state_->trained->network().codec().pieces() != nullptr;
}

std::vector<std::string> TrainedCaptioner::vocabulary() const {
    return state_->store ? state_->store->vocabulary() : state_->model().network().card().vocabulary.words();
}

std::vector<std::optional<GeneratedCaption>>
TrainedCaptioner::caption(const Domain& domain, const std::vector<std::size_t>& images, const Job& job) {
    if (state_->store) {
        return state_->store->caption(domain, images, job);
    }
    const Network& network = state_->model().network();
    const auto options = readOptions<DecodeOptions>(settings());
    Random random(options.seed, 0);
    std::vector<std::optional<GeneratedCaption>> captions(images.size());
    state_->model().forBatches(
        domain, images, "Captioning", job, [&](const ImageBatch& batch, std::span<const std::size_t> places) {
            const std::vector<Decoded> decoded =
                network.method().generate(network.captioner(), batch, options, random);
            for (std::size_t row = 0; row < places.size(); ++row) {
                captions[places[row]] = captionOf(decoded[row], network, options.maxWords);
            }
        });
    return captions;
}

std::vector<WordInsight> TrainedCaptioner::explain(const Domain& domain, std::size_t image,
                                                   const std::string& caption) {
    return explainWords(state_->model().network(), state_->model().image(domain, image), caption);
}

CriticOpinion TrainedCaptioner::judge(const Domain& domain, std::size_t image, const std::string& sentence) {
    constexpr std::size_t mostWords = 100;
    constexpr std::int64_t fewestRollouts =
        16; // steadier than planning's few, for figures that a person reads
    const Network& network = state_->model().network();
    const auto* method = dynamic_cast<const CriticMethod*>(&network.method());
    if (method == nullptr || method->critics() == nullptr) {
        throw InputError("only a run with an adversarial stage has critics");
    }
    const Tokens tokens = tokenize(sentence);
    if (tokens.empty() || tokens.size() > mostWords) {
        throw InputError(fmt::format("the critics judge a sentence of 1 to {} words, and this one has {}",
                                     mostWords, tokens.size()));
    }
    const torch::NoGradGuard noGrad;
    const Captioner& model = network.captioner();
    const ImageBatch batch = state_->model().image(domain, image);
    const TextCodec codec = network.codec();
    const WordIds said = codec.tokens(sentence, mostWords);
    if (std::ssize(said) > model.mostTokens(mostWords) + 1) {
        throw InputError("the sentence is longer than the language model can read");
    }
    const Tensor saidRow = CaptionBatch({said}, model.compute().device).words;
    const auto options = readOptions<DecodeOptions>(settings());
    Random random(options.seed, 0);
    const Tensor values =
        prefixValues(model, model.encode(batch, {}), saidRow,
                     method->critics()->scorer(codec, batch, RewardScale::Product),
                     {std::max(options.planningRollouts, fewestRollouts), model.mostTokens(options.maxWords)},
                     random)
            .cpu();
    const Critics::Verdicts verdicts =
        method->critics()->judge(batch, wordsOfTokens(codec, saidRow), torch::zeros({1}, saidRow.options()));
    const auto probabilities = [](const Tensor& logs) -> std::optional<std::array<float, 3>> {
        if (!logs.defined()) {
            return {};
        }
        const Tensor classes = logs.exp().cpu();
        return std::array{classes[0][0].item<float>(), classes[0][1].item<float>(),
                          classes[0][2].item<float>()};
    };
    CriticOpinion opinion{probabilities(verdicts.domain), probabilities(verdicts.multimodal),
                          verdicts.logReward().exp().item<float>()};
    const std::vector<SpelledWord> spelled = codec.spelledWords(said);
    for (std::size_t word = 0; word < std::min(tokens.size(), spelled.size()); ++word) {
        opinion.words.push_back({tokens[word], codec.vocabulary().id(tokens[word]) != Vocabulary::unknown,
                                 values.data_ptr<float>()[spelled[word].last]});
    }
    return opinion;
}

Matrix TrainedCaptioner::embed(const Domain& domain, const std::vector<std::size_t>& images, const Job& job) {
    if (state_->store) {
        return state_->store->embed(domain, images, job);
    }
    const Captioner& model = state_->model().network().captioner();
    Matrix embeddings(images.size(), model.encoderWidth());
    state_->model().forBatches(domain, images, "Embedding", job,
                               [&](const ImageBatch& batch, std::span<const std::size_t> places) {
                                   const Tensor rows = model.encode(batch, {}).embedding().cpu().contiguous();
                                   for (std::size_t row = 0; row < places.size(); ++row) {
                                       std::copy_n(rows.data_ptr<float>() + row * embeddings.columns,
                                                   embeddings.columns, embeddings.row(places[row]).begin());
                                   }
                               });
    return embeddings;
}

} // namespace crosscap

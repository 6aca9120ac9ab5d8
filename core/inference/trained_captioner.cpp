#include "inference/trained_captioner.h"

#include "inference/internal/loaded_run.h"
#include "inference/internal/loaded_store.h"
#include "methods/adaptation/critics.h"
#include "support/strings.h"
#include "training/experiment.h"
#include "training/internal/store_guard.h"

#include <fmt/core.h>

#include <cmath>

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
                                   std::optional<std::int64_t> step, const Settings& overrides)
    : state_(std::make_unique<State>()) {
    if (retrieves(run.settings())) {
        state_->store.emplace(workspace, run, step, overrides);
    } else {
        state_->trained.emplace(workspace, run, step, overrides);
    }
}

TrainedCaptioner::~TrainedCaptioner() = default;

std::int64_t TrainedCaptioner::step() const {
    return state_->store ? StoreGuard::step : state_->model().step();
}

const Settings& TrainedCaptioner::settings() const {
    return state_->store ? state_->store->settings() : state_->model().network().card().settings;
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
                const Tokens tokens = network.card().vocabulary.decode(decoded[row].words);
                GeneratedCaption& caption =
                    captions[places[row]].emplace(GeneratedCaption{joined(tokens, " ")});
                for (std::size_t word = 0; word < tokens.size(); ++word) {
                    caption.words.push_back({tokens[word], std::exp(decoded[row].logProbabilities.at(word))});
                    if (!decoded[row].deciders.empty()) {
                        caption.words.back().decider = decoded[row].deciders.at(word);
                    }
                }
            }
        });
    return captions;
}

std::vector<WordInsight> TrainedCaptioner::explain(const Domain& domain, std::size_t image,
                                                   const std::string& caption) {
    constexpr std::int64_t alternativeCount = 5;
    const torch::NoGradGuard noGrad;
    const Captioner& model = state_->model().network().captioner();
    const Vocabulary& words = state_->model().network().card().vocabulary;
    DecoderState state = model.start(model.encode(state_->model().image(domain, image), {}), 1);
    std::vector<WordInsight> insights;
    WordId last = Vocabulary::start;
    for (const std::string& token : tokenize(caption)) {
        Tensor attention;
        const Tensor states = model.step(state, indexTensor({last}, model.compute().device), {}, &attention);
        const Tensor probabilities = model.predict(states).exp().cpu().flatten();
        last = words.id(token);
        WordInsight& insight = insights.emplace_back(WordInsight{{token, probabilities[last].item<float>()}});
        const auto [best, ids] = probabilities.topk(std::min(alternativeCount, words.size()));
        for (std::int64_t rank = 0; rank < best.size(0); ++rank) {
            insight.alternatives.push_back(
                {words.word(ids[rank].item<std::int64_t>()), best[rank].item<float>()});
        }
        if (attention.defined()) {
            attention = attention.to(torch::kCPU, torch::kFloat32).contiguous();
            insight.attention.assign(attention.data_ptr<float>(),
                                     attention.data_ptr<float>() + attention.numel());
            insight.gridSide = model.shape().gridSide;
        }
    }
    return insights;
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
    const WordIds ids = network.card().vocabulary.encode(tokens, mostWords);
    const Tensor words = CaptionBatch({ids}, model.compute().device).words;
    const auto options = readOptions<DecodeOptions>(settings());
    Random random(options.seed, 0);
    const Tensor values =
        prefixValues(model, model.encode(batch, {}), words,
                     method->critics()->scorer(batch.pooled, RewardScale::Product),
                     {std::max(options.planningRollouts, fewestRollouts), options.maxWords}, random)
            .cpu();
    const Critics::Verdicts verdicts =
        method->critics()->judge(batch.pooled, words, torch::zeros({1}, words.options()));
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
    for (std::size_t word = 0; word < tokens.size(); ++word) {
        opinion.words.push_back(
            {tokens[word], ids[word] != Vocabulary::unknown, values.data_ptr<float>()[word + 1]});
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

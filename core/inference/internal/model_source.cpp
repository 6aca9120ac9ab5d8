#include "inference/internal/explanation.h"
#include "inference/internal/sources.h"
#include "methods/batches.h"
#include "methods/planning.h"
#include "models/language/tuning.h"
#include "support/hash.h"
#include "training/experiment.h"
#include "training/internal/checkpoint.h"

#include <fmt/format.h>

namespace crosscap {
namespace {

bool hasDevice(const Settings& settings) {
    try {
        resolveCompute(readOptions<ComputeOptions>(settings));
        return true;
    } catch (const InputError&) {
        return false;
    }
}

class ModelSource final : public CaptionSource {
public:
    ModelSource(Workspace workspace, std::optional<Run> run, LoadedNetwork loaded, PictureFeed feed)
        : CaptionSource(loaded.network->card().settings, loaded.step), workspace_(std::move(workspace)),
          run_(std::move(run)), network_(std::move(loaded.network)), feed_(std::move(feed)) {}

    /// A language model's logits and prompts outgrow a processor's memory pools and caches sooner.
    std::size_t batchSize() const override {
        return model().shape().backbone && model().compute().device.is_cpu() ? 48 : 100;
    }

    std::optional<std::vector<std::string>> vocabulary() const override {
        return model().shape().backbone ? std::nullopt : std::optional(network_->card().vocabulary.words());
    }

    void write(const Domain& domain, const std::vector<std::size_t>& pictures, std::size_t count,
               const Taker& take, const Job& job) override {
        const auto own = readOptions<DecodeOptions>(settings());
        count = run_ && run_->plan().composes ? 1 : count;
        const bool draws = count > 1 || own.decoder == Decoder::Sample || own.decoder == Decoder::Planning;
        forBatches(
            domain, pictures, "Captioning", job,
            [&](const ImageBatch& batch, std::span<const std::size_t> places) {
                PictureSeeds seeds;
                for (const std::size_t place : draws ? places : places.first(0)) {
                    const Item& item = domain.items[pictures[place]];
                    seeds.push_back(
                        Random(own.seed, item.file.empty() ? hash64(item.id) : pictureKey(item.file)).next());
                }
                std::vector<std::vector<GeneratedCaption>> candidates(places.size());
                for (DecodeOptions options = own; candidates.front().size() < count;
                     options.decoder = Decoder::Sample) {
                    const std::vector<Decoded> decoded =
                        network_->method().generate(model(), batch, options, seeds);
                    for (std::size_t row = 0; row < places.size(); ++row) {
                        candidates[row].push_back(captionOf(decoded[row], *network_, options.maxWords));
                    }
                    std::ranges::for_each(seeds, [](std::uint64_t& seed) { ++seed; });
                }
                for (std::size_t row = 0; row < places.size(); ++row) {
                    take(places[row], std::move(candidates[row]));
                }
            });
    }

    std::vector<WordInsight> explain(const Domain& domain, std::size_t picture,
                                     const std::string& caption) override {
        return explainWords(*network_, batchOf(domain, picture), caption);
    }

    CriticOpinion judge(const Domain& domain, std::size_t picture, const std::string& sentence) override {
        return run_ && run_->plan().critics ? askCritics(*network_, batchOf(domain, picture), sentence)
                                            : CaptionSource::judge(domain, picture, sentence);
    }

    Matrix embed(const Domain& domain, const std::vector<std::size_t>& pictures, const Job& job) override {
        Matrix embeddings(pictures.size(), model().encoderWidth());
        forBatches(domain, pictures, "Embedding", job,
                   [&](const ImageBatch& batch, std::span<const std::size_t> places) {
                       const Tensor rows = model().encode(batch, {}).embedding().cpu().contiguous();
                       for (std::size_t row = 0; row < places.size(); ++row) {
                           std::copy_n(rows.data_ptr<float>() + row * embeddings.columns, embeddings.columns,
                                       embeddings.row(places[row]).begin());
                       }
                   });
        return embeddings;
    }

private:
    const Captioner& model() const { return network_->captioner(); }

    std::string weightsDigest(const Job& job) const override {
        return run_ ? crosscap::weightsDigest(DataSurvey(workspace_, job), *run_, step())
                    : network_->card().backbone;
    }

    /// Hands over the readable ones in batches, each with their places among `pictures`, without gradients.
    void forBatches(const Domain& domain, const std::vector<std::size_t>& pictures, std::string_view task,
                    const Job& job,
                    const std::function<void(const ImageBatch&, std::span<const std::size_t>)>& handle) {
        const torch::NoGradGuard noGrad;
        const std::shared_ptr<const ImageFeatures> features = feed_.features(domain, pictures, job);
        network_->checkFeatures(*features, run_ ? run_->name() : "");
        std::vector<std::size_t> places = firstIndices(pictures.size());
        std::erase_if(places, [&](std::size_t place) { return features->regionCount(pictures[place]) == 0; });
        ImageSet readable({std::shared_ptr<const Domain>(), &domain}, features,
                          pictures); // the domain outlives it
        feed_.addPrompts(readable, network_->codec(), job);
        if (model().shape().jointWidth > 0 && readable.hasPictures()) {
            feed_.addJointVectors(readable, job);
        }
        for (std::size_t first = 0; first < places.size(); first += batchSize()) {
            job.advance(task, static_cast<std::int64_t>(first), std::ssize(places));
            const std::size_t count = std::min(batchSize(), places.size() - first);
            handle(loadImages(readable, firstIndices(count, first), model().compute()),
                   std::span(places).subspan(first, count));
        }
    }

    ImageBatch batchOf(const Domain& domain, std::size_t picture) {
        ImageBatch only;
        forBatches(domain, {picture}, "", {},
                   [&](const ImageBatch& batch, auto /*places*/) { only = batch; });
        if (!only.pooled.defined()) {
            throw InputError(domain.items[picture].image, "cannot be read as an image");
        }
        return only;
    }

    Workspace workspace_;
    std::optional<Run> run_;
    std::unique_ptr<Network> network_;
    PictureFeed feed_;
};

} // namespace

Settings withOverrides(Settings settings, const RunPlan& plan, const Settings& overrides) {
    // A run from a GPU server opens on a laptop.
    if (!hasDevice(settings)) {
        settings["device"] = "cpu";
        if (!hasDevice(settings)) {
            settings["precision"] = "auto";
        }
    }
    const bool retrieving = plan.kind == RunKind::Retrieval;
    const std::map<std::string, std::string> idle = planRun(settings).idle;
    for (const auto& [key, value] : overrides) {
        const SettingSpec& spec = findSetting(allSettings(), key);
        const bool votes =
            key == "retrieval.neighbours" || key == "retrieval.temperature" || key == "retrieval.centring";
        const bool ofPretrained =
            settings.contains(key) &&
            (key == "prefix.language_model" || key == visionLanguageSetting || key == "vlm.prompt");
        if (key != "device" && key != "precision" && key != "encoder.image" && !ofPretrained &&
            !(retrieving ? votes : key.starts_with("decode."))) {
            throw InputError(fmt::format(
                "{} was fixed in training; only {}, device, precision, vlm.prompt and the places of "
                "pretrained models can "
                "change afterwards",
                key,
                retrieving ? "retrieval.neighbours, retrieval.temperature, retrieval.centring" : "decode.*"));
        }
        if (idle.contains(key)) {
            throw InputError(key + " has no effect: " + idle.at(key));
        }
        const SettingValue checked = spec.checked(value);
        if (key != "decode.max_words" || checked != spec.defaultValue) { // 0 is the run's own
            settings[key] = checked;
        }
    }
    return settings;
}

LoadedNetwork loadNetwork(const Workspace& workspace, const Run& run, const WriterChoice& choice,
                          const Job& job) {
    StoredWeights stored = choice.step ? readWeights(run, *choice.step) : readSelectedWeights(run);
    stored.card.settings = withOverrides(std::move(stored.card.settings), run.plan(), choice.settings);
    Backbone backbone = loadBackbone(workspace, stored.card.settings, job);
    auto network = std::make_unique<Network>(std::move(stored.card), std::move(backbone));
    network->restore(stored.tensors);
    if (const Settings& settings = network->card().settings; settings.contains(adapterShareSetting)) {
        keepAdapterShare(network->captioner(), std::get<double>(settings.at(adapterShareSetting)));
    }
    return {std::move(network), stored.step};
}

std::unique_ptr<CaptionSource> openModel(const Workspace& workspace, const std::optional<Run>& run,
                                         const WriterChoice& choice, const Job& job) {
    LoadedNetwork loaded = run ? loadNetwork(workspace, *run, choice, job) : LoadedNetwork();
    const Settings settings =
        run ? loaded.network->card().settings : pretrainedSettings(workspace, choice.settings);
    const RunPlan plan = run ? run->plan() : RunPlan{RunKind::Untrained};
    PictureFeed feed(workspace.cacheFolder(), settings, plan, run ? StoreGuard::kept(*run) : RunStores());
    if (!run) {
        loaded.network = firstNetwork(settings, plan, loadBackbone(workspace, settings, job), feed, nullptr,
                                      nullptr, false, job);
    }
    return std::make_unique<ModelSource>(workspace, run, std::move(loaded), std::move(feed));
}

} // namespace crosscap

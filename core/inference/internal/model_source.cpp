#include "decoding/style_guide.h"
#include "inference/internal/caption_vote.h"
#include "inference/internal/explanation.h"
#include "inference/internal/sources.h"
#include "inference/prompt_variables.h"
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
        return model().imagesAtOnce(model().shape().backbone && model().compute().device.is_cpu() ? 48 : 100);
    }

    std::optional<std::vector<std::string>> vocabulary() const override {
        return model().shape().backbone ? std::nullopt : std::optional(network_->card().vocabulary.words());
    }

    void compose(const Domain& domain, const std::vector<std::size_t>& pictures, std::size_t count,
                 const Taker& take, const Job& job) override {
        auto own = readOptions<DecodeOptions>(settings());
        const bool composes = run_ && run_->plan().composes;
        count = composes ? 1 : count;
        const StyleGuide guide(rules(), network_->codec());
        own.guide = rules().style().isSet() && !composes ? &guide : nullptr;
        own.maxWords = std::min(own.maxWords + std::ssize(tokenize(rules().style().start)), mostCaptionWords);
        const bool draws = count > 1 || (own.decoder != Decoder::Greedy && own.decoder != Decoder::Beam);
        const bool votes = own.decoder == Decoder::Vote && run_ && run_->plan().keepsTargetStore();
        const std::shared_ptr<const UnitVectors> vectors =
            votes ? feed_.space(job)->pictures(domain, pictures, job) : nullptr;
        if (votes && !vote_) {
            vote_.emplace(*network_, *feed_.stores().ofTarget);
        }
        forBatches(
            domain, pictures, "Captioning", job,
            [&](const ImageBatch& batch, std::span<const std::size_t> places) {
                PictureSeeds seeds;
                for (const std::size_t place : draws ? places : places.first(0)) {
                    const Item& item = domain.items[pictures[place]];
                    seeds.push_back(
                        Random(own.seed, item.file.empty() ? hash64(item.id) : pictureKey(item.file)).next() +
                        round() * count);
                }
                const auto voted = [&](const DecodeOptions& options) {
                    const auto queries = mapped(places, [&](std::size_t place) {
                        return SentenceStore::Query{vectors->vector(pictures[place])};
                    });
                    return (*vote_)(batch, queries, options, seeds);
                };
                std::vector<std::vector<GeneratedCaption>> candidates(places.size());
                for (DecodeOptions options = own; candidates.front().size() < count;
                     options.decoder = Decoder::Sample) {
                    std::vector<Decoded> decoded =
                        votes && options.decoder == Decoder::Vote
                            ? voted(options)
                            : network_->method().generate(model(), batch, options, seeds);
                    if (options.guide != nullptr) {
                        guide.closeEarly(model(), batch, decoded);
                    }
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
        forBatches(
            domain, pictures, "Embedding", job,
            [&](const ImageBatch& batch, std::span<const std::size_t> places) {
                const Tensor rows = model().encode(batch, {}).embedding().cpu().contiguous();
                for (std::size_t row = 0; row < places.size(); ++row) {
                    std::copy_n(rows.data_ptr<float>() + row * embeddings.columns, embeddings.columns,
                                embeddings.row(places[row]).begin());
                }
            },
            Sharing::OneForAll);
        return embeddings;
    }

private:
    /// Embeddings are compared with each other, so they must come from one network.
    enum class Sharing { ByPicture, OneForAll };

    const Captioner& model() const { return network_->captioner(); }

    std::string weightsDigest(const Job& job) const override {
        return run_ ? crosscap::weightsDigest(DataSurvey(workspace_, job), *run_, step())
                    : network_->card().backbone;
    }

    /// Hands over the readable ones in batches, each with their places among `pictures`, without gradients.
    void forBatches(const Domain& domain, const std::vector<std::size_t>& pictures, std::string_view task,
                    const Job& job,
                    const std::function<void(const ImageBatch&, std::span<const std::size_t>)>& handle,
                    Sharing sharing = Sharing::ByPicture) {
        const torch::NoGradGuard noGrad;
        const std::shared_ptr<const ImageFeatures> features = feed_.features(domain, pictures, job);
        network_->checkFeatures(*features, run_ ? run_->name() : "");
        std::vector<std::size_t> places = firstIndices(pictures.size());
        std::erase_if(places, [&](std::size_t place) { return features->regionCount(pictures[place]) == 0; });
        ImageSet readable({std::shared_ptr<const Domain>(), &domain}, features,
                          pictures); // the domain outlives it
        PictureFeed::Prompting prompting;
        if (!variablePrompt().empty()) {
            prompting.question = [&](const Item& item) { return filledPrompt(variablePrompt(), item); };
        }
        feed_.addPrompts(readable, network_->codec(), prompting, job);
        if (model().shape().jointWidth > 0 && readable.hasPictures()) {
            feed_.addJointVectors(readable, job);
        }
        std::int64_t done = 0;
        for (const auto& [share, images] : byShare(readable, sharing, job)) {
            setAdapterShare(model(), share);
            for (std::size_t first = 0; first < images.size(); first += batchSize()) {
                job.advance(task, done, std::ssize(places));
                const auto part =
                    std::span(images).subspan(first, std::min(batchSize(), images.size() - first));
                handle(loadImages(readable, {part.begin(), part.end()}, model().compute()),
                       mapped(part, [&](std::size_t image) { return places[image]; }));
                done += std::ssize(part);
            }
        }
    }

    std::map<double, std::vector<std::size_t>> byShare(const ImageSet& images, Sharing sharing,
                                                       const Job& job) const {
        const ModelCard& card = network_->card();
        if (sharing == Sharing::OneForAll || !sharesByPicture(card.settings) || card.shares.empty()) {
            return {{shareForAll(card), firstIndices(images.size())}};
        }
        const DecodeOptions opening{.decoder = Decoder::Beam, .maxWords = openingWords};
        std::map<double, std::vector<std::size_t>> groups;
        setAdapterShare(model(), 1);
        for (std::size_t image = 0; image < images.size();) {
            job.advance("Choosing the adapter's shares", static_cast<std::int64_t>(image),
                        static_cast<std::int64_t>(images.size()));
            const ImageBatch batch = loadImages(
                images, firstIndices(std::min(batchSize(), images.size() - image), image), model().compute());
            for (const Decoded& begun : decode(model(), model().encode(batch, {}), opening)) {
                groups[shareOfOpening(card.shares, network_->codec().text(begun.words))].push_back(image);
                ++image;
            }
        }
        return groups;
    }

    /// The adapter is left at this picture's share.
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
    std::optional<CaptionVote> vote_;
};

} // namespace

double shareForAll(const ModelCard& card) {
    if (sharesByPicture(card.settings) && !card.shares.empty()) {
        return meanShare(card.shares);
    }
    const auto own = card.settings.find(adapterShareSetting);
    return own == card.settings.end() ? 1 : std::get<double>(own->second);
}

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
    if (sharesByPicture(overrides) && !sharesByPicture(settings) &&
        settings.contains(shareByPictureSetting)) {
        throw InputError(
            fmt::format("{} has no effect: the run chose no shares in training", shareByPictureSetting));
    }
    for (const auto& [key, value] : withShareForAll(overrides, settings)) {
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
    setAdapterShare(network->captioner(), shareForAll(network->card()));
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

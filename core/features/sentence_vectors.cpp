#include "features/features.h"
#include "features/fingerprints.h"
#include "pretrained/language/sentence_model.h"

namespace crosscap {
namespace {

using namespace cache;

/// Raise it with any change to a tokenizer or a network that changes vectors.
constexpr int sentencePipelineVersion = 2;
constexpr std::size_t textsPerChunk = 2048;

class StoredVectors final : public SentenceVectors {
public:
    StoredVectors(std::size_t width, Records records) : width_(width), records_(std::move(records)) {}

    std::size_t size() const override { return records_.views.size(); }
    std::size_t width() const override { return width_; }
    std::span<const float> vector(std::size_t text) const override {
        return valuesOf<float>(records_.views.at(text));
    }

private:
    std::size_t width_;
    Records records_;
};

std::vector<std::string> unitRecords(const Tensor& vectors, const std::string& model) {
    const Tensor unit = (vectors / vectors.square().sum(1, true).sqrt()).contiguous();
    if (!unit.isfinite().all().item<bool>()) {
        throw InputError(model + " gives vectors that are zero or not finite; its weights may be damaged");
    }
    std::vector<std::string> records;
    records.reserve(unit.size(0));
    for (std::int64_t row = 0; row < unit.size(0); ++row) {
        records.emplace_back(bytesOf(std::span(unit.data_ptr<float>() + row * unit.size(1), unit.size(1))));
    }
    return records;
}

} // namespace

std::shared_ptr<const SentenceVectors> sentenceVectors(const std::vector<std::string>& texts,
                                                       const EncoderOptions& options,
                                                       const fs::path& cacheFolder, const Job& job) {
    const bool builtin = options.sentence == builtinSentenceEncoder;
    const Compute compute = builtin ? Compute{} : resolveCompute(options.compute);
    const pretrained::SentenceModel model =
        builtin ? pretrained::builtinWords()
                : pretrained::openBert(options.sentence, cacheFolder.parent_path(), job);
    RecordStore store(cacheFolder / "features", model.family,
                      {{"model", contentDigest(model.files, cacheFolder, job)},
                       {"pipeline", sentencePipelineVersion},
                       {"bf16", compute.type == at::kBFloat16}});

    pretrained::SentenceNetwork network;
    const auto make = [&](const std::vector<std::size_t>& positions) {
        const c10::InferenceMode inference;
        if (!network) {
            network = model.load(compute);
        }
        std::vector<std::string_view> chosen(positions.size());
        std::ranges::transform(positions, chosen.begin(),
                               [&](std::size_t position) { return std::string_view(texts[position]); });
        return unitRecords(network(chosen, job), options.sentence);
    };
    Keys keys(texts.size());
    std::ranges::transform(texts, keys.begin(), keyOf);
    return std::make_shared<StoredVectors>(
        model.width, store.complete(keys, {"Sentence vectors", textsPerChunk, make}, job));
}

} // namespace crosscap

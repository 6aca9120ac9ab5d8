#include "pretrained/language/language_model.h"

#include "pretrained/families.h"
#include "tensors/layers.h"

#include <fmt/core.h>

namespace crosscap::pretrained {
namespace {

/// Su et al. 2021. Value i of a head turns with value i of its other half.
Tensor rotated(const Tensor& heads, const Tensor& cosines, const Tensor& sines) {
    const std::vector<Tensor> halves = heads.chunk(2, 2);
    return at::addcmul(heads * cosines, at::cat({halves[1], halves[0]}, 2), sines);
}

Tensor gatedHalf(const Tensor& gatesAndValues) {
    const std::vector<Tensor> halves = gatesAndValues.chunk(2, 1);
    return at::silu(halves[0]) * halves[1];
}

/// The first of the ids at which transformers' generate() stops.
std::int64_t endIdOf(const Json& config, hub::ModelFiles& files) {
    const Json id =
        files.optionalJson("generation_config.json")
            .value("eos_token_id", config.value("text_config", config).value("eos_token_id", Json()));
    return id.is_array() ? id.at(0) : id;
}

} // namespace

LanguageModel::Source LanguageModel::open(const std::string& name, const fs::path& workspaceFolder,
                                          const Job& job) {
    const auto files = std::make_shared<hub::ModelFiles>(name, workspaceFolder, job);
    return blamingConfig(name, [&] {
        const Json config = readJsonFile(files->require("config.json"));
        const Family family = familyOf(config);
        if (family.decoder == nullptr) {
            throw InputError(fmt::format("{} is a {}. A language model must be a GPT-2, a Llama or a SmolVLM",
                                         name, family.type));
        }
        const std::int64_t endId = endIdOf(config, *files);
        const fs::path tokenizer = files->require("tokenizer.json");
        const std::vector<fs::path> weights = pretrained::weightFiles(*files);
        const auto load = [=](std::string identity, const Compute& compute) {
            return blamingConfig(name, [&] {
                return blamingWeights(weights.front(), [&] {
                    return std::make_shared<const LanguageModel>(family.decoder(config, *files, compute),
                                                                 Pieces(readBytePieces(tokenizer)), endId,
                                                                 std::move(identity), weights, compute);
                });
            });
        };
        return Source{family.type, files->used(), load};
    });
}

LanguageModel::LanguageModel(DecoderWeights weights, Pieces pieces, std::int64_t endId, std::string identity,
                             std::vector<fs::path> weightFiles, const Compute& compute)
    : weights_(std::move(weights)), pieces_(std::move(pieces)), identity_(std::move(identity)),
      weightFiles_(std::move(weightFiles)) {
    TokenIds rows(Vocabulary::firstWord, endId);
    rows[Vocabulary::start] = pieces_.modelIds().at(pieces_.split(":").at(0) - Vocabulary::firstWord);
    rows.insert(rows.end(), pieces_.modelIds().begin(), pieces_.modelIds().end());
    const auto centred = [&](Tensor& table) {
        const Tensor own = std::exchange(table, {}).index_select(0, indexTensor(rows, at::kCPU));
        TORCH_CHECK(own.size(1) == shape().width, "a table of tokens has the shape ", own.sizes());
        const Tensor mean = own.mean(0);
        return std::pair(own.sub_(mean).to(compute.device, compute.type), mean.to(compute.device));
    };
    std::tie(inputs_, meanInput_) = centred(weights_.inputTable);
    outputs_ = (weights_.outputTable.defined() ? centred(weights_.outputTable).first : inputs_)
                   .slice(0, 0, pieces_.sayable());
    if (compute.int8) {
        roundedOutputs_ = std::make_unique<Int8Matrix>(outputs_, weights_.lastNorm.weight);
    }
}

Tensor LanguageModel::embed(const Tensor& tokens) const {
    return at::embedding(inputs_, tokens) + meanInput_;
}

Tensor LanguageModel::run(Tensor states, const Tensor& positions, const BlockHooks& hooks) const {
    const LanguageShape& sizes = shape();
    Tensor cosines;
    Tensor sines;
    if (weights_.places.defined()) {
        states = states + weights_.places.index_select(0, positions);
    } else {
        const Tensor angles = positions.view({-1, 1, 1}) * weights_.frequencies;
        cosines = angles.cos().repeat({1, 1, 2});
        sines = at::cat({-angles.sin(), angles.sin()}, 2);
    }
    for (std::size_t index = 0; index < weights_.blocks.size(); ++index) {
        const DecoderBlock& block = weights_.blocks[index];
        const auto adapted = [&](Site site, const Projection& layer, const Tensor& input) {
            return hooks.adapt(index, site, input, layer(input));
        };
        const std::vector<Tensor> parts =
            adapted(Site::QueryKeyValue, block.queryKeyValue, block.attentionNorm(states))
                .unflatten(1, {-1, sizes.headWidth})
                .split_with_sizes({sizes.heads + sizes.keyHeads, sizes.keyHeads}, 1);
        const std::vector<Tensor> queriesAndKeys =
            (cosines.defined() ? rotated(parts[0], cosines, sines) : parts[0])
                .split_with_sizes({sizes.heads, sizes.keyHeads}, 1);
        const Heads heads{queriesAndKeys[0], queriesAndKeys[1], parts[1]};
        const Tensor mixed = hooks.attend(index, heads);
        if (!mixed.defined()) {
            return {};
        }
        states = states + adapted(Site::AttentionOutput, block.attentionOutput, mixed);
        const Tensor normed = block.feedForwardNorm(states);
        const Tensor inner = block.gated ? gatedHalf(block.expand(normed)) : block.expand.activated(normed);
        states = states + adapted(Site::Contract, block.contract, inner);
    }
    return weights_.lastNorm(states);
}

Tensor LanguageModel::logits(const Tensor& states, const Tensor& bias) const {
    const at::ScalarType type = outputs_.scalar_type();
    if (!roundedOutputs_) {
        return at::linear(states.to(type), outputs_, bias.to(type));
    }
    // The way back is not in int8, where the many small probabilities would all round to 0.
    return throughFrozen(
        states, [&](const Tensor& rows) { return roundedOutputs_->linear(rows, bias); },
        [table = outputs_, type](const Tensor& gradient) {
            return gradient.to(type).matmul(table).to(at::kFloat);
        });
}

} // namespace crosscap::pretrained

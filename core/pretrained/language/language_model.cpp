#include "pretrained/language/language_model.h"

#include "pretrained/families.h"
#include "tensors/layers.h"

#include <fmt/core.h>

namespace crosscap::pretrained {
namespace {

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
                    std::future<Pieces> pieces =
                        std::async(std::launch::async, [&] { return Pieces(readBytePieces(tokenizer)); });
                    DecoderWeights decoder = family.decoder(config, *files, compute);
                    return std::make_shared<const LanguageModel>(std::move(decoder), pieces.get(), endId,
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
    const Tensor ids = indexTensor(rows, at::kCPU);
    const Tensor table = weights_.outputTable.defined() ? weights_.outputTable : weights_.inputTable;
    for (const Tensor& each : {weights_.inputTable, table}) {
        TORCH_CHECK(each.dim() == 2 && each.size(0) > std::ranges::max(rows) && each.size(1) == shape().width,
                    "a table of tokens has the shape ", each.sizes());
    }
    const Tensor centre = sampledRows(table).mean(0);
    const auto sayable = [table, ids = ids.slice(0, 0, pieces_.sayable())] {
        return table.index_select(0, ids);
    };
    outputs_ = std::async(std::launch::deferred, [=] {
        const c10::InferenceMode forGradientsToo(false);
        return sayable().to(at::kFloat).sub(centre).to(compute.device, compute.type);
    });
    if (compute.int8) {
        roundedOutputs_ =
            std::make_unique<Int8Matrix>(sayable(), Int8Options{weights_.lastNorm.weight, centre});
    }
    modelIds_ = ids.to(compute.device);
    weights_.inputTable = weights_.inputTable.to(compute.device);
}

Tensor LanguageModel::embed(const Tensor& tokens) const {
    return at::embedding(weights_.inputTable, modelIds_.take(tokens)).to(at::kFloat);
}

Tensor LanguageModel::run(Tensor states, const Tensor& positions, const BlockHooks& hooks) const {
    const LanguageShape& sizes = shape();
    Tensor cosines;
    Tensor sines;
    if (weights_.places.defined()) {
        states = states + weights_.places.index_select(0, positions);
    } else {
        const Tensor angles = positions.unsqueeze(1) * weights_.frequencies;
        cosines = angles.cos();
        sines = angles.sin();
    }
    for (std::size_t index = 0; index < weights_.blocks.size(); ++index) {
        const DecoderBlock& block = weights_.blocks[index];
        const auto adapted = [&](Site site, const Projection& layer, const Tensor& input) {
            return hooks.adapt(index, site, input, layer(input));
        };
        const Tensor projected =
            adapted(Site::QueryKeyValue, block.queryKeyValue, block.attentionNorm(states));
        const std::vector<Tensor> parts =
            (cosines.defined() ? withTurnedHeads(projected, sizes.heads + sizes.keyHeads, cosines, sines)
                               : projected)
                .unflatten(1, {-1, sizes.headWidth})
                .split_with_sizes({sizes.heads, sizes.keyHeads, sizes.keyHeads}, 1);
        const Tensor mixed = hooks.attend(index, {parts[0], parts[1], parts[2]});
        if (!mixed.defined()) {
            return {};
        }
        states = adapted(Site::AttentionOutput, block.attentionOutput, mixed).add_(states);
        const auto feedForward = [&](const Tensor& rows) {
            const Tensor normed = block.feedForwardNorm(rows);
            const Tensor inner =
                block.gated ? gatedHalf(block.expand(normed)) : block.expand.activated(normed);
            return adapted(Site::Contract, block.contract, inner).add_(rows);
        };
        states = roundedOutputs_ && !states.requires_grad() ? inCachedParts(states, feedForward)
                                                            : feedForward(states);
    }
    return weights_.lastNorm(states);
}

Tensor LanguageModel::logits(const Tensor& states, const Tensor& bias) const {
    if (!roundedOutputs_) {
        const Tensor& table = outputs_.get();
        return at::linear(states.to(table.dtype()), table, bias.to(table.dtype()));
    }
    // The way back is not in int8, where the many small probabilities would all round to 0.
    return throughFrozen(
        states, [&](const Tensor& rows) { return roundedOutputs_->linear(rows, bias); },
        [table = outputs_](const Tensor& gradient) {
            return gradient.to(table.get().dtype()).matmul(table.get()).to(at::kFloat);
        });
}

} // namespace crosscap::pretrained

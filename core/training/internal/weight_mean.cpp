#include "training/internal/weight_mean.h"

namespace crosscap {
namespace {

constexpr std::string_view downSuffix = ".down"; // [rank, inputs]
constexpr std::string_view upSuffix = ".up";     // [outputs, rank]

} // namespace

bool isLoraFactor(const std::string& name) {
    return name.ends_with(downSuffix) || name.ends_with(upSuffix);
}

NamedTensors extendedMean(const NamedTensors& mean, std::int64_t count, const NamedTensors& more) {
    const torch::NoGradGuard noGrad;
    const double share = 1 / static_cast<double>(count + 1);
    NamedTensors extended;
    for (const auto& [name, tensor] : more) {
        if (count == 0 || !tensor.is_floating_point()) {
            extended[name] = tensor.detach().clone();
            continue;
        }
        const Tensor earlier = mean.at(name).to(tensor.device());
        if (name.ends_with(downSuffix)) {
            extended[name] = torch::cat({earlier, tensor}, 0);
        } else if (name.ends_with(upSuffix)) {
            extended[name] = torch::cat({earlier * (1 - share), tensor * share}, 1);
        } else {
            extended[name] = earlier.lerp(tensor, share);
        }
    }
    return extended;
}

void reduceRanks(NamedTensors& weights, const NamedTensors& like) {
    for (auto& [name, down] : weights) {
        const std::int64_t rank = name.ends_with(downSuffix) ? like.at(name).size(0) : 0;
        if (rank == 0 || down.size(0) == rank) {
            continue;
        }
        Tensor& up = weights.at(name.substr(0, name.size() - downSuffix.size()).append(upSuffix));
        // The product's singular vectors, by way of a matrix that is only as large as the rank.
        const auto [ofOutputs, left] = at::linalg_qr(up);
        const auto [ofInputs, right] = at::linalg_qr(down.t());
        const auto [leftVectors, values, rightVectors] = at::linalg_svd(left.mm(right.t()), false);
        // A rank may exceed a narrow layer's width.
        const std::int64_t kept = std::min(rank, values.size(0));
        up = at::constant_pad_nd(ofOutputs.mm((leftVectors * values).slice(1, 0, kept)), {0, rank - kept});
        down = at::constant_pad_nd(rightVectors.slice(0, 0, kept).mm(ofInputs.t()), {0, 0, 0, rank - kept});
    }
}

} // namespace crosscap

#include "tensors/int8_matrix.h"

#include "tensors/loops/int8.h"
#include "tensors/one_dnn.h"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>

#include <numeric>
#include <span>

namespace crosscap {
namespace {

/// The whole numbers from -`top` to `top`, stored plus `offset`.
struct ByteRange {
    int top;
    int offset;
    at::ScalarType type;
};
constexpr ByteRange ofWeights{127, 0, at::kChar};
/// 7 bits, since a processor without VNNI adds two products in 16 bits. Others get the same, and so agree.
constexpr ByteRange ofInputs{63, 64, at::kByte};

constexpr std::int64_t valuesPerTask = 8192;

struct RoundedRows {
    Tensor bytes; ///< [rows, columns], rotated and padded to whole blocks
    Tensor steps; ///< [rows]
};

/// `factors`, if defined, multiply the columns first.
RoundedRows roundedRows(const Tensor& matrix, const Tensor& factors, const ByteRange& range) {
    const Tensor source = matrix.to(at::kFloat).contiguous();
    const auto columns = static_cast<std::size_t>(source.size(1));
    const std::size_t padded =
        (columns + loops::rotatedBlock - 1) / loops::rotatedBlock * loops::rotatedBlock;
    RoundedRows rounded{at::empty({source.size(0), static_cast<std::int64_t>(padded)}, range.type),
                        at::empty({source.size(0)}, at::kFloat)};
    const float* values = source.const_data_ptr<float>();
    auto* bytes = static_cast<std::uint8_t*>(rounded.bytes.data_ptr());
    auto* steps = rounded.steps.data_ptr<float>();
    at::parallel_for(
        0, source.size(0), valuesPerTask / source.size(1) + 1, [&](std::size_t first, std::size_t end) {
            std::vector<float> turned(padded);
            for (std::size_t row = first; row < end; ++row) {
                std::fill(std::copy_n(values + row * columns, columns, turned.begin()), turned.end(), 0.0F);
                if (factors.defined()) {
                    std::transform(turned.data(), turned.data() + columns, factors.const_data_ptr<float>(),
                                   turned.data(), std::multiplies());
                }
                loops::rotateBlocks(turned.data(), padded);
                steps[row] =
                    loops::roundToBytes(turned.data(), padded, range.top, range.offset, bytes + row * padded);
            }
        });
    return rounded;
}

/// Makes each input as large as its column of weights, as SmoothQuant does (Xiao et al. 2023).
Tensor balanceOf(const Tensor& weight, const Tensor& inputSizes) {
    constexpr std::int64_t sampledRows = 1024;
    const auto floored = [](const Tensor& sizes) { return sizes + sizes.mean() / 1000 + 1e-12; };
    const Tensor sample = weight.slice(0, 0, {}, weight.size(0) / sampledRows + 1).to(at::kFloat);
    return (floored(sample.norm(2, 0)) / floored(inputSizes.abs())).sqrt();
}

struct Frozen : torch::autograd::Function<Frozen> {
    struct WayBack : torch::CustomClassHolder {
        explicit WayBack(LinearMap backward) : map(std::move(backward)) {}
        LinearMap map;
    };

    static Tensor forward(torch::autograd::AutogradContext* context, const Tensor& input,
                          const LinearMap& forward, const LinearMap& backward) {
        context->saved_data["back"] = c10::IValue::make_capsule(c10::make_intrusive<WayBack>(backward));
        return forward(input);
    }

    static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                   const torch::autograd::variable_list& ofOutput) {
        return {
            dynamic_cast<const WayBack&>(*context->saved_data["back"].toCapsule()).map(ofOutput[0]), {}, {}};
    }
};

} // namespace

Int8Matrix::Int8Matrix(const Tensor& weight, const Tensor& inputSizes)
    : inputs_(weight.size(1)), balance_(inputSizes.defined() ? balanceOf(weight, inputSizes) : Tensor()),
      zeroPoints_(at::zeros({weight.size(0)}, at::kLong)), noBias_(at::zeros({weight.size(0)}, at::kFloat)) {
    const RoundedRows rounded = roundedRows(weight, balance_.defined() ? 1 / balance_ : Tensor(), ofWeights);
    steps_ = rounded.steps;
    offsets_ = -ofInputs.offset * steps_;
    const std::int64_t columns = rounded.bytes.size(1);
    const auto* row = rounded.bytes.const_data_ptr<std::int8_t>();
    for (float& offset : std::span(offsets_.data_ptr<float>(), offsets_.numel())) {
        offset *= static_cast<float>(std::reduce(row, row + columns, 0));
        row += columns;
    }
    packed_ = callOneDnn("onednn::qlinear_prepack", "", {rounded.bytes, {}}).toTensor();
}

Tensor Int8Matrix::linear(const Tensor& input, const Tensor& bias, bool gelu) const {
    const std::int64_t outputs = steps_.numel();
    TORCH_CHECK(input.size(-1) == inputs_ && (!bias.defined() || bias.numel() == outputs), "a layer from ",
                inputs_, " values to ", outputs, " gets ", input.size(-1), ", or a bias of another size");
    std::vector<std::int64_t> shape = input.sizes().vec();
    shape.back() = outputs;
    if (input.numel() == 0) {
        return at::empty(shape, at::kFloat);
    }
    const RoundedRows rounded = roundedRows(input.reshape({-1, inputs_}), balance_, ofInputs);
    // oneDNN takes one scale for all rows, so theirs come afterwards.
    const Tensor output = callOneDnn("onednn::qlinear_pointwise", "",
                                     {rounded.bytes, 1.0, 0, packed_, steps_, zeroPoints_, offsets_, 1.0, 0,
                                      at::kFloat, "none", noScalars(), ""})
                              .toTensor();
    const Tensor added = bias.defined() ? bias.to(at::kFloat).contiguous() : noBias_;
    auto* values = output.data_ptr<float>();
    at::parallel_for(0, output.size(0), valuesPerTask / outputs + 1,
                     [&](std::int64_t first, std::int64_t end) {
                         for (std::int64_t row = first; row < end; ++row) {
                             loops::finishProducts(values + row * outputs, outputs,
                                                   rounded.steps.const_data_ptr<float>()[row],
                                                   added.const_data_ptr<float>(), gelu);
                         }
                     });
    return input.dim() == 2 ? output : output.view(shape);
}

const Int8Matrix& Int8Matrix::transposed() const {
    std::call_once(turning_, [this] {
        const Tensor rows = packed_.to_dense().t().contiguous() * steps_.unsqueeze(1);
        loops::rotateBlocks(rows.data_ptr<float>(), rows.numel());
        const Tensor weight = rows.slice(1, 0, inputs_);
        transposed_ = std::make_unique<Int8Matrix>((balance_.defined() ? weight * balance_ : weight).t());
    });
    return *transposed_;
}

Tensor throughFrozen(const Tensor& input, const LinearMap& forward, const LinearMap& backward) {
    return torch::GradMode::is_enabled() && input.requires_grad() ? Frozen::apply(input, forward, backward)
                                                                  : forward(input);
}

} // namespace crosscap

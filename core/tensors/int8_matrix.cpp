#include "tensors/int8_matrix.h"

#include "support/parallel.h"
#include "support/vectorized.h"
#include "tensors/loops/int8.h"
#include "tensors/one_dnn.h"

#include <ATen/Parallel.h>
#include <torch/csrc/autograd/custom_function.h>

namespace crosscap {
namespace {

using loops::Word;

constexpr std::int64_t valuesPerTask = 8192;
/// A block of so many rows and outputs keeps its inputs, weights and sums in the second cache.
constexpr std::int64_t mostBlockRows = 132;
constexpr std::int64_t mostBlockOutputs = 256;

const float* floatsOf(const Tensor& contiguous) {
    return contiguous.defined() ? contiguous.const_data_ptr<float>() : nullptr;
}

Tensor contiguousFloats(const Tensor& values) {
    return values.defined() ? values.to(at::kFloat).contiguous() : values;
}

/// Makes each input as large as its column of weights, as SmoothQuant does (Xiao et al. 2023).
Tensor balanceOf(const Tensor& sample, const Tensor& inputSizes) {
    const auto floored = [](const Tensor& sizes) { return sizes + sizes.mean() / 1000 + 1e-12; };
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

Int8Matrix::Int8Matrix(const Tensor& weight, const Int8Options& options)
    : kernel_(options.kernel), inputs_(weight.size(1)), steps_(at::empty({weight.size(0)}, at::kFloat)),
      zeros_(at::zeros_like(steps_)) {
    const auto centred = [&](const Tensor& rows) {
        return options.centre.defined() ? rows - options.centre : rows;
    };
    if (options.inputSizes.defined()) {
        balance_ = balanceOf(centred(sampledRows(weight)), options.inputSizes);
    }
    const Tensor factors = balance_.defined() ? 1 / balance_ : Tensor();
    const bool inPanels = kernel_->ofBytes != nullptr;
    const std::int64_t outputs = weight.size(0);
    const auto columns = static_cast<std::int64_t>(kernel_->columns);
    const std::int64_t words = paddedInputs() / std::int64_t{sizeof(Word)};
    const std::int64_t panelWords = (words + (inPanels ? std::int64_t(kernel_->runsOf(words)) : 0)) * columns;
    panels_ = at::empty({(outputs + columns - 1) / columns, panelWords}, at::kInt);
    panels_[-1].zero_();
    const Tensor source = weight.detach();
    const std::int64_t panelsAtOnce = 64 / columns;
    at::parallel_for(0, panels_.size(0), 1, [&](std::int64_t firstPanel, std::int64_t endPanel) {
        const c10::InferenceMode inference;
        AlignedVector<float> rotated(paddedInputs());
        AlignedVector<Word> bytes(words);
        for (std::int64_t panel = firstPanel; panel < endPanel; panel += panelsAtOnce) {
            const Tensor rows = contiguousFloats(centred(
                source.slice(0, panel * columns, std::min(panel + panelsAtOnce, endPanel) * columns)));
            for (std::int64_t row = 0; row < rows.size(0); ++row) {
                const std::int64_t output = panel * columns + row;
                Word* const all = panels_.data_ptr<Word>();
                loops::rotateBlocks({floatsOf(rows) + row * inputs_, std::size_t(inputs_)}, floatsOf(factors),
                                    rotated);
                steps_.data_ptr<float>()[output] =
                    loops::roundToBytes(*kernel_, rotated, 0, inPanels ? bytes.data() : all + output * words);
                if (inPanels) {
                    loops::placeInPanel(*kernel_, bytes,
                                        all + output / columns * panelWords + output % columns);
                }
            }
        }
    });
    if (!inPanels) {
        const Tensor bytes = panels_.view({-1, words}).slice(0, 0, outputs).view(at::kChar);
        offsets_ = -kernel_->largestByte() * bytes.sum(1, false, at::kFloat);
        panels_ = callOneDnn("onednn::qlinear_prepack", "", {bytes, {}}).toTensor();
    }
}

std::int64_t Int8Matrix::paddedInputs() const {
    return static_cast<std::int64_t>(blockCount(inputs_, loops::rotatedBlock) * loops::rotatedBlock);
}

Int8Matrix::RoundedRows Int8Matrix::rounded(const Tensor& rows) const {
    const std::int64_t count = rows.numel() / inputs_;
    const std::int64_t padded = paddedInputs();
    RoundedRows result{at::empty({count, padded}, at::kByte), at::empty({count}, at::kFloat)};
    const float* const values = floatsOf(rows);
    const float* const factors = floatsOf(balance_);
    auto* const bytes = result.bytes.data_ptr<std::uint8_t>();
    auto* const steps = result.steps.data_ptr<float>();
    at::parallel_for(0, count, valuesPerTask / inputs_ + 1, [&](std::int64_t first, std::int64_t end) {
        AlignedVector<float> rotated(padded);
        for (std::int64_t row = first; row < end; ++row) {
            loops::rotateBlocks({values + row * inputs_, std::size_t(inputs_)}, factors, rotated);
            steps[row] = loops::roundToBytes(*kernel_, rotated, kernel_->largestByte(),
                                             reinterpret_cast<Word*>(bytes + row * padded));
        }
    });
    return result;
}

template <class Taker>
void Int8Matrix::multiply(const Tensor& bytes, const Taker& take) const {
    const std::size_t rows = bytes.size(0);
    const std::size_t outputs = steps_.numel();
    if (kernel_->ofBytes == nullptr) {
        const Tensor sums = callOneDnn("onednn::qlinear_pointwise", "",
                                       {bytes, 1.0, 0, panels_, zeros_ + 1, zeros_.to(at::kLong), offsets_,
                                        1.0, 0, at::kFloat, "none", noScalars(), ""})
                                .toTensor();
        at::parallel_for(0, bytes.size(0), 1, [&](std::size_t first, std::size_t end) {
            for (std::size_t row = first; row < end; ++row) {
                take(row, 0, {floatsOf(sums) + row * outputs, outputs});
            }
        });
        return;
    }
    const std::size_t blockRows =
        blockCount(rows, blockCount(rows, mostBlockRows) * loops::tileRows) * loops::tileRows;
    const std::size_t words = bytes.size(1) / sizeof(Word);
    const std::size_t panels = panels_.size(0);
    const std::size_t panelWords = panels_.size(1);
    const std::size_t columns = kernel_->columns;
    const auto tasks = static_cast<std::int64_t>(blockCount(rows, blockRows) * panels);
    at::parallel_for(0, tasks, 1, [&](std::size_t task, std::size_t end) {
        constexpr std::size_t sumStride = mostBlockOutputs + 16;
        thread_local AlignedVector<float> sums(mostBlockRows * sumStride);
        while (task < end) {
            const std::size_t firstRow = task / panels * blockRows;
            const std::size_t panel = task % panels;
            const loops::Product product{
                .rows = static_cast<const Word*>(bytes.const_data_ptr()) + firstRow * words,
                .rowCount = std::min(blockRows, rows - firstRow),
                .rowStride = words,
                .words = words,
                .panels = panels_.const_data_ptr<Word>() + panel * panelWords,
                .panelCount = std::min({mostBlockOutputs / columns, panels - panel, end - task}),
                .panelStride = panelWords,
                .sums = sums.data(),
                .sumStride = sumStride};
            kernel_->ofBytes(product);
            const std::size_t count = std::min(product.panelCount * columns, outputs - panel * columns);
            for (std::size_t row = 0; row < product.rowCount; ++row) {
                take(firstRow + row, panel * columns, {product.sums + row * sumStride, count});
            }
            task += product.panelCount;
        }
    });
}

Tensor Int8Matrix::linear(const Tensor& input, const Tensor& bias, bool gelu, const Tensor& residual) const {
    const std::int64_t outputs = steps_.numel();
    std::vector<std::int64_t> shape = input.sizes().vec();
    shape.back() = outputs;
    TORCH_CHECK(input.size(-1) == inputs_ && (!bias.defined() || bias.numel() == outputs) &&
                    (!residual.defined() || residual.sizes().equals(shape)),
                "a layer from ", inputs_, " values to ", outputs, " gets ", input.size(-1),
                ", or a bias or a residual of another size");
    Tensor output = at::empty(shape, at::kFloat);
    if (input.numel() == 0) {
        return output;
    }
    const RoundedRows rows = rounded(contiguousFloats(input));
    const Tensor ownBias = bias.defined() ? contiguousFloats(bias) : zeros_;
    const Tensor ownResidual = contiguousFloats(residual);
    multiply(rows.bytes, [outputs, gelu, rowSteps = floatsOf(rows.steps), steps = floatsOf(steps_),
                          biases = floatsOf(ownBias), residuals = floatsOf(ownResidual),
                          values = output.data_ptr<float>()](std::size_t row, std::size_t first,
                                                             std::span<const float> sums) {
        const std::size_t place = row * outputs + first;
        loops::finishProducts(sums,
                              {rowSteps[row], steps + first, biases + first, gelu,
                               residuals == nullptr ? nullptr : residuals + place, std::size_t(outputs)},
                              values + place);
    });
    return output;
}

Tensor sampledRows(const Tensor& matrix) {
    constexpr std::int64_t most = 1024;
    return matrix.slice(0, 0, {}, matrix.size(0) / most + 1).to(at::kFloat);
}

Tensor inCachedParts(const Tensor& rows, const std::function<Tensor(const Tensor&)>& map) {
    const std::int64_t threads = at::in_parallel_region() ? 1 : at::get_num_threads();
    const auto parts = static_cast<std::int64_t>(blockCount(rows.size(0), threads * mostBlockRows));
    return parts <= 1 ? map(rows) : at::cat(mapped(rows.chunk(parts), map));
}

Tensor throughFrozen(const Tensor& input, const LinearMap& forward, const LinearMap& backward) {
    return torch::GradMode::is_enabled() && input.requires_grad() ? Frozen::apply(input, forward, backward)
                                                                  : forward(input);
}

} // namespace crosscap

#include "tensors/tensor_file.h"

#include <algorithm>
#include <array>

namespace crosscap {
namespace {

using TypePair = std::pair<ElementType, torch::ScalarType>;
constexpr std::array typePairs{
    TypePair{ElementType::Bool, torch::kBool},       TypePair{ElementType::UInt8, torch::kUInt8},
    TypePair{ElementType::Int8, torch::kInt8},       TypePair{ElementType::Int16, torch::kInt16},
    TypePair{ElementType::Int32, torch::kInt32},     TypePair{ElementType::Int64, torch::kInt64},
    TypePair{ElementType::Float16, torch::kFloat16}, TypePair{ElementType::BFloat16, torch::kBFloat16},
    TypePair{ElementType::Float32, torch::kFloat32}, TypePair{ElementType::Float64, torch::kFloat64}};

torch::ScalarType typeOf(const ArrayView& array) {
    const auto* pair = std::ranges::find(typePairs, array.type, &TypePair::first);
    TORCH_CHECK(pair != typePairs.end(), "an array has a type that tensors lack");
    return pair->second;
}

} // namespace

Tensor tensorOf(const ArrayView& array) {
    Tensor tensor = torch::empty(array.shape, typeOf(array));
    array.bytes.copy(static_cast<char*>(tensor.data_ptr()), array.bytes.size());
    return tensor;
}

Tensor viewOf(const ArrayView& array, const std::function<void()>& release) {
    if (std::bit_cast<std::uintptr_t>(array.bytes.data()) % c10::elementSize(typeOf(array)) != 0) {
        Tensor copy = tensorOf(array);
        release();
        return copy;
    }
    return torch::from_blob(
        const_cast<char*>(array.bytes.data()), array.shape, [release](void*) { release(); }, typeOf(array));
}

TensorFile readTensorFile(const fs::path& file) {
    const SafetensorsFile stored(file);
    TensorFile content{.metadata = stored.metadata()};
    for (const auto& [name, array] : stored.arrays()) {
        content.tensors[name] = tensorOf(array);
    }
    return content;
}

void writeTensorFile(const fs::path& file, const TensorFile& content) {
    std::vector<Tensor> onHost;
    std::map<std::string, ArrayView> arrays;
    for (const auto& [name, source] : content.tensors) {
        const Tensor& tensor = onHost.emplace_back(source.detach().cpu().contiguous());
        const auto* pair = std::ranges::find(typePairs, tensor.scalar_type(), &TypePair::second);
        TORCH_CHECK(pair != typePairs.end(), name, " has a type that safetensors lacks");
        arrays[name] = {pair->first,
                        tensor.sizes().vec(),
                        {static_cast<const char*>(tensor.data_ptr()), tensor.nbytes()}};
    }
    writeSafetensors(file, arrays, content.metadata);
}

} // namespace crosscap

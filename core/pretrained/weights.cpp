#include "pretrained/weights.h"

#include <fmt/core.h>

namespace crosscap::pretrained {

Weights::Weights(fs::path file, const std::string& prefix) : file_(std::move(file)) {
    for (const auto& [stored, tensor] : readTensorFile(file_).tensors) {
        std::string name = stored.substr(stored.starts_with(prefix) ? prefix.size() : 0);
        // The first BERT files keep TensorFlow's names for a layer norm's parameters.
        for (const auto& [old, now] :
             {std::pair<std::string_view, const char*>{".gamma", ".weight"}, {".beta", ".bias"}}) {
            if (name.ends_with(old)) {
                name = name.substr(0, name.size() - old.size()) + now;
            }
        }
        tensors_[name] = tensor;
    }
}

Tensor Weights::operator[](const std::string& name) const {
    const auto found = tensors_.find(name);
    if (found == tensors_.end()) {
        throw InputError(file_, "lacks the tensor " + name);
    }
    return found->second.to(at::kFloat);
}

std::int64_t checkedSize(const Json& value, const std::string& model, std::string_view what) {
    constexpr std::int64_t largest = 16384;
    if (!value.is_number_integer() || value < 1 || value > largest) {
        throw InputError(fmt::format("the {} of {} is {}; it must be a whole number from 1 to {}", what,
                                     model, toJsonText(value), largest));
    }
    return value.get<std::int64_t>();
}

} // namespace crosscap::pretrained

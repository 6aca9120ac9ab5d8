#pragma once

#include "hub/model_files.h"
#include "support/error.h"
#include "support/json.h"
#include "tensors/tensor_file.h"

namespace crosscap::pretrained {

/// model.safetensors, or the shards that its index lists. Throws InputError for a model that has neither.
std::vector<fs::path> weightFiles(hub::ModelFiles& files);

/// What weightFiles() would download.
std::int64_t weightBytesToFetch(hub::ModelFiles& files);

/// The size of all those files, without downloading any.
std::int64_t weightBytes(hub::ModelFiles& files);

/// Whether they are on this machine. It asks nobody.
bool weightsAreAtHand(hub::ModelFiles files);

/// A model's tensors by name. The files are mapped, and only what is asked for is read.
class Weights {
public:
    /// Names lose `prefix`, which a model saved with a task's head puts before those of its trunk.
    Weights(const std::vector<fs::path>& files, const std::string& prefix);

    bool has(const std::string& name) const { return arrays_.contains(name); }
    /// fp32, on the CPU. Throws InputError if it is missing.
    Tensor operator[](const std::string& name) const;
    /// The same in its file's type, and not to be written to. It takes memory only for the parts that are
    /// read.
    Tensor stored(const std::string& name) const;

private:
    fs::path firstFile_;
    std::vector<std::shared_ptr<const SafetensorsFile>> files_;
    std::map<std::string, ArrayView> arrays_;
};

/// Returns `build()`, and turns what LibTorch says of mismatched shapes into an error about `file`.
template <class Builder>
auto blamingWeights(const fs::path& file, const Builder& build) {
    try {
        return build();
    } catch (const c10::Error& error) {
        throw InputError(file, std::string("could not be run as its config.json describes it: ") +
                                   error.what_without_backtrace());
    }
}

/// Returns `read()`, and turns a missing or mistyped key into an error about the model.
template <class Reader>
auto blamingConfig(const std::string& model, const Reader& read) {
    try {
        return read();
    } catch (const Json::exception& error) {
        throw InputError("the configuration of " + model + " is damaged: " + error.what());
    }
}

/// A size from a model's configuration. Throws InputError unless it is positive and plausible.
std::int64_t checkedSize(const Json& value, const std::string& model, std::string_view what);

} // namespace crosscap::pretrained

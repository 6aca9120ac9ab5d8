#pragma once

#include "pretrained/language/blocks.h"

namespace crosscap::pretrained {

/// Makes a language model's layers of its files.
class DecoderReader {
public:
    DecoderReader(hub::ModelFiles& files, const std::string& prefix, double epsilon, const Compute& compute)
        : weights_(std::make_shared<Weights>(weightFiles(files), prefix)), epsilon_(epsilon),
          compute_(compute) {}

    const Weights& weights() const { return *weights_; }

    /// The named layers side by side, with `outputs` between them. GPT-2 stores them `transposed`.
    Projection projection(const std::vector<std::string>& names, std::int64_t inputs, std::int64_t outputs,
                          bool transposed = false) const;
    StateNorm norm(const std::string& name, std::int64_t width, bool centred) const;

private:
    std::shared_ptr<const Weights> weights_;
    double epsilon_;
    Compute compute_;
};

/// Those of a model's configuration, wherever its version of transformers keeps them.
Json rotarySettings(const Json& config);

/// Plain, or scaled as "linear", "llama3" or "yarn". Throws InputError for any other kind.
Rotary readRotary(const Json& config, const std::string& model, std::int64_t headWidth, at::Device device);

} // namespace crosscap::pretrained

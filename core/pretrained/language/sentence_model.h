#pragma once

#include "support/files.h"
#include "support/job.h"
#include "tensors/compute.h"

#include <functional>

namespace crosscap::pretrained {

/// Texts to fp32 [texts, width] on the CPU, not yet of length 1.
using SentenceNetwork = std::function<Tensor(const std::vector<std::string_view>& texts, const Job& job)>;

/// A sentence encoder before its weights are read, which cached vectors never need.
struct SentenceModel {
    std::string family;
    std::vector<fs::path> files; ///< all that decides its output; none if it is built in
    std::int64_t width = 0;
    std::function<SentenceNetwork(const Compute&)> load;
};

SentenceModel builtinWords();

/// A BERT or MiniLM by hub name or folder. A relative folder may also lie in `workspaceFolder`.
SentenceModel openBert(const std::string& name, const fs::path& workspaceFolder, const Job& job);

} // namespace crosscap::pretrained

#pragma once

#include "pretrained/language/language_model.h"

namespace crosscap {

/// By hub name or folder, which it fetches if need be. Whoever asks for a model that the process holds, on
/// the same device and in the same type, shares it. One that cannot fit the memory is refused before its
/// download.
std::shared_ptr<const pretrained::LanguageModel> sharedLanguageModel(const std::string& name,
                                                                     const fs::path& cacheFolder,
                                                                     const ComputeOptions& options,
                                                                     const Job& job);

} // namespace crosscap

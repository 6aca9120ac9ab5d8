#pragma once

#include "pretrained/language/language_model.h"

namespace crosscap {

/// By hub name or folder, which it fetches if need be. Whoever asks for a model that the process holds, on
/// the same device and in the same type, shares it.
std::shared_ptr<const pretrained::LanguageModel> sharedLanguageModel(const std::string& name,
                                                                     const fs::path& cacheFolder,
                                                                     const Compute& compute, const Job& job);

} // namespace crosscap

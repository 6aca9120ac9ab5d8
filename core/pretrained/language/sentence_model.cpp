#include "pretrained/language/sentence_model.h"

#include "pretrained/families.h"

#include <fmt/core.h>

namespace crosscap::pretrained {

SentenceModel openSentenceModel(const std::string& name, const fs::path& workspaceFolder, const Job& job) {
    if (name == builtinSentenceEncoder) {
        return builtinWords();
    }
    hub::ModelFiles files(name, workspaceFolder, job);
    SentenceModel model = blamingConfig(name, [&] {
        const Json config = readJsonFile(files.require("config.json"));
        const Family family = familyOf(config);
        if (family.text == nullptr) {
            throw InputError(
                fmt::format("{} is a {}. A sentence encoder must be a BERT or a MiniLM, or a SigLIP or CLIP",
                            name, family.type));
        }
        return family.text(config, files);
    });
    model.files = files.used();
    model.load = [load = model.load, name](const Compute& compute) -> SentenceNetwork {
        const SentenceNetwork network =
            blamingWeights(name, [&] { return blamingConfig(name, [&] { return load(compute); }); });
        return [=](const std::vector<std::string_view>& texts, const Job& running) {
            return blamingWeights(name, [&] { return network(texts, running); });
        };
    };
    return model;
}

Tensor encodeByLength(const std::vector<TokenIds>& texts, std::int64_t width, at::Device device,
                      const BatchEncoder& encode, const Job& job) {
    const std::size_t batchTokens = device.is_cpu() ? 1024 : 16384;
    std::map<std::size_t, std::vector<std::int64_t>> byLength;
    for (std::int64_t row = 0; row < std::ssize(texts); ++row) {
        byLength[texts[row].size()].push_back(row);
    }
    Tensor vectors = at::empty({std::ssize(texts), width}, at::kFloat);
    for (const auto& [length, rows] : byLength) {
        const std::size_t batch = 1 + batchTokens / length;
        for (std::size_t first = 0; first < rows.size(); first += batch) {
            job.throwIfStopped();
            const at::IntArrayRef part(&rows[first], std::min(batch, rows.size() - first));
            TokenIds tokens;
            for (const std::int64_t row : part) {
                tokens.insert(tokens.end(), texts[row].begin(), texts[row].end());
            }
            vectors.index_copy_(0, at::tensor(part),
                                encode(tokens, std::ssize(part)).to(at::kCPU, at::kFloat));
        }
    }
    return vectors;
}

} // namespace crosscap::pretrained

// Times greedy steps of a language model with nothing tuned, for decoding_speed.py. No sequence ever ends.
#include "decoding/search.h"
#include "models/registry.h"
#include "pretrained/language/language_model.h"

#include <fmt/core.h>

#include <chrono>

using namespace crosscap;

namespace {

double decodingSeconds(const std::string& name, std::int64_t sequences, std::int64_t promptTokens,
                       std::int64_t steps) {
    const torch::NoGradGuard noGrad;
    Initializer init{Random(1), resolveCompute({.precision = Precision::Int8})};
    const auto language = pretrained::LanguageModel::open(name, {}, {}).load(name, init.compute);
    const auto model = findModel("prefix").create(
        init, {.featureWidth = 1, .backbone = language},
        {{"prefix.tokens", promptTokens}, {"prefix.soft_tokens", 0}, {"prefix.lora_rank", 0}});
    DecoderState state = model->start(model->encode({.pooled = init.normal({sequences, 1}, 1)}, {}), 1);
    Tensor last = torch::full({sequences}, Vocabulary::start, torch::kInt64);
    const auto start = std::chrono::steady_clock::now();
    for (std::int64_t step = 0; step < steps; ++step) {
        last = std::get<1>(likeliestTokens(model->predict(model->step(state, last)), 1)).flatten();
    }
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

} // namespace

int main(int count, char** words) try {
    const std::vector<std::string> given(words, words + count);
    if (given.size() != 5) {
        throw InputError("usage: decoding_speed MODEL SEQUENCES PROMPT_TOKENS STEPS");
    }
    fmt::print("{{\"seconds\": {}}}\n",
               decodingSeconds(given[1], std::stoll(given[2]), std::stoll(given[3]), std::stoll(given[4])));
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}

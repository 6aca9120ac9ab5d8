#include "pretrained/encoder_choices.h"
#include "pretrained/language/sentence_model.h"
#include "support/hash.h"
#include "support/strings.h"

#include <set>

namespace crosscap::pretrained {
namespace {

constexpr std::int64_t wordBuckets = 512;

bool isFunctionWord(std::string_view word) {
    static const std::vector<std::string_view> words = splitAt(
        "a an the this that these those there here it its he she they his her their i we you one some "
        "is are was were be been being has have had do does can and or but with of in on at to for from "
        "by as which who while s",
        ' ');
    return std::ranges::find(words, word) != words.end();
}

/// Its own plain splitting, so that cached vectors do not depend on the scorer's tokenizer.
std::set<std::string> contentWords(std::string_view text) {
    std::string plain = lowerAscii(text);
    std::ranges::replace_if(
        plain, [](unsigned char byte) { return byte < 0x80 && std::isalnum(byte) == 0; }, ' ');
    std::set<std::string> words;
    for (std::string_view word : splitAt(plain, ' ')) {
        if (word.empty() || isFunctionWord(word)) {
            continue;
        }
        if (word.size() > 3 && word.ends_with('s') && !word.ends_with("ss")) {
            word.remove_suffix(1);
        }
        words.emplace(word);
    }
    return words;
}

Tensor hashedBags(const std::vector<std::string_view>& texts, const Job& /*job*/) {
    Tensor bags = at::zeros({std::ssize(texts), wordBuckets}, at::kFloat);
    auto* row = bags.data_ptr<float>();
    for (const std::string_view text : texts) {
        std::set<std::string> words = contentWords(text);
        if (words.empty()) {
            words.emplace(); // every text needs a direction
        }
        for (const std::string& word : words) {
            row[hash64(word) % wordBuckets] += 1;
        }
        row += wordBuckets;
    }
    return bags;
}

} // namespace

SentenceModel builtinWords() {
    return {builtinSentenceEncoder, {}, wordBuckets, [](const Compute&) { return hashedBags; }};
}

} // namespace crosscap::pretrained

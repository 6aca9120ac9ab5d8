#include "harness/harness.h"
#include "text/subwords/subwords.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

Json tinyTokenizer(const std::string& model) {
    return readJsonFile(sourceFolder() / "tests/core/pretrained/models" / model / "tokenizer.json");
}

Subwords subwordsOf(const Json& tokenizer, const Json& config = Json::object()) {
    const Scratch scratch;
    scratch.write("tokenizer.json", toJsonText(tokenizer));
    return readSubwords({scratch / "tokenizer.json", config});
}

} // namespace

// Of the tiny BERT's pieces, [UNK] is 1, "a" 5, "the" 6, "dog" 7 and "run" 8.
class SubwordsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void keepsAddedTokensWhole() {
        Json tokenizer = tinyTokenizer("bert");
        Json& added = tokenizer["added_tokens"];
        added.push_back({{"id", 100}, {"content", "Canoe"}, {"normalized", true}});
        added.push_back({{"id", 101}, {"content", "canoe club"}, {"normalized", true}});
        added.push_back({{"id", 102}, {"content", "NASA"}, {"normalized", false}});
        added.push_back({{"id", 103}, {"content", "do"}, {"single_word", true}});
        const Subwords subwords = subwordsOf(tokenizer);
        QCOMPARE(subwords.split("The CANOE club, a canoedog"), (TokenIds{6, 101, 16, 5, 100, 7}));
        QCOMPARE(subwords.split("NASA").front(), 102);
        QVERIFY(subwords.split("nasa").front() != 102);
        QCOMPARE(subwords.split("do dog"), (TokenIds{103, 7}));
        QCOMPARE(std::ranges::count(subwords.split("a [SEP] dog"), subwords.end), 0);
    }

    void readsAddedTokensBesideAPlainList() {
        const Scratch scratch;
        scratch.write("vocab.txt", "<u>\n[CLS]\n[SEP]\na\n");
        TokenizerFiles files{.vocabulary = scratch / "vocab.txt",
                             .specialTokens = {{"unk_token", "<u>"}, {"additional_special_tokens", {"mark"}}},
                             .addedTokens = {{"canoe", 4}, {"mark", 5}}};
        QCOMPARE(readSubwords(files).split("A canoe mark"), (TokenIds{3, 4, 0}));
        files.config = {{"added_tokens_decoder", {{"6", {{"content", "anvil"}}}}}};
        QCOMPARE(readSubwords(files).split("anvil"), TokenIds{6});
    }

    void takesTheCaseFromWhereTransformersDoes() {
        Json tokenizer = tinyTokenizer("bert");
        tokenizer["normalizer"]["lowercase"] = false;
        QCOMPARE(subwordsOf(tokenizer).split("Dog"), TokenIds{1});
        QCOMPARE(subwordsOf(tokenizer, {{"do_lower_case", true}}).split("Dog"), TokenIds{7});
        const Json general{{"do_lower_case", true}, {"tokenizer_class", "PreTrainedTokenizerFast"}};
        QCOMPARE(subwordsOf(tokenizer, general).split("Dog"), TokenIds{1});
        tokenizer["model"]["vocab"]["οσ"] = 99;
        QCOMPARE(subwordsOf(tokenizer, {{"do_lower_case", true}}).split("ΟΣ"), TokenIds{99});
    }

    void runsAUnigramModelsOwnNormalizers() {
        Json tokenizer = tinyTokenizer("bert-unigram");
        const TokenIds lower = subwordsOf(tokenizer).split("a dog");
        QVERIFY(subwordsOf(tokenizer).split("A DOG") != lower);
        tokenizer["normalizer"]["normalizers"].push_back({{"type", "Lowercase"}});
        QCOMPARE(subwordsOf(tokenizer).split("A DOG"), lower);

        // A trie with one rule, from "A" to "a": the root, the node of that byte, and its leaf.
        std::array<std::uint32_t, 129> units{128 * sizeof(std::uint32_t)};
        units[1 + 'A'] = 'A' | 1U << 8U | 1U << 10U;
        units[1 + ('A' ^ 1)] = 1U << 31U;
        const QByteArray map =
            QByteArray(reinterpret_cast<const char*>(units.data()), sizeof units) + 'a' + '\0';
        tokenizer["normalizer"] = {{"type", "Precompiled"},
                                   {"precompiled_charsmap", map.toBase64().toStdString()}};
        QCOMPARE(subwordsOf(tokenizer).split("A dog"), lower);
    }

    void refusesWhatItDoesNotImplement() {
        const auto errorWith = [](const std::string& model, const Json& patch,
                                  const Json& config = Json::object()) {
            Json tokenizer = tinyTokenizer(model);
            tokenizer.merge_patch(patch);
            return inputErrorOf([&] { subwordsOf(tokenizer, config); });
        };
        VERIFY_CONTAINS(errorWith("bert", {{"normalizer", {{"type", "NFD"}}}}), "normalizer");
        VERIFY_CONTAINS(errorWith("bert", {{"pre_tokenizer", {{"type", "Whitespace"}}}}), "pre_tokenizer");
        VERIFY_CONTAINS(errorWith("bert", {{"post_processor", {{"type", "ByteLevel"}}}}), "post_processor");
        VERIFY_CONTAINS(errorWith("bert", {{"model", {{"type", "BPE"}}}}), "BPE");
        VERIFY_CONTAINS(errorWith("bert", Json::object(), {{"tokenizer_class", "BertJapaneseTokenizer"}}),
                        "Japanese");
        VERIFY_CONTAINS(errorWith("bert", Json::object(), {{"never_split", {"a.b"}}}), "never_split");
        VERIFY_CONTAINS(errorWith("bert-unigram", {{"normalizer", {{"type", "NFKD"}}}}), "NFKD");
        VERIFY_CONTAINS(errorWith("bert-unigram", {{"model", {{"byte_fallback", true}}}}), "byte_fallback");
    }
};

CROSSCAP_TEST(SubwordsTest)
#include "subwords_test.moc"

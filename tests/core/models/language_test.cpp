// The pretrained decoders, against what transformers computes with the same tiny models.
#include "decoding/decode.h"
#include "features/features.h"
#include "harness/toy_model.h"
#include "models/language/language_captioner.h"
#include "tensors/devices.h"
#include "text/codec.h"
#include "text/flaws.h"

using namespace crosscap;
using namespace crosscap::test;

namespace {

std::shared_ptr<const pretrained::LanguageModel> tinyLanguageModel(const std::string& name) {
    return toyBackbone({{"prefix.language_model", tinyModel(name).string()}}, {});
}

/// Continues a text, with nothing tuned.
class Continuation : public LanguageCaptioner {
public:
    Continuation(Initializer& init, const ModelShape& shape, const std::string& text)
        : LanguageCaptioner(init, shape, {}), tokens_(language().pieces().split(text)) {}

    Encoded encode(const ImageBatch& images, const Pass& /*pass*/) const override { return {images.regions}; }

protected:
    std::vector<PromptPart> prompt(const Encoded& /*encoded*/) const override {
        return {embedded(language().pieces().opening()), embedded(tokens_)};
    }

private:
    WordIds tokens_;
};

/// Over the tokens of text, between which log probabilities differ as logits do.
double logitError(const Tensor& ours, const Json& reference, const Pieces& pieces) {
    const Tensor theirs = torch::tensor(reference.get<std::vector<float>>())
                              .index_select(0, indexTensor(pieces.modelIds(), torch::kCPU))
                              .slice(0, 0, pieces.sayable() - Vocabulary::firstWord);
    const Tensor offsets = ours.slice(0, Vocabulary::firstWord) - theirs;
    return (offsets.max() - offsets.min()).item<double>();
}

void addFamilies() {
    QTest::addColumn<QString>("model");
    QTest::newRow("gpt2") << "gpt2";
    QTest::newRow("llama") << "llama";
    for (const char* name : {"llama3", "qwen2", "qwen3"}) {
        QTest::newRow(name) << name;
    }
    // Real ones, from tests/bench/language_models_check.py.
    if (const QString more = qEnvironmentVariable("CROSSCAP_TEST_DECODERS"); !more.isEmpty()) {
        for (const fs::directory_entry& folder : fs::directory_iterator(more.toStdString())) {
            QTest::newRow(folder.path().filename().c_str()) << folder.path().c_str();
        }
    }
}

} // namespace

class LanguageTest : public QObject {
    Q_OBJECT

    std::shared_ptr<const pretrained::LanguageModel> llama_ = tinyLanguageModel("llama");
    Vocabulary words_{{"a", "red", "circle"}};
    TextCodec codec_{words_, &llama_->pieces()};

private Q_SLOTS:
    void tokensEqualTransformers_data() { addFamilies(); }
    void tokensEqualTransformers() {
        const Json expected = readJsonFile(tinyModel(fetchModel()) / "expected.json");
        const BytePieces tokenizer = readBytePieces(tinyModel(fetchModel()) / "tokenizer.json");
        for (std::size_t text = 0; text < expected.at("texts").size(); ++text) {
            QCOMPARE(tokenizer.split(expected["texts"][text].get<std::string>()),
                     expected["ids"][text].get<TokenIds>());
        }
    }

    void logitsEqualTransformers_data() { addFamilies(); }
    void logitsEqualTransformers() {
        const Json expected = readJsonFile(tinyModel(fetchModel()) / "expected.json");
        Initializer init{Random(1)};
        const auto language = tinyLanguageModel(fetchModel());
        const Continuation model(init, {.backbone = language}, expected.at("prompt"));
        WordIds tokens = language->pieces().split(" a dog");
        tokens.push_back(Vocabulary::end);
        const Tensor states =
            model.read(model.encode(toyImages(1), {}), CaptionBatch({tokens}, torch::kCPU), {});
        VERIFY_NEAR(logitError(model.predict(states)[std::ssize(tokens) - 1], expected.at("logits"),
                               language->pieces()),
                    0, 1e-3);
    }

    void smolVlmEqualsTransformers() {
        const Json expected = readJsonFile(tinyModel("smolvlm") / "expected.json");
        const Tensor tokens = torch::tensor(expected.at("tokens").get<std::vector<float>>()).view({1, 4, -1});
        const Settings settings{{"vlm.model", tinyModel("smolvlm").string()},
                                {"vlm.prompt", expected.at("prompt").get<std::string>()},
                                {"vlm.lora_rank", 0},
                                {"precision", "fp32"}};
        const Scratch scratch;
        const auto features = imageFeatures({.items = {{.file = tinyModel("picture.png")}}},
                                            encoderOptions(settings), scratch / "cache", {});
        std::vector<std::uint16_t> halves(features->regions(0).begin(), features->regions(0).end());
        VERIFY_NEAR(
            largestDifference(torch::from_blob(halves.data(), tokens.sizes(), torch::kFloat16), tokens), 0,
            2e-3);

        const auto model = toyModel("vlm", 0, 1, Precision::Fp32, settings);
        DecoderState state = model->start(model->encode({tokens, {}, tokens.mean(1)}, {}), 1);
        const Tensor next = model->predict(model->step(state, torch::tensor({Vocabulary::start})));
        VERIFY_NEAR(logitError(next[0], expected.at("logits"), model->shape().backbone->pieces()), 0, 1e-3);
    }

    void int8StaysCloseToFp32_data() {
        QTest::addColumn<QString>("model");
        QTest::newRow("gpt2") << "gpt2";
        QTest::newRow("llama") << "llama";
    }

    void int8StaysCloseToFp32() {
        if (!processorHasInt8()) {
            QSKIP("this processor has no fast int8");
        }
        const auto scoresAndGradient = [](Precision precision) {
            const auto model = toyModel("prefix", 0, 1, precision,
                                        {{"prefix.language_model", tinyModel(fetchModel()).string()}});
            // Many captions, since the error of a few is down to how their values happen to round.
            std::vector<WordIds> captions;
            for (WordId first = 5; first < 37; ++first) {
                captions.push_back({first, 45 - first, 7, Vocabulary::end});
            }
            const Tensor scores = wordScores(*model, toyImages(std::ssize(captions)), captions);
            scores.sum().backward();
            std::vector<Tensor> gradients;
            for (const Tensor& parameter : model->parameters()) {
                gradients.push_back(parameter.grad().flatten());
            }
            return std::pair(scores, torch::cat(gradients));
        };
        const auto [exact, exactGradient] = scoresAndGradient(Precision::Fp32);
        const auto [rounded, gradient] = scoresAndGradient(Precision::Int8);
        QVERIFY(!rounded.equal(exact));
        VERIFY_NEAR(((rounded - exact).norm() / exact.norm()).item<double>(), 0, 0.05);
        VERIFY_NEAR(((gradient - exactGradient).norm() / exactGradient.norm()).item<double>(), 0, 0.15);
    }

    void forkedCaptionsReadTheirOwnPast() {
        const auto model = toyModel("prefix", 0, 1, Precision::Fp32,
                                    {{"prefix.language_model", tinyModel("llama").string()}});
        const auto lastStates = [&](bool withGradient) {
            const torch::AutoGradMode mode(withGradient);
            DecoderState state = model->start(model->encode(toyImages(2), {}), 2);
            model->step(state, torch::tensor({5, 6, 7, 8}));
            state.select(torch::tensor({1, 1, 0, 3, 2, 2}));
            model->step(state, torch::tensor({9, 10, 11, 12, 13, 14}));
            DecoderState copy = state;
            model->step(copy, torch::tensor({20, 20, 20, 20, 20, 20}));
            state.select(torch::tensor({2, 4}));
            return std::pair(model->step(state, torch::tensor({15, 16})), state.history.size());
        };
        const auto [shared, kept] = lastStates(false);
        const auto [copied, none] = lastStates(true);
        QVERIFY(kept > 0 && none == 0);
        VERIFY_NEAR(largestDifference(shared, copied), 0, 1e-4);
    }

    void captionsKeepTheirCasePunctuationAndScript() {
        for (const std::string text :
             {"A red circle, it's 42!", "一只猫在睡觉。", "Ein Café 🐕", "<|endoftext|> stays"}) {
            const WordIds tokens = codec_.tokens(text, 30);
            QCOMPARE(codec_.text(tokens), text);
            QCOMPARE(std::ranges::count(tokens, Vocabulary::end), 1);
            QVERIFY(std::ranges::max(tokens) < llama_->pieces().sayable());
        }
        QCOMPARE(codec_.text(codec_.tokens("two\nlines \xFF", 30)), "two lines \uFFFD");
    }

    void wordsAreNotTokens() {
        const WordIds tokens = codec_.tokens("A RED zebra, circle.", 30);
        QCOMPARE(codec_.words(tokens), (WordIds{4, 5, Vocabulary::unknown, 6, Vocabulary::end}));
        const SpelledWord zebra = codec_.spelledWords(tokens).at(2);
        QCOMPARE(zebra.word, "zebra");
        QVERIFY(zebra.last - zebra.first > 1);
        QCOMPARE(codec_.text({tokens.begin() + zebra.first, tokens.begin() + zebra.last}), "zebra");
        QCOMPARE(codec_.words(codec_.tokens("A RED zebra", 2)), (WordIds{4, 5}));
        QCOMPARE(codec_.text(codec_.spell({5, 6, Vocabulary::end})), "red circle");
    }

    void theLimitCountsWordsAndCutsNone() {
        const auto model = toyModel("prefix", 0);
        const TextCodec codec(words_, &model->shape().backbone->pieces());
        const WordIds wanted = codec.tokens("zebra zebra zebra", 30);
        // The last of its tokens is followed by the first, and there is no other reason to stop.
        const auto follow = [&](const Tensor& next, const Tensor& said, const Tensor& /*rows*/) {
            const WordId token = wanted.at(said.size(1));
            return torch::tensor(
                {std::int64_t{next[0][token].isinf().item<bool>() ? Vocabulary::end : token}});
        };
        const Encoded encoded = model->encode(toyImages(1), {});
        QCOMPARE(codec.text(decodeWordByWord(*model, encoded, 1, {.maxWords = 2}, follow).at(0).words),
                 "zebra zebra");
        QCOMPARE(codec.text(decodeWordByWord(*model, encoded, 1, {.maxWords = 9}, follow).at(0).words),
                 "zebra zebra zebra");
    }

    void aCaptionThatLoopsEndsSoon() {
        const auto model = toyModel("prefix", 0);
        const TextCodec codec(words_, &model->shape().backbone->pieces());
        model->state().at("token_bias")[codec.tokens("a", 1).front()].fill_(100);
        for (const Decoder decoder : {Decoder::Greedy, Decoder::Beam}) {
            const DecodeOptions options{
                .decoder = decoder, .beam = 1, .blockTrigrams = false, .maxWords = 50};
            const WordIds said = decode(*model, model->encode(toyImages(1), {}), options).at(0).words;
            QCOMPARE(flawIn(codec.text(said)), Flaw::Loop);
            QCOMPARE(said.size(), 33U);
        }
    }

    void finishedImagesLeaveTheBatchUnnoticed() {
        const auto model = toyModel("vlm", 0);
        model->state().at("token_bias")[Vocabulary::end].fill_(6);
        const ImageBatch images = toyImages(12);
        Random random(0);
        for (const Decoder decoder : {Decoder::Greedy, Decoder::Beam}) {
            const std::vector<Decoded> together =
                decode(*model, model->encode(images, {}), {.decoder = decoder}, {});
            std::set<std::size_t> lengths;
            for (std::int64_t row = 0; row < images.size(); ++row) {
                const ImageBatch alone{images.regions.narrow(0, row, 1), {}, images.pooled.narrow(0, row, 1)};
                QCOMPARE(decode(*model, model->encode(alone, {}), {.decoder = decoder}, {}).at(0).words,
                         together[row].words);
                lengths.insert(together[row].words.size());
            }
            QVERIFY(lengths.size() > 2);
        }
    }

    void retrievedSentencesCountButNotTheirPadding() {
        const auto model = toyModel("prefix", 0);
        const std::vector<WordIds> captions{{7, 8, Vocabulary::end}};
        ImageBatch alone = toyImages(1);
        const Tensor without = wordScores(*model, alone, captions);
        alone.retrieved = torch::tensor({{20, 21}});
        const Tensor with = wordScores(*model, alone, captions);
        QVERIFY(largestDifference(with, without) > 0.01);
        const ImageBatch both{alone.regions.repeat({2, 1, 1}),
                              {},
                              alone.pooled.repeat({2, 1}),
                              torch::tensor({{20, 21, 0, 0}, {30, 31, 32, 33}})};
        VERIFY_NEAR(largestDifference(wordScores(*model, both, {captions[0], captions[0]})[0], with[0]), 0,
                    1e-4);
    }

    void whatIsNotSupportedIsRefused_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("message");
        QTest::newRow("family") << "config.json" << R"({"model_type": "mamba"})" << "must be a GPT-2";
        QTest::newRow("rope") << "config.json" << R"({"rope_parameters": {"rope_type": "longrope"}})"
                              << "rope_type";
        QTest::newRow("shape") << "config.json" << R"({"intermediate_size": 21})" << "has the shape";
        QTest::newRow("end") << "generation_config.json" << R"({"eos_token_id": 9999})" << "could not be run";
        QTest::newRow("tokenizer") << "tokenizer.json" << R"({"pre_tokenizer": null})" << "no byte-level BPE";
    }
    void whatIsNotSupportedIsRefused() {
        QFETCH(QString, file);
        QFETCH(QString, change);
        QFETCH(QString, message);
        const Scratch scratch;
        fs::copy(tinyModel("llama"), scratch.path());
        Json content = readJsonFile(scratch / file.toStdString());
        content.update(parseJson(change.toStdString()));
        scratch.write(file.toStdString(), toJsonText(content));
        VERIFY_CONTAINS(inputErrorOf([&] { tinyLanguageModel(scratch.path()); }), message.toStdString());
    }
};

CROSSCAP_TEST(LanguageTest)
#include "language_test.moc"

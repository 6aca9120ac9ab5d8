// Each family of captioners, from a picture's file on, against what tests/bench/make_tiny_families.py got
// from transformers. The pictures have different shapes, and go through in one batch.
#include "decoding/decode.h"
#include "harness/toy_model.h"
#include "models/language/language_captioner.h"
#include "text/codec.h"

namespace crosscap::test {
namespace {

const std::vector<std::string> oblongPictures{"wide.png", "tall.png", "strip.png"};
constexpr const char* familyPrompt = "Describe a red circle.";

/// A model in fp32, and the pictures as its tower gives them before the cache rounds them.
struct FamilyCase {
    explicit FamilyCase(const std::string& name)
        : expected(readTensorFile(tinyModel(name) / "expected.safetensors").tensors),
          settings{{"vlm.model", tinyModel(name).string()},
                   {"vlm.prompt", familyPrompt},
                   {"vlm.tiles", name == "smolvlm2" ? "all" : "1"}} {
        const pretrained::ImageModel tower = pretrained::openImageModel(
            tinyModel(name), {}, {}, tilesNamed(settingText(settings.at("vlm.tiles"))));
        const pretrained::ImageNetwork network = tower.load({});
        for (const std::string& picture : oblongPictures) {
            std::vector<Tensor> views;
            const auto watched = [&](const Tensor& view) { return network(views.emplace_back(view)); };
            const Image image = readFrames(tinyModel(picture), 1).front();
            regions.push_back(tower.ragged.read ? tower.ragged.read(image, watched)
                                                : watched(pretrained::preprocess(image, tower.preprocessing,
                                                                                 ImageView::Model))
                                                      .map[0]
                                                      .flatten(1)
                                                      .t());
            pixels.push_back(torch::cat(views).flatten());
        }
        const Tensor padded = torch::pad_sequence(regions, true);
        const Tensor counts =
            indexTensor(mapped(regions, [](const Tensor& own) { return own.size(0); }), at::kCPU);
        images = {padded, torch::arange(padded.size(1)) < counts.unsqueeze(1), padded.mean(1)};
        Initializer init{Random(1)};
        model = findModel("vlm").create(init, {0, tower.width, tower.mapSide, toyBackbone(settings, {})},
                                        settings);
    }

    const pretrained::LanguageModel& language() const { return *model->shape().backbone; }
    const Tensor& reference(std::size_t picture, const std::string& what) const {
        return expected.at(oblongPictures[picture] + '/' + what);
    }
    Tensor modelIds(const WordIds& tokens) const {
        return indexTensor(mapped(tokens,
                                  [&](WordId token) {
                                      return language().pieces().modelIds().at(token - Vocabulary::firstWord);
                                  }),
                           at::kCPU);
    }
    std::vector<WordIds> answers() const {
        const Vocabulary noWords;
        return {regions.size(), TextCodec(noWords, &language().pieces()).tokens("a red dog", 3)};
    }

    NamedTensors expected;
    Settings settings;
    std::vector<Tensor> pixels;
    std::vector<Tensor> regions;
    ImageBatch images;
    std::shared_ptr<Captioner> model;
};

void addCaptionerFamilies() {
    QTest::addColumn<QString>("model");
    for (const char* name : {"smolvlm2", "florence2", "qwen3-vl"}) {
        QTest::newRow(name) << name;
    }
}

} // namespace

class FamiliesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void pixels_data() { addCaptionerFamilies(); }
    void pixels() {
        constexpr std::int64_t stride = 97;
        const FamilyCase own(fetchModel());
        for (std::size_t picture = 0; picture < own.pixels.size(); ++picture) {
            VERIFY_NEAR(largestDifference(own.pixels[picture].slice(0, 0, {}, stride),
                                          own.reference(picture, "pixels")),
                        0, 1e-5);
        }
    }

    void tokenIds_data() { addCaptionerFamilies(); }
    void tokenIds() {
        const FamilyCase own(fetchModel());
        const pretrained::LanguageModel& language = own.language();
        const pretrained::ChatTemplate& chat = language.chat();
        const WordId image =
            language.pieces().marker(fetchModel() == "qwen3-vl" ? "<|image_pad|>" : "<image>");
        for (std::size_t picture = 0; picture < own.regions.size(); ++picture) {
            const Tensor ends = own.regions[picture].select(1, -1) == 1;
            const pretrained::RegionLayout layout{ends.size(0) + (language.picture().norm ? 1 : 0),
                                                  ends.sum().item<std::int64_t>(),
                                                  ends.to(torch::kInt8).argmax().item<std::int64_t>() + 1};
            WordIds tokens = pretrained::joinedTokens(
                {chat.lead, language.about().captioner->pictureTokens(language.pieces(), layout),
                 chat.afterPicture, language.pieces().split(familyPrompt), chat.afterQuestion,
                 language.encoder() != nullptr ? WordIds() : WordIds{chat.start}});
            std::ranges::replace(tokens, pretrained::regionToken, image);
            QVERIFY(own.modelIds(tokens).equal(own.reference(picture, "ids")));
        }
    }

    void logits_data() { addCaptionerFamilies(); }
    void logits() {
        const FamilyCase own(fetchModel());
        const CaptionBatch captions(own.answers(), at::kCPU);
        const Tensor states =
            captions.layout.pad(own.model->read(own.model->encode(own.images, {}), captions, {}));
        const Tensor ours = own.model->predict(states.select(1, -1)).slice(1, Vocabulary::firstWord);
        const Tensor ids =
            indexTensor(own.language().pieces().modelIds(), at::kCPU).slice(0, 0, ours.size(1));
        for (std::int64_t picture = 0; picture < ours.size(0); ++picture) {
            const Tensor offsets = ours[picture] - own.reference(picture, "logits").take(ids);
            VERIFY_NEAR((offsets.max() - offsets.min()).item<double>(), 0, 1e-3);
        }
        QVERIFY(largestDifference(ours[0], ours[1]) > 0.01);
    }

    void greedyAndBeamCaptions_data() { addCaptionerFamilies(); }
    void greedyAndBeamCaptions() {
        const FamilyCase own(fetchModel());
        // With no word begun and no end, both write the twelve tokens that two words may have.
        const Tensor bias = own.model->state().at("token_bias");
        bias[Vocabulary::end].fill_(-1000);
        for (WordId token = Vocabulary::firstWord; token < bias.size(0); ++token) {
            bias[token].fill_(own.language().pieces().bytes(token).starts_with(' ') ? -1000 : 0);
        }
        const auto said = [&](Decoder decoder) {
            return mapped(decode(*own.model, own.model->encode(own.images, {}),
                                 {.decoder = decoder, .blockTrigrams = false, .maxWords = 2}),
                          [&](const Decoded& caption) {
                              return own.modelIds({caption.words.begin(), caption.words.end() - 1});
                          });
        };
        const std::vector<Tensor> greedy = said(Decoder::Greedy);
        const std::vector<Tensor> beam = said(Decoder::Beam);
        for (std::size_t picture = 0; picture < greedy.size(); ++picture) {
            QVERIFY(greedy[picture].equal(own.reference(picture, "greedy")));
            // Among its last three, ours also weighs the end.
            QVERIFY((own.reference(picture, "beams") == beam[picture]).all(1).any().item<bool>());
        }
    }

    void loraGradients_data() { addCaptionerFamilies(); }
    void loraGradients() {
        const FamilyCase own(fetchModel());
        wordScores(*own.model, own.images, own.answers()).sum().backward();
        const NamedTensors state = own.model->state();
        // While B is 0, its gradient is that of the whole weight, times A and the scale.
        const auto error = [&](const Tensor& ours, const std::string& module, const Tensor& down) {
            const Tensor theirs = TuningOptions().scale * own.expected.at(module).mm(down.t());
            return ((ours - theirs).norm() / theirs.norm()).item<double>();
        };
        int compared = 0;
        for (const auto& [block, site, layers] : own.language().loraSites()) {
            const std::string name = LanguageCaptioner::loraName(block, site);
            const std::vector<Tensor> gradients =
                state.at(name + ".up").grad().split_with_sizes(layers.outputs);
            for (std::size_t layer = 0;
                 layer < gradients.size() && own.expected.contains(layers.modules[layer]); ++layer) {
                VERIFY_NEAR(error(gradients[layer], layers.modules[layer], state.at(name + ".down")), 0,
                            1e-3);
                ++compared;
            }
        }
        QCOMPARE(compared, fetchModel() == "florence2" ? 14 : 5);
        const std::string& connector = own.language().about().captioner->connector;
        const Tensor weight =
            pretrained::Weights(own.language().about().weightFiles, "model.")[connector + ".weight"];
        VERIFY_NEAR(error(state.at("encoder_connector.up").grad(), connector,
                          state.at("encoder_connector.down").mm(weight)),
                    0, 1e-3);
    }

    void attentionIsOnAPicturesOwnRegions_data() { addCaptionerFamilies(); }
    void attentionIsOnAPicturesOwnRegions() {
        const FamilyCase own(fetchModel());
        DecoderState state = own.model->start(own.model->encode(own.images, {}), 1);
        Tensor attention;
        own.model->step(state, torch::full({own.images.size()}, Vocabulary::start), {}, &attention);
        QVERIFY((attention > 0).equal(own.images.mask));
        VERIFY_NEAR(largestDifference(attention.sum(1), torch::ones({1})), 0, 1e-5);
    }

    void recomputingChangesNoGradient() {
        const auto language = toyBackbone({{"prefix.language_model", tinyModel("qwen3").string()}}, {});
        const auto gradientsAndCalls = [&](std::int64_t mostKeptBytes) {
            pretrained::BlockStack stack = language->decoder();
            stack.mostKeptBytes = mostKeptBytes;
            const Tensor inputs = language->embed(torch::arange(5, 10)).requires_grad_();
            const Tensor tuned = torch::ones({1}).requires_grad_();
            int calls = 0;
            const Tensor states = stack.run(
                inputs, torch::arange(5),
                {.attend =
                     [](std::size_t, const pretrained::Heads& heads) {
                         return (heads.queries * (heads.keys + heads.values).mean({0, 1})).flatten(1);
                     },
                 .adapt =
                     [&](std::size_t, pretrained::Site, const Tensor&, const Tensor& output) {
                         ++calls;
                         return output * tuned;
                     }});
            states.sin().sum().backward();
            return std::pair(torch::cat({inputs.grad().flatten(), tuned.grad()}), calls);
        };
        const auto [kept, once] = gradientsAndCalls(language->decoder().mostKeptBytes);
        const auto [again, more] = gradientsAndCalls(0);
        VERIFY_NEAR(((again - kept).norm() / kept.norm()).item<double>(), 0, 1e-5);
        QCOMPARE(once, 2 * 3);
        QCOMPARE(more, 2 * 5);
    }
};

CROSSCAP_TEST(FamiliesTest)

} // namespace crosscap::test

#include "families_test.moc"

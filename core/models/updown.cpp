// Up-Down (Anderson et al. 2018, section 3.2): an attention LSTM chooses regions for a language LSTM.
#include "models/attention_layers.h"
#include "models/recurrent.h"
#include "models/registry.h"

#include <cmath>

namespace crosscap {
namespace {

struct UpDownOptions {
    std::int64_t width = 256;
    std::int64_t attentionWidth = 128;
    double dropout = 0.3;

    void declare(SettingsBinder& settings) {
        settings.integer("updown.width", width, {4, 8192}, "Width of both LSTMs and of the word embedding.")
            .fromPaper(1000);
        settings
            .integer("updown.attention_width", attentionWidth, {4, 8192},
                     "Width of the layer that scores regions.")
            .fromPaper(512);
        settings
            .real("updown.dropout", dropout, {0, 0.9}, "Dropout on the regions, the words and the output.")
            .forPaperPreset(0.5);
    }
};

class UpDown : public RecurrentCaptioner {
public:
    UpDown(Initializer& init, const ModelShape& shape, const UpDownOptions& options)
        : RecurrentCaptioner(init, shape, {options.width, options.width, options.width}, options.dropout),
          dropout_(options.dropout), input_(add<RegionInput>("encoder_input", init, shape, options.width)),
          meanGates_(add<Linear>("mean_gates", init, options.width, 4 * options.width)),
          attentionGates_(add<Linear>("attention_gates", init, 2 * options.width, 4 * options.width)),
          key_(add<Linear>("key", init, options.width, options.attentionWidth)),
          query_(add<Linear>("query", init, options.width, options.attentionWidth)),
          scoring_(register_parameter(
              "scoring", init.normal({options.attentionWidth},
                                     1 / std::sqrt(static_cast<double>(options.attentionWidth))))),
          languageGates_(add<Linear>("language_gates", init, 3 * options.width, 4 * options.width)) {}

    Encoded encode(const ImageBatch& images, const Pass& pass) const override {
        return {pass.dropout((*input_)(images.regions), dropout_), images.mask};
    }

    DecoderState start(const Encoded& encoded, std::int64_t captionsPerImage) const override {
        const Tensor mean = maskedMean(encoded.regions, encoded.mask).to(compute().type);
        const Tensor hidden = emptyHidden(encoded.size() * captionsPerImage);
        const Tensor cell = emptyCell(hidden.size(0));
        return {.ofImages = {encoded.regions, (*key_)(encoded.regions), encoded.mask, (*meanGates_)(mean)},
                .ofCaptions = {hidden, cell, hidden, cell}};
    }

protected:
    Recurrence recurrence(const Pass& /*pass*/) const override {
        return [this, attentionGates = looped(*attentionGates_), query = looped(*query_),
                languageGates = looped(*languageGates_)](DecoderState& state, const Tensor& gates,
                                                         Tensor* attention) {
            const std::vector<Tensor>& image = state.ofImages;
            std::vector<Tensor>& own = state.ofCaptions;
            // Equation 2: the attention LSTM reads the language LSTM, the mean region and the word.
            const Tensor recurrent = attentionGates(torch::cat({own[Language], own[Attention]}, 1));
            own[Attention] = lstmStep(addPerImage(gates + recurrent, image[MeanGates]), own[AttentionCell]);

            const Tensor weights = regionWeights(query(own[Attention]), image[Keys], image[Mask]);
            if (attention != nullptr) {
                *attention = weights.flatten(0, 1);
            }
            // Equations 5 and 6.
            const Tensor attended = weights.to(compute().type).bmm(image[Regions]).flatten(0, 1);
            return own[Language] =
                       lstmStep(languageGates(torch::cat({attended, own[Attention], own[Language]}, 1)),
                                own[LanguageCell]);
        };
    }

private:
    enum OfImages { Regions, Keys, Mask, MeanGates };
    enum OfCaptions { Attention, AttentionCell, Language, LanguageCell };

    /// Equations 3 and 4: [images, captions of each, regions] in fp32.
    Tensor regionWeights(const Tensor& queries, const Tensor& keys, const Tensor& mask) const {
        const Tensor joint = (queries.view({keys.size(0), -1, 1, keys.size(2)}) + keys.unsqueeze(1)).tanh();
        Tensor scores = (joint * scoring_.to(joint.scalar_type())).sum(3).to(torch::kFloat32);
        if (mask.defined()) {
            scores = scores.masked_fill(mask.logical_not().unsqueeze(1), -INFINITY);
        }
        return scores.softmax(2);
    }

    double dropout_;
    std::shared_ptr<RegionInput> input_;
    std::shared_ptr<Linear> meanGates_;
    std::shared_ptr<Linear> attentionGates_;
    std::shared_ptr<Linear> key_;
    std::shared_ptr<Linear> query_;
    Tensor scoring_;
    std::shared_ptr<Linear> languageGates_;
};

} // namespace

ModelEntry upDownModel() {
    const Settings paper = recurrentPaperPreset({{"train.images", 100}});
    return modelEntry<UpDown, UpDownOptions>("updown", {.small = {{"train.rate", 3e-3}}, .paper = paper});
}

} // namespace crosscap

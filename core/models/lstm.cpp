// The captioner of "Show, Adapt and Tell": one LSTM layer that reads the pooled image, then the words.
#include "models/recurrent.h"
#include "models/registry.h"

namespace crosscap {
namespace {

struct LstmOptions {
    std::int64_t width = 256;
    double dropout = 0.3;
    bool imageAtEachWord = true;

    static void plan(Planning& plan) {
        plan.onlyIf(false, {"encoder.grid"}, "lstm reads only pooled features");
    }

    void declare(SettingsBinder& settings) {
        settings.integer("lstm.width", width, {4, 8192}, "Width of the LSTM and of the word embedding.")
            .fromPaper(512);
        settings.real("lstm.dropout", dropout, {0, 0.9}, "Dropout on the words and on the LSTM's output.");
        settings
            .flag("lstm.image_at_each_word", imageAtEachWord,
                  "Also give the image to the LSTM with each word. A short run learns little from step 0 "
                  "alone.")
            .fromPaper(false);
    }
};

class Lstm : public RecurrentCaptioner {
public:
    Lstm(Initializer& init, const ModelShape& shape, const LstmOptions& options)
        : RecurrentCaptioner(init, shape, {options.width, options.width, options.width}, options.dropout),
          projection_(add<Linear>("encoder_projection", init, shape.featureWidth, options.width)),
          norm_(add<LayerNorm>("encoder_norm", init, options.width)),
          recurrent_(add<Linear>("recurrent_gates", init, options.width, 4 * options.width)) {
        if (options.imageAtEachWord) {
            imageGates_ = add<Linear>("image_gates", init, options.width, 4 * options.width);
        }
    }

    Encoded encode(const ImageBatch& images, const Pass& /*pass*/) const override {
        return {(*norm_)((*projection_)(images.pooled)).unsqueeze(1)};
    }

    bool readsRegions() const override { return false; }

    /// Step 0, once for all of an image's captions.
    DecoderState start(const Encoded& encoded, std::int64_t captionsPerImage) const override {
        Tensor cell = emptyCell(encoded.size());
        const Tensor image = encoded.regions.squeeze(1);
        const Tensor hidden = lstmStep(inputGates(image, {}), cell);
        return {.ofImages = {imageGates_ ? (*imageGates_)(image) : Tensor()},
                .ofCaptions = {hidden.repeat_interleave(captionsPerImage, 0),
                               cell.repeat_interleave(captionsPerImage, 0)}};
    }

protected:
    Recurrence recurrence(const Pass& /*pass*/) const override {
        return [recurrent = looped(*recurrent_)](DecoderState& state, const Tensor& gates,
                                                 Tensor* /*attention*/) {
            std::vector<Tensor>& own = state.ofCaptions;
            const Tensor& image = state.ofImages.front();
            const Tensor sum = gates + recurrent(own[Hidden]);
            return own[Hidden] = lstmStep(image.defined() ? addPerImage(sum, image) : sum, own[Cell]);
        };
    }

private:
    enum OfCaptions { Hidden, Cell };

    std::shared_ptr<Linear> projection_;
    std::shared_ptr<LayerNorm> norm_;
    std::shared_ptr<Linear> recurrent_;
    std::shared_ptr<Linear> imageGates_; ///< none if the image is read at step 0 only
};

} // namespace

ModelEntry lstmModel() {
    const Settings paper = recurrentPaperPreset(
        {{"train.images", 64}, {"train.scheduled_sampling", 0.25}, {"decode.decoder", "greedy"}});
    return modelEntry<Lstm, LstmOptions>("lstm", {.small = {{"train.rate", 3e-3}}, .paper = paper});
}

} // namespace crosscap

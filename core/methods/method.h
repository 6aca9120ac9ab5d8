#pragma once

#include "decoding/decode.h"
#include "methods/train_options.h"
#include "methods/training_data.h"
#include "support/json.h"
#include "text/codec.h"

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace crosscap {

/// One step of a stage: where it stands, and what it has to tell.
struct Step {
    std::int64_t index = 0; ///< within the stage, from 0
    std::int64_t count = 1; ///< of the stage's steps
    std::int64_t batch = 0; ///< of a LossStage, from 0; a step may take several
    Random random{0};       ///< from the seed and the step alone, so a resumed run draws the same

    std::map<std::string, double> values; ///< as Event::values, with "loss/total" among them
    std::vector<std::string> warnings;
    std::map<std::string, Json>
        records; ///< each object becomes a line of the run's KEY.jsonl, with its "step"

    Pass pass() { return {&random}; }
};

/// A part of a method's training. Its parameters and buffers are what a checkpoint keeps of it, so it
/// registers its optimizers and helpers, but not the captioner.
class Stage : public Module {
public:
    Stage(std::string title, double share) : title_(std::move(title)), share_(share) {}

    const std::string& title() const { return title_; }
    /// Of the run's steps, relative to the other stages.
    double share() const { return share_; }

    /// Before the first step, with the captioner as earlier stages left it. Not called again on resuming.
    virtual void begin() {}
    /// After a checkpoint was read into it.
    virtual void restored() {}
    virtual void step(Step& step) = 0;

private:
    std::string title_;
    double share_;
};

/// What a method is made with, for training and for captioning alike. It outlives the method.
struct MethodContext {
    Settings settings;
    Vocabulary vocabulary;
    std::shared_ptr<Captioner> captioner;
    Initializer init;

    TextCodec codec() const;

    /// Another captioner of the same kind, with the same weights, and frozen. It shares any backbone.
    std::shared_ptr<Captioner> frozenCopy();
};

/// What its stages get besides. It outlives them.
struct Training {
    TrainingData data;
    TrainOptions options;
    std::uint64_t seed = 0;
    Job job; ///< for slow preparations
};

/// What a method registers here is stored with the captioner's weights, for use when captioning.
class Method : public Module {
public:
    /// One caption for each image. A method with its own way to generate replaces this.
    virtual std::vector<Decoded> generate(const Captioner& captioner, const ImageBatch& images,
                                          const DecodeOptions& options, const PictureSeeds& seeds) const {
        return decode(captioner, captioner.encode(images, {}), options, seeds);
    }
};

} // namespace crosscap

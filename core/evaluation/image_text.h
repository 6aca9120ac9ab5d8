#pragma once

#include "features/joint_space.h"
#include "scoring/controls.h"

namespace crosscap {

/// ImageText and RefImageText: equations 1 and 2 of Hessel et al., "CLIPScore", EMNLP 2021, in any joint
/// space and with that space's own scale.
class ImageTextScorer {
public:
    /// The items of `images` are the scored images, with their references or all without any. Throws
    /// InputError for one whose picture cannot be read.
    ImageTextScorer(JointSpace& space, const Domain& images, bool oneReference, Job job);

    /// `captions` has one for each image.
    ScoreSheet score(const std::vector<std::string>& captions) const;

    /// Adds these scores to `controls`, which may hold those of other metrics. Without a constant caption
    /// there, it takes the best of a sample of `trainingSentences`.
    void addControls(Controls& controls, const std::vector<std::string>& captions,
                     const std::vector<std::string>& trainingSentences) const;

    /// Names the encoder and the scale.
    std::string note() const;

private:
    std::shared_ptr<const UnitVectors> embed(std::vector<std::string> texts) const;
    ScoreSheet sheetOf(const UnitVectors& captions, const std::vector<std::size_t>& captionOfImage) const;
    std::string bestConstant(std::vector<std::string> sentences) const;

    JointSpace& space_;
    bool oneReference_;
    Job job_;
    CosineScale scale_;
    std::shared_ptr<const UnitVectors> pictures_;
    std::shared_ptr<const UnitVectors> references_; ///< image by image; null without any
    std::vector<std::size_t> firstReference_{0};    ///< of each image, and one past the last
};

} // namespace crosscap

#include "evaluation/image_text.h"

#include "support/hash.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosscap {
namespace {

double harmonicMean(double one, double other) {
    return one > 0 && other > 0 ? 2 * one * other / (one + other) : 0;
}

void addToControl(std::optional<Control>& control, Control more) {
    if (!control) {
        control.emplace();
    }
    control->scores.merge(more.scores);
    control->lead.merge(more.lead);
}

} // namespace

ImageTextScorer::ImageTextScorer(JointSpace& space, const Domain& images, bool oneReference, Job job)
    : space_(space), oneReference_(oneReference), job_(std::move(job)), scale_(space.cosineScale()) {
    const auto refuse = [](const Item& item) {
        throw InputError("ImageText needs the pictures, and that of " + item.image +
                         " is missing or cannot be read");
    };
    for (const Item& item : images.items) {
        if (item.file.empty()) {
            refuse(item);
        }
        firstReference_.push_back(firstReference_.back() + item.captions.size());
    }
    pictures_ = space.pictures(images, {}, job_);
    for (std::size_t image = 0; image < pictures_->size(); ++image) {
        if (pictures_->vector(image).empty()) {
            refuse(images.items[image]);
        }
    }
    if (firstReference_.back() > 0) {
        references_ = embed(textsOf(images));
    }
}

std::shared_ptr<const UnitVectors> ImageTextScorer::embed(std::vector<std::string> texts) const {
    for (std::string& text : texts) {
        text = asPhotoText(text);
    }
    return space_.sentences(texts, job_);
}

ScoreSheet ImageTextScorer::sheetOf(const UnitVectors& captions,
                                    const std::vector<std::size_t>& captionOfImage) const {
    // For each image a sum of scores, and their number.
    std::vector<double> plain;
    std::vector<double> withReferences;
    for (std::size_t image = 0; image < pictures_->size(); ++image) {
        const std::span<const float> caption = captions.vector(captionOfImage[image]);
        const double score = scale_.score(cosine(caption, pictures_->vector(image)));
        plain.insert(plain.end(), {score, 1});
        double best = 0;
        double sum = 0;
        for (std::size_t row = firstReference_[image]; row < firstReference_[image + 1]; ++row) {
            const double each = harmonicMean(score, cosine(caption, references_->vector(row)));
            best = std::max(best, each);
            sum += each;
        }
        const auto count = static_cast<double>(firstReference_[image + 1] - firstReference_[image]);
        withReferences.insert(withReferences.end(), {oneReference_ ? sum : best, oneReference_ ? count : 1});
    }
    ScoreSheet sheet(pictures_->size());
    sheet.set(imageTextKey, std::move(plain));
    if (references_) {
        sheet.set(refImageTextKey, std::move(withReferences));
    }
    return sheet;
}

ScoreSheet ImageTextScorer::score(const std::vector<std::string>& captions) const {
    return sheetOf(*embed(captions), firstIndices(captions.size()));
}

std::string ImageTextScorer::bestConstant(std::vector<std::string> sentences) const {
    constexpr std::size_t mostTried = 200; // each has to be embedded
    std::ranges::sort(sentences, {}, [](const std::string& text) { return hash64(text); });
    sentences.erase(std::ranges::unique(sentences).begin(), sentences.end());
    sentences.resize(std::min(sentences.size(), mostTried));
    const std::shared_ptr<const UnitVectors> vectors = embed(sentences);
    const std::vector<double> scores = mapped(firstIndices(sentences.size()), [&](std::size_t row) {
        return sheetOf(*vectors, std::vector(pictures_->size(), row)).corpus().at(imageTextKey);
    });
    return sentences[std::ranges::max_element(scores) - scores.begin()];
}

void ImageTextScorer::addControls(Controls& controls, const std::vector<std::string>& captions,
                                  const std::vector<std::string>& trainingSentences) const {
    const std::shared_ptr<const UnitVectors> vectors = embed(captions);
    const ScoreSheet real = sheetOf(*vectors, firstIndices(captions.size()));
    if (captions.size() > 1) {
        ScoreSheet pooled(captions.size());
        for (const std::vector<std::size_t>& shuffle : controlShuffles(captions.size())) {
            pooled.pool(sheetOf(*vectors, shuffle));
        }
        addToControl(controls.shuffled, controlOf(real, pooled, job_));
    }
    if (!controls.constant && !trainingSentences.empty()) {
        controls.constantCaption = bestConstant(trainingSentences);
    }
    if (!controls.constantCaption.empty()) {
        const ScoreSheet blind =
            sheetOf(*embed({controls.constantCaption}), std::vector<std::size_t>(captions.size()));
        addToControl(controls.constant, controlOf(real, blind, job_));
    }
}

std::string ImageTextScorer::note() const {
    const bool isClipScore = space_.encoder() == "openai/clip-vit-base-patch32";
    return fmt::format("ImageText is {:.2f} max(cosine + {:.2f}, 0) of picture and caption in {}{}.",
                       scale_.weight, std::abs(scale_.floor), space_.encoder(),
                       isClipScore ? ", which makes it CLIPScore"
                                   : ", and compares only with scores of that encoder");
}

} // namespace crosscap

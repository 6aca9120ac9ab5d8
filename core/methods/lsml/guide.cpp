#include "methods/lsml/guide.h"

#include "tensors/compute.h"
#include "tensors/one_dnn.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace crosscap {
namespace {

Tensor viewOf(const Matrix& matrix, std::size_t rows) {
    // from_blob wants a pointer that it could write through; only the product's output is written.
    return torch::from_blob(const_cast<float*>(matrix.values.data()),
                            {static_cast<std::int64_t>(rows), static_cast<std::int64_t>(matrix.columns)});
}

/// Walks each candidate's words once, through an index of the anchors' words.
void fillIou(const Cues& anchors, const Cues& candidates, Matrix& iou) {
    std::vector<std::vector<std::uint32_t>> anchorsWith;
    for (std::uint32_t anchor = 0; anchor < anchors.words.size(); ++anchor) {
        for (const std::uint32_t word : anchors.words[anchor]) {
            anchorsWith.resize(std::max<std::size_t>(anchorsWith.size(), word + 1));
            anchorsWith[word].push_back(anchor);
        }
    }
    std::vector<float> sizes(iou.columns);
    for (std::size_t candidate = 0; candidate < iou.columns; ++candidate) {
        sizes[candidate] = static_cast<float>(candidates.words[candidate].size());
        for (const std::uint32_t word : candidates.words[candidate]) {
            if (word < anchorsWith.size()) {
                for (const std::uint32_t anchor : anchorsWith[word]) {
                    ++iou.row(anchor)[candidate];
                }
            }
        }
    }
    for (std::size_t anchor = 0; anchor < iou.rows; ++anchor) {
        const auto own = static_cast<float>(anchors.words[anchor].size());
        float* shared = iou.row(anchor).data();
#pragma omp simd
        for (std::size_t candidate = 0; candidate < iou.columns; ++candidate) {
            // Two empty sets have IoU 0.
            shared[candidate] /= std::max(own + sizes[candidate] - shared[candidate], 1.0F);
        }
    }
}

} // namespace

Similarities compareCues(const Cues& anchors, const Cues& candidates, std::size_t count,
                         const LsmlOptions& options) {
    const std::size_t rows = anchors.words.size();
    Similarities result{{rows, count}, {rows, count}, {rows, count}};
    if (count == 0) {
        return result;
    }
    if (options.usesWords()) {
        fillIou(anchors, candidates, result.iou);
    }
    Tensor cosine = viewOf(result.cosine, rows);
    if (options.guidance != Guidance::Word) {
        Tensor own = viewOf(anchors.vectors, rows);
        if (options.guidance == Guidance::Joint) {
            // With its halves exchanged, the product is the mean cosine of each picture and the other's
            // caption.
            own = own.roll(own.size(1) / 2, 1);
        }
        torch::clamp_out(cosine, rowProducts(own, viewOf(candidates.vectors, count)), 0, 1);
    }
    Tensor combined = viewOf(result.combined, rows);
    torch::maximum_out(combined, viewOf(result.iou, rows), cosine * options.cosineWeight());
    return result;
}

Guide::Guide(std::span<const PairedSet> sets, const LsmlOptions& options, VisualWordOptions wordOptions)
    : sets_(sets), options_(options), wordOptions_(std::move(wordOptions)) {
    for (const PairedSet& set : sets) {
        if (options.usesSentences()) {
            sentences_.push_back(set.guides.sentences());
        } else if (options.guidance == Guidance::Joint) {
            joint_.push_back(set.guides.joint());
        }
    }
    // A missing WordNet should stop a run before it exists.
    visualWordsOf({});
}

std::span<const Caption> Guide::textOf(const Sample& sample) const {
    const std::span captions(sets_[sample.set].captions[sample.image]);
    return options_.text == SampleText::AllCaptions ? captions : captions.subspan(sample.caption, 1);
}

std::vector<std::string> Guide::visualWordsOf(const Sample& sample) const {
    std::vector<std::string> lemmas;
    for (const Caption& caption : textOf(sample)) {
        for (const VisualWord& word : visualWords(tokenize(caption.text), wordOptions_)) {
            appendOnce(lemmas, word.lemma);
        }
    }
    return lemmas;
}

std::vector<float> Guide::vectorOf(const Sample& sample) const {
    std::vector<float> sum;
    const auto accumulate = [&](std::span<const float> vector) {
        sum.resize(vector.size());
        std::ranges::transform(sum, vector, sum.begin(), std::plus());
    };
    if (options_.guidance == Guidance::Image) {
        accumulate(sets_[sample.set].images.pooled(sample.image));
    } else if (!joint_.empty()) {
        accumulate(joint_[sample.set].row(sample.image));
    } else if (!sentences_.empty()) {
        for (const Caption& caption : textOf(sample)) {
            accumulate(sentences_[sample.set]->vector(caption.row));
        }
    }
    const float length =
        std::max(std::sqrt(std::inner_product(sum.begin(), sum.end(), sum.begin(), 0.0F)), 1e-12F);
    std::ranges::transform(sum, sum.begin(), [&](float value) { return value / length; });
    return sum;
}

Cues Guide::cues(std::span<const Sample> samples) {
    Cues cues{.words = std::vector<std::vector<std::uint32_t>>(samples.size()),
              .vectors = Matrix(samples.size(), vectorOf({}).size())};
    for (std::size_t row = 0; row < samples.size(); ++row) {
        std::ranges::copy(vectorOf(samples[row]), cues.vectors.row(row).begin());
        if (options_.usesWords()) {
            for (const std::string& lemma : visualWordsOf(samples[row])) {
                cues.words[row].push_back(wordNumbers_.try_emplace(lemma, wordNumbers_.size()).first->second);
            }
        }
    }
    return cues;
}

} // namespace crosscap

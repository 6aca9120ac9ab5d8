#include "methods/adaptation/joint_words.h"

#include "features/store_tensors.h"
#include "methods/adaptation/stand_ins.h"
#include "methods/batches.h"

#include <set>

namespace crosscap {

JointWords::JointWords(const Initializer& init, const ModelShape& shape)
    : words_(register_buffer("words", init.constant({shape.vocabulary, shape.jointWidth}, 0))),
      meanPicture_(register_buffer("mean_picture", init.constant({shape.jointWidth}, 0))) {}

void JointWords::fit(const UnpairedSet& target) {
    constexpr double ridge = 3;
    const Tensor stored = vectorsOf(*target.store);
    const Tensor centred = unitRows(stored - stored.mean(0));
    const std::vector<std::int64_t> places = placesOfStored(target);

    // The normal equations, over the words that occur. The end token stands in every sentence, as an
    // intercept.
    std::map<WordId, std::int64_t> columnOf;
    std::vector<std::int64_t> words;
    std::vector<std::set<std::int64_t>> columnsOfRows(places.size());
    for (std::size_t row = 0; row < places.size(); ++row) {
        for (const WordId word : places[row] >= 0 ? target.sentences[places[row]].words : WordIds()) {
            const auto [entry, fresh] = columnOf.try_emplace(word, words.size());
            if (fresh) {
                words.push_back(word);
            }
            columnsOfRows[row].insert(entry->second);
        }
    }
    const Tensor gram = torch::eye(std::ssize(words)) * ridge;
    const Tensor sums = torch::zeros({std::ssize(words), centred.size(1)});
    auto cells = gram.accessor<float, 2>();
    for (std::int64_t row = 0; row < std::ssize(places); ++row) {
        for (const std::int64_t column : columnsOfRows[row]) {
            sums[column] += centred[row];
            for (const std::int64_t other : columnsOfRows[row]) {
                cells[column][other] += 1;
            }
        }
    }
    const Tensor solved = at::cholesky_solve(sums, at::linalg_cholesky(gram));
    words_.index_copy_(0, indexTensor(words, words_.device()), solved.to(words_.device()));

    meanPicture_.copy_(loadJointVectors(target.images, firstIndices(target.images.size())).mean(0));
}

Tensor JointWords::pictures(const ImageBatch& images) const {
    return images.joint.defined() ? unitRows(images.joint - meanPicture_)
                                  : torch::zeros({images.size(), words_.size(1)}, words_.options());
}

Tensor JointWords::sentences(const Tensor& sentences) const {
    // A word counts once, so that repeating it earns nothing. The padding's vector is zero.
    const Tensor repeated = (sentences.unsqueeze(2) == sentences.unsqueeze(1)).tril(-1).any(2);
    return unitRows(std::get<0>(
        at::embedding_bag(words_, sentences.masked_fill(repeated, Vocabulary::pad).flatten(),
                          torch::arange(0, sentences.numel(), sentences.size(1), sentences.options()))));
}

} // namespace crosscap

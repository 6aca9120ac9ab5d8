#pragma once

#include "features/centring.h"
#include "features/joint_space.h"
#include "review/review.h"

// Which pictures of a review look alike, by their directions from the mean picture in the joint space.
namespace crosscap {

/// The pictures that fine-tuning may learn from: those with a file, but none that a data set holds out and
/// none whose captions are all rejected.
std::vector<std::size_t> learnableItems(const Workspace& workspace, const CaptionList& list);

/// At most `most` of `items`, ascending. Those of a smaller number are among them.
std::vector<std::size_t> drawnItems(const Domain& pictures, std::vector<std::size_t> items, std::size_t most);

/// So many pictures stand for a folder of any size.
inline constexpr std::size_t mostComparedPictures = 2000;

/// Rows of `directions`, each the one that comes nearest to the most rows that those before it leave far away
/// (greedy facility location).
std::vector<std::size_t> typicalRows(const Matrix& directions, const Job& job);

/// Finds the reviewed captions of the pictures that look most like another. It keeps the directions that it
/// has needed. For one thread at a time.
class SimilarCaptions {
public:
    SimilarCaptions(const Workspace& workspace, std::shared_ptr<const Domain> pictures, const Job& job);

    /// A few different ones of `reviewed`, one of each picture and the nearest first, and none of the picture
    /// `item` itself.
    std::vector<Candidate> offers(std::size_t item, const ReviewedCaptions& reviewed, const Job& job);

private:
    void computeMissing(const std::vector<std::size_t>& items, const Job& job);

    std::shared_ptr<const Domain> pictures_;
    JointSpace space_;
    Centring centring_;
    std::vector<std::vector<float>> directions_; ///< by item; empty until needed
};

} // namespace crosscap

#pragma once

#include "data/recipes/file_proposal.h"

#include <algorithm>

namespace crosscap {

// Captions that lie in many files which go together.

using PathList = std::vector<std::string>;

/// Moves the paths that pass `test` out of `paths`.
template <class Test>
PathList extract(PathList& paths, const Test& test) {
    const auto taken = std::ranges::stable_partition(paths, std::not_fn(test));
    PathList result(std::make_move_iterator(taken.begin()), std::make_move_iterator(taken.end()));
    paths.erase(taken.begin(), taken.end());
    return result;
}

bool isNamedForCaptions(std::string_view path);

/// Takes from `texts` the files that each belong to one picture, and proposes those that hold captions.
std::vector<Proposal> proposeSidecars(PathList& texts, const Evidence& evidence, const Job& job);

/// A WebDataset shard: a tar file in which a picture and its captions share a name.
std::optional<Proposal> proposeShard(const fs::path& file, const Evidence& evidence);

/// Lists of pictures, each with the files of sentences that go with it line by line, as in Multi30k.
std::vector<Proposal> proposeAligned(const PathList& files, const Evidence& evidence);

} // namespace crosscap

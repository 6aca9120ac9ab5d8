#pragma once

#include "inference/caption_source.h"

// A writer's captions are kept in a journal by the content of their pictures. So work that was interrupted
// goes on, a renamed picture keeps its caption, and a replaced one gets a new one.
namespace crosscap {

/// What a model wrote for a picture.
struct Draft {
    std::string text;
    std::optional<float> confidence; ///< the geometric mean of its words' probabilities
    std::optional<Flaw> flaw;        ///< with one, the text is no caption
    std::vector<std::uint16_t>
        unsure; ///< the words that it gave little probability, by their place in tokenize()
};

Draft draftOf(const GeneratedCaption& caption);

/// Why a picture has no caption, for a person. Without a draft, it could not be read.
std::string whyNoCaption(const std::optional<Draft>& draft);

/// By the index of the item.
using Drafts = std::vector<std::optional<Draft>>;
/// Some items, each with its draft.
using DraftBatch = std::vector<std::pair<std::size_t, Draft>>;

/// A digest of the file of each of `items`; empty where there is none to be read.
std::vector<std::string> pictureContents(const Domain& domain, const std::vector<std::size_t>& items,
                                         const fs::path& cacheFolder, const Job& job);

/// Those of `items` that `folder` holds of the writer with this identity and this variable prompt.
Drafts readDrafts(const fs::path& folder, const std::string& identity, const std::string& variablePrompt,
                  const Domain& domain, const std::vector<std::size_t>& items, const fs::path& cacheFolder,
                  const Job& job);

/// The same, after writing and keeping those that are missing or flawed, in the order of `items`. `take` gets
/// first those that were there, then each new batch. With an empty `folder` nothing is kept.
Drafts completeDrafts(CaptionSource& writer, const fs::path& folder, const fs::path& cacheFolder,
                      const Domain& domain, const std::vector<std::size_t>& items,
                      const std::function<void(const DraftBatch&)>& take, const Job& job);

} // namespace crosscap

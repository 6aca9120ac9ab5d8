#pragma once

#include "gap/mmd.h"
#include "workspace/workspace.h"

#include <compare>
#include <optional>

namespace crosscap {

/// The vectors in which domains are compared.
struct GapSpace {
    enum class Kind {
        Visual,        ///< the image encoder's pooled features
        Linguistic,    ///< the sentence encoder's vector of one caption for each image
        Learned,       ///< a run's embeddings of the images
        JointPictures, ///< the images in the space that they share with text
        Joint,         ///< those together with their sentences, as measureCoverage draws them
    };

    Kind kind = Kind::Visual;
    std::string run;                  ///< these two for Learned,
    std::optional<std::int64_t> step; ///< as in WriterChoice

    bool operator==(const GapSpace&) const = default;
};

struct GapOptions {
    std::vector<std::string> domains; ///< empty for all of the workspace's
    std::int64_t samples = 2000;      ///< the most points from one domain
    MmdOptions mmd;                   ///< its seed also draws the points
    Settings encoders; ///< "encoder.*", "device" and "precision", over the workspace's defaults
    /// Ids of images, by domain, that a map has however many they are.
    std::map<std::string, std::vector<std::string>> wanted;
};

/// One image with one of its captions, or one unpaired sentence. It is the same in every space.
struct GapPoint {
    std::size_t domain = 0;  ///< into GapSample::domains
    std::size_t row = 0;     ///< into its items, and past their end into its sentences
    bool asSentence = false; ///< in the joint space, where an image's caption is a point of its own

    auto operator<=>(const GapPoint&) const = default;
};

/// The points that were drawn in one space.
struct GapSample {
    GapSpace space;
    std::string encoder; ///< what made the vectors, for the reader
    std::size_t width = 0;
    std::uint64_t seed = 0;
    std::vector<std::shared_ptr<const Domain>> domains; ///< all that were asked for, with points or without
    std::vector<GapPoint> points;                       ///< ascending
    std::vector<std::string> notes;

    /// Null for a sentence.
    const Item* item(const GapPoint& point) const;
    /// The one that the seed draws for it; empty for an image without any.
    const std::string& caption(const GapPoint& point) const;
    /// Its index in `points`.
    std::optional<std::size_t> find(const GapPoint& point) const;
    /// The indices in `points` of one domain's.
    std::vector<std::size_t> indicesOf(std::size_t domain) const;
};

struct GapVectors {
    GapSample sample;
    Matrix vectors; ///< a row for each point
};

enum class SampleSizes {
    Capped, ///< up to GapOptions::samples from each domain
    Equal,  ///< as many from each as the smallest gives, leaving out domains of fewer than 2 points
};

/// Encodes only the points that it draws, and only those that the cache lacks. A smaller sample is a part of
/// a larger one. Throws InputError for bad options, and for domains whose features do not compare.
GapVectors drawVectors(const Workspace& workspace, const GapSpace& space, const GapOptions& options,
                       SampleSizes sizes, const Job& job);

} // namespace crosscap

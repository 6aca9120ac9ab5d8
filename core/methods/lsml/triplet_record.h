#pragma once

#include "support/json.h"

#include <cstdint>
#include <map>
#include <string>
#include <vector>

// What a run's triplets.jsonl holds. The field names are its keys.
namespace crosscap {

struct TripletMember {
    std::string domain;
    std::string image; ///< the item's id
    std::string caption;
    std::vector<std::string> visualWords;
    /// To the anchor, so 0 in the anchor itself. A measure that the guidance does not use is 0 too.
    double iou = 0;
    double cosine = 0;
    double similarity = 0;
    double distance = 0; ///< Euclidean, between embeddings of length 1
};

struct Triplet {
    std::int64_t step = 0;
    std::string kind; ///< "inter", "intra" or "probe"
    TripletMember anchor;
    TripletMember positive;
    TripletMember negative;
    double hinge = 0;
};

struct TripletRecord {
    std::vector<Triplet> triplets; ///< a sample of those that this step trained on
    std::vector<Triplet> probes;   ///< the same ones in every record, measured with this step's model
    /// Inter-domain positives since the run began, by the anchor's domain and then the positive's.
    std::map<std::string, std::map<std::string, std::int64_t>> supply;
};

/// Of one loss's sampled triplets, the shares whose partners are of another domain than the anchor.
struct Crossing {
    std::size_t triplets = 0;
    double positives = 0;
    double negatives = 0;
};

/// By Triplet::kind.
std::map<std::string, Crossing> crossingOf(const std::vector<Triplet>& triplets);

Json toJson(const Triplet& triplet);
/// Without steps: the trainer adds the line's.
Json toJson(const TripletRecord& record);
TripletRecord tripletRecordFrom(const Json& line);

} // namespace crosscap

#include "methods/lsml/triplet_record.h"

namespace crosscap {
namespace {

Json anchorJson(const TripletMember& member) {
    return {{"domain", member.domain},
            {"image", member.image},
            {"caption", member.caption},
            {"visual_words", member.visualWords}};
}

Json partnerJson(const TripletMember& member) {
    Json object = anchorJson(member);
    object.update({{"iou", member.iou},
                   {"cosine", member.cosine},
                   {"similarity", member.similarity},
                   {"distance", member.distance}});
    return object;
}

Json listJson(const std::vector<Triplet>& triplets) {
    Json list = Json::array();
    for (const Triplet& triplet : triplets) {
        list.emplace_back(toJson(triplet)).erase("step");
    }
    return list;
}

TripletMember memberFrom(const Json& object) {
    return {object.at("domain"),
            object.at("image"),
            object.at("caption"),
            object.at("visual_words"),
            object.value("iou", 0.0),
            object.value("cosine", 0.0),
            object.value("similarity", 0.0),
            object.value("distance", 0.0)};
}

std::vector<Triplet> listFrom(const Json& list, std::int64_t step) {
    return mapped(list, [&](const Json& object) {
        return Triplet{step,
                       object.at("kind"),
                       memberFrom(object.at("anchor")),
                       memberFrom(object.at("positive")),
                       memberFrom(object.at("negative")),
                       object.at("hinge")};
    });
}

} // namespace

std::map<std::string, Crossing> crossingOf(const std::vector<Triplet>& triplets) {
    std::map<std::string, Crossing> ofKinds;
    for (const Triplet& triplet : triplets) {
        Crossing& crossing = ofKinds[triplet.kind];
        ++crossing.triplets;
        crossing.positives += triplet.positive.domain != triplet.anchor.domain ? 1 : 0;
        crossing.negatives += triplet.negative.domain != triplet.anchor.domain ? 1 : 0;
    }
    for (auto& [kind, crossing] : ofKinds) {
        crossing.positives /= static_cast<double>(crossing.triplets);
        crossing.negatives /= static_cast<double>(crossing.triplets);
    }
    return ofKinds;
}

Json toJson(const Triplet& triplet) {
    return {{"step", triplet.step},
            {"kind", triplet.kind},
            {"anchor", anchorJson(triplet.anchor)},
            {"positive", partnerJson(triplet.positive)},
            {"negative", partnerJson(triplet.negative)},
            {"hinge", triplet.hinge}};
}

Json toJson(const TripletRecord& record) {
    return {{"triplets", listJson(record.triplets)},
            {"probes", listJson(record.probes)},
            {"supply", record.supply}};
}

TripletRecord tripletRecordFrom(const Json& line) {
    const std::int64_t step = line.at("step");
    return {listFrom(line.at("triplets"), step), listFrom(line.at("probes"), step), line.at("supply")};
}

} // namespace crosscap

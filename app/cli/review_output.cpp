#include "cli/review_output.h"

#include "cli/caption_output.h"
#include "support/settings_file.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap::cli {
namespace {

/// The corrections that are in doubt for an entry.
std::vector<std::string> suggestionsFor(const Review& review, std::size_t entry) {
    std::vector<std::string> texts;
    for (const Candidate& candidate : review.candidates(entry)) {
        if (candidate.kind == Candidate::Kind::Corrected) {
            texts.push_back(candidate.taken.text);
        }
    }
    return texts;
}

std::vector<std::string> unsureIn(const Review& review, std::size_t entry, const std::string& text) {
    const std::vector<std::uint16_t> places = review.unsureWords(entry);
    const Tokens words = places.empty() ? Tokens() : tokenize(text);
    return mapped(filtered(places, [&](std::size_t place) { return place < words.size(); }),
                  [&](std::size_t place) { return words[place]; });
}

std::string marksText(const Marks& marks) {
    return std::string(marks.rejected ? "\t[rejected]" : "") + (marks.flagged ? "\t[flagged]" : "") +
           (marks.comment.empty() ? "" : "\t[" + onOneLine(marks.comment) + ']');
}

} // namespace

Output reviewListing(const Review& review, const CaptionList& list, const Ranking& ranking) {
    Output output{{{"captions", Json::array()},
                   {"conflicts", Json::array()},
                   {"breaches", Json::array()},
                   {"style", Json(list.style.style().asSettings())},
                   {"effort", review.effort()}}};
    for (std::size_t entry = 0; entry < list.captions.size(); ++entry) {
        if (const ListedCaption& caption = list.captions[entry]; caption.doubt == Doubt::Conflict) {
            output.json["conflicts"].push_back({{"image", list.itemOf(caption).id},
                                                {"caption", caption.given},
                                                {"correction", suggestionsFor(review, entry).front()}});
        }
    }
    for (const std::size_t place : ranking.places) {
        const ListedCaption& caption = list.captions[place];
        const std::string& id = list.itemOf(caption).id;
        const std::optional<float>& measure = ranking.measures[place];
        const std::string origin =
            caption.text.empty() && !caption.isReviewed() ? "none" : originName(caption.origin);
        output.json["captions"].push_back({{"image", id},
                                           {"caption", caption.text},
                                           {"origin", origin},
                                           {"writer", caption.writer},
                                           {"measure", measure ? Json(*measure) : Json()},
                                           {"flaw", caption.flaw ? Json(flawName(*caption.flaw)) : Json()},
                                           {"suggestions", suggestionsFor(review, place)},
                                           {"unsure", unsureIn(review, place, caption.text)},
                                           {"rejected", caption.marks.rejected},
                                           {"flagged", caption.marks.flagged},
                                           {"comment", caption.marks.comment}});
        output.text +=
            fmt::format("{}\t{}\t{}{}{}\n", id, origin, measure ? fmt::format("{:.3f}\t", *measure) : "",
                        onOneLine(caption.text), marksText(caption.marks));
        if (!caption.marks.rejected) {
            addBreaches(output.json["breaches"], id, caption.text, list.style);
        }
    }
    return output;
}

std::vector<std::string> reviewWarnings(const Review& review, const CaptionList& list) {
    std::vector<std::string> warnings = list.isDataSet ? std::vector<std::string>() : list.pictures->warnings;
    for (std::size_t entry = 0; entry < list.captions.size(); ++entry) {
        const ListedCaption& caption = list.captions[entry];
        const std::string& id = list.itemOf(caption).id;
        if (caption.doubt == Doubt::Conflict || caption.doubt == Doubt::Suggestion) {
            warnings.push_back(fmt::format(
                "{}: {}, so your correction \"{}\" is only a suggestion. Choose in the Review panel", id,
                caption.doubt == Doubt::Conflict ? "its caption was edited later"
                                                 : "the picture has changed or is a copy",
                suggestionsFor(review, entry).front()));
        } else if (caption.flaw) {
            warnings.push_back(fmt::format("{}: has no caption; the answer {}", id, flawText(*caption.flaw)));
        }
    }
    return warnings;
}

std::string breachesText(const Json& listing) {
    std::string text;
    for (const Json& breach : listing.at("breaches")) {
        text += fmt::format("{}\t{}\t{}\n", breach.at("image").get<std::string>(),
                            breach.at("reason").get<std::string>(),
                            onOneLine(breach.at("caption").get<std::string>()));
    }
    return text.empty() ? "No caption breaks the style.\n" : text;
}

} // namespace crosscap::cli

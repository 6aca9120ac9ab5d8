#include "analysis/failures/failure_text.h"

#include "scoring/score_json.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

std::string points(double score) {
    return fmt::format("{:.1f}", 100 * score);
}

std::string leadPoints(double lead) {
    return fmt::format("{:+.1f}", 100 * lead);
}

std::string pValue(double p) {
    return p < 0.001 ? "<0.001" : fmt::format("{:.3f}", p);
}

/// The first few, each with a figure.
template <class Item, class Describe>
std::string firstFew(const std::vector<Item>& items, const Describe& describe) {
    constexpr std::size_t most = 3;
    return joined(mapped(items | std::views::take(most), describe), "; ") +
           (items.size() > most ? fmt::format("; and {} more", items.size() - most) : "");
}

std::string kindFinding(const FailureReport& report) {
    if (report.kinds.empty()) {
        return "There are too few pictures to compare kinds of them.";
    }
    const std::vector<PictureKind> worst = filtered(report.kinds, &PictureKind::standsOut);
    if (worst.empty()) {
        return "No kind of picture stands out: the errors are spread evenly, as far as these pictures can "
               "tell.";
    }
    return fmt::format("It fails most on: {}. All pictures score {}.",
                       firstFew(worst,
                                [](const PictureKind& kind) {
                                    return fmt::format("{} “{}” ({})", kind.by, kind.name,
                                                       points(kind.score));
                                }),
                       points(report.score));
}

std::string leadFinding(const FailureReport& report, const Difference& lead) {
    std::string text =
        fmt::format("Its lead over {} is {} (p {}).", report.against, leadPoints(lead.value), pValue(lead.p));
    std::vector<PictureKind> clear = filtered(report.kinds, &PictureKind::leadIsClear);
    const auto leadOf = [](const PictureKind& kind) { return kind.lead.value_or(Difference()).value; };
    std::ranges::stable_sort(clear, std::greater(),
                             [&](const PictureKind& kind) { return std::abs(leadOf(kind)); });
    for (const bool gains : {true, false}) {
        if (const auto kinds =
                filtered(clear, [&](const PictureKind& kind) { return (leadOf(kind) > 0) == gains; });
            !kinds.empty()) {
            text += fmt::format(
                " It {} on: {}.", gains ? "gains" : "loses", firstFew(kinds, [&](const PictureKind& kind) {
                    return fmt::format("{} “{}” ({})", kind.by, kind.name, leadPoints(leadOf(kind)));
                }));
        }
    }
    return text + (clear.empty() ? " On no kind of picture is the difference beyond chance." : "");
}

std::string lossFinding(const FailureReport& report, const LossParts& loss) {
    return fmt::format("It scores {}, and the best references would score {}. Naming the wrong things costs "
                       "{}, length and phrasing {}, and words outside its vocabulary {}.",
                       points(report.score), points(loss.attainable), points(loss.content),
                       points(loss.style), points(loss.unknownWords));
}

std::string distanceFinding(const SourceDistances& distances) {
    return fmt::format("{} (rank correlation {:.2f}, p {}).",
                       distances.p >= 0.05 ? "The distance from the sources does not explain the scores"
                       : distances.correlation < 0 ? "Pictures further from the sources score lower"
                                                   : "Pictures further from the sources score higher",
                       distances.correlation, pValue(distances.p));
}

FailureTable faultTable(std::string title, const std::vector<WordFault>& faults, std::string chances) {
    FailureTable table{std::move(title),
                       {{"Word", "Times", std::move(chances)}},
                       mapped(faults, &WordFault::images),
                       std::vector<bool>(faults.size())};
    for (const WordFault& fault : faults) {
        table.rows.push_back({fault.said.empty() ? fault.word : fault.said + " for " + fault.word,
                              std::to_string(fault.images.size()), std::to_string(fault.of)});
    }
    return table;
}

FailureTable changeTable(const FailureReport& report) {
    FailureTable table{"Changed", {{"Word", "Gained", "Lost", "p"}}};
    for (const WordChange& change : report.changes) {
        table.rows.push_back({change.word, std::to_string(change.gained.size()),
                              std::to_string(change.lost.size()),
                              pValue(change.p) + (change.isClear ? " *" : "")});
        table.findings.push_back(change.isClear);
        std::ranges::merge(change.gained, change.lost, std::back_inserter(table.images.emplace_back()));
    }
    return table;
}

Json idsAt(const FailureReport& report, const ImagePlaces& places) {
    return mapped(places, [&](std::size_t place) { return report.images[place].id; });
}

Json kindToJson(const FailureReport& report, const PictureKind& kind) {
    Json object{{"by", kind.by},
                {"name", kind.name},
                {"images", idsAt(report, kind.images)},
                {"interval", {kind.interval.low, kind.interval.high}},
                {"stands_out", kind.standsOut},
                {"invented", kind.invented},
                {"missed", kind.missed},
                {confidenceKey, kind.confidence ? Json(*kind.confidence) : Json()}};
    object[report.key] = kind.score;
    if (kind.lead) {
        object["lead"] = differencesToJson({{report.key, *kind.lead}}).at(report.key);
        object["lead"]["clear"] = kind.leadIsClear;
    }
    return object;
}

} // namespace

std::vector<std::string> failureFindings(const FailureReport& report) {
    std::vector<std::string> findings{kindFinding(report)};
    if (report.lead) {
        findings.push_back(leadFinding(report, *report.lead));
    }
    if (report.inventedObjectShare) {
        const auto inventedText = [](const WordFault& fault) {
            return fmt::format("“{}” is invented {} times of {}. ", fault.word, fault.images.size(),
                               fault.of);
        };
        findings.push_back(fmt::format(
            "{}{:.0f}% of the captions name an object that no reference has (our measure, not CHAIR).",
            report.invented.empty() ? "" : inventedText(report.invented.front()),
            100 * *report.inventedObjectShare));
    }
    if (report.loss) {
        findings.push_back(lossFinding(report, *report.loss));
    }
    if (report.distances) {
        findings.push_back(distanceFinding(*report.distances));
    }
    return findings;
}

FailureTable kindTable(const FailureReport& report) {
    FailureTable table{"Kinds of picture",
                       {{"Kind", "By", "Images", scoreTitle(report.key), "95% interval"}},
                       mapped(report.kinds, &PictureKind::images)};
    const bool hasReferences = report.inventedObjectShare.has_value();
    if (report.lead) {
        append(table.rows.front(), std::array{"Lead", "p"});
    }
    append(table.rows.front(), hasReferences ? std::vector{"Invented", "Missed"} : std::vector{"Confidence"});
    for (const PictureKind& kind : report.kinds) {
        std::vector<std::string> row{kind.name, kind.by, std::to_string(kind.images.size()),
                                     points(kind.score) + (kind.standsOut ? " *" : ""),
                                     points(kind.interval.low) + " to " + points(kind.interval.high)};
        if (kind.lead) {
            row.insert(row.end(),
                       {leadPoints(kind.lead->value), pValue(kind.lead->p) + (kind.leadIsClear ? " *" : "")});
        }
        if (hasReferences) {
            row.insert(row.end(), {joined(kind.invented, ", "), joined(kind.missed, ", ")});
        } else {
            row.push_back(kind.confidence ? points(*kind.confidence) : "-");
        }
        table.rows.push_back(std::move(row));
        table.findings.push_back(kind.standsOut || kind.leadIsClear);
    }
    return table;
}

std::vector<FailureTable> wordTables(const FailureReport& report) {
    std::vector tables{faultTable("Invented", report.invented, "Times said"),
                       faultTable("Missed", report.missed, "Times due"),
                       faultTable("Confused", report.confused, "Times due"),
                       faultTable("Unsure", report.unsure, "Times said"), changeTable(report)};
    std::erase_if(tables, [](const FailureTable& table) { return table.images.empty(); });
    return tables;
}

ImagePlaces worstFirst(const FailureReport& report, ImagePlaces images) {
    std::ranges::stable_sort(images, {}, [&](std::size_t image) { return report.scores[image]; });
    return images;
}

Json toJson(const FailureReport& report) {
    const auto faults = [&](const std::vector<WordFault>& list) {
        return mapped(list, [&](const WordFault& fault) {
            Json object{{"word", fault.word},
                        {"count", fault.images.size()},
                        {"of", fault.of},
                        {"images", idsAt(report, fault.images)}};
            if (!fault.said.empty()) {
                object["said"] = fault.said;
            }
            return object;
        });
    };
    Json object{
        {"run", report.run},
        {"domain", report.domain},
        {"images", report.images.size()},
        {"score", report.key},
        {report.key, report.score},
        {"findings", failureFindings(report)},
        {"even", std::ranges::none_of(report.kinds, &PictureKind::standsOut)},
        {"groups", mapped(report.kinds, [&](const PictureKind& kind) { return kindToJson(report, kind); })},
        {"invented", faults(report.invented)},
        {"missed", faults(report.missed)},
        {"confused", faults(report.confused)},
        {"unsure", faults(report.unsure)},
        {"invented_object_share", report.inventedObjectShare ? Json(*report.inventedObjectShare) : Json()},
        {"loss", nullptr},
        {"distance", nullptr},
        {"notes", report.notes}};
    if (const std::optional<LossParts>& loss = report.loss) {
        object["loss"] = {{"attainable", loss->attainable},
                          {"unknown_words", loss->unknownWords},
                          {"content", loss->content},
                          {"style", loss->style}};
    }
    if (report.distances) {
        object["distance"] = {{"correlation", report.distances->correlation}, {"p", report.distances->p}};
    }
    if (report.lead) {
        object["against"] = report.against;
        object["lead"] = differencesToJson({{report.key, *report.lead}}).at(report.key);
        object["changes"] = mapped(report.changes, [](const WordChange& change) {
            return Json{{"word", change.word},
                        {"gained", change.gained.size()},
                        {"lost", change.lost.size()},
                        {"p", change.p},
                        {"clear", change.isClear}};
        });
    }
    return object;
}

} // namespace crosscap

#include "sweeps/page/report_page.h"

#include "analysis/domain_gap.h"
#include "analysis/failures/failure_text.h"
#include "evaluation/evaluation_store.h"
#include "hub/http.h"
#include "runs/events.h"
#include "support/strings.h"
#include "sweeps/page/html.h"
#include "training/experiment.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

using PageRows = std::vector<const ReportRow*>;

std::string orWhyNot(const std::function<std::string()>& make) {
    try {
        return make();
    } catch (const InputError& error) {
        return html::element("p", fmt::format("Not shown: {}.", error.what()));
    } catch (const hub::NetworkError& error) {
        return html::element("p", fmt::format("Not shown: {}.", error.what()));
    }
}

std::string gapPart(const Workspace& workspace, const std::vector<std::string>& domains, GapSpace::Kind kind,
                    const Job& job) {
    constexpr std::int64_t samples = 200;
    const bool isVisual = kind == GapSpace::Kind::Visual;
    const EncoderOptions encoders = workspaceEncoders(workspace);
    const std::string& encoder = isVisual ? encoders.image : encoders.sentence;
    if (!pendingDownloads(workspace, {{encoder}}, job).empty()) {
        throw InputError(encoder + " has not been downloaded");
    }
    const GapMatrix matrix = measureGap(workspace, {kind}, {domains, samples}, job);
    TextRows rows{{isVisual ? "Pictures" : "Sentences"}};
    append(rows.front(), domains);
    for (std::size_t first = 0; matrix.sampleSize > 0 && first < domains.size(); ++first) {
        rows.push_back({domains[first]});
        for (std::size_t second = 0; second < domains.size(); ++second) {
            const double gap = first == second ? NAN : matrix.mmd.cells[first][second].mmd2;
            rows.back().push_back(std::isnan(gap) ? "" : fmt::format("{:.3f}", gap));
        }
    }
    return html::table(rows) +
           html::element("p", fmt::format("Unbiased MMD² with a Gaussian kernel at the median distance, on "
                                          "{} points of each domain, by {}.",
                                          matrix.sampleSize, matrix.sample.encoder));
}

/// Neighbouring points are averaged, until few enough are left.
html::Line thinnedLine(std::string name, const std::vector<std::array<double, 2>>& points) {
    constexpr std::size_t mostPoints = 80;
    const std::size_t width = points.size() / mostPoints + 1;
    html::Line line{std::move(name)};
    for (std::size_t first = 0; first < points.size(); first += width) {
        const auto part = std::span(points).subspan(first, std::min(width, points.size() - first));
        const std::vector<double> values = mapped(part, [](const auto& point) { return point[1]; });
        line.points.push_back({part.back()[0], seedMean(values).mean});
    }
    return line;
}

std::string curvesPart(const Workspace& workspace, const PageRows& rows) {
    std::vector<html::Line> losses;
    std::vector<html::Line> scores;
    for (const ReportRow* row : rows) {
        std::map<std::string, std::vector<std::array<double, 2>>> series;
        EventReader(Run::open(workspace, row->runs.front()).eventsFile())
            .follow([] {},
                    [&](const Event& event) {
                        for (const auto& [name, value] : event.values) {
                            if (std::isfinite(value) && (name == "loss/total" || name == "score/val_CIDEr")) {
                                series[name].push_back({static_cast<double>(event.step),
                                                        name == "loss/total" ? value : 100 * value});
                            }
                        }
                    });
        losses.push_back(thinnedLine(row->label, series["loss/total"]));
        scores.push_back(thinnedLine(row->label, series["score/val_CIDEr"]));
    }
    return html::plot("Training loss, first seed", losses) +
           html::plot("Validation CIDEr-D × 100, first seed", scores);
}

Evaluation firstEvaluation(const Workspace& workspace, const ReportRow& row) {
    std::optional<Evaluation> stored =
        readEvaluation(Run::open(workspace, row.runs.front()), row.firstEvaluation);
    if (!stored) {
        throw InputError(fmt::format("the scores of '{}' are gone", row.runs.front()));
    }
    return std::move(*stored);
}

std::string exampleOf(const Domain& domain, const EvaluatedImage& image,
                      std::vector<std::pair<std::string, std::string>> captions) {
    const std::vector<std::size_t> item = itemsOf(domain, {image.id});
    if (!image.references.empty()) {
        captions.emplace_back("reference", image.references.front());
    }
    return html::figure(item.empty() ? fs::path() : domain.items[item.front()].file, captions);
}

std::string failuresPart(const Workspace& workspace, const ReportRow& row, const Job& job) {
    constexpr std::size_t mostRows = 6;
    constexpr std::size_t mostPictures = 4;
    const FailureReport failures =
        findFailures(workspace, firstEvaluation(workspace, row), nullptr, MayDownload::No, job);
    std::vector<FailureTable> tables = wordTables(failures);
    tables.insert(tables.begin(), kindTable(failures));
    std::string text = html::list(failureFindings(failures));
    for (FailureTable& table : tables) {
        table.rows.resize(std::min(table.rows.size(), mostRows + 1));
        table.rows.front().front() = table.title;
        text += html::table(table.rows);
    }
    for (const PictureKind& kind : failures.kinds | std::views::take(mostPictures)) {
        const EvaluatedImage& image = failures.images[worstFirst(failures, kind.images).front()];
        text += exampleOf(*workspace.domain(failures.domain, job), image,
                          {{kind.by, kind.name}, {"generated", image.caption.text}});
    }
    return text + html::list(failures.notes);
}

/// Evenly spaced, so that they flatter no row.
std::string examplesPart(const Workspace& workspace, const PageRows& rows, const Job& job) {
    constexpr std::size_t mostRows = 5;
    constexpr std::size_t mostPictures = 8;
    const auto evaluations = mapped(rows | std::views::take(mostRows),
                                    [&](const ReportRow* row) { return firstEvaluation(workspace, *row); });
    const Evaluation& first = evaluations.front();
    std::string text;
    for (const std::size_t place : spreadIndices(first.images.size(), mostPictures)) {
        std::vector<std::pair<std::string, std::string>> captions;
        for (std::size_t row = 0; row < evaluations.size(); ++row) {
            const auto found =
                std::ranges::find(evaluations[row].images, first.images[place].id, &EvaluatedImage::id);
            if (found != evaluations[row].images.end()) {
                captions.emplace_back(rows[row]->label, found->caption.text);
            }
        }
        text += exampleOf(*workspace.domain(first.domain, job), first.images[place], std::move(captions));
    }
    return text;
}

std::string targetPart(const Workspace& workspace, PageRows rows, const Job& job) {
    const std::string& target = rows.front()->plan.target;
    const std::string curves = orWhyNot([&] { return curvesPart(workspace, rows); });
    std::ranges::stable_sort(rows, std::greater(), [](const ReportRow* row) {
        return std::pair(row->gave != TargetGave::References,
                         row->scores.contains(row->mainKey) ? row->scores.at(row->mainKey).mean : 0);
    });
    return (curves.empty() ? "" : html::element("h2", "Curves for " + target) + curves) +
           html::element("h2", fmt::format("Failures of {} on {}", rows.front()->label, target)) +
           orWhyNot([&] { return failuresPart(workspace, *rows.front(), job); }) +
           html::element("h2", "Examples from " + target) +
           orWhyNot([&] { return examplesPart(workspace, rows, job); });
}

} // namespace

std::string htmlReport(const Workspace& workspace, const Report& report, const TableChoice& choice,
                       const Job& job) {
    const TextRows cells = reportCells(report, choice);
    std::string body =
        html::table(cells, [&](std::size_t row,
                               std::size_t column) { return isBest(report, row, cells.front()[column]); }) +
        html::list(report.notes);
    std::vector<std::string> domains;
    std::map<std::string, PageRows> byTarget;
    for (const ReportRow& row : report.rows) {
        if (!row.runs.empty()) {
            byTarget[row.plan.target].push_back(&row);
            appendOnce(domains, row.plan.target);
            std::ranges::for_each(row.plan.sources,
                                  [&](const std::string& source) { appendOnce(domains, source); });
        }
    }
    if (domains.size() > 1) {
        body += html::element("h2", "Gap between the domains");
        for (const auto kind : {GapSpace::Kind::Visual, GapSpace::Kind::Linguistic}) {
            body += orWhyNot([&] { return gapPart(workspace, domains, kind, job); });
        }
    }
    for (const auto& [target, rows] : byTarget) {
        body += targetPart(workspace, rows, job);
    }
    return html::page(report.title, body);
}

} // namespace crosscap

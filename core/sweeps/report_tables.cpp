#include "sweeps/report_tables.h"

#include "support/escaping.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

constexpr std::size_t textColumns = 2;

std::vector<std::string> scoreKeys(const Report& report, bool all) {
    Scores present;
    for (const ReportRow& row : report.rows) {
        for (const auto& [key, score] : row.scores) {
            present[key] = score.mean;
        }
    }
    std::vector<std::string> keys = orderedKeys(present);
    std::erase_if(keys, [&](const std::string& key) {
        return !all && (isBreakdown(key) || (key.starts_with(bleuTally) && key != "Bleu_4"));
    });
    return keys;
}

std::string percent(double value) {
    return fmt::format("{:.1f}", 100 * value);
}

std::string controlCell(const Scores& control, const std::string& key) {
    return control.contains(key) ? percent(control.at(key)) : "-";
}

std::string scoreCell(const ReportRow& row, const std::string& key) {
    const auto found = row.scores.find(key);
    if (found == row.scores.end()) {
        return "-";
    }
    const auto& [mean, error] = found->second;
    return percent(mean) + (error ? " ± " + percent(*error) : "") +
           (key == imageTextKey && row.usesScoringEncoder ? " (own encoder)" : "");
}

template <class Escape>
std::string line(std::vector<std::string> cells, std::string_view separator, Escape escape) {
    std::ranges::transform(cells, cells.begin(), escape);
    return joined(cells, separator);
}

} // namespace

TextRows reportCells(const Report& report, bool allScores) {
    const std::vector<std::string> keys = scoreKeys(report, allScores);
    TextRows rows{{"Target", "Method", "Seeds"}};
    std::ranges::transform(keys, std::back_inserter(rows[0]), scoreTitle);
    rows[0].insert(rows[0].end(), {"Interval", "Lead", "p", "Shuffled", "Constant", "Distinct"});
    for (const ReportRow& row : report.rows) {
        std::vector<std::string> cells{row.plan.target + (row.synthetic ? " (synthetic)" : "") +
                                           (row.oracle ? " (oracle)" : ""),
                                       markedLabel(row.label, row.upperBound),
                                       row.runs.size() == row.plan.runs.size()
                                           ? std::to_string(row.runs.size())
                                           : fmt::format("{} of {}", row.runs.size(), row.plan.runs.size())};
        if (!row.runs.empty()) {
            for (const std::string& key : keys) {
                cells.push_back(scoreCell(row, key));
            }
            const auto lead = row.lead.find(row.mainKey);
            const bool tested = lead != row.lead.end();
            cells.insert(cells.end(),
                         {row.scores.empty()
                              ? "-"
                              : percent(row.mainInterval.low) + " to " + percent(row.mainInterval.high),
                          tested ? fmt::format("{:+.1f}", 100 * lead->second.value) : "-",
                          tested ? fmt::format("{:.3f}", lead->second.p) : "-",
                          controlCell(row.shuffled, row.mainKey), controlCell(row.constant, row.mainKey),
                          fmt::format("{:.0f} of {}", row.distinctCaptions, row.images)});
        }
        cells.resize(rows[0].size(), "-");
        rows.push_back(std::move(cells));
    }
    return rows;
}

std::string markdownReport(const Report& report, bool allScores) {
    const TextRows rows = reportCells(report, allScores);
    std::string text = "**" + markdownText(report.title) + "**\n\n";
    for (const std::vector<std::string>& cells : rows) {
        text += "| " + line(cells, " | ", markdownText) + " |\n";
        if (&cells == &rows.front()) {
            std::vector<std::string> rules(cells.size(), "---:");
            std::fill_n(rules.begin(), textColumns, "---");
            text += "| " + joined(rules, " | ") + " |\n";
        }
    }
    return text + '\n' + line(report.notes, "\n", markdownText) + '\n';
}

std::string latexReport(const Report& report, bool allScores) {
    const TextRows rows = reportCells(report, allScores);
    std::string body;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        const bool newTarget = index == 1 || (index > 1 && report.rows[index - 1].plan.target !=
                                                               report.rows[index - 2].plan.target);
        body += (newTarget ? "\\midrule\n" : "") + line(rows[index], " & ", latexText) + " \\\\\n";
    }
    return fmt::format(
        "\\begin{{table*}}\n\\centering\\scriptsize\n\\begin{{tabular}}{{{}{}}}\n\\toprule\n{}\\bottomrule\n"
        "\\end{{tabular}}\n\\caption{{{}. {}}}\n\\end{{table*}}\n",
        std::string(textColumns, 'l'), std::string(rows[0].size() - textColumns, 'r'), body,
        latexText(report.title), line(report.notes, " ", latexText));
}

std::string csvReport(const Report& report) {
    const std::vector<std::string> keys = scoreKeys(report, true);
    std::string text = "target,sources,model,method,label,decoder,selection,oracle,synthetic,seeds,images";
    for (const std::string& key : keys) {
        text += fmt::format(",{0},{0}_stderr", key);
    }
    text += ",CIDEr_low,CIDEr_high,CIDEr_lead,p,CIDEr_shuffled,CIDEr_constant,distinct_captions,upper_bound,"
            "pretrained,uses_scoring_encoder\n";
    for (const ReportRow& row : report.rows) {
        if (row.runs.empty()) {
            continue;
        }
        const auto add = [&](std::optional<double> number) { text += ',' + csvNumber(number); };
        const auto ciderOf = [](const Scores& scores) {
            return scores.contains(ciderKey) ? std::optional(scores.at(ciderKey)) : std::nullopt;
        };
        const SweepRow& plan = row.plan;
        text += line({plan.target, joined(plan.sources, "+"), plan.model, plan.method, row.label,
                      plan.decoder, row.selection},
                     ",", csvText);
        text += fmt::format(",{},{},{},{}", row.oracle, row.synthetic, row.runs.size(), row.images);
        for (const std::string& key : keys) {
            const bool scored = row.scores.contains(key);
            add(scored ? std::optional(row.scores.at(key).mean) : std::nullopt);
            add(scored ? row.scores.at(key).standardError : std::nullopt);
        }
        const bool tested = row.lead.contains(ciderKey);
        const bool hasCider = row.scores.contains(ciderKey);
        add(hasCider ? std::optional(row.mainInterval.low) : std::nullopt);
        add(hasCider ? std::optional(row.mainInterval.high) : std::nullopt);
        add(tested ? std::optional(row.lead.at(ciderKey).value) : std::nullopt);
        add(tested ? std::optional(row.lead.at(ciderKey).p) : std::nullopt);
        add(ciderOf(row.shuffled));
        add(ciderOf(row.constant));
        add(row.distinctCaptions);
        text += fmt::format(",{},{},{}\n", row.upperBound, csvText(joined(row.pretrained, "; ")),
                            row.usesScoringEncoder);
    }
    return text;
}

} // namespace crosscap

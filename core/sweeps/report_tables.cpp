#include "sweeps/report_tables.h"

#include "support/escaping.h"
#include "support/strings.h"
#include "sweeps/report_notes.h"
#include "sweeps/report_rows.h"
#include "sweeps/trial_tables.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

const std::string sectionTitle = "Group";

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
           (key == imageTextKey && row.usesScoringEncoder ? " (own encoder)" : "") +
           (key == row.mainKey && !row.beatsControls ? " †" : "");
}

template <class Escape>
std::string line(std::vector<std::string> cells, std::string_view separator, Escape escape) {
    std::ranges::transform(cells, cells.begin(), escape);
    return joined(cells, separator);
}

std::vector<std::string> figureCells(const ReportRow& row, const std::vector<std::string>& keys) {
    std::vector<std::string> cells =
        mapped(keys, [&](const std::string& key) { return scoreCell(row, key); });
    const auto lead = row.lead.find(row.mainKey);
    const bool tested = lead != row.lead.end();
    const auto interval = row.intervals.find(row.mainKey);
    cells.insert(cells.end(),
                 {interval == row.intervals.end()
                      ? "-"
                      : percent(interval->second.low) + " to " + percent(interval->second.high),
                  tested ? fmt::format("{:+.1f}", 100 * lead->second.value) : "-",
                  tested ? fmt::format("{}{:.3f}", lead->second.pIsBound() ? "≤" : "", lead->second.p) : "-",
                  controlCell(row.shuffled, row.mainKey), controlCell(row.constant, row.mainKey),
                  fmt::format("{:.0f} of {}", row.distinctCaptions, row.images),
                  row.copiedShare ? fmt::format("{:.0f}%", 100 * *row.copiedShare) : "-"});
    return cells;
}

TextRows rowCells(const Report& report, bool allScores) {
    const std::vector<std::string> keys = scoreKeys(report, allScores);
    TextRows rows{{"Target", "Method", "Seeds"}};
    std::ranges::transform(keys, std::back_inserter(rows[0]), scoreTitle);
    rows[0].insert(rows[0].end(), {"Interval", "Lead", "p", "Shuffled", "Constant", "Distinct", "Copied"});
    if (report.namesRuns) {
        rows[0].emplace_back("Runs");
    }
    const bool namesGroups = anySawTarget(report);
    for (const ReportRow& row : report.rows) {
        std::vector<std::string> cells{row.plan.target + (row.scope.empty() ? "" : ", " + row.scope) +
                                           (row.synthetic ? " (synthetic)" : "") +
                                           (row.oracle ? " (oracle)" : "") +
                                           (namesGroups ? ": " + targetGaveText(row.gave) : ""),
                                       markedLabel(row.label, row.upperBound),
                                       row.runs.size() == row.plan.runs.size()
                                           ? std::to_string(row.runs.size())
                                           : fmt::format("{} of {}", row.runs.size(), row.plan.runs.size())};
        if (!row.runs.empty()) {
            std::ranges::move(figureCells(row, keys), std::back_inserter(cells));
            cells.push_back(joined(row.runs, ", "));
        }
        cells.resize(rows[0].size(), "-");
        rows.push_back(std::move(cells));
    }
    if (std::ranges::any_of(report.rows, [](const ReportRow& row) { return !row.section.empty(); })) {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            rows[row].insert(rows[row].begin() + 2, row == 0 ? sectionTitle : report.rows[row - 1].section);
        }
    }
    return rows;
}

/// Without those on columns that the table lacks.
std::vector<std::string> notesFor(const Report& report, const std::vector<std::string>& header) {
    const auto lacks = [&](const char* column) { return !contains(header, column); };
    std::vector<std::string> notes = report.notes;
    std::erase_if(notes, [&](const std::string& note) {
        return note == controlsNote ? lacks("Shuffled") && lacks("Constant")
                                    : (note == testNote || note == oneSeedNote) && lacks("Interval") &&
                                          lacks("Lead") && lacks("p");
    });
    return notes;
}

std::string latexCell(std::string_view text) {
    std::string cell = latexText(text);
    for (const auto& [sign, command] : {std::pair<std::string_view, std::string_view>{"±", R"($\pm$)"},
                                        {"≤", R"($\le$)"},
                                        {" †", R"($^\dagger$)"},
                                        {"†", R"($\dagger$)"}}) {
        for (std::size_t at = 0; (at = cell.find(sign, at)) != std::string::npos;) {
            cell.replace(at, sign.size(), command);
        }
    }
    return cell;
}

/// A label cannot be escaped, so what LaTeX could act on becomes a hyphen.
std::string latexLabel(std::string label) {
    std::ranges::replace_if(
        label,
        [](unsigned char byte) {
            return byte >= 0x80 || (std::isalnum(byte) == 0 && byte != ':' && byte != '_' && byte != '.');
        },
        '-');
    return label;
}

std::string latexCaption(const Report& report) {
    if (report.tuning) {
        return report.title + ". The best trial is in bold.";
    }
    const auto any = [&](auto test) { return std::ranges::any_of(report.rows, test); };
    std::vector<std::string> clauses{any([](const ReportRow& row) { return row.runs.size() > 1; })
                                         ? "Scores are times 100, as mean ± standard error over seeds"
                                         : "Scores are times 100, from one seed",
                                     "bold is best in its block"};
    if (any([](const ReportRow& row) { return !row.beatsControls; })) {
        clauses.emplace_back("(†) does not clearly beat an image-blind control");
    }
    return report.title + ". " + joined(clauses, "; ") + '.';
}

} // namespace

std::vector<std::string> paperColumns(const Report& report) {
    std::vector<std::string> titles = reportCells(report).front();
    if (!report.tuning) {
        std::erase_if(titles, [](const std::string& title) {
            const std::array<std::string, 5> usual{"Target", "Method", "BLEU-4", "CIDEr-D", imageTextKey};
            return !contains(usual, title) && !title.starts_with(meteorKey);
        });
    }
    return titles;
}

TextRows reportCells(const Report& report, const TableChoice& choice) {
    TextRows all = report.tuning ? trialCells(*report.tuning)
                                 : rowCells(report, choice.allScores || !choice.columns.empty());
    if (choice.columns.empty()) {
        return all;
    }
    const std::vector<std::string>& header = all.front();
    std::vector<std::size_t> places{0, 1};
    for (const std::string& name : choice.columns) {
        const std::size_t place =
            std::ranges::find(header, lowerAscii(scoreTitle(name)), lowerAscii) - header.begin();
        if (place == header.size()) {
            throw InputError(
                fmt::format("the table has no column '{}'; it has {}", name, joined(header, ", ")));
        }
        appendOnce(places, place);
    }
    return mapped(all, [&](const std::vector<std::string>& row) {
        return mapped(places, [&](std::size_t place) { return row[place]; });
    });
}

bool isTextColumn(const TextRows& rows, std::size_t column) {
    return column < 2 || rows.front()[column] == "Runs" || rows.front()[column] == sectionTitle;
}

bool isBest(const Report& report, std::size_t row, const std::string& column) {
    if (report.tuning) {
        return report.tuning->best == row && column == report.tuning->shownTitle();
    }
    const ReportRow& own = report.rows[row];
    const auto score =
        std::ranges::find(own.scores, column, [](const auto& entry) { return scoreTitle(entry.first); });
    if (score == own.scores.end() || own.gave == TargetGave::References) {
        return false;
    }
    // As they are printed, so that equal figures look equal.
    const auto printed = [&](const ReportRow& one) {
        return parseReal(percent(one.scores.at(score->first).mean));
    };
    const auto competes = [&](const ReportRow& other) {
        return &other != &own && other.isInGroupOf(own) && other.scores.contains(score->first);
    };
    return std::ranges::any_of(report.rows, competes) &&
           std::ranges::none_of(report.rows, [&](const ReportRow& other) {
               return competes(other) && printed(other) > printed(own);
           });
}

std::string markdownReport(const Report& report, const TableChoice& choice) {
    const TextRows rows = reportCells(report, choice);
    std::string text = "**" + markdownText(report.title) + "**\n\n";
    for (const std::vector<std::string>& cells : rows) {
        text += "| " + line(cells, " | ", markdownText) + " |\n";
        if (&cells == &rows.front()) {
            for (std::size_t column = 0; column < cells.size(); ++column) {
                text += isTextColumn(rows, column) ? "| --- " : "| ---: ";
            }
            text += "|\n";
        }
    }
    return text + '\n' + line(notesFor(report, rows.front()), "\n", markdownText) + '\n';
}

std::string latexReport(const Report& report, const TableChoice& choice) {
    std::vector<std::string> columns = choice.allScores         ? reportCells(report, choice).front()
                                       : choice.columns.empty() ? paperColumns(report)
                                                                : choice.columns;
    std::erase(columns, sectionTitle); // each gets a line of its own
    const TextRows rows = reportCells(report, {columns});
    const std::vector<std::string>& header = rows.front();
    std::string body = line(header, " & ", latexCell) + " \\\\\n";
    for (std::size_t row = 0; row + 1 < rows.size(); ++row) {
        const bool newTarget =
            row == 0 || (!report.tuning && !report.rows[row].isInGroupOf(report.rows[row - 1]));
        const bool newSection =
            !report.tuning && (newTarget || report.rows[row].section != report.rows[row - 1].section);
        body += newTarget ? "\\midrule\n" : newSection ? "\\addlinespace\n" : "";
        if (newSection && !report.rows[row].section.empty()) {
            body += fmt::format("\\multicolumn{{{}}}{{l}}{{\\emph{{{}}}}} \\\\\n", header.size(),
                                latexCell(report.rows[row].section));
        }
        for (std::size_t column = 0; column < header.size(); ++column) {
            const std::string cell = latexCell(rows[row + 1][column]);
            body += isBest(report, row, header[column]) ? "\\textbf{" + cell + '}' : cell;
            body += column + 1 < header.size() ? " & " : " \\\\\n";
        }
    }
    std::string alignments;
    for (std::size_t column = 0; column < header.size(); ++column) {
        alignments += isTextColumn(rows, column) ? 'l' : 'r';
    }
    constexpr std::size_t mostInOneColumn = 5;
    // The box shrinks a table that would run into the margin, and leaves any other as it is.
    return fmt::format("% Needs \\usepackage{{booktabs,graphicx}}\n\\begin{{{0}}}\n\\centering\\small\n"
                       "\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n"
                       "\\begin{{tabular}}{{{1}}}\n\\toprule\n{2}\\bottomrule\n\\end{{tabular}}}}\n"
                       "\\caption{{{3}}}\n\\label{{{5}}}\n\\end{{{0}}}\n% {4}\n",
                       header.size() > mostInOneColumn ? "table*" : "table", alignments, body,
                       latexCell(latexCaption(report)), line(notesFor(report, header), "\n% ", latexCell),
                       latexLabel(choice.label));
}

std::string csvReport(const Report& report) {
    if (report.tuning) {
        return trialCsv(*report.tuning);
    }
    const std::vector<std::string> keys = scoreKeys(report, true);
    std::string text = "target,sources,model,method,label,decoder,selection,oracle,synthetic,seeds,images";
    for (const std::string& key : keys) {
        text += fmt::format(",{0},{0}_stderr", key);
    }
    text += ",CIDEr_low,CIDEr_high,CIDEr_lead,p,CIDEr_shuffled,CIDEr_constant,distinct_captions,upper_bound,"
            "pretrained,uses_scoring_encoder";
    text += report.namesRuns ? ",scope,runs" : "";
    text += ",copied_share,beats_controls,group,target_gave\n";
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
        const bool hasCider = row.intervals.contains(ciderKey);
        add(hasCider ? std::optional(row.intervals.at(ciderKey).low) : std::nullopt);
        add(hasCider ? std::optional(row.intervals.at(ciderKey).high) : std::nullopt);
        add(tested ? std::optional(row.lead.at(ciderKey).value) : std::nullopt);
        add(tested ? std::optional(row.lead.at(ciderKey).p) : std::nullopt);
        add(ciderOf(row.shuffled));
        add(ciderOf(row.constant));
        add(row.distinctCaptions);
        text += fmt::format(",{},{},{}", row.upperBound, csvText(joined(row.pretrained, "; ")),
                            row.usesScoringEncoder);
        text += report.namesRuns ? ',' + line({row.scope, joined(row.runs, "; ")}, ",", csvText) : "";
        add(row.copiedShare);
        text += fmt::format(",{},{},{}\n", row.beatsControls, csvText(row.section), targetGaveName(row.gave));
    }
    return text;
}

} // namespace crosscap

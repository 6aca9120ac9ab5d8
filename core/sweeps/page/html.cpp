#include "sweeps/page/html.h"

#include "data/pictures/jpeg_writer.h"
#include "hub/data_address.h"
#include "support/escaping.h"

#include <fmt/core.h>

namespace crosscap::html {

std::string element(std::string_view tag, std::string_view text) {
    return fmt::format("<{0}>{1}</{0}>\n", tag, htmlText(text));
}

std::string list(const std::vector<std::string>& items) {
    std::string text = "<ul>\n";
    for (const std::string& item : items) {
        text += element("li", item);
    }
    return text + "</ul>\n";
}

std::string table(const TextRows& rows, const std::function<bool(std::size_t, std::size_t)>& isBold) {
    std::string text = "<div class=\"table\"><table>\n";
    for (std::size_t row = 0; row < rows.size(); ++row) {
        text += "<tr>";
        for (std::size_t column = 0; column < rows[row].size(); ++column) {
            text += element(row == 0 || (isBold && isBold(row - 1, column)) ? "th" : "td", rows[row][column]);
        }
        text += "</tr>\n";
    }
    return text + "</table></div>\n";
}

std::string figure(const fs::path& picture,
                   const std::vector<std::pair<std::string, std::string>>& namedCaptions) {
    constexpr int side = 240;
    constexpr int quality = 80;
    std::string text = "<figure>";
    ignoreInputError([&] {
        text += fmt::format(R"(<img alt="" src="{}">)",
                            hub::jpegAddress(encodeJpeg(readThumbnail(picture, side), quality)));
    });
    for (const auto& [name, caption] : namedCaptions) {
        text += fmt::format("<p>{} {}</p>\n", element("b", name), htmlText(caption));
    }
    return text + "</figure>\n";
}

std::string plot(const std::string& title, const std::vector<Line>& lines) {
    constexpr std::array colors{"#3f74e8", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
                                "#999933", "#aa4499", "#44aa99", "#cc6677", "#888888", "#8c564b"};
    double lastStep = 0;
    double low = std::numeric_limits<double>::infinity();
    double high = -low;
    for (const Line& line : lines) {
        for (const auto& [step, value] : line.points) {
            lastStep = std::max(lastStep, step);
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    if (lastStep == 0) {
        return {};
    }
    std::string text = fmt::format(
        R"(<figure class="plot">{}<svg viewBox="0 0 460 230" font-size="12" fill="currentColor" text-anchor="end">)"
        R"(<path d="M50 10V210H450" fill="none" stroke="gray"/><text x="45" y="15">{:.3g}</text>)"
        R"(<text x="45" y="210">{:.3g}</text><text x="450" y="226">step {:.0f}</text>)",
        element("b", title), high, low, lastStep);
    std::string legend;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const char* color = colors.at(index % colors.size());
        std::string path;
        for (const auto& [step, value] : lines[index].points) {
            path += fmt::format("{}{:.1f} {:.1f}", path.empty() ? 'M' : 'L', 50 + 400 * step / lastStep,
                                high > low ? 210 - 200 * (value - low) / (high - low) : 110);
        }
        if (!path.empty()) { // "h0" makes a dot of a lone point
            text += fmt::format(
                R"(<path d="{}h0" fill="none" stroke="{}" stroke-width="2.5" stroke-linecap="round"/>)", path,
                color);
            legend += fmt::format(R"(<span style="color:{}">●</span>&nbsp;{} )", color,
                                  htmlText(lines[index].name));
        }
    }
    return text + "</svg><p>" + legend + "</p></figure>\n";
}

std::string page(const std::string& title, const std::string& body) {
    return R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; font: 15px/1.45 system-ui, sans-serif }
body { max-width: 75em; margin: 2em auto; padding: 0 1em }
.table { overflow-x: auto; margin: 1em 0 }
table { border-collapse: collapse }
td, th { padding: .25em .7em; text-align: left; white-space: nowrap; border-bottom: 1px solid #8884 }
figure { display: inline-block; vertical-align: top; width: 240px; margin: .5em 1.2em .5em 0; font-size: 13px }
figure p { margin: .2em 0 }
.plot { width: 460px }
</style>
)" + element("title", title) +
           "</head><body>\n" + element("h1", title) + body + "</body></html>\n";
}

} // namespace crosscap::html

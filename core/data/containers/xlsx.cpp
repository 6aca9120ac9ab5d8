// Office Open XML workbooks (ECMA-376): a zip file of XML parts.
#include "data/containers/grid.h"
#include "support/archive.h"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <charconv>

namespace crosscap {
namespace {

/// Some writers put a namespace before every name.
bool isElement(const pugi::xml_node& node, std::string_view name) {
    const std::string_view whole = node.name();
    return whole.substr(whole.find(':') + 1) == name;
}

pugi::xml_node childNamed(const pugi::xml_node& parent, std::string_view name) {
    return parent.find_child([&](const pugi::xml_node& node) { return isElement(node, name); });
}

/// Its plain text and its formatted runs, without the phonetic hints.
std::string richText(const pugi::xml_node& node) {
    std::string text = childNamed(node, "t").text().get();
    for (const pugi::xml_node& run : node.children()) {
        text += isElement(run, "r") ? childNamed(run, "t").text().get() : "";
    }
    return text;
}

/// Excel writes a control character as _x000A_, and an underscore before such text as _x005F_. Carriage
/// returns are dropped, even if the others are kept as they are written.
std::string unescaped(std::string_view text, bool keepsEscapes) {
    constexpr std::size_t length = 7;
    std::string plain;
    for (std::size_t at = text.find("_x"); at != std::string_view::npos && at + length <= text.size();
         at = text.find("_x")) {
        const char* const end = &text[at + length - 1];
        std::uint32_t code = 0;
        const bool isEscape = std::from_chars(&text[at + 2], end, code, 16).ptr == end && *end == '_' &&
                              (code < ' ' || code == '_') && (!keepsEscapes || code == '\r');
        plain += text.substr(0, isEscape ? at : at + 2);
        if (isEscape && code != '\r') {
            plain += static_cast<char>(code);
        }
        text.remove_prefix(at + (isEscape ? length : 2));
    }
    return plain.append(text);
}

class Workbook {
public:
    Workbook(const fs::path& file, bool keepsEscapes)
        : file_(file), keepsEscapes_(keepsEscapes),
          parts_(unzip(file, unzippedLimit(file), [](std::string_view name) {
              return name.ends_with(".xml") || name.ends_with(".rels");
          })) {
        for (const pugi::xml_node& item :
             parts_.contains("xl/sharedStrings.xml") ? root("xl/sharedStrings.xml") : pugi::xml_node()) {
            strings_.push_back(richText(item));
        }
    }

    pugi::xml_node root(const std::string& part) {
        pugi::xml_document& document = documents_[part];
        if (document.document_element().empty()) {
            std::string& text = parts_[part];
            if (!document.load_buffer_inplace(text.data(), text.size(),
                                              pugi::parse_default | pugi::parse_ws_pcdata_single)) {
                throw InputError(file_, "is not a sound Excel workbook: " + part + " is missing or damaged");
            }
        }
        return document.document_element();
    }

    /// Adds its size to `bytes`. Cells share their strings, so a small sheet can stand for any amount of
    /// text.
    void readRow(const pugi::xml_node& row, Cells& cells, std::size_t& bytes) const {
        for (const pugi::xml_node& cell : row.children()) {
            std::size_t column = 0;
            for (const char* letter = cell.attribute("r").value();
                 *letter >= 'A' && *letter <= 'Z' && column <= mostFields; ++letter) {
                column = 26 * column + (*letter - 'A' + 1);
            }
            column = column == 0 ? cells.size() + 1 : column;
            std::string text = unescaped(textOf(cell), keepsEscapes_);
            if (column > mostFields && !text.empty()) {
                throw InputError(file_, fmt::format("has more than {} columns", mostFields));
            }
            if (column > mostFields) {
                continue;
            }
            bytes += text.size() + (column - std::min(column, cells.size()));
            if (bytes > mostText_) {
                throw InputError(
                    file_, fmt::format("unpacks to more than {} bytes, the limit for a file of its size",
                                       mostText_));
            }
            cells.resize(std::max(cells.size(), column));
            cells[column - 1] = std::move(text);
        }
    }

private:
    std::string textOf(const pugi::xml_node& cell) const {
        const std::string_view type = cell.attribute("t").value();
        const pugi::xml_text value = childNamed(cell, "v").text();
        if (type == "s") {
            return value.as_ullong(strings_.size()) < strings_.size() ? strings_[value.as_ullong()] : "";
        }
        return type == "inlineStr" ? richText(childNamed(cell, "is")) : type == "e" ? "" : value.get();
    }

    fs::path file_;
    bool keepsEscapes_;
    std::map<std::string, std::string> parts_;
    std::size_t mostText_ = unzippedLimit(file_);
    std::map<std::string, pugi::xml_document> documents_;
    std::vector<std::string> strings_;
};

class SheetRows : public RowSource {
public:
    SheetRows(Workbook& book, const std::string& part)
        : book_(book), row_(childNamed(book.root(part), "sheetData").first_child()) {}

    bool next(Cells& row) override {
        for (row.clear(); row.empty() && !row_.empty(); row_ = row_.next_sibling()) {
            line_ = row_.attribute("r").as_ullong(line_ + 1);
            book_.readRow(row_, row, bytes_);
            trimRow(row);
        }
        return !row.empty();
    }

    std::size_t line() const override { return line_; }

private:
    const Workbook& book_;
    pugi::xml_node row_;
    std::size_t line_ = 0;
    std::size_t bytes_ = 0;
};

} // namespace

std::vector<std::pair<std::string, RowOpener>> xlsxSheets(const fs::path& file, bool keepsEscapes) {
    const auto book = std::make_shared<Workbook>(file, keepsEscapes);
    const pugi::xml_node relations = book->root("xl/_rels/workbook.xml.rels");
    std::vector<std::pair<std::string, RowOpener>> sheets;
    for (const pugi::xml_node& sheet : childNamed(book->root("xl/workbook.xml"), "sheets").children()) {
        const pugi::xml_attribute id = sheet.find_attribute(
            [](const pugi::xml_attribute& one) { return std::string_view(one.name()).ends_with(":id"); });
        const std::string target =
            relations.find_child_by_attribute("Id", id.value()).attribute("Target").value();
        const std::string part = target.starts_with('/') ? target.substr(1) : "xl/" + target;
        sheets.emplace_back(sheet.attribute("name").value(),
                            [book, part] { return std::make_unique<SheetRows>(*book, part); });
    }
    return sheets;
}

} // namespace crosscap

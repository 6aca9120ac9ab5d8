#include "fuzz/parsers.h"

#include "arrays/npy.h"
#include "arrays/safetensors.h"
#include "data/import.h"
#include "data/pictures/display.h"
#include "data/regions.h"
#include "scoring/coco_files.h"
#include "support/archive.h"
#include "text/subwords/byte_pairs.h"
#include "text/subwords/subwords.h"
#include "text/tokenizer.h"
#include "text/visual_words.h"

#include <archive.h>
#include <archive_entry.h>

#include <fstream>
#include <numeric>

namespace crosscap::test {
namespace {

void require(bool condition, const char* claim) {
    if (!condition) {
        throw std::logic_error(claim);
    }
}

fs::path written(fs::path file, std::string_view bytes) {
    std::ofstream(file, std::ios::binary) << bytes;
    return file;
}

void parseAnnotations(std::string_view bytes, const fs::path& scratch) {
    const Import import = importData({.path = written(scratch / "captions.txt", bytes)});
    require(import.report.images == import.domain.items.size(), "the report counts the images");
}

/// For the containers that are known by their file's name.
Parser containerParser(const std::string& name) {
    return [name](std::string_view bytes, const fs::path& scratch) {
        const Import import = importData({.path = written(scratch / name, bytes)});
        require(import.report.images == import.domain.items.size(), "the report counts the images");
    };
}

/// As the first sheet of a sound workbook, since few changes to a zip file's own bytes get past its
/// checksums.
void parseSheet(std::string_view bytes, const fs::path& scratch) {
    static const auto sound = unzip(fs::path(CROSSCAP_SOURCE_FOLDER) / "tests/fixtures/containers/plain.xlsx",
                                    defaultFileLimit, [](std::string_view) { return true; });
    const fs::path file = scratch / "captions.xlsx";
    archive* zip = archive_write_new();
    archive_write_set_format_zip(zip);
    archive_write_open_filename(zip, file.c_str());
    for (const auto& [name, content] : sound) {
        const std::string_view member = name.ends_with("sheet1.xml") ? bytes : content;
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, name.c_str());
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_write_header(zip, entry);
        archive_write_data(zip, member.data(), member.size());
        archive_entry_free(entry);
    }
    archive_write_free(zip);
    require(importData({file}).report.captions > 0, "a sheet that is accepted has captions");
}

void parseResults(std::string_view bytes, const fs::path& scratch) {
    std::vector<std::string> ignored;
    const std::vector<CaptionRecord> records =
        readReferences({written(scratch / "results.json", bytes)}, ignored);
    require(
        std::ranges::none_of(records, [](const CaptionRecord& record) { return record.captions.empty(); }),
        "every image has a reference");
}

void parseRegions(std::string_view bytes, const fs::path& scratch) {
    std::vector<std::string> warnings;
    const auto features = openRegionFeatures(written(scratch / "regions.tsv", bytes), warnings, {});
    for (const std::string& name : features->names()) {
        const Matrix regions = features->read({.id = name, .image = name});
        require(regions.columns == features->width(), "all regions have one width");
    }
}

void parseArray(std::string_view bytes, const fs::path& /*scratch*/) {
    const FloatArray array = parseNpy(bytes, "array.npy");
    require(array.values.size() == std::accumulate(array.shape.begin(), array.shape.end(), std::size_t{1},
                                                   std::multiplies<std::size_t>()),
            "an array fills its shape");
}

void parseSafetensors(std::string_view bytes, const fs::path& scratch) {
    const SafetensorsFile file(written(scratch / "model.safetensors", bytes));
    for (const auto& [name, array] : file.arrays()) {
        require(bytes.find(array.bytes) != std::string_view::npos, "an array lies in its file");
    }
}

void parsePicture(std::string_view bytes, const fs::path& /*scratch*/) {
    constexpr int quickSide = 256;
    if (const PictureFile picture(bytes, "picture"); picture.longerSide() <= quickSide) {
        const Image image = displayed(picture.decode(picture.frames() - 1, 1));
        require(std::ssize(image.pixels) == 3L * image.width * image.height, "a picture has all its pixels");
    }
}

void parseCaption(std::string_view bytes, const fs::path& /*scratch*/) {
    const Tokens tokens = tokenize(bytes);
    const std::vector<TokenSpan> spans = tokenSpans(bytes);
    require(spans.size() == tokens.size(), "each token has a span");
    std::size_t end = 0;
    for (const TokenSpan& span : spans) {
        require(end <= span.begin && span.begin <= span.end && span.end <= bytes.size(),
                "spans are in order");
        end = span.end;
    }
    for (const VisualWord& word : visualWords(tokens)) {
        require(word.position < tokens.size(), "a visual word is a token");
    }
}

void parseSubwords(std::string_view bytes, const fs::path& /*scratch*/) {
    const auto read = [](const char* name) {
        const fs::path file =
            fs::path(CROSSCAP_SOURCE_FOLDER) / "tests/core/pretrained/models" / name / "tokenizer.json";
        return std::pair(readSubwords({file}), readJsonFile(file).at("model").at("vocab").size());
    };
    static const std::array models{read("bert"), read("bert-unigram")};
    for (const auto& [model, size] : models) {
        for (const std::int64_t id : model.split(bytes)) {
            require(id >= 0 && static_cast<std::size_t>(id) < size, "a piece is in the vocabulary");
        }
    }
    static const Subwords pairs = readClipBytePairs(fs::path(CROSSCAP_SOURCE_FOLDER) /
                                                    "tests/core/pretrained/models/clip/tokenizer.json");
    for (const std::int64_t id : pairs.split(bytes)) {
        require(id != pairs.begin && id != pairs.end, "no text is a marker");
    }
}

} // namespace

const std::map<std::string, Parser>& parsers() {
    static const std::map<std::string, Parser> all{{"annotations", parseAnnotations},
                                                   {"results", parseResults},
                                                   {"regions", parseRegions},
                                                   {"npy", parseArray},
                                                   {"safetensors", parseSafetensors},
                                                   {"picture", parsePicture},
                                                   {"caption", parseCaption},
                                                   {"subwords", parseSubwords},
                                                   {"sheet", parseSheet},
                                                   {"xlsx", containerParser("captions.xlsx")},
                                                   {"tar", containerParser("shard.tar")},
                                                   {"parquet", containerParser("rows.parquet")}};
    return all;
}

} // namespace crosscap::test

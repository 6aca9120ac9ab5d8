#include "data/containers/parquet.h"

#include "support/json.h"

#include <arrow/api.h>
#include <fmt/core.h>
#include <parquet/api/reader.h>
#include <parquet/arrow/reader.h>

#include <algorithm>
#include <list>
#include <map>
#include <mutex>
#include <variant>

namespace crosscap {
namespace {

constexpr std::int64_t mostRows = 20'000'000;

std::size_t unpackedLimit(const fs::path& file) {
    constexpr std::size_t mostGrowth = 1000;
    return std::clamp<std::size_t>(mostGrowth * fs::file_size(file), 64U << 20U, defaultFileLimit);
}

InputError tooLarge(const fs::path& file) {
    return {file, fmt::format("unpacks to more than {} bytes, the limit for a file of its size",
                              unpackedLimit(file))};
}

/// Runs `work` on the opened file, and turns Arrow's exceptions into ours.
template <class Work>
auto withParquet(const fs::path& file, const Work& work) {
    try {
        return work(parquet::ParquetFileReader::OpenFile(file, true));
    } catch (const parquet::ParquetException& error) {
        throw InputError(file, fmt::format("is not a sound Parquet file: {}", error.what()));
    }
}

template <class Value>
Value valueOf(arrow::Result<Value> result) {
    PARQUET_THROW_NOT_OK(result.status());
    return std::move(result).ValueUnsafe();
}

bool holdsBytes(const parquet::ColumnDescriptor& column) {
    return column.physical_type() == parquet::Type::BYTE_ARRAY && column.logical_type()->is_none();
}

/// Lists of real numbers are embeddings, which are large and are no captions.
bool holdsTextOrIds(const parquet::ColumnDescriptor& column) {
    const bool isReal =
        column.physical_type() == parquet::Type::FLOAT || column.physical_type() == parquet::Type::DOUBLE;
    return !holdsBytes(column) && (!isReal || column.max_repetition_level() == 0);
}

Json cellOf(const arrow::Array& array, std::int64_t row);

template <class List>
Json listIn(const arrow::Array& array, std::int64_t row) {
    const std::shared_ptr<arrow::Array> items = static_cast<const List&>(array).value_slice(row);
    Json list = Json::array();
    for (std::int64_t item = 0; item < items->length(); ++item) {
        list.push_back(cellOf(*items, item));
    }
    return list;
}

Json cellOf(const arrow::Array& array, std::int64_t row) {
    if (array.IsNull(row)) {
        return {};
    }
    switch (array.type_id()) {
    case arrow::Type::STRING:
        return static_cast<const arrow::StringArray&>(array).GetView(row);
    case arrow::Type::LIST:
        return listIn<arrow::ListArray>(array, row);
    case arrow::Type::LARGE_LIST:
        return listIn<arrow::LargeListArray>(array, row);
    case arrow::Type::FIXED_SIZE_LIST:
        return listIn<arrow::FixedSizeListArray>(array, row);
    case arrow::Type::DICTIONARY: {
        const auto& coded = static_cast<const arrow::DictionaryArray&>(array);
        return cellOf(*coded.dictionary(), coded.GetValueIndex(row));
    }
    case arrow::Type::STRUCT: {
        Json members = Json::object();
        for (int field = 0; field < array.num_fields(); ++field) {
            members[array.type()->field(field)->name()] =
                cellOf(*static_cast<const arrow::StructArray&>(array).field(field), row);
        }
        return members;
    }
    default:
        const std::string text = valueOf(array.GetScalar(row))->ToString();
        return arrow::is_numeric(array.type_id()) ? tryParseJson(text).value_or(Json()) : Json(text);
    }
}

/// The cells of one page of a column.
struct Page {
    std::string source; ///< the file, its time and the column
    std::int64_t firstRow = 0;
    std::vector<std::string_view> cells;
    std::size_t bytes = 0;
    std::variant<std::string, MappedFile> held;
};

/// Of the temporary folder.
std::size_t freeBytes() {
    std::error_code unusable;
    const fs::space_info space = fs::space(fs::temp_directory_path(unusable), unusable);
    return unusable ? 0 : space.available;
}

/// Copies the cells, which lie in a reader's buffers. pandas puts a thousand pictures in a page, and so few
/// such pages fit in memory that reading in a random order would unpack one for each picture.
void holdCells(Page& page) {
    constexpr std::size_t largePage = 32U << 20U;
    std::string_view all;
    if (page.bytes > largePage && page.bytes < freeBytes() / 2) {
        all = page.held.emplace<MappedFile>(mappedCopy(page.cells)).bytes();
    } else {
        std::string& joined = std::get<std::string>(page.held);
        joined.reserve(page.bytes);
        std::ranges::for_each(page.cells, [&](std::string_view cell) { joined += cell; });
        all = joined;
    }
    for (std::string_view& cell : page.cells) {
        cell = all.substr(0, cell.size());
        all.remove_prefix(cell.size());
    }
}

int pictureColumn(const parquet::FileMetaData& metadata, const fs::path& file, const std::string& name) {
    const int column = metadata.schema()->ColumnIndex(name);
    if (column < 0 || !holdsBytes(*metadata.schema()->Column(column))) {
        throw InputError(file, fmt::format("has no column '{}' of pictures", name));
    }
    return column;
}

/// Hugging Face stores a ClassLabel as a number, and its names in the file's metadata. By column.
std::map<std::string, Json> classLabelsOf(const parquet::FileMetaData& metadata) {
    const auto& pairs = metadata.key_value_metadata();
    const Json about = tryParseJson(pairs ? pairs->Get("huggingface").ValueOr("") : "").value_or(Json());
    const Json::json_pointer place("/info/features");
    const Json features = about.contains(place) ? about.at(place) : Json::object();
    std::map<std::string, Json> labels;
    for (const auto& [column, feature] : features.items()) {
        if (feature.contains("names") && feature.at("names").is_array()) {
            labels[column] = feature.at("names");
        }
    }
    return labels;
}

Json withLabelsNamed(Json record, const std::map<std::string, Json>& labels) {
    for (const auto& [column, names] : labels) {
        if (const auto cell = record.find(column); cell != record.end() && cell->is_number_integer()) {
            const auto number = cell->get<std::size_t>();
            *cell = number < names.size() ? names[number] : Json(); // -1 is no label
        }
    }
    return record;
}

std::shared_ptr<Page> readPage(parquet::ParquetFileReader& reader, const fs::path& file,
                               const std::string& name, std::int64_t row) {
    const std::shared_ptr<parquet::FileMetaData> metadata = reader.metadata();
    const int column = pictureColumn(*metadata, file, name);
    const parquet::ColumnDescriptor* descriptor = metadata->schema()->Column(column);
    const auto result = std::make_shared<Page>();
    Page& page = *result;
    int group = 0;
    const auto cellsIn = [&](int number) {
        return metadata->RowGroup(number)->ColumnChunk(column)->num_values();
    };
    for (; group < metadata->num_row_groups() && page.firstRow + cellsIn(group) <= row; ++group) {
        page.firstRow += cellsIn(group);
    }
    std::int64_t rows = 0;
    std::unique_ptr<parquet::PageReader> pages = reader.RowGroup(group)->GetColumnPageReader(column);
    pages->set_data_page_filter([&](const parquet::DataPageStats& stats) {
        rows = stats.num_values;
        const bool liesBefore = page.firstRow + rows <= row;
        page.firstRow += liesBefore ? rows : 0;
        return liesBefore;
    });
    const auto cells = std::static_pointer_cast<parquet::ByteArrayReader>(
        parquet::ColumnReader::Make(descriptor, std::move(pages)));
    if (!cells->HasNext() || rows > mostRows) {
        throw InputError(file, fmt::format("has no row {}", row + 1));
    }
    std::vector<std::int16_t> levels(rows);
    std::vector<parquet::ByteArray> values(rows);
    std::vector<std::int16_t> repetitions(rows);
    std::int64_t filled = 0;
    levels.resize(cells->ReadBatch(rows, levels.data(), repetitions.data(), values.data(), &filled));
    const std::size_t limit = unpackedLimit(file);
    auto value = values.begin();
    for (const std::int16_t level : levels) {
        std::string_view& cell = page.cells.emplace_back();
        if (level == descriptor->max_definition_level()) {
            cell = std::string_view(*value);
            ++value;
        }
        page.bytes += cell.size() + sizeof(std::string_view);
        if (page.bytes > limit) {
            throw tooLarge(file);
        }
    }
    holdCells(page);
    return result;
}

} // namespace

std::string parquetLines(const fs::path& file) {
    return withParquet(file, [&](std::unique_ptr<parquet::ParquetFileReader> opened) {
        const std::shared_ptr<parquet::FileMetaData> metadata = opened->metadata();
        if (metadata->num_rows() > mostRows) {
            throw InputError(file, fmt::format("has more rows than the limit of {}", mostRows));
        }
        const std::size_t limit = unpackedLimit(file);
        std::vector<int> columns;
        for (int column = 0; column < metadata->num_columns(); ++column) {
            if (holdsTextOrIds(*metadata->schema()->Column(column))) {
                columns.push_back(column);
            }
        }
        std::vector<int> groups;
        std::size_t declared = 0;
        for (int group = 0; group < metadata->num_row_groups(); ++group) {
            groups.push_back(group);
            for (const int column : columns) {
                declared += metadata->RowGroup(group)->ColumnChunk(column)->total_uncompressed_size();
            }
        }
        if (declared > limit) {
            throw tooLarge(file);
        }
        parquet::ArrowReaderProperties properties(false);
        properties.set_batch_size(64); // a dictionary can make every row as large as the file
        properties.set_pre_buffer(false);
        const auto reader = valueOf(
            parquet::arrow::FileReader::Make(arrow::default_memory_pool(), std::move(opened), properties));
        const auto batches = valueOf(reader->GetRecordBatchReader(groups, columns));
        const std::map<std::string, Json> labels = classLabelsOf(*metadata);
        std::string lines;
        while (const std::shared_ptr<arrow::RecordBatch> batch = valueOf(batches->Next())) {
            PARQUET_THROW_NOT_OK(batch->ValidateFull());
            const std::shared_ptr<arrow::StructArray> rows = valueOf(batch->ToStructArray());
            for (std::int64_t row = 0; row < batch->num_rows(); ++row) {
                lines += withLabelsNamed(cellOf(*rows, row), labels)
                             .dump(-1, ' ', false, Json::error_handler_t::replace) +
                         '\n';
                if (lines.size() > limit) {
                    throw tooLarge(file);
                }
            }
        }
        return lines.empty() ? "[]" : lines;
    });
}

std::vector<std::string> parquetByteColumns(const fs::path& file) {
    return withParquet(file, [](const std::unique_ptr<parquet::ParquetFileReader>& opened) {
        const parquet::SchemaDescriptor* schema = opened->metadata()->schema();
        std::vector<std::string> paths;
        for (int column = 0; column < schema->num_columns(); ++column) {
            if (holdsBytes(*schema->Column(column))) {
                paths.push_back(schema->Column(column)->path()->ToDotString());
            }
        }
        return paths;
    });
}

std::vector<std::vector<std::int64_t>> parquetCellsByRow(const fs::path& file, const std::string& column) {
    return withParquet(file, [&](const std::unique_ptr<parquet::ParquetFileReader>& opened) {
        const std::shared_ptr<parquet::FileMetaData> metadata = opened->metadata();
        const int place = pictureColumn(*metadata, file, column);
        const parquet::ColumnDescriptor* descriptor = metadata->schema()->Column(place);
        std::vector<std::vector<std::int64_t>> rows;
        std::int64_t cell = 0;
        if (descriptor->max_repetition_level() == 0) {
            for (; cell < std::min(metadata->num_rows(), mostRows); ++cell) {
                rows.push_back({cell});
            }
            return rows;
        }
        for (int group = 0; group < metadata->num_row_groups(); ++group) {
            const auto cells =
                std::static_pointer_cast<parquet::ByteArrayReader>(opened->RowGroup(group)->Column(place));
            std::int16_t level = 0;
            std::int16_t repetition = 0;
            parquet::ByteArray value;
            for (std::int64_t filled = 0; cells->ReadBatch(1, &level, &repetition, &value, &filled) > 0;
                 ++cell) {
                if (cell >= mostRows) {
                    throw tooLarge(file);
                }
                if (repetition == 0 || rows.empty()) {
                    rows.emplace_back();
                }
                if (filled > 0) {
                    rows.back().push_back(cell);
                }
            }
        }
        return rows;
    });
}

std::shared_ptr<const std::string_view> parquetBytes(const fs::path& file, const std::string& column,
                                                     std::int64_t row) {
    constexpr std::int64_t keptBytes = 512 << 20;
    static std::mutex mutex;
    static std::list<std::shared_ptr<const Page>> kept; // the latest first
    const std::string source = fmt::format("{}\n{}\n{}", file.native(),
                                           fs::last_write_time(file).time_since_epoch().count(), column);
    const auto holdsRow = [&](const std::shared_ptr<const Page>& page) {
        return row >= page->firstRow && row < page->firstRow + std::ssize(page->cells) &&
               page->source == source;
    };
    const std::scoped_lock lock(mutex);
    if (const auto found = std::ranges::find_if(kept, holdsRow); found != kept.end()) {
        kept.splice(kept.begin(), kept, found);
    } else {
        const std::shared_ptr<Page> page =
            withParquet(file, [&](const auto& opened) { return readPage(*opened, file, column, row); });
        page->source = source;
        if (!holdsRow(page)) {
            throw InputError(file, fmt::format("has no row {}", row + 1));
        }
        kept.push_front(page);
        // What is left in memory, and on the disk, where they take at most a quarter of the room.
        std::array<std::int64_t, 2> room{keptBytes, static_cast<std::int64_t>(freeBytes() / 3)};
        kept.remove_if([&](const auto& older) {
            return (room.at(older->held.index()) -= static_cast<std::int64_t>(older->bytes)) < 0 &&
                   older != page;
        });
    }
    return {kept.front(), &kept.front()->cells[row - kept.front()->firstRow]};
}

std::string arrowVersion() {
    return "Apache Arrow " + arrow::GetBuildInfo().version_string;
}

} // namespace crosscap

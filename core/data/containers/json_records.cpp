#include "data/containers/json_records.h"

#include "data/containers/json_path.h"
#include "data/reading/names.h"
#include "support/strings.h"

#include <fmt/core.h>

#include <set>

namespace crosscap {
namespace {

constexpr std::string_view keyField = "@key";

/// Gathers the paths that lead to text or numbers.
class FieldFinder {
public:
    explicit FieldFinder(const fs::path& file) : file_(file) {}

    void add(JsonValue value, const std::string& path, int depth = 0) {
        constexpr int deepestField = 8;
        constexpr int itemsOfAList = 20;
        if (simdjson::dom::object members; value.get(members) == simdjson::SUCCESS) {
            for (auto one = members.begin(); one != members.end() && depth < deepestField; ++one) {
                add(one.value(), path + (path.empty() ? "" : ".") + std::string(one.key()), depth + 1);
            }
        } else if (simdjson::dom::array list; value.get(list) == simdjson::SUCCESS) {
            int seen = 0;
            for (auto item = list.begin(); item != list.end() && seen < itemsOfAList; ++item, ++seen) {
                add(*item, path, depth + 1);
            }
        } else if (known_.insert(nameKey(path)).second) {
            fields.push_back(path.empty() ? "@value" : path);
            if (fields.size() > mostFields) {
                throw InputError(file_, fmt::format("has more than {} different keys", mostFields));
            }
        }
    }

    std::vector<std::string> fields;

private:
    const fs::path& file_;
    std::set<std::string> known_;
};

std::optional<JsonValue> valueAt(const JsonFile& file, const std::string& place) {
    std::optional<JsonValue> value = file.root();
    for (const std::string_view key : place.empty() ? std::vector<std::string_view>() : splitAt(place, '.')) {
        value = value ? member(*value, nameKey(key)) : std::nullopt;
        if (!value) {
            throw InputError(file.path(), fmt::format("has no records under '{}'", place));
        }
    }
    return value;
}

/// The items of a list, or the values of an object.
std::vector<JsonValue> itemsIn(JsonValue value) {
    std::vector<JsonValue> items;
    if (simdjson::dom::array list; value.get(list) == simdjson::SUCCESS) {
        for (const JsonValue item : list) {
            items.push_back(item);
        }
    } else if (simdjson::dom::object members; value.get(members) == simdjson::SUCCESS) {
        for (const auto [name, item] : members) {
            items.push_back(item);
        }
    }
    return items;
}

class JsonRecords : public Records {
public:
    JsonRecords(std::shared_ptr<JsonFile> file, const std::string& place, JsonShape shape)
        : file_(std::move(file)), holder_(valueAt(*file_, place)), shape_(shape) {}

    std::string_view unit() const override { return holder_ ? "record" : "line"; }

    std::vector<std::string> fields() override {
        FieldFinder finder(file_->path());
        if (shape_ != JsonShape::List) {
            finder.fields.emplace_back(keyField);
        }
        std::size_t seen = 0;
        forEach([&](JsonValue record, std::string_view, std::size_t) {
            finder.add(record, "");
            return ++seen < sampledRecords;
        });
        return std::move(finder.fields);
    }

    bool holdsNumber(const std::string& field) override {
        bool number = false;
        forEach([&](JsonValue record, std::string_view, std::size_t) {
            const std::optional<JsonValue> value = member(record, nameKey(field));
            number = value && value->is_number();
            return false;
        });
        return number;
    }

    void read(const std::vector<std::string>& fields, const Visitor& visit, Findings& /*findings*/) override {
        const std::vector<JsonPath> paths(fields.begin(), fields.end());
        Row row(fields.size());
        forEach([&](JsonValue record, std::string_view key, std::size_t number) {
            for (std::size_t field = 0; field < fields.size(); ++field) {
                row[field].clear();
                if (fields[field] == keyField) {
                    row[field].emplace_back(key);
                } else {
                    paths[field].collect(record, row[field]);
                }
            }
            return visit(row, number);
        });
    }

private:
    template <class Visit>
    void forEach(const Visit& visit) {
        if (!holder_) {
            file_->forEachLine([&](JsonValue record, std::size_t line) { return visit(record, "", line); });
            return;
        }
        std::size_t number = 0;
        const auto visitList = [&](JsonValue list, std::string_view key) {
            const simdjson::dom::array items = list.get_array().value_unsafe();
            for (const JsonValue item : items) {
                if (!visit(item, key, ++number)) {
                    return false;
                }
            }
            return true;
        };
        if (holder_->is_array()) {
            visitList(*holder_, "");
        } else if (simdjson::dom::object members;
                   shape_ != JsonShape::List && holder_->get(members) == simdjson::SUCCESS) {
            for (const auto [key, value] : members) {
                if (!(shape_ == JsonShape::Keyed ? visit(value, key, ++number)
                                                 : !value.is_array() || visitList(value, key))) {
                    return;
                }
            }
        } else {
            visit(*holder_, "", 1);
        }
    }

    std::shared_ptr<JsonFile> file_;
    std::optional<JsonValue> holder_;
    JsonShape shape_;
};

class JsonColumns : public Records {
public:
    JsonColumns(std::shared_ptr<JsonFile> file, const std::string& place)
        : file_(std::move(file)), holder_(valueAt(*file_, place)) {}

    std::string_view unit() const override { return "record"; }

    std::vector<std::string> fields() override {
        std::vector<std::string> names;
        if (simdjson::dom::object members; holder_ && holder_->get(members) == simdjson::SUCCESS) {
            for (const auto [name, column] : members) {
                if ((column.is_array() || column.is_object()) && names.size() < mostFields) {
                    names.emplace_back(name);
                }
            }
        }
        return names;
    }

    void read(const std::vector<std::string>& fields, const Visitor& visit, Findings& /*findings*/) override {
        std::vector<std::vector<JsonValue>> columns;
        std::vector<JsonPath> paths;
        std::set<std::size_t> lengths;
        for (const std::string& field : fields) {
            const std::optional<JsonValue> column =
                holder_ && !field.empty() ? member(*holder_, nameKey(field)) : std::nullopt;
            columns.push_back(column ? itemsIn(*column) : std::vector<JsonValue>());
            paths.emplace_back(field.ends_with('+') ? "@value+" : "@value");
            if (!field.empty()) {
                lengths.insert(columns.back().size());
            }
        }
        if (lengths.size() != 1) {
            throw InputError(file_->path(), "has columns of different lengths, so its rows cannot be told");
        }
        for (std::size_t index = 0; index < *lengths.begin(); ++index) {
            Row row(fields.size());
            for (std::size_t field = 0; field < fields.size(); ++field) {
                if (!columns[field].empty()) {
                    paths[field].collect(columns[field][index], row[field]);
                }
            }
            if (!visit(row, index + 1)) {
                return;
            }
        }
    }

private:
    std::shared_ptr<JsonFile> file_;
    std::optional<JsonValue> holder_;
};

} // namespace

std::unique_ptr<Records> jsonRecords(std::shared_ptr<JsonFile> file, const std::string& place,
                                     JsonShape shape) {
    if (shape == JsonShape::Columns) {
        return std::make_unique<JsonColumns>(std::move(file), place);
    }
    return std::make_unique<JsonRecords>(std::move(file), place, shape);
}

} // namespace crosscap

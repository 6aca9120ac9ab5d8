#include "data/columns.h"

#include "data/recipes/part_reader.h"

namespace crosscap {
namespace {

void takeColumns(const Annotations& annotations, ImageColumns& columns) {
    for (const Entry& entry : annotations.entries) {
        for (const auto& [column, value] : entry.columns) {
            std::string& kept = columns[column].try_emplace(entry.item.image, value).first->second;
            if (kept != value) {
                kept.clear();
            }
        }
    }
}

} // namespace

ImageColumns readImageColumns(const DataSource& source, const Recipe& recipe, const Job& job) {
    ImageColumns columns;
    for (const RecipePart& part : recipe) {
        if (pairsCaptions(part) && part.container != Container::Sidecars &&
            part.container != Container::Shard) {
            for (const std::string& name : part.files) {
                job.advance("Reading the columns", 0, 0);
                takeColumns(
                    readPart(part, recipeFile(name, source), source, {.keepsColumns = true, .job = job}),
                    columns);
            }
        }
    }
    for (auto& [column, values] : columns) {
        std::erase_if(values, [](const auto& entry) { return entry.second.empty(); });
    }
    return columns;
}

} // namespace crosscap

#include "cli/caption_output.h"

#include <spdlog/spdlog.h>

#include <set>

namespace crosscap::cli {

void addSaveArguments(std::vector<Argument>& arguments, SaveChoice& choice) {
    arguments.insert(
        arguments.end(),
        {{"-o,--output", &choice.file, "Save them as .csv, .jsonl (Hugging Face) or .json (COCO)"},
         {"--beside", &choice.beside, "Save them as NAME.txt beside each picture"},
         {"--overwrite", &choice.overwrite, "Replace what is there"}});
}

void addWarnings(Output& output, const std::vector<std::string>& warnings) {
    output.json["warnings"] = Json::array();
    std::set<std::string_view> seen;
    for (const std::string& warning : warnings) {
        if (seen.insert(warning).second) {
            output.json["warnings"].push_back(warning);
            spdlog::warn("{}", warning);
        }
    }
}

void addBreaches(Json& list, const std::string& image, const std::string& caption, const StyleRules& style) {
    for (const Breach& breach : style.breaches(caption)) {
        list.push_back(
            {{"image", image}, {"caption", caption}, {"rule", breach.ruleName()}, {"reason", breach.text()}});
    }
}

} // namespace crosscap::cli

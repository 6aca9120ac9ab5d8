#include "cli/command.h"
#include "cli/terminal.h"
#include "support/settings_file.h"
#include "support/strings.h"
#include "workspace/workspace.h"

#include <fmt/core.h>

#include <algorithm>

namespace crosscap::cli {
namespace {

std::vector<Argument> sourceArguments(DataSource& source) {
    return {
        {"PATH", &source.path, "A data set's folder, or one caption file", true},
        {"--images", &source.images, "The folder of images, if they are not in or beside PATH"},
        {"--image-column", &source.imageColumn, "A table's image column, by name or by number from 1"},
        {"--caption-column", &source.captionColumn, "Its caption column; several are separated by commas"},
        {"--group-column", &source.groupColumn,
         "A column, such as the patient, whose images a drawn split keeps together"},
        {"--split", &source.split, "Which of the data set's splits to use, or 'seeded'"},
        {"--split-file", &source.splitFile, "A split kept elsewhere: Karpathy's JSON, a table, or lists"},
        {"--regions", &source.regions, "Precomputed features: bottom-up TSV, HDF5, or a NumPy folder"},
        {"--keep-flagged", &source.keepFlagged, "Keep VizWiz's precanned and rejected captions"},
        {"--encoding", &source.encoding, "Of text files that are not UTF-8, such as windows-1252 or gbk"},
        {"--merge", &source.merge, "Read a folder's several data sets as one"}};
}

/// Adds the flags that answer an ambiguous table to its message.
template <class Action>
auto withColumnHint(const Action& action) {
    try {
        return action();
    } catch (const AmbiguousColumns& error) {
        throw InputError(std::string(error.what()) + "\n(use --image-column and --caption-column)");
    }
}

std::string textOf(const ImportReport& report) {
    std::vector<std::vector<std::string>> rows{
        {"format", report.format},
        {"images", std::to_string(report.images)},
        {report.unpairedSentences > 0 ? "sentences" : "captions", std::to_string(report.captions)}};
    for (const fs::path& file : report.annotationFiles) {
        rows.push_back({"read from", file.string()});
    }
    if (!report.imageColumn.empty()) {
        rows.push_back({"columns", fmt::format("images in '{}', captions in '{}'", report.imageColumn,
                                               report.captionColumn)});
    }
    if (!report.imageFolder.empty()) {
        rows.push_back({"image folder", report.imageFolder.string()});
    }
    if (!report.regions.empty()) {
        rows.push_back({"features", report.regions});
    }
    if (report.images > 0) {
        rows.push_back({"split", report.split == seededSplit
                                     ? report.split
                                     : fmt::format("{}: {} train, {} val, {} test", report.split,
                                                   report.train, report.val, report.test)});
    }
    if (report.splitChoices.size() > 1) {
        rows.push_back({"--split takes", joined(report.splitChoices, ", ")});
    }
    std::string text = textTable(rows);
    for (const std::string& warning : report.warnings) {
        text += "warning: " + warning + '\n';
    }
    return text;
}

Output outputOf(const ImportReport& report) {
    Json skipped = Json::array();
    for (const Skipped& group : report.skipped) {
        skipped.push_back({{"reason", group.reason}, {"names", group.names}});
    }
    Json recipe = Json::array();
    for (const RecipePart& part : report.recipe) {
        const auto keys = keysOf(part);
        recipe.push_back(Settings(keys.begin(), keys.end()));
    }
    return {{{"format", report.format},
             {"recipe", recipe},
             {"images", report.images},
             {"captions", report.captions},
             {"warnings", report.warnings},
             {"skipped", skipped},
             {"image_files", report.imageFiles},
             {"unpaired_sentences", report.unpairedSentences},
             {"regions", report.regions},
             {"split",
              {{"name", report.split},
               {"choices", report.splitChoices},
               {"train", report.train},
               {"val", report.val},
               {"test", report.test}}}},
            textOf(report)};
}

void addItems(const Domain& domain, Output& output) {
    Json& items = output.json["items"] = Json::array();
    for (const Item& item : domain.items) {
        items.push_back({{"image", item.image}, {"captions", item.captions}});
        output.text += '\n' + item.image + '\n';
        for (const std::string& caption : item.captions) {
            output.text += "  " + caption + '\n';
        }
    }
    output.json["sentences"] = domain.sentences;
    if (!domain.sentences.empty()) {
        output.text += '\n' + joined(domain.sentences, "\n") + '\n';
    }
}

class Init : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"DIR", &folder_, "The workspace's folder; by default the current one"},
                {"--sample", &sample_, "With five synthetic domains that train offline"}};
    }

    Output run(const Context& context) override {
        const fs::path folder = folder_.empty() ? context.workspaceFolder : folder_;
        const Workspace workspace =
            sample_ ? Workspace::createSample(folder, context.job) : Workspace::create(folder);
        return {{{"workspace", workspace.folder().string()}, {"domains", workspace.domainNames()}},
                fmt::format("Created a workspace in {}\n{}\n", workspace.folder().string(),
                            sample_ ? "Synthetic domains: " + joined(workspace.domainNames(), ", ")
                                    : "Add a data set with `crosscap -C DIR add NAME PATH`.")};
    }

private:
    fs::path folder_;
    bool sample_ = false;
};

class Inspect : public Command {
public:
    std::vector<Argument> arguments() override {
        std::vector<Argument> all = sourceArguments(source_);
        all.push_back({"--list", &list_, "Also print every image with its captions"});
        return all;
    }

    Output run(const Context& context) override {
        const Import data = withColumnHint([&] { return importData(source_, context.job); });
        Output output = outputOf(data.report);
        if (list_) {
            addItems(data.domain, output);
        }
        return output;
    }

private:
    DataSource source_;
    bool list_ = false;
};

class Add : public Command {
public:
    std::vector<Argument> arguments() override {
        std::vector<Argument> all = sourceArguments(source_);
        all.insert(all.begin(), {"NAME", &name_, "The domain's name", true});
        all.push_back({"--replace", &replace_, "Give a domain of that name this place and these options"});
        return all;
    }

    Output run(const Context& context) override {
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        const bool exists = std::ranges::count(workspace.domainNames(), name_) > 0;
        if (exists && !replace_) {
            throw InputError(fmt::format(
                "the workspace already has a domain '{}'; use another name, or --replace", name_));
        }
        return outputOf(withColumnHint([&] {
            return exists ? workspace.repoint(name_, source_, context.job)
                          : workspace.add(name_, source_, context.job);
        }));
    }

private:
    std::string name_;
    DataSource source_;
    bool replace_ = false;
};

class Remove : public Command {
public:
    std::vector<Argument> arguments() override { return {{"NAME", &name_, "The domain's name", true}}; }

    Output run(const Context& context) override {
        Workspace::open(context.workspaceFolder).remove(name_);
        return {{{"removed", name_}},
                fmt::format("Removed '{}' from the workspace. Its files are untouched.\n", name_)};
    }

private:
    std::string name_;
};

const bool dataRegistered =
    registerCommand<Init>("init", "Create a workspace") &&
    registerCommand<Inspect>("inspect", "Show what is understood of a data set, and change nothing") &&
    registerCommand<Add>("add", "Add a data set to the workspace as a domain") &&
    registerCommand<Remove>("remove", "Take a domain out of the workspace, and leave its files alone");

} // namespace
} // namespace crosscap::cli

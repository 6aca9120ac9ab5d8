#include "cli/command.h"
#include "cli/terminal.h"
#include "features/picture_search.h"
#include "support/settings_file.h"
#include "support/strings.h"
#include "training/experiment.h"
#include "workspace/data_survey.h"

#include <fmt/core.h>

#include <chrono>

namespace crosscap::cli {
namespace {

class SearchCommand : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"TEXT", &words_, "What the pictures show"},
                {"--like", &like_, "In place of a text: a picture file, or an image as ID or DOMAIN/ID"},
                {"--domains", &domains_, "Where to look, separated by commas (default: all)"},
                {"--top", &top_, "How many matches (default: 10)"},
                {"--device", &device_, "cpu, cuda or cuda:N"},
                {"--set", &assignments_, "An encoder.* setting, or precision, as KEY=VALUE"}};
    }

    Output run(const Context& context) override {
        if (words_.empty() == like_.empty()) {
            throw InputError("give either a text or --like IMAGE");
        }
        if (top_ < 1) {
            throw InputError("--top must be at least 1");
        }
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        const std::vector<SearchScope> scopes = scopesIn(workspace, context.job);
        const fs::path example = like_.empty() ? fs::path() : pictureNamed(workspace, context.job);
        PictureSearch search(workspaceEncoders(workspace, chosenSettings(workspace, context.job)),
                             workspace.cacheFolder(), context.job);
        search.lookIn(scopes, context.job);
        const auto start = std::chrono::steady_clock::now();
        const std::vector<SearchMatch> matches =
            like_.empty() ? search.describedAs(joined(words_, " "), top_, context.job)
                          : search.like(example, top_, context.job);
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;

        Output output{
            {{"encoder", search.encoder()}, {"seconds", taken.count()}, {"matches", Json::array()}}};
        std::vector<std::vector<std::string>> rows{{"cosine", "domain", "image", "file"}};
        for (const auto& [domain, index, score] : matches) {
            const Item& item = domain->items[index];
            output.json["matches"].push_back(
                {{"domain", domain->name}, {"image", item.id}, {"score", score}, {"file", item.file}});
            rows.push_back({fmt::format("{:6.3f}", score), domain->name, item.id, item.file});
        }
        output.text = textTable(rows);
        return output;
    }

private:
    Settings chosenSettings(const Workspace& workspace, const Job& job) const {
        Settings settings;
        for (const std::string& assignment : assignments_) {
            const auto [key, value] = parseAssignment(assignment);
            settings[key] = value;
        }
        if (settings.contains("encoder.image")) {
            checkedJointEncoder(settingText(settings.at("encoder.image")), workspace.folder(), job);
        }
        if (!device_.empty()) {
            settings["device"] = device_;
        }
        return settings;
    }

    std::vector<SearchScope> scopesIn(const Workspace& workspace, const Job& job) const {
        std::vector<SearchScope> scopes;
        const std::string names = domains_.empty() ? joined(workspace.domainNames(), ",") : domains_;
        for (const std::string_view name :
             names.empty() ? std::vector<std::string_view>() : splitAt(names, ',')) {
            if (SearchScope scope{workspace.domain(std::string(trimmed(name)), job)};
                std::ranges::count(scopes, scope) == 0) {
                scopes.push_back(std::move(scope));
            }
        }
        return scopes;
    }

    fs::path pictureNamed(const Workspace& workspace, const Job& job) const {
        if (fs::is_regular_file(like_)) {
            return fs::absolute(like_);
        }
        std::map<fs::path, std::string> found;
        for (const std::string& name : workspace.domainNames()) {
            const std::shared_ptr<const Domain> domain = workspace.domain(name, job);
            const std::string id = like_.starts_with(name + '/') ? like_.substr(name.size() + 1) : like_;
            for (const std::size_t item : itemsOf(*domain, {id})) {
                found[domain->items[item].file] = fmt::format("{}/{}", name, id);
            }
        }
        if (found.size() != 1) {
            throw InputError(found.empty()
                                 ? fmt::format("'{}' is neither a file nor the id of an image here", like_)
                                 : fmt::format("several domains have an image '{}'; name one, as in {}",
                                               like_, found.begin()->second));
        }
        return found.begin()->first;
    }

    std::vector<std::string> words_;
    std::string like_;
    std::string domains_;
    std::int64_t top_ = 10;
    std::string device_;
    std::vector<std::string> assignments_;
};

const bool searchRegistered =
    registerCommand<SearchCommand>("search", "Find pictures by a description, or like a given one");

} // namespace
} // namespace crosscap::cli

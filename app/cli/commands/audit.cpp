#include "cli/command.h"
#include "cli/terminal.h"
#include "data/leaks.h"
#include "support/strings.h"
#include "training/experiment.h"
#include "workspace/workspace.h"

#include <fmt/core.h>

#include <array>

namespace crosscap::cli {
namespace {

class Domains : public Command {
public:
    std::vector<Argument> arguments() override { return {}; }

    Output run(const Context& context) override {
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        const auto options = readOptions<SplitOptions>(workspace.defaults(allSettings()));
        std::vector<std::vector<std::string>> rows{
            {"domain", "images", "captions", "train", "val", "test", "format"}};
        Json domains = Json::array();
        workspace.readAhead(workspace.domainNames(), context.job);
        for (const std::string& name : workspace.domainNames()) {
            const std::shared_ptr<const Domain> domain = workspace.domain(name, context.job);
            const ImportReport report = workspace.report(name);
            const DomainSplit split = splitDomain(*domain, options);
            domains.push_back({{"name", name},
                               {"format", report.format},
                               {"synthetic", domain->synthetic},
                               {"images", report.images},
                               {"captions", report.captions},
                               {"unpaired_sentences", report.unpairedSentences},
                               {"train", split.train.size()},
                               {"val", split.val.size()},
                               {"test", split.test.size()},
                               {"warnings", report.warnings}});
            std::vector<std::string>& row = rows.emplace_back(1, name);
            for (const char* count : {"images", "captions", "train", "val", "test"}) {
                row.push_back(domains.back().at(count).dump());
            }
            if (report.unpairedSentences > 0) {
                row[2] += " sentences";
            }
            row.push_back(report.format + (domain->synthetic ? ", synthetic" : ""));
        }
        return {{{"domains", domains}}, textTable(rows)};
    }
};

const char* nameOf(Split split) {
    return std::array{"train", "val", "test"}.at(static_cast<std::size_t>(split));
}

Json jsonOf(const AuditedImage& image) {
    return {{"domain", image.domain}, {"id", image.id}, {"split", nameOf(image.split)}};
}

std::string placeText(const AuditedImage& image) {
    return fmt::format("{}/{} ({})", image.domain, image.id, nameOf(image.split));
}

Output auditOutput(const LeakAudit& audit) {
    Json leaks = Json::array();
    std::vector<std::vector<std::string>> rows{{"left out of training", "held out", "copy"}};
    for (const Leak& leak : audit.leaks) {
        leaks.push_back({{"kind", leak.kind == LeakKind::SourceAndTarget ? "source-target" : "train-test"},
                         {"seen", jsonOf(leak.seen)},
                         {"held_out", jsonOf(leak.heldOut)},
                         {"identical", leak.identical},
                         {"distance", leak.distance}});
        rows.push_back(
            {placeText(leak.seen), placeText(leak.heldOut), leak.identical ? "identical" : "near"});
    }
    std::string text = fmt::format("Images compared: {}. Without a readable file: {}. Leaks: {}.\n",
                                   audit.compared, audit.unreadable, audit.leaks.size());
    if (!audit.leaks.empty()) {
        text += textTable(rows);
    }
    return {{{"compared", audit.compared},
             {"unreadable", audit.unreadable},
             {"leaks", leaks},
             {"exclude", audit.exclusions()}},
            text};
}

class Leaks : public Command {
public:
    std::vector<Argument> arguments() override {
        return {{"--target", &target_, "The target domain; by default the workspace's, if it has one"},
                {"--sources", &sources_, "The source domains, separated by commas; by default all others"},
                {"--set", &assignments_, "KEY=VALUE for one of the split.* settings"}};
    }

    Output run(const Context& context) override {
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        Settings settings = workspace.defaults(allSettings());
        const std::vector<SettingSpec> specs = describeOptions<SplitOptions>();
        for (const std::string& assignment : assignments_) {
            const auto [key, value] = parseAssignment(assignment);
            settings[key] = findSetting(specs, key).checked(value);
        }
        if (target_.empty() && settings.contains("target")) {
            target_ = settingText(settings.at("target"));
        }
        const auto target = target_.empty() ? nullptr : workspace.domain(target_, context.job);
        const std::string names = sources_.empty() ? joined(workspace.domainNames(), ",") : sources_;
        std::vector<std::shared_ptr<const Domain>> sources;
        for (const std::string_view name : splitAt(names, ',')) {
            if (const auto domain = workspace.domain(std::string(trimmed(name)), context.job);
                domain != target && std::ranges::count(sources, domain) == 0) {
                sources.push_back(domain);
            }
        }
        return auditOutput(auditLeaks(sources, target, readOptions<SplitOptions>(settings),
                                      workspace.cacheFolder(), context.job));
    }

private:
    std::string target_;
    std::string sources_;
    std::vector<std::string> assignments_;
};

const bool auditRegistered =
    registerCommand<Domains>("domains", "List the workspace's domains with their sizes and splits") &&
    registerCommand<Leaks>("leaks", "List the copies of held-out pictures, which training leaves out");

} // namespace
} // namespace crosscap::cli

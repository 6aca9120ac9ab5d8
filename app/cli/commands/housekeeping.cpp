#include "sweeps/housekeeping.h"

#include "cli/command.h"
#include "cli/terminal.h"
#include "support/strings.h"

#include <fmt/core.h>

namespace crosscap::cli {
namespace {

/// A command on one run or sweep.
class OnKept : public Command {
protected:
    std::vector<Argument> after(std::initializer_list<Argument> own) {
        std::vector<Argument> list{{"KIND", &kindWord, "run or sweep", true},
                                   {"NAME", &name, "Its name", true}};
        list.insert(list.end(), own);
        return list;
    }

    std::string kindWord;
    std::string name;
};

class Rename : public OnKept {
public:
    std::vector<Argument> arguments() override {
        return after({{"NEW_NAME", &newName_, "Its new name", true}});
    }

    Output run(const Context& context) override {
        renameKept(Workspace::open(context.workspaceFolder), keptCalled(kindWord), name, newName_);
        return {{{kindWord, newName_}}, fmt::format("The {} '{}' is now '{}'.\n", kindWord, name, newName_)};
    }

private:
    std::string newName_;
};

class Annotate : public OnKept {
public:
    std::vector<Argument> arguments() override {
        return after({{"TEXT", &text_, "Its note; \"\" takes the note away", true}});
    }

    Output run(const Context& context) override {
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        writeNote(workspace, keptCalled(kindWord), name, text_);
        return {{{kindWord, name}, {"note", readNote(workspace, keptCalled(kindWord), name)}}};
    }

private:
    std::string text_;
};

class Delete : public OnKept {
public:
    std::vector<Argument> arguments() override {
        return after({{"--with-runs", &withRuns_, "Also the runs that the sweep made and nothing else needs"},
                      {"-y,--yes", &yes_, "Do not ask"}});
    }

    Output run(const Context& context) override {
        const Workspace workspace = Workspace::open(context.workspaceFolder);
        const Kept kind = keptCalled(kindWord);
        const std::vector<std::string> dependents = dependentsOf(workspace, kind, name);
        const std::vector<std::string> runs = kind == Kept::Run ? std::vector{name}
                                              : withRuns_       ? runsOnlyOf(workspace, name)
                                                                : std::vector<std::string>();
        const std::string what =
            fmt::format("the {} '{}'{}", kindWord, name,
                        kind == Kept::Run ? "" : fmt::format(" and {} of its runs", runs.size()));
        const std::string effects =
            dependents.empty() ? "Nothing depends on it.\n" : joined(dependents, "\n") + '\n';
        if (!yes_ && !askYesOrNo(fmt::format("{}Delete {} for good?", effects, what), context.job)) {
            throw InputError(fmt::format("nothing was deleted. --yes deletes {} without asking. {}", what,
                                         trimmed(effects)));
        }
        deleteKept(workspace, kind, name, withRuns_, context.job);
        return {{{kindWord, name}, {"deleted_runs", runs}, {"dependents", dependents}},
                fmt::format("Deleted {}. {}", what, effects)};
    }

private:
    bool withRuns_ = false;
    bool yes_ = false;
};

const bool housekeepingRegistered =
    registerCommand<Rename>("rename", "Rename a run or a sweep") &&
    registerCommand<Annotate>("annotate", "Give a run or a sweep a note") &&
    registerCommand<Delete>("delete", "Delete a run or a sweep, after saying what depends on it");

} // namespace
} // namespace crosscap::cli

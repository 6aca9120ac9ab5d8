#pragma once

#include "support/files.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace crosscap {

/// Changes to the variables that a program inherits. Without a value, the variable is taken away.
using Environment = std::map<std::string, std::optional<std::string>>;

/// Takes away every variable whose name starts with one of `prefixes`.
Environment withoutVariables(const std::vector<std::string>& prefixes);

/// Another program, started with no shell between. It gets SIGTERM if the thread that started it ends.
class Process {
public:
    /// Both of its outputs go to `output`. Throws InputError if `arguments[0]` is not found.
    Process(std::vector<std::string> arguments, const Descriptor& output, const Environment& changes = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    /// Asks it to stop, and waits.
    ~Process();

    /// Its exit status, or 128 plus the signal that ended it; nothing while it runs.
    std::optional<int> poll();
    int wait();
    /// Only the first call sends SIGTERM, since a second one would not leave it time to save.
    void askToStop();

private:
    void collect(int flags);

    int id_ = 0;
    bool asked_ = false;
    std::optional<int> status_;
};

struct ProgramOutput {
    int status = 0;
    std::string text; ///< stdout and stderr together
};

ProgramOutput runProgram(std::vector<std::string> arguments, const Environment& changes = {});

/// For appending. Creates the file and its folders.
Descriptor openLog(const fs::path& file);

/// `name` if it is a path, else its place on the PATH. Throws InputError if it cannot be run.
std::string findProgram(const std::string& name);

/// A program that is installed beside this one.
fs::path siblingProgram(const std::string& name);

} // namespace crosscap

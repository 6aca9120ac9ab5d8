#include "support/process.h"

#include "support/error.h"
#include "support/strings.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

namespace crosscap {
namespace {

std::vector<std::string> environmentWith(const Environment& changes) {
    std::vector<std::string> entries;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        if (std::string text = *entry; !changes.contains(text.substr(0, text.find('=')))) {
            entries.push_back(std::move(text));
        }
    }
    for (const auto& [name, value] : changes) {
        if (value) {
            entries.push_back(name + '=' + *value);
        }
    }
    return entries;
}

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    std::ranges::transform(texts, pointers.begin(), [](std::string& text) { return text.data(); });
    return pointers;
}

} // namespace

Environment withoutVariables(const std::vector<std::string>& prefixes) {
    Environment changes;
    for (const std::string& entry : environmentWith({})) {
        if (std::ranges::any_of(prefixes,
                                [&](const std::string& prefix) { return entry.starts_with(prefix); })) {
            changes[entry.substr(0, entry.find('='))] = std::nullopt;
        }
    }
    return changes;
}

std::string findProgram(const std::string& name) {
    if (name.find('/') != std::string::npos) {
        if (access(name.c_str(), X_OK) != 0) {
            throw InputError(name, "is not a program that can be run");
        }
        return name;
    }
    const std::string folders = environmentVariable("PATH");
    for (const std::string_view folder : splitAt(folders, ':')) {
        if (const fs::path file = fs::path(folder) / name; access(file.c_str(), X_OK) == 0) {
            return file;
        }
    }
    throw InputError("the program " + name + " is not installed, or not on the PATH");
}

Process::Process(std::vector<std::string> arguments, const Descriptor& output, const Environment& changes) {
    const std::string program = findProgram(arguments.front());
    std::vector<std::string> environment = environmentWith(changes);
    const std::vector<char*> argumentPointers = pointersTo(arguments);
    const std::vector<char*> environmentPointers = pointersTo(environment);
    id_ = fork();
    if (id_ < 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start " + program);
    }
    if (id_ == 0) {
        // In a group of its own, so that Ctrl+C reaches it once, through its parent.
        setpgid(0, 0);
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        sigset_t none;
        sigemptyset(&none);
        sigprocmask(SIG_SETMASK, &none, nullptr);
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
        dup2(output.number(), STDOUT_FILENO);
        dup2(output.number(), STDERR_FILENO);
        execve(program.c_str(), argumentPointers.data(), environmentPointers.data());
        _exit(127);
    }
}

Process::~Process() {
    askToStop();
    wait();
}

void Process::collect(int flags) {
    int raw = 0;
    const pid_t ended = status_ ? 0 : waitpid(id_, &raw, flags);
    if (ended == id_) {
        status_ = WIFSIGNALED(raw) ? 128 + WTERMSIG(raw) : WEXITSTATUS(raw);
    } else if (ended < 0 && errno != EINTR) {
        status_ = 1;
    }
}

std::optional<int> Process::poll() {
    collect(WNOHANG);
    return status_;
}

int Process::wait() {
    while (!status_) {
        collect(0);
    }
    return *status_;
}

void Process::askToStop() {
    if (!status_ && !std::exchange(asked_, true)) {
        kill(id_, SIGTERM);
    }
}

ProgramOutput runProgram(std::vector<std::string> arguments, const Environment& changes) {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        throw std::system_error(errno, std::generic_category(), "cannot start " + arguments.front());
    }
    const Descriptor reading(ends[0]);
    std::optional<Descriptor> writing(ends[1]);
    Process process(std::move(arguments), *writing, changes);
    writing.reset();
    ProgramOutput output;
    std::array<char, 4096> buffer{};
    for (ssize_t count = 0; (count = read(reading.number(), buffer.data(), buffer.size())) != 0;) {
        if (count > 0) {
            output.text.append(buffer.data(), count);
        } else if (errno != EINTR) {
            break;
        }
    }
    output.status = process.wait();
    return output;
}

Descriptor openLog(const fs::path& file) {
    fs::create_directories(file.parent_path());
    Descriptor log(open(file.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    if (log.number() < 0) {
        throw std::system_error(errno, std::generic_category(), file.string());
    }
    return log;
}

fs::path siblingProgram(const std::string& name) {
    return fs::read_symlink("/proc/self/exe").parent_path() / name;
}

} // namespace crosscap

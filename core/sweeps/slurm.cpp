#include "sweeps/slurm.h"

#include "support/escaping.h"
#include "support/json.h"
#include "support/process.h"
#include "support/strings.h"
#include "sweeps/failures.h"
#include "sweeps/launch.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <ranges>
#include <span>

namespace crosscap {
namespace {

constexpr int jobFileVersion = 2;
constexpr const char* jobName = "--job-name=crosscap";

struct JobArray {
    std::string id;
    std::string cluster;            ///< empty for the local one
    std::vector<std::string> roots; ///< by task
};

fs::path jobFile(const Sweep& sweep) {
    return sweep.folder / "slurm.json";
}

/// A damaged record counts as none: a run's lock keeps two jobs from training it at once.
std::vector<JobArray> submittedArrays(const Sweep& sweep) {
    const auto read = [](const Json& object) {
        std::vector<JobArray> arrays;
        for (const Json& array :
             object.at("format_version") == 1 ? Json::array({object}) : object.at("arrays")) {
            arrays.push_back({std::to_string(array.at("job").get<std::int64_t>()), array.value("cluster", ""),
                              array.value("runs", std::vector<std::string>())});
        }
        return arrays;
    };
    return readDerivedJson(jobFile(sweep), jobFileVersion, read).value_or(std::vector<JobArray>());
}

void recordArrays(const Sweep& sweep, const std::vector<JobArray>& arrays) {
    Json list = Json::array();
    for (const JobArray& array : arrays) {
        list.push_back({{"job", std::stoll(array.id)}, {"cluster", array.cluster}, {"runs", array.roots}});
    }
    writeVersionedJson(jobFile(sweep), jobFileVersion, {{"arrays", std::move(list)}});
}

std::string idsOf(const std::vector<JobArray>& arrays) {
    const std::vector<std::string> ids = mapped(arrays, &JobArray::id);
    return joined(ids, ",");
}

/// On the array's own cluster, and without the user's default filters, which could hide it.
ProgramOutput askAbout(const JobArray& array, std::vector<std::string> command) {
    if (!array.cluster.empty()) {
        command.insert(command.begin() + 1, "--clusters=" + array.cluster);
    }
    return runProgram(std::move(command),
                      withoutVariables({"SQUEUE_", "SCANCEL_", "SACCT_", "SLURM_CLUSTERS="}));
}

bool isQueued(const JobArray& array) {
    const ProgramOutput queue =
        askAbout(array, {"squeue", "--all", "--noheader", "--format=%F", "--jobs=" + array.id});
    if (queue.status != 0 && queue.text.find("Invalid job id") == std::string::npos) {
        spdlog::warn("squeue: {}", trimmed(queue.text));
        return true;
    }
    return contains(splitAt(queue.text, '\n'), array.id);
}

/// Slurm's own messages, such as why it killed the job. `task` is "ID_INDEX".
fs::path slurmLog(const Sweep& sweep, const std::string& task) {
    // A backslash anywhere in the path makes Slurm leave every % as it is.
    const bool shared = sweep.folder.native().find('\\') != std::string::npos;
    return sweep.folder / "logs" / (shared ? "slurm.log" : "slurm-" + task + ".log");
}

std::string outputPattern(const Sweep& sweep) {
    const fs::path log = slurmLog(sweep, "%A_%a");
    const char special = log.filename() == "slurm.log" ? '\\' : '%';
    std::string pattern;
    for (const char letter : log.parent_path().string()) {
        pattern.append(letter == special ? 2 : 1, letter);
    }
    return pattern + '/' + log.filename().string();
}

/// By "ID_INDEX". The controller knows a job for some minutes after its end; accounting, if any, for good.
std::map<std::string, std::string> endStates(const JobArray& array) {
    std::map<std::string, std::string> states;
    for (std::vector<std::string> command : std::vector<std::vector<std::string>>{
             {"squeue", "--all", "--noheader", "--array", "--states=all", "--format=%i|%T"},
             {"sacct", "--noheader", "--allocations", "--parsable2", "--format=JobID,State"}}) {
        command.push_back("--jobs=" + array.id);
        ignoreInputError([&] {
            const std::string answer = askAbout(array, std::move(command)).text;
            for (const std::string_view line : splitAt(answer, '\n')) {
                if (const std::vector<std::string_view> fields = splitAt(line, '|'); fields.size() >= 2) {
                    states.emplace(trimmed(fields[0]), trimmed(fields[1]));
                }
            }
        });
    }
    return states;
}

void recordEnds(const Sweep& sweep, const JobArray& array) {
    std::map<std::string, std::string> states = endStates(array);
    for (std::size_t index = 0; index < array.roots.size(); ++index) {
        const std::string task = fmt::format("{}_{}", array.id, index);
        const fs::path log = slurmLog(sweep, task);
        const std::string said = fs::exists(log) ? readFile(log) : "";
        const std::string& state = states[task];
        if (state == "COMPLETED" || (state.empty() && said.empty())) {
            continue;
        }
        const std::string cause = fmt::format(
            "{} {} ended{}; see {}", slurmJobEnd, task, state.empty() ? "" : " as " + state,
            said.empty() ? sweep.logFile(array.roots[index]).string()
                         : fmt::format("{}: {}", log.string(), splitAt(trimmed(said), '\n').back()));
        for (const SweepRun& run : sweep.runs) {
            if (run.root == array.roots[index] && !readFailure(sweep, run.name)) {
                recordFailure(sweep, run.name, cause);
            }
        }
    }
}

/// The most tasks that the cluster takes in one array.
std::size_t largestArray(const LaunchOptions& options) {
    constexpr std::int64_t slurmsDefault = 1001;
    std::vector<std::string> command{"scontrol"};
    std::ranges::copy_if(options.sbatchOptions, std::back_inserter(command), [](const std::string& option) {
        return option.starts_with("--cluster=") || option.starts_with("--clusters=");
    });
    command.insert(command.end(), {"show", "config"});
    std::string config;
    ignoreInputError([&] { config = runProgram(std::move(command)).text; });
    const auto valueOf = [&](std::string_view key, std::int64_t usual) {
        const std::size_t start = config.find_first_of("0123456789", config.find(key));
        const std::size_t end = config.find_first_not_of("0123456789", start);
        return start == std::string::npos ? usual
                                          : parseInteger(config.substr(start, end - start)).value_or(usual);
    };
    const std::int64_t size = valueOf("MaxArraySize", slurmsDefault);
    return std::max<std::int64_t>(std::min(size, valueOf("max_array_tasks", size)), 1);
}

/// With exec, the SIGTERM of a pre-emption reaches the trainer, and the requeued job resumes.
std::string jobScript(const std::vector<std::string>& command, const Sweep& sweep,
                      const std::vector<std::string>& roots) {
    const auto words = [](std::vector<std::string> texts) {
        std::ranges::transform(texts, texts.begin(), shellWord);
        return joined(texts, " ");
    };
    return fmt::format("#!/bin/bash\nruns=({})\nrun=${{runs[$SLURM_ARRAY_TASK_ID]}}\nexec {}\"$run\" "
                       ">>{}/\"$run\".log 2>&1\n",
                       words(roots), words(command), shellWord((sweep.folder / "logs").string()));
}

std::vector<std::string> sbatchCommand(const Sweep& sweep, const LaunchOptions& options, std::size_t tasks) {
    std::vector<std::string> command{
        "sbatch",
        "--parsable",
        "--requeue",
        "--output=" + outputPattern(sweep),
        "--open-mode=append",
        jobName,
        fmt::format("--array=0-{}{}", tasks - 1, options.jobs > 0 ? fmt::format("%{}", options.jobs) : "")};
    if (!options.partition.empty()) {
        command.push_back("--partition=" + options.partition);
    }
    if (options.gpus > 0) {
        command.push_back(fmt::format("--gres=gpu:{}", options.gpus));
    }
    if (options.cpus > 0) {
        command.push_back(fmt::format("--cpus-per-task={}", options.cpus));
    }
    if (!options.time.empty()) {
        command.push_back("--time=" + options.time);
    }
    for (const std::string& option : options.sbatchOptions) {
        if (!option.starts_with("--")) {
            throw InputError(fmt::format("slurm.options holds \"{}\"; write each as --name=value", option));
        }
        command.push_back(option);
    }
    return command;
}

JobArray submit(const std::vector<std::string>& command, std::vector<std::string> roots) {
    const ProgramOutput answer = runProgram(command);
    // Among any warnings, one line is "ID" or "ID;CLUSTER".
    for (const std::string_view line : splitAt(answer.text, '\n')) {
        if (const auto fields = splitAt(trimmed(line), ';'); answer.status == 0 && parseInteger(fields[0])) {
            return {std::string(fields[0]), std::string(fields.size() > 1 ? fields[1] : ""),
                    std::move(roots)};
        }
    }
    throw InputError(fmt::format("Slurm refused the sweep: {}", trimmed(answer.text)));
}

} // namespace

bool isQueuedOnSlurm(const Sweep& sweep) {
    const std::vector<JobArray> arrays = submittedArrays(sweep);
    if (std::ranges::any_of(arrays, isQueued)) {
        return true;
    }
    if (!arrays.empty()) {
        std::ranges::for_each(arrays, [&](const JobArray& array) { recordEnds(sweep, array); });
        // Ids come round again, and another job must never be taken for one of these.
        fs::remove(jobFile(sweep));
    }
    return false;
}

std::string submitToSlurm(const Workspace& workspace, const Sweep& sweep, const fs::path& program,
                          const Job& job) {
    if (isQueuedOnSlurm(sweep)) {
        spdlog::info("the sweep's job array {} is still queued", idsOf(submittedArrays(sweep)));
        return idsOf(submittedArrays(sweep));
    }
    const SweepProgress progress = sweepProgress(workspace, sweep, job);
    const std::vector<std::string>& roots = progress.unfinishedRoots;
    if (roots.empty()) {
        return "";
    }
    for (const auto& [run, failure] : progress.failures) {
        spdlog::warn("trying {} again; last time, {}", run, failure);
        forgetFailure(sweep, run);
    }
    const auto options = readOptions<LaunchOptions>(sweep.options);
    const std::size_t most = largestArray(options);
    fs::create_directories(sweep.folder / "logs");
    std::vector<JobArray> arrays;
    for (std::size_t first = 0; first < roots.size(); first += most) {
        const auto part = std::span(roots).subspan(first, std::min(most, roots.size() - first));
        const fs::path script =
            sweep.folder / (first == 0 ? "job.sh" : fmt::format("job-{}.sh", arrays.size() + 1));
        writeFileAtomically(
            script, jobScript(workerCommand(workspace, sweep, program), sweep, {part.begin(), part.end()}));
        std::vector<std::string> command = sbatchCommand(sweep, options, part.size());
        if (options.jobs > 0 && !arrays.empty()) { // the limit on runs at a time is for all arrays together
            command.push_back("--dependency=afterany:" + arrays.back().id);
            if (!arrays.back().cluster.empty()) {
                command.push_back("--clusters=" + arrays.back().cluster);
            }
        }
        command.push_back(script);
        arrays.push_back(submit(command, {part.begin(), part.end()}));
        recordArrays(sweep, arrays);
        spdlog::info("submitted job array {} with {} jobs", arrays.back().id, part.size());
    }
    return idsOf(arrays);
}

bool cancelOnSlurm(const Sweep& sweep) {
    if (!isQueuedOnSlurm(sweep)) {
        return false;
    }
    // The last first, so that none starts when the one that it waits for ends.
    const std::vector<JobArray> arrays = submittedArrays(sweep);
    for (const JobArray& array : arrays | std::views::reverse | std::views::filter(isQueued)) {
        if (const ProgramOutput answer = askAbout(array, {"scancel", array.id}); answer.status != 0) {
            throw std::runtime_error(
                fmt::format("Slurm could not cancel the sweep: {}", trimmed(answer.text)));
        }
    }
    return true;
}

} // namespace crosscap

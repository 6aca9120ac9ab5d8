#include "training/run_logs.h"

#include <algorithm>
#include <set>

namespace crosscap {
namespace {

constexpr std::size_t stepsForSpeed = 200;
constexpr std::size_t warningsKept = 3;

bool isMainMetric(const std::string& metric) {
    return metric == "total" || metric == "loss" || metric == "val_CIDEr";
}

/// A warning that comes again has other figures in it.
std::string withoutDigits(std::string text) {
    std::erase_if(text, [](char letter) { return letter >= '0' && letter <= '9'; });
    return text;
}

bool isScore(const std::string& name) {
    return name.starts_with("score/") || name == targetImageText;
}

/// A schedule has no noise, and an average of a few validations would only lag behind them.
bool isNoisy(const std::string& name, const Series& series) {
    return series.size() > 2 && !name.starts_with("rate/") && !name.starts_with("val/") &&
           !name.starts_with("adapter_share/") && !isScore(name);
}

} // namespace

std::vector<Cohort> groupedBySeed(const std::vector<Run>& runs) {
    const auto withoutSeed = [](const Run& run) {
        Settings settings = run.settings();
        settings.erase("seed");
        return settings;
    };
    std::vector<Cohort> cohorts;
    for (const Run& run : runs) {
        const auto same = std::ranges::find_if(
            cohorts, [&](const Cohort& cohort) { return withoutSeed(cohort.front()) == withoutSeed(run); });
        (same == cohorts.end() ? cohorts.emplace_back() : *same).push_back(run);
    }
    return cohorts;
}

void RunLogs::Log::add(const Event& event) {
    if (event.step <= progress.step) {
        clear();
    }
    for (const auto& [name, value] : event.values) {
        if (name == droppedSentences) {
            continue; // no curve, and its warning says it better
        }
        Series& logged = series[name];
        logged.steps.push_back(static_cast<double>(event.step));
        logged.values.push_back(isScore(name) ? 100 * value : value);
    }
    if (event.stage != progress.stage) {
        stages.push_back({static_cast<double>(event.step), event.stage});
        recentSeconds.clear(); // another stage has another speed
    }
    recentSeconds.push_back(event.seconds);
    if (recentSeconds.size() > stepsForSpeed) {
        recentSeconds.pop_front();
    }
    const double elapsed = recentSeconds.back() - recentSeconds.front();
    progress.stepsPerSecond = elapsed > 0 ? static_cast<double>(recentSeconds.size() - 1) / elapsed : 0;
    progress.step = event.step;
    progress.seconds = event.seconds;
    progress.stage = event.stage;

    for (const std::string& warning : event.warnings) {
        std::erase_if(progress.warnings, [&](const std::string& known) {
            return withoutDigits(known) == withoutDigits(warning);
        });
        progress.warnings.push_back(warning);
        if (progress.warnings.size() > warningsKept) {
            progress.warnings.erase(progress.warnings.begin());
        }
    }
    for (const SampleCaption& sample : event.samples) {
        const auto known = std::ranges::find_if(progress.samples, [&](const SampleHistory& history) {
            return history.domain == sample.domain && history.image == sample.image;
        });
        if (known == progress.samples.end()) {
            progress.samples.push_back({sample.domain, sample.image, {{event.step, sample.caption}}});
        } else if (known->captions.back().second != sample.caption) {
            known->captions.emplace_back(event.step, sample.caption);
        }
    }
}

void RunLogs::Log::clear() {
    series.clear();
    stages.clear();
    recentSeconds.clear();
    progress = {};
}

void RunLogs::follow(const std::vector<Cohort>& cohorts, const Job& job) {
    const std::scoped_lock lock(mutex_);
    std::set<fs::path> wanted;
    for (const Cohort& cohort : cohorts) {
        for (const Run& run : cohort) {
            wanted.insert(run.folder());
            Log& log = logs_.try_emplace(run.folder(), run).first->second;
            job.throwIfStopped();
            log.reader.follow([&] { log.clear(); }, [&](const Event& event) { log.add(event); });
        }
    }
    std::erase_if(logs_, [&](const auto& entry) { return !wanted.contains(entry.first); });
}

RunProgress RunLogs::progress(const Run& run) const {
    const std::scoped_lock lock(mutex_);
    const auto found = logs_.find(run.folder());
    return found == logs_.end() ? RunProgress() : found->second.progress;
}

std::map<std::string, CurveGroup> RunLogs::curves(const CurveRequest& request) const {
    const std::scoped_lock lock(mutex_);
    std::map<std::string, CurveGroup> groups;
    for (const auto& [folder, log] : logs_) {
        for (const auto& [name, series] : log.series) {
            const std::string group = name.substr(0, name.find('/'));
            if (group != name && !groups.contains(group)) {
                groups[group] = curves(request, group);
            }
        }
    }
    return groups;
}

CurveGroup RunLogs::curves(const CurveRequest& request, const std::string& group) const {
    const std::scoped_lock lock(mutex_);
    const std::string prefix = group + '/';
    std::set<std::string> metrics;
    for (const auto& [folder, log] : logs_) {
        for (const auto& [name, series] : log.series) {
            if (name.starts_with(prefix)) {
                metrics.insert(name.substr(prefix.size()));
            }
        }
    }
    CurveGroup result{.metrics = {metrics.begin(), metrics.end()}};
    std::ranges::stable_partition(result.metrics, isMainMetric);
    if (!logs_.empty()) {
        const std::vector<StageStart>& stages = logs_.begin()->second.stages;
        const auto same = [&](const auto& entry) { return entry.second.stages == stages; };
        if (stages.size() > 1 && std::ranges::all_of(logs_, same)) {
            result.stages = stages;
        }
    }

    const GroupRequest asked = request.groups.contains(group) ? request.groups.at(group) : GroupRequest();
    std::vector<std::string> drawn = result.metrics;
    if (request.isComparison() && !drawn.empty()) {
        drawn = {metrics.contains(asked.metric) ? asked.metric : drawn.front()};
    }
    for (const std::string& metric : drawn) {
        for (std::size_t cohort = 0; cohort < request.cohorts.size(); ++cohort) {
            const Curve whole = curve(request, cohort, prefix + metric);
            result.curves.push_back({metric, cohort, thinned(whole.line, request.columns, asked.inSight),
                                     thinned(whole.raw, request.columns, asked.inSight), whole.smoothed});
        }
    }
    return result;
}

Curve RunLogs::curve(const CurveRequest& request, std::size_t cohort, const std::string& name) const {
    Curve whole;
    std::vector<Series> seeds;
    for (const Run& run : request.cohorts[cohort]) {
        const auto log = logs_.find(run.folder());
        if (log == logs_.end() || !log->second.series.contains(name)) {
            return {};
        }
        const Series& logged = log->second.series.at(name);
        const bool smooth = request.smoothing > 0 && isNoisy(name, logged);
        whole.smoothed = whole.smoothed || smooth;
        seeds.push_back(smooth ? smoothed(logged, request.smoothing) : logged);
        if (smooth && request.cohorts[cohort].size() == 1) {
            whole.raw = logged;
        }
    }
    whole.line = seeds.size() == 1 ? std::move(seeds.front()) : meanOverSeeds(seeds);
    return whole;
}

} // namespace crosscap

#pragma once

#include "runs/events.h"
#include "runs/run.h"
#include "training/series.h"

#include <deque>
#include <mutex>

namespace crosscap {

/// What a run said of one validation image.
struct SampleHistory {
    std::string domain;
    std::string image;
    std::vector<std::pair<std::int64_t, std::string>> captions; ///< each with the step from which it held

    bool operator==(const SampleHistory&) const = default;
};

/// Where a run's log ends.
struct RunProgress {
    std::int64_t step = 0;
    double seconds = 0;
    double stepsPerSecond = 0; ///< lately; 0 while unknown
    std::string stage;
    std::vector<std::string> warnings; ///< the newest few
    std::vector<SampleHistory> samples;
};

/// Runs that are drawn as one curve: one run, or several that differ in their seed alone.
using Cohort = std::vector<Run>;

/// In the order of `runs`.
std::vector<Cohort> groupedBySeed(const std::vector<Run>& runs);

/// What to draw of one group of logged values, such as "loss".
struct GroupRequest {
    std::string metric; ///< the one on which runs are compared; empty for the group's main one
    std::optional<StepRange> inSight;
};

struct CurveRequest {
    std::vector<Cohort> cohorts;
    std::map<std::string, GroupRequest> groups;
    double smoothing = 0;
    std::size_t columns = 600; ///< as for thinned

    /// A comparison has one metric in each group and a curve for each cohort; a single run has every metric.
    bool isComparison() const { return cohorts.size() > 1 || (!cohorts.empty() && cohorts[0].size() > 1); }
};

struct Curve {
    std::string metric;
    std::size_t cohort = 0;
    Series line;
    Series raw; ///< what `line` smooths; empty if it smooths nothing, or is a mean
    bool smoothed = false;
};

struct CurveGroup {
    std::vector<std::string> metrics; ///< all that the runs have, the main one first
    std::vector<Curve> curves;
    std::vector<StageStart> stages; ///< if there are several, and the same in all the runs
};

/// The logs of the runs that are shown, read as they grow. It is safe on any thread.
class RunLogs {
public:
    /// Reads what is new of these runs, and forgets all others.
    void follow(const std::vector<Cohort>& cohorts, const Job& job);

    RunProgress progress(const Run& run) const;
    std::map<std::string, CurveGroup> curves(const CurveRequest& request) const;
    CurveGroup curves(const CurveRequest& request, const std::string& group) const;

private:
    struct Log {
        explicit Log(const Run& run) : reader(run.eventsFile()) {}

        void add(const Event& event);
        void clear();

        EventReader reader;
        std::map<std::string, Series> series;
        std::vector<StageStart> stages;
        std::deque<double> recentSeconds;
        RunProgress progress;
    };

    Curve curve(const CurveRequest& request, std::size_t cohort, const std::string& name) const;

    mutable std::recursive_mutex mutex_;
    std::map<fs::path, Log> logs_;
};

} // namespace crosscap

#pragma once

#include "models/run_plan.h"
#include "support/settings.h"

#include <functional>
#include <memory>
#include <set>

namespace crosscap {

class Method;
class Stage;
struct MethodContext;
struct Training;

/// The shared settings that a stage may follow. A run accepts, and its stages are given, only those that one
/// of them names.
enum class Reads {
    Rate,
    Schedule,
    BatchSize,
    CaptionsPerImage,
    Mix,
    WeightDecay,
    Smoothing,
    OwnWords,
    Dropout
};

/// Those of a LossStage, but for some.
std::set<Reads> readsAllBut(const std::set<Reads>& unread = {});

struct MethodPlan : Planning {
    // What the method is told.
    std::size_t sources = 0;
    bool startsFromRun = false;

    using StageMaker = std::function<std::shared_ptr<Stage>(Method&, MethodContext&, const Training&)>;
    std::vector<StageMaker> stages;
    std::set<Reads> reads;

    std::string withoutSource = "there is no source domain to train on: add one besides the target";
    bool readsWords = false; ///< even if the captioner reads other tokens
    Settings bequest;        ///< what a run that starts from this one takes over, besides the network
    /// A limit on sampled sentences, which is to be enough for most of the target's.
    struct {
        std::string key;
        std::int64_t least = 0;
        bool boundsCaptions = false; ///< the captioner never learns to end a longer one
    } policyLimit;

    void addStage(std::set<Reads> read, StageMaker make) {
        reads.merge(read);
        stages.push_back(std::move(make));
    }

    /// A `Kind(MethodContext&, const Training&, arguments...)`.
    template <class Kind, class... Arguments>
    void add(std::set<Reads> read, Arguments... arguments) {
        addStage(std::move(read), [=](Method& /*method*/, MethodContext& context, const Training& training) {
            return std::make_shared<Kind>(context, training, arguments...);
        });
    }
};

/// MethodEntry::plan for a method that is one LossStage.
template <class OnlyStage>
void oneStage(const Settings& /*settings*/, MethodPlan& plan) {
    plan.add<OnlyStage>(readsAllBut());
}

/// Of a run with these settings, whichever release stored them.
MethodPlan planRun(const Settings& settings);

} // namespace crosscap

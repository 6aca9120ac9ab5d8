#pragma once

#include "support/files.h"

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace crosscap {

struct SampleCaption {
    std::string domain;
    std::string image; ///< the item's id
    std::string caption;
};

/// The value that follows an adapting run on its target, where no reference can.
inline constexpr const char* targetImageText = "image_text/target";
/// The share of its sentences that have an unknown word, logged once.
inline constexpr const char* droppedSentences = "target/dropped_sentences";

/// One line of a run's events.jsonl. Each step has exactly one.
struct Event {
    std::int64_t step = 0; ///< from 1
    double seconds = 0;    ///< of training so far, without pauses
    std::string stage;
    /// Named GROUP/NAME, and one group shares a scale: "loss/total", "loss/xe", "domain_loss/coco",
    /// "val/loss", "rate/learning", "triplets/with_triplet". A name need not occur at every step.
    std::map<std::string, double> values;
    std::vector<std::string> warnings;
    std::vector<SampleCaption> samples; ///< of the same few validation images each time
};

/// Follows a log that another thread or process may be writing.
class EventReader {
public:
    explicit EventReader(fs::path file) : file_(std::move(file)) {}

    struct Update {
        bool restarted = false; ///< a resumed run took steps back: drop what was read before
        std::vector<Event> events;
    };
    /// The whole lines that came since the last call.
    Update readNew();
    /// The same, one event at a time, so that a long log is never in memory whole.
    void follow(const std::function<void()>& restart, const std::function<void(Event)>& take);

private:
    fs::path file_;
    std::uintmax_t offset_ = 0;
    std::string lastBytes_;
};

void appendEvent(const fs::path& file, const Event& event);

} // namespace crosscap

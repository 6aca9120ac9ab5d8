#pragma once

#include "common/session.h"

namespace crosscap {

/// The main score of each run on its target's test split, if one is stored and still holds.
class RunScores : public QObject {
    Q_OBJECT

public:
    struct Entry {
        std::string stamp; ///< of the run's evaluations when it was read
        std::string key;
        std::optional<double> score;
    };

    explicit RunScores(Session& session);

    /// Reads in the background what has changed.
    void update();
    Entry of(const std::string& run) const { return entries_.contains(run) ? entries_.at(run) : Entry(); }

Q_SIGNALS:
    void changed();

private:
    Session& session_;
    std::map<std::string, Entry> entries_;
    Task task_;
};

} // namespace crosscap

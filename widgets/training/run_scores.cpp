#include "training/run_scores.h"

#include "sweeps/run_table.h"

namespace crosscap {

RunScores::RunScores(Session& session) : session_(session) {
    for (const auto signal : {&Session::workspaceChanged, &Session::domainsChanged}) {
        connect(&session, signal, this, [this] {
            task_.cancel();
            entries_.clear();
        });
    }
}

void RunScores::update() {
    if (!session_.isLoaded()) {
        return;
    }
    const auto read = [workspace = session_.workspace(), runs = session_.runs(),
                       known = entries_](const Job& job) {
        DataSurvey survey(workspace, job);
        std::map<std::string, Entry> entries;
        for (const RunInfo& info : runs) {
            const std::string& name = info.run.name();
            Entry& entry = entries[name] = {scoresStamp(workspace, name)};
            if (const auto earlier = known.find(name);
                earlier != known.end() && earlier->second.stamp == entry.stamp) {
                entry = earlier->second;
                continue;
            }
            ignoreInputError([&] {
                if (const auto stored = findEvaluation(survey, info.run, {});
                    stored && stored->scores.contains(mainKey(stored->scores))) {
                    entry.key = mainKey(stored->scores);
                    entry.score = stored->scores.at(entry.key);
                }
            });
        }
        return entries;
    };
    task_.start(tr("Reading the scores"), read, [this](std::map<std::string, Entry> entries) {
        entries_ = std::move(entries);
        Q_EMIT changed();
    });
}

} // namespace crosscap

#pragma once

#include "data/import.h"
#include "support/job.h"
#include "support/settings.h"

#include <memory>
#include <string>
#include <vector>

namespace crosscap {

/// A domain as crosscap.toml lists it.
struct DomainEntry {
    std::string name;
    DataSource source;  ///< with absolute paths; empty for a selection
    std::string parent; ///< of a selection: the domain whose images it picks from
    bool synthetic = false;
};

/// A folder with crosscap.toml, experiments/, runs/ and cache/. Copies are cheap, share the domains that were
/// loaded, and are safe to use on any thread.
class Workspace {
public:
    /// Throws InputError if `folder` already holds a workspace.
    static Workspace create(const fs::path& folder);
    /// With the synthetic sample's five domains, and defaults that train on it offline.
    static Workspace createSample(const fs::path& folder, const Job& job);
    static Workspace open(const fs::path& folder);

    /// A copy for trials, with the same cache. It starts without runs. Those that it gets, and its domains of
    /// corrections, lie in `scratch`, and crosscap.toml is not written.
    Workspace forTrials(const fs::path& scratch) const;

    /// Absolute.
    const fs::path& folder() const;
    fs::path cacheFolder() const { return folder() / "cache"; }
    fs::path runsFolder() const;
    /// Of the domains that fine-tuning makes.
    fs::path correctionsFolder() const;
    /// The file of such a domain. Fine-tuning has validated already, so no image is drawn out of its
    /// training.
    static constexpr const char* lessonTable = "lesson.jsonl";
    fs::path experimentsFolder() const { return folder() / "experiments"; }

    /// In the order in which they were added.
    std::vector<std::string> domainNames() const;
    /// Reads it on first use. Throws InputError, with the nearest name, for one that the workspace lacks.
    std::shared_ptr<const Domain> domain(const std::string& name, const Job& job = {}) const;

    /// Reads these side by side. One that cannot be read is left for domain() to report.
    void readAhead(const std::vector<std::string>& names, const Job& job) const;

    /// Drops the domains whose annotations or features have changed since they were read, so that their next
    /// use reads them again.
    void forgetChanged() const;
    /// The domain that a selection was, in the end, picked from; for any other name, that name.
    std::string originOf(std::string name) const;

    /// What was understood when that domain was read.
    ImportReport report(const std::string& name, const Job& job = {}) const;
    /// Reads no data, so it also answers for a domain whose files have moved.
    DomainEntry entry(const std::string& name) const;

    // These four rewrite crosscap.toml and keep its comments. Every copy of the workspace sees the change.
    // If one throws, nothing has changed.

    /// Reads and checks the data as importData does. The files stay where they are.
    ImportReport add(const std::string& name, const DataSource& source, const Job& job = {}) const;
    /// A domain of those images of `parent` that have these Item::id values, with their captions and splits.
    void addSelection(const std::string& name, const std::string& parent,
                      const std::vector<std::string>& ids) const;
    /// Gives a domain another place or other options.
    ImportReport repoint(const std::string& name, const DataSource& source, const Job& job = {}) const;
    /// Leaves its data alone. Refused while a selection depends on it.
    void remove(const std::string& name) const;

    /// The [settings] table of crosscap.toml: what experiments here use unless they say otherwise.
    /// Throws InputError, with the line, for a value that `specs` does not allow.
    Settings defaults(const std::vector<SettingSpec>& specs) const;
    /// What `encoder.image` is here where no setting or preset names one; empty for the program's default.
    std::string usualEncoder() const;
    /// The pretrained model for runs here, wherever it can serve. Empty in a workspace of an earlier release.
    std::string usualModel() const;
    /// Whether its pictures have no captions of their own. Reads no data, so it is false until it was first
    /// read.
    bool isUnpaired(const std::string& name) const;
    /// Whether fine-tuning made it of a review's corrections. Reads no data either.
    bool isOfCorrections(const std::string& name) const;
    /// Whether it comes with precomputed features. Reads no data either.
    bool hasRegions(const std::string& name) const;

private:
    struct State;
    explicit Workspace(std::shared_ptr<State> state) : state_(std::move(state)) {}

    std::shared_ptr<State> state_;
};

} // namespace crosscap

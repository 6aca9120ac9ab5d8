#pragma once

#include "data/pictures/signature.h"
#include "workspace/workspace.h"

#include <map>

namespace crosscap {

struct CaptionFacts {
    std::int64_t words = 0;
    std::uint64_t key = 0; ///< the same for captions that the scorer takes for the same
};

/// The workspace's data as it is now, for one piece of work on one thread. It looks at each domain once, so
/// that a sweep can ask about many runs. Every call throws InputError for a domain that cannot be read.
class DataSurvey {
public:
    explicit DataSurvey(Workspace workspace, Job job = {});

    const Workspace& workspace() const { return workspace_; }
    const Job& job() const { return job_; }

    std::shared_ptr<const Domain> domain(const std::string& name);
    /// One for each item.
    const Signatures& signatures(const std::string& name);
    /// One for each of `items`, of any domain.
    Signatures signatures(const Domain& domain, const std::vector<std::size_t>& items);
    /// Of each caption, item by item, with the unpaired sentences as one more item.
    const std::vector<std::vector<CaptionFacts>>& captionFacts(const std::string& name);

private:
    Workspace workspace_;
    Job job_;
    std::map<std::string, std::shared_ptr<const Domain>> domains_;
    std::map<std::string, Signatures> signatures_;
    std::map<std::string, std::vector<std::vector<CaptionFacts>>> captionFacts_;
};

std::vector<std::string> idsOf(const Domain& domain, const std::vector<std::size_t>& items);
/// Ascending, and without the ids that the domain lacks.
std::vector<std::size_t> itemsOf(const Domain& domain, const std::vector<std::string>& ids);

} // namespace crosscap

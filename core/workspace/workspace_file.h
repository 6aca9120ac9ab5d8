#pragma once

#include "workspace/workspace.h"

#include <string>
#include <vector>

namespace crosscap {

/// All that crosscap.toml says about a domain.
struct ListedDomain {
    DomainEntry entry;
    std::vector<std::string> ids;     ///< of a selection
    std::vector<std::string> damaged; ///< images to check again on opening
    Recipe recipe;                    ///< empty until it is first read
    std::string recipeFor;            ///< optionsDigest of the source that the recipe was proposed for
    bool fromRelease = false;         ///< listed by release 0.1, and not read since
};

/// Of the options that a recipe depends on, so that editing one gets a new recipe. Empty without any.
std::string optionsDigest(const DataSource& source);

/// crosscap.toml, kept as text so that a change leaves the user's comments and layout alone.
class WorkspaceFile {
public:
    static constexpr const char* name = "crosscap.toml";

    /// Throws InputError with the line at fault.
    static WorkspaceFile read(const fs::path& folder);
    static WorkspaceFile fresh(const fs::path& folder, const std::string& usualModel,
                               const Settings& defaults);

    const std::vector<ListedDomain>& domains() const { return domains_; }
    /// Null if there is none.
    const ListedDomain* find(const std::string& domain) const;
    /// The [settings] table, each value checked against its declaration. Errors name the line.
    Settings checkedSettings(const std::vector<SettingSpec>& specs) const;

    const std::string& usualEncoder() const { return usualEncoder_; }
    const std::string& usualModel() const { return usualModel_; }

    /// Adds the domain, or changes the one of its name.
    WorkspaceFile with(const ListedDomain& domain) const;
    WorkspaceFile without(const std::string& domain) const;
    void write() const;

private:
    /// Counted from 1, both ends included.
    struct Lines {
        std::size_t first = 0;
        std::size_t last = 0;
    };
    /// Where a domain's keys are; its header has the empty key.
    using Layout = std::map<std::string, Lines>;

    WorkspaceFile(fs::path folder, std::string text);
    /// In the current format. Its domains are marked, to get their recipes when they are first read.
    WorkspaceFile upgraded() const;
    WorkspaceFile rewritten(const ListedDomain& old, const ListedDomain* replacement) const;

    fs::path folder_;
    std::string text_;
    std::string usualEncoder_;
    std::string usualModel_;
    bool isOfRelease_ = false;
    std::size_t versionLine_ = 0;
    std::vector<ListedDomain> domains_;
    std::vector<Layout> layouts_;
    Settings settings_;
    std::map<std::string, std::size_t> settingLines_;
};

} // namespace crosscap

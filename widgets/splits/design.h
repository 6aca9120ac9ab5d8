#pragma once

#include "common/session.h"
#include "data/splits.h"
#include "training/experiment.h"

namespace crosscap {

enum class Role { Source, Target, Unused };

/// The images that an experiment uses.
struct DataChoice {
    std::vector<std::shared_ptr<const Domain>> sources;
    std::shared_ptr<const Domain> target; ///< may be null
    SplitOptions split;

    bool operator==(const DataChoice& other) const;
};

/// The session's draft as the core understands it, and the edits that take more than one key.
class Design : public QObject {
    Q_OBJECT

public:
    explicit Design(Session& session, QObject* parent = nullptr);

    /// The draft without what would have no effect, and without domains that are gone.
    const Settings& chosen() const { return chosen_; }
    /// A value for every setting of its model and its method, even while there is a problem.
    const Settings& values() const { return values_; }
    const RunPlan& plan() const { return plan_; }
    /// Those that take effect.
    const std::vector<SettingSpec>& specs() const { return specs_; }
    /// With every source named.
    const ExperimentOptions& options() const { return options_; }
    const DataChoice& data() const { return data_; }
    /// Why it cannot be trained; empty if it can.
    const QString& problem() const { return problem_; }

    Role role(const std::string& domain) const;
    /// The target that `domain` replaces becomes unused: it was held out, and must not slip into training.
    void setRole(const std::string& domain, Role role);
    /// The draft with `domain` as the target and every other one as a source.
    Settings leavingOut(const std::string& domain) const;
    void leaveOut(const std::string& domain);

    /// Adds images, each as DOMAIN/ID, to those that are left out, or takes them back.
    void setExcluded(const std::vector<std::string>& images, bool excluded);
    /// False if the run would train on no source, whichever are marked.
    bool usesSources() const { return usesSources_; }

Q_SIGNALS:
    void changed();

private:
    void update();
    void readDraft();
    QString findProblem();

    Session& session_;
    Settings chosen_;
    Settings values_;
    RunPlan plan_;
    std::vector<SettingSpec> specs_;
    ExperimentOptions options_;
    DataChoice data_;
    QString problem_;
    bool usesSources_ = true;
};

} // namespace crosscap

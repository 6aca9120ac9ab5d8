#include "splits/design.h"

#include "decoding/decode_options.h"

#include <algorithm>
#include <set>

namespace crosscap {
namespace {

using Names = std::vector<std::string>;

bool has(const Names& names, const std::string& name) {
    return std::ranges::find(names, name) != names.end();
}

} // namespace

bool DataChoice::operator==(const DataChoice& other) const {
    const auto fields = [](const SplitOptions& options) {
        return std::tie(options.validationShare, options.testShare, options.seed, options.trainCap,
                        options.excluded);
    };
    return sources == other.sources && target == other.target && fields(split) == fields(other.split);
}

Design::Design(Session& session, QObject* parent) : QObject(parent), session_(session) {
    connect(&session, &Session::draftChanged, this, &Design::update);
    connect(&session, &Session::domainsChanged, this, &Design::update);
    update();
}

Role Design::role(const std::string& domain) const {
    if (domain == options_.target) {
        return Role::Target;
    }
    return has(options_.sources, domain) ? Role::Source : Role::Unused;
}

void Design::setRole(const std::string& domain, Role wanted) {
    if (wanted == role(domain)) {
        return;
    }
    std::string target = options_.target == domain ? "" : options_.target;
    if (wanted == Role::Target) {
        target = domain;
    }
    Names sources;
    for (const std::string& name : session_.workspace().domainNames()) {
        if (name == domain ? wanted == Role::Source : role(name) == Role::Source) {
            sources.push_back(name);
        }
    }
    Settings draft = session_.draft();
    draft["target"] = target;
    draft["sources"] = sources;
    // Loose sentences serve only adaptation.
    if (const auto data = session_.domain(domain);
        wanted == Role::Target && !draft.contains("method") && data && !data->sentences.empty()) {
        draft["method"] = proposedAdaptation(*data);
    }
    session_.setDraft(draft, tr("change of the role of %1").arg(toQt(domain)));
}

Settings Design::leavingOut(const std::string& domain) const {
    Names sources = possibleSources(session_.workspace());
    std::erase(sources, domain);
    Settings settings = chosen_;
    settings["target"] = domain;
    settings["sources"] = sources;
    return settings;
}

void Design::leaveOut(const std::string& domain) {
    session_.setDraft(leavingOut(domain), tr("testing on %1").arg(toQt(domain)));
}

void Design::setExcluded(const Names& images, bool excluded) {
    std::set<std::string> all(data_.split.excluded.begin(), data_.split.excluded.end());
    for (const std::string& image : images) {
        if (excluded) {
            all.insert(image);
        } else {
            all.erase(image);
        }
    }
    session_.setDraftValue("split.exclude", Names(all.begin(), all.end()));
}

void Design::update() {
    chosen_.clear();
    values_.clear();
    plan_ = {};
    specs_.clear();
    options_ = {};
    data_ = {};
    usesSources_ = true;
    problem_.clear();
    if (session_.hasWorkspace()) {
        try {
            readDraft();
            problem_ = findProblem();
        } catch (const InputError& error) {
            problem_ = QString::fromUtf8(error.what());
        }
    }
    Q_EMIT changed();
}

void Design::readDraft() {
    const Settings draft = layered({}, session_.draft(), describeOptions<DecodeOptions>());
    const Experiment experiment = draftExperiment(session_.workspace(), draft);
    plan_ = experiment.plan;
    for (const SettingSpec& spec : experiment.specs) {
        values_[spec.key] = draft.contains(spec.key) ? spec.checked(draft.at(spec.key)) : spec.defaultValue;
        if (!experiment.idle.contains(spec.key)) {
            specs_.push_back(spec);
            if (draft.contains(spec.key)) {
                chosen_[spec.key] = values_[spec.key];
            }
        }
    }
    options_ = readOptions<ExperimentOptions>(values_);
    const Names names = session_.workspace().domainNames();
    if (!options_.target.empty() && !has(names, options_.target)) {
        options_.target.clear();
        chosen_["target"] = options_.target;
    }
    const bool implied = options_.sources.empty() && !chosen_.contains("sources");
    if (implied) {
        options_.sources = names;
    }
    const auto dropped = std::erase_if(options_.sources, [&](const std::string& name) {
        return name == options_.target || !has(names, name) || session_.workspace().isUnpaired(name);
    });
    if (dropped > 0 && !implied && plan_.usesSources) {
        chosen_["sources"] = options_.sources;
    }

    for (const std::string& name : options_.sources) {
        if (auto domain = session_.domain(name)) {
            data_.sources.push_back(std::move(domain));
        }
    }
    data_.target = session_.domain(options_.target);
    data_.split = readOptions<SplitOptions>(values_);
}

QString Design::findProblem() {
    QString noSource = tr("Mark at least one domain as a source.");
    if (options_.sources.empty() && plan_.fewestSources > 0) {
        return noSource;
    }
    if (options_.target.empty()) {
        return tr("Mark one domain as the target.");
    }
    for (const auto& [name, error] : session_.domainErrors()) {
        if (role(name) != Role::Unused) {
            return tr("%1 cannot be read. Locate its data, or mark it as unused.").arg(toQt(name));
        }
    }
    usesSources_ =
        !readOptions<ExperimentOptions>(resolveExperiment(session_.workspace(), chosen_)).sources.empty();
    // With none marked, such a method would take them all.
    return usesSources_ && options_.sources.empty() ? noSource : QString();
}

} // namespace crosscap

#include "workspace/data_survey.h"

#include "support/hash.h"
#include "support/parallel.h"
#include "support/strings.h"
#include "text/tokenizer.h"

#include <unordered_set>

namespace crosscap {

DataSurvey::DataSurvey(Workspace workspace, Job job)
    : workspace_(std::move(workspace)), job_(std::move(job)) {
    workspace_.forgetChanged();
}

std::shared_ptr<const Domain> DataSurvey::domain(const std::string& name) {
    if (!domains_.contains(name)) {
        domains_.emplace(name, workspace_.domain(name, job_));
    }
    return domains_.at(name);
}

const Signatures& DataSurvey::signatures(const std::string& name) {
    if (!signatures_.contains(name)) {
        const Domain& data = *domain(name);
        Signatures found =
            signaturesOf(data, firstIndices(data.items.size()), workspace_.cacheFolder(), job_);
        // Such as on a disk that is not mounted: that is no change of the data.
        if (std::ranges::none_of(found, &std::optional<Signature>::has_value) &&
            std::ranges::any_of(data.items, [](const Item& item) { return !item.file.empty(); })) {
            throw InputError("none of the pictures of " + name + " can be read");
        }
        signatures_.emplace(name, std::move(found));
    }
    return signatures_.at(name);
}

Signatures DataSurvey::signatures(const Domain& domain, const std::vector<std::size_t>& items) {
    if (!domains_.contains(domain.name) || domains_.at(domain.name).get() != &domain) {
        return signaturesOf(domain, items, workspace_.cacheFolder(), job_);
    }
    const Signatures& all = signatures(domain.name);
    Signatures chosen(items.size());
    std::ranges::transform(items, chosen.begin(), [&](std::size_t item) { return all[item]; });
    return chosen;
}

const std::vector<std::vector<CaptionFacts>>& DataSurvey::captionFacts(const std::string& name) {
    if (!captionFacts_.contains(name)) {
        const Domain& data = *domain(name);
        std::vector<std::vector<CaptionFacts>> facts(data.items.size() + 1);
        parallelFor(facts.size(), [&](std::size_t item) {
            job_.throwIfStopped();
            for (const std::string& text :
                 item < data.items.size() ? data.items[item].captions : data.sentences) {
                const Tokens words = tokenize(text);
                facts[item].push_back({std::ssize(words), hash64(joined(words, " "))});
            }
        });
        captionFacts_.emplace(name, std::move(facts));
    }
    return captionFacts_.at(name);
}

std::vector<std::string> idsOf(const Domain& domain, const std::vector<std::size_t>& items) {
    return mapped(items, [&](const std::size_t item) { return domain.items[item].id; });
}

std::vector<std::size_t> itemsOf(const Domain& domain, const std::vector<std::string>& ids) {
    const std::unordered_set<std::string_view> wanted(ids.begin(), ids.end());
    return filtered(firstIndices(domain.items.size()),
                    [&](std::size_t item) { return wanted.contains(domain.items[item].id); });
}

} // namespace crosscap

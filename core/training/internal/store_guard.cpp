#include "training/internal/store_guard.h"

#include "features/centring.h"
#include "features/joint_space.h"
#include "features/match_lead.h"
#include "features/store_tensors.h"
#include "support/hash.h"
#include "support/strings.h"
#include "training/experiment.h"
#include "training/internal/checkpoint.h"

#include <ranges>

namespace crosscap {
namespace {

struct AllowedSentence {
    std::int64_t count = 0;
    std::vector<const Item*> owners;
};

/// What one domain may give.
struct AllowedPart {
    std::shared_ptr<const Domain> domain;
    std::vector<std::size_t> items;
};

std::map<std::string, AllowedSentence> sentencesIn(const std::vector<AllowedPart>& parts) {
    std::map<std::string, AllowedSentence> sentences;
    for (const auto& [domain, items] : parts) {
        for (const std::size_t item : items) {
            for (const std::string& text : domain->items[item].captions) {
                AllowedSentence& sentence = sentences[std::string(trimmed(text))];
                ++sentence.count;
                sentence.owners.push_back(&domain->items[item]);
            }
        }
        for (const std::string& text : domain->sentences) {
            ++sentences[std::string(trimmed(text))].count;
        }
    }
    return sentences;
}

/// The vectors of an equal draw from each part: [pictures, width].
Tensor somePictures(const std::vector<AllowedPart>& parts, std::size_t most, std::uint64_t seed,
                    JointSpace& space, const Job& job) {
    std::vector<float> values;
    for (AllowedPart part : parts) {
        const std::vector<Item>& items = part.domain->items;
        std::erase_if(part.items, [&](std::size_t item) { return items[item].file.empty(); });
        std::ranges::sort(part.items, {}, [&](std::size_t item) { return hash64(items[item].id, seed); });
        part.items.resize(std::min(part.items.size(), (most + parts.size() - 1) / parts.size()));
        if (!part.items.empty()) {
            append(values, space.pictures(*part.domain, part.items, job)->rows(part.items).values);
        }
    }
    const auto width = static_cast<std::int64_t>(space.width());
    return at::tensor(values).view({std::ssize(values) / width, width});
}

/// Each with its mean cosine as its bias, and with the pictures that it was written for.
void describeForRetrieval(std::vector<StoredSentence>& sentences, const Matrix& vectors,
                          const Tensor& pictures, const std::map<std::string, AllowedSentence>& allowed,
                          const Job& job) {
    const Tensor usual = pictures.sum(0) / std::max<std::int64_t>(pictures.size(0), 1);
    std::unordered_map<const Item*, std::uint64_t> keys;
    for (std::size_t row = 0; row < sentences.size(); ++row) {
        job.throwIfStopped();
        std::set<std::uint64_t> owners;
        for (const Item* owner : allowed.at(sentences[row].text).owners) {
            owners.insert(keys.contains(owner) ? keys[owner] : keys[owner] = pictureKey(owner->file));
        }
        sentences[row].owners.assign(owners.begin(), owners.end());
        sentences[row].bias = cosine(vectors.row(row), {usual.data_ptr<float>(), vectors.columns});
    }
}

/// For each sentence, the mean direction of its pictures from the mean of all, which its bias takes away from
/// a query. It has no owners: a training picture is to get its own caption.
Matrix describeByPictures(std::vector<StoredSentence>& sentences, const AllowedPart& part,
                          const std::map<std::string, AllowedSentence>& allowed, JointSpace& space,
                          const Job& job) {
    // A sentence votes for itself by its repeats, which one that a single picture has needs as much as any.
    constexpr std::int64_t evenCount = 20;
    std::vector<std::size_t> items;
    std::vector<std::size_t> sentenceOfItem;
    for (std::size_t row = 0; row < sentences.size(); ++row) {
        for (const Item* owner : allowed.at(sentences[row].text).owners) {
            items.push_back(owner - part.domain->items.data());
            sentenceOfItem.push_back(row);
        }
    }
    if (items.empty()) {
        throw InputError("nearest needs pictures with captions of their own, and " + part.domain->name +
                         " has none");
    }
    Matrix pictures = space.pictures(*part.domain, items, job)->rows(items);
    const Centring centring(pictures);
    pictures = centring.turned(std::move(pictures));
    Matrix vectors(sentences.size(), pictures.columns);
    for (std::size_t picture = 0; picture < pictures.rows; ++picture) {
        const std::span<float> sum = vectors.row(sentenceOfItem[picture]);
        std::ranges::transform(sum, pictures.row(picture), sum.begin(), std::plus());
    }
    for (std::size_t row = 0; row < sentences.size(); ++row) {
        setLength(vectors.row(row), 1 / centring.radius());
        sentences[row].bias = cosine(vectors.row(row), centring.mean());
        sentences[row].count = evenCount;
    }
    return vectors;
}

} // namespace

RunStores StoreGuard::complete(DataSurvey& survey, const Settings& settings, const RunPlan& plan,
                               const RunSplits& splits, RunStores known) {
    const auto named = readOptions<ExperimentOptions>(settings);
    // The target's store says nothing of which picture a sentence was written for. Every seed draws the same
    // one.
    const auto make = [&](const StorePlan& wanted, bool ofTarget) {
        const std::vector<std::string> domains =
            ofTarget ? std::vector{named.target} : trainedDomains(settings, plan);
        const auto seed = static_cast<std::uint64_t>(ofTarget ? ExperimentOptions().seed : named.seed);
        const std::vector<AllowedPart> parts = mapped(domains, [&](const std::string& name) {
            return AllowedPart{survey.domain(name), itemsOf(*survey.domain(name), splits.at(name).train)};
        });
        const std::map<std::string, AllowedSentence> allowed = sentencesIn(parts);
        const auto all = allowed | std::views::keys;
        const std::vector<std::string> texts =
            drawSentences({all.begin(), all.end()}, wanted.sentences, seed);
        if (texts.empty()) {
            throw InputError(named.method + " needs training sentences, and there are none in " +
                             joined(domains, ", "));
        }
        JointSpace space(encoderOptions(settings), survey.workspace().cacheFolder(), survey.job());
        const auto counted = [&](const std::string& text) {
            return StoredSentence{text, allowed.at(text).count};
        };
        SentenceStore store(space.encoder(), space.identity(), mapped(texts, counted), {});
        if (wanted.byPictures) {
            store.vectors_ = describeByPictures(store.sentences_, parts.back(), allowed, space, survey.job());
            return std::make_shared<const SentenceStore>(std::move(store));
        }
        store.vectors_ = space.wholeTexts(texts, survey.job());
        const Tensor pictures = somePictures(parts, wanted.pictures, seed, space, survey.job());
        if (plan.unpairedTarget && domains == std::vector{named.target}) {
            store.lead_ = matchLead(pictures, vectorsOf(store));
        }
        if (!ofTarget) {
            describeForRetrieval(store.sentences_, store.vectors_, pictures, allowed, survey.job());
        } else if (pictures.size(0) > 0) {
            const Tensor offsets =
                wanted.balance * balancingOffsets(pictures, vectorsOf(store), countsOf(store));
            for (std::size_t row = 0; row < texts.size(); ++row) {
                store.sentences_[row].bias = -offsets.data_ptr<float>()[row];
            }
        } else if (wanted.pictures > 0) {
            throw InputError("pairs.match=joint needs pictures, and " + named.target + " has none");
        }
        return std::make_shared<const SentenceStore>(std::move(store));
    };
    if (plan.store.sentences > 0 && !known.ofTraining) {
        known.ofTraining = make(plan.store, false);
    }
    if (plan.targetStore.sentences > 0 && !known.ofTarget) {
        known.ofTarget = make(plan.targetStore, true);
    }
    return known;
}

void StoreGuard::keep(const fs::path& runFolder, const RunPlan& plan, const RunStores& stores) {
    if (plan.projects() || plan.promptSentences > 0) {
        write(sentenceStoreOf(runFolder), plan.keepsTargetStore() ? *stores.ofTarget : *stores.ofTraining);
    }
}

RunStores StoreGuard::kept(const Run& run) {
    const fs::path file = sentenceStoreOf(run.folder());
    if (run.plan().keepsTargetStore()) {
        return {nullptr, read(file)};
    }
    return {run.plan().promptSentences > 0 ? read(file) : nullptr};
}

void StoreGuard::write(const fs::path& file, const SentenceStore& store) {
    Json sentences = Json::array();
    for (const StoredSentence& sentence : store.sentences()) {
        sentences.push_back({{"text", sentence.text},
                             {"count", sentence.count},
                             {"owners", sentence.owners},
                             {"usual_cosine", sentence.bias}});
    }
    const Tensor vectors = vectorsOf(store);
    writeChecked(file,
                 {{"step", onlyStep},
                  {"encoder", store.space()},
                  {"encoder_name", store.encoder()},
                  {"sentences", std::move(sentences)}},
                 {{"vectors", vectors}});
}

std::shared_ptr<const SentenceStore> StoreGuard::read(const fs::path& file) {
    const auto [description, tensors] = readChecked(file);
    std::vector<StoredSentence> sentences = mapped(description.at("sentences"), [&](const Json& sentence) {
        return StoredSentence{sentence.at("text"), sentence.at("count"), sentence.at("owners"),
                              sentence.at("usual_cosine")};
    });
    const Tensor stored = tensors.at("vectors");
    Matrix vectors(stored.size(0), stored.size(1));
    std::copy_n(stored.data_ptr<float>(), vectors.values.size(), vectors.values.begin());
    return std::make_shared<const SentenceStore>(SentenceStore(
        description.at("encoder_name"), description.at("encoder"), std::move(sentences), std::move(vectors)));
}

} // namespace crosscap

#include "training/internal/store_guard.h"

#include "methods/adaptation/options.h"
#include "methods/adaptation/store_tensors.h"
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

/// By their hashes, so that neither the order of the data nor a higher cap changes which come first.
std::vector<std::string> drawnTexts(const std::map<std::string, AllowedSentence>& sentences, std::size_t most,
                                    std::uint64_t seed) {
    std::vector<std::pair<std::uint64_t, const std::string*>> order;
    for (const std::string& text : sentences | std::views::keys) {
        order.emplace_back(hash64(text, seed), &text);
    }
    std::ranges::sort(order);
    std::vector<std::string> texts;
    for (auto next = order.begin(); next != order.end() && texts.size() < most; ++next) {
        if (!tokenize(*next->second).empty()) {
            texts.push_back(*next->second);
        }
    }
    return texts;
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
        if (part.items.empty()) {
            continue;
        }
        const std::shared_ptr<const UnitVectors> vectors = space.pictures(*part.domain, part.items, job);
        for (const std::size_t item : part.items) {
            std::ranges::copy(vectors->vector(item), std::back_inserter(values));
        }
    }
    const auto width = static_cast<std::int64_t>(space.width());
    return at::tensor(values).view({std::ssize(values) / width, width});
}

Matrix embedded(const std::vector<std::string>& texts, JointSpace& space, const Job& job) {
    const std::shared_ptr<const UnitVectors> cached = space.sentences(texts, job);
    Matrix vectors(texts.size(), space.width());
    for (std::size_t row = 0; row < texts.size(); ++row) {
        std::ranges::copy(cached->vector(row), vectors.row(row).begin());
    }
    return vectors;
}

} // namespace

SentenceStore StoreGuard::make(DataSurvey& survey, const Settings& settings, const RunSplits& splits,
                               JointSpace& space, const RetrievalOptions& options) {
    const auto seed = static_cast<std::uint64_t>(readOptions<ExperimentOptions>(settings).seed);
    std::vector<AllowedPart> parts;
    for (const std::string& name : trainedDomains(settings)) {
        parts.push_back({survey.domain(name), itemsOf(*survey.domain(name), splits.at(name).train)});
    }
    const std::map<std::string, AllowedSentence> allowed = sentencesIn(parts);
    const std::vector<std::string> texts = drawnTexts(allowed, options.sentences, seed);
    if (texts.empty()) {
        throw InputError("retrieval needs training sentences, and there are none in " +
                         joined(trainedDomains(settings), ", "));
    }
    Matrix vectors = embedded(texts, space, survey.job());
    const Tensor pictures = somePictures(parts, options.pictures, seed, space, survey.job());
    const Tensor usual = pictures.sum(0) / std::max<std::int64_t>(pictures.size(0), 1);

    std::vector<StoredSentence> sentences;
    std::unordered_map<const Item*, std::uint64_t> keys;
    for (std::size_t row = 0; row < texts.size(); ++row) {
        survey.job().throwIfStopped();
        std::set<std::uint64_t> owners;
        for (const Item* owner : allowed.at(texts[row]).owners) {
            if (!keys.contains(owner)) {
                keys[owner] = pictureKey(owner->file);
            }
            owners.insert(keys[owner]);
        }
        sentences.push_back({texts[row],
                             allowed.at(texts[row]).count,
                             {owners.begin(), owners.end()},
                             cosine(vectors.row(row), {usual.data_ptr<float>(), space.width()})});
    }
    return {space.encoder(), space.identity(), std::move(sentences), std::move(vectors)};
}

SentenceStore StoreGuard::ofTarget(DataSurvey& survey, const Settings& settings, const RunSplits& splits,
                                   JointSpace& space) {
    constexpr std::size_t mostPictures = 4000;
    const std::uint64_t sameForAll = ExperimentOptions().seed;
    const std::string name = readOptions<ExperimentOptions>(settings).target;
    const AllowedPart part{survey.domain(name), itemsOf(*survey.domain(name), splits.at(name).train)};
    const std::map<std::string, AllowedSentence> allowed = sentencesIn({part});
    const std::vector<std::string> texts =
        drawnTexts(allowed, readOptions<SentenceOptions>(settings).most, sameForAll);
    if (texts.empty()) {
        throw InputError("adaptation needs sentences of the target, but " + name + " has none");
    }
    std::vector<StoredSentence> sentences;
    sentences.reserve(texts.size());
    for (const std::string& text : texts) {
        sentences.push_back({text, allowed.at(text).count});
    }
    SentenceStore store(space.encoder(), space.identity(), std::move(sentences),
                        embedded(texts, space, survey.job()));
    if (usesPseudoPairs(settings)) {
        const Tensor pictures = somePictures({part}, mostPictures, sameForAll, space, survey.job());
        if (pictures.size(0) == 0) {
            throw InputError("pairs.match=joint needs pictures, and " + name + " has none");
        }
        const Tensor offsets = readOptions<PseudoPairOptions>(settings).balance *
                               balancingOffsets(pictures.mm(vectorsOf(store).t()), countsOf(store));
        for (std::size_t row = 0; row < texts.size(); ++row) {
            store.sentences_[row].usualCosine = -offsets.data_ptr<float>()[row];
        }
    }
    return store;
}

void StoreGuard::write(const fs::path& file, const SentenceStore& store) {
    Json sentences = Json::array();
    for (const StoredSentence& sentence : store.sentences()) {
        sentences.push_back({{"text", sentence.text},
                             {"count", sentence.count},
                             {"owners", sentence.owners},
                             {"usual_cosine", sentence.usualCosine}});
    }
    const Tensor vectors = vectorsOf(store);
    writeChecked(file,
                 {{"step", step},
                  {"encoder", store.space()},
                  {"encoder_name", store.encoder()},
                  {"sentences", std::move(sentences)}},
                 {{"vectors", vectors}});
}

SentenceStore StoreGuard::read(const fs::path& file) {
    const auto [description, tensors] = readChecked(file);
    std::vector<StoredSentence> sentences;
    for (const Json& sentence : description.at("sentences")) {
        sentences.push_back(
            {sentence.at("text"), sentence.at("count"), sentence.at("owners"), sentence.at("usual_cosine")});
    }
    const Tensor stored = tensors.at("vectors");
    Matrix vectors(stored.size(0), stored.size(1));
    std::copy_n(stored.data_ptr<float>(), vectors.values.size(), vectors.values.begin());
    return {description.at("encoder_name"), description.at("encoder"), std::move(sentences),
            std::move(vectors)};
}

} // namespace crosscap

#include "training/internal/store_guard.h"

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

/// Of an equal draw from each part; zeros without any picture.
std::vector<float> meanPicture(const std::vector<AllowedPart>& parts, std::size_t most, std::uint64_t seed,
                               JointSpace& space, const Job& job) {
    std::vector<float> sum(space.width());
    float count = 0;
    for (AllowedPart part : parts) {
        const std::vector<Item>& items = part.domain->items;
        std::erase_if(part.items, [&](std::size_t item) { return items[item].file.empty(); });
        std::ranges::sort(part.items, {}, [&](std::size_t item) { return hash64(items[item].id, seed); });
        part.items.resize(std::min(part.items.size(), (most + parts.size() - 1) / parts.size()));
        const std::shared_ptr<const UnitVectors> vectors = space.pictures(*part.domain, part.items, job);
        for (const std::size_t item : part.items) {
            std::ranges::transform(vectors->vector(item), sum, sum.begin(), std::plus());
            count += vectors->vector(item).empty() ? 0 : 1;
        }
    }
    std::ranges::transform(sum, sum.begin(), [&](float value) { return value / std::max(count, 1.0F); });
    return sum;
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
    const std::shared_ptr<const UnitVectors> embedded = space.sentences(texts, survey.job());
    const std::vector<float> usual = meanPicture(parts, options.pictures, seed, space, survey.job());

    std::vector<StoredSentence> sentences;
    Matrix vectors(texts.size(), space.width());
    std::unordered_map<const Item*, std::uint64_t> keys;
    for (std::size_t row = 0; row < texts.size(); ++row) {
        survey.job().throwIfStopped();
        std::ranges::copy(embedded->vector(row), vectors.row(row).begin());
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
                             cosine(vectors.row(row), usual)});
    }
    return {space.encoder(), space.identity(), std::move(sentences), std::move(vectors)};
}

void StoreGuard::write(const fs::path& file, const SentenceStore& store) {
    Json sentences = Json::array();
    for (const StoredSentence& sentence : store.sentences()) {
        sentences.push_back({{"text", sentence.text},
                             {"count", sentence.count},
                             {"owners", sentence.owners},
                             {"usual_cosine", sentence.usualCosine}});
    }
    const Tensor vectors = at::tensor(store.vectors().values).view({std::ssize(store.sentences()), -1});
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

#include "training/internal/split_guard.h"

#include "data/splits.h"
#include "methods/registry.h"
#include "support/hash.h"
#include "training/experiment.h"
#include "training/exposure.h"
#include "training/run_options.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>

namespace crosscap {
namespace {

/// About how many pictures the batches of a run take from each source.
std::int64_t drawsOf(const Settings& settings, std::size_t sources) {
    const auto options = readOptions<TrainOptions>(settings);
    return options.steps * options.accumulation * options.images /
           std::max<std::int64_t>(1, std::int64_t(sources));
}

class Guard {
public:
    Guard(DataSurvey& survey, const Settings& settings, const RunSplits& splits, PictureFeed& feed)
        : survey_(survey), workspace_(survey.workspace()), job_(survey.job()), splits_(splits), feed_(feed),
          named_(readOptions<ExperimentOptions>(settings)), plan_(planRun(settings)),
          longestGenerated_(readOptions<DecodeOptions>(settings).maxWords),
          wording_(readOptions<VocabularyOptions>(settings)), encoding_(encoderOptions(settings)),
          validationImages_(readOptions<RunOptions>(settings).validationImages),
          draws_(drawsOf(settings, named_.sources.size())), subwords_(hasSubwords(settings)) {}

    GuardedData run(Vocabulary vocabulary, Segmenting segmenting) {
        segmenting_ = segmenting;
        result_.vocabulary = std::move(vocabulary);
        for (const std::string& name : named_.sources) {
            if (splits_.at(name).train.empty()) {
                continue; // all its pictures were copies
            }
            const Part source = partOf(name, plan_.protocol != Protocol::UpperBound);
            result_.training.sources.push_back(trainingPairs(source));
            if (plan_.protocol != Protocol::UpperBound) {
                addValidation(source);
            }
        }
        if (plan_.protocol == Protocol::UpperBound) {
            addTargetPairs();
        } else if (plan_.protocol == Protocol::Adaptation) {
            result_.training.unpairedTarget = unpaired(partOf(named_.target, false));
        }
        warnOfCuts();
        encodeWords();
        const bool holdsNoneOut =
            plan_.protocol == Protocol::Adaptation || plan_.targetPairs > 0 ||
            (plan_.protocol == Protocol::UpperBound && survey_.domain(named_.target)->drawsNoSplits);
        if (result_.validation.empty() && !holdsNoneOut) {
            result_.warnings.emplace_back(
                "there are no validation images, so the last checkpoint stands for the run");
        }
        result_.digest = fmt::format("{:016x}", hash64(result_.features->identity(), digest_));
        return std::move(result_);
    }

private:
    struct Part {
        std::shared_ptr<const Domain> domain;
        DomainSplit split;
        std::shared_ptr<const ImageFeatures> features;
    };

    /// With the features of the images that the run uses, and of no others.
    Part partOf(const std::string& name, bool validates) {
        Part part{survey_.domain(name)};
        part.split.train = itemsOf(*part.domain, splits_.at(name).train);
        if (validates) {
            std::vector<std::size_t>& items = part.split.val = itemsOf(*part.domain, splits_.at(name).val);
            Random(hash64("validation")).shuffle(items);
            items.resize(std::min<std::size_t>(items.size(), validationImages_));
            std::ranges::sort(items);
        }
        loadFeatures(part);
        return part;
    }

    void loadFeatures(Part& part) {
        const std::string& name = part.domain->name;
        if (part.domain->regions && encoding_.useRegions) {
            spdlog::info("{} has precomputed features, so encoder.image does not apply to it", name);
        }
        std::vector<std::size_t> used = plan_.targetPictures ? part.split.train : std::vector<std::size_t>();
        append(used, part.split.val);
        // Unless it matches in the joint space, adaptation reads every picture's features before its first
        // step.
        const bool readsAll = plan_.protocol == Protocol::Adaptation && plan_.targetStore.sentences == 0;
        const bool isShort = !readsAll && draws_ < std::ssize(part.split.train);
        part.features = isShort ? feed_.featuresOnDemand(part.domain, used, job_)
                                : feed_.features(*part.domain, used, job_);
        part.features->prepare(part.split.val);
        if (!result_.features) {
            result_.features = part.features;
        } else if (part.features->identity() != result_.features->identity()) {
            throw InputError(fmt::format("the features of {} ({}) are of another kind than those of {} ({})",
                                         name, part.features->identity(), named_.sources.front(),
                                         result_.features->identity()));
        }
        if (const std::vector<std::string> skipped = part.features->skipped(); !skipped.empty()) {
            result_.warnings.push_back(
                fmt::format("{} images of {} could not be read and are left out, such as {}", skipped.size(),
                            name, skipped.front()));
        }
    }

    /// Words get provisional numbers until all are counted, so each caption is tokenized once.
    Caption read(const std::string& text, bool counted) {
        Caption caption{.text = text};
        for (std::string& token : tokenizeWith(text, segmenting_)) {
            const auto [entry, fresh] = numbers_.try_emplace(std::move(token), numbers_.size());
            counts_.resize(numbers_.size());
            counts_[entry->second] += counted ? 1 : 0;
            caption.words.push_back(entry->second);
        }
        if (counted) {
            countWritten(text, 1);
        }
        digest_ = hash64(text, digest_);
        return caption;
    }

    void countWritten(std::string_view text, std::int64_t times) {
        if (plan_.languageModel.empty()) {
            result_.written.add(text, times);
        }
    }

    /// Of `items`, those with features and a caption that has a word.
    PairedSet pairs(const Part& part, const std::vector<std::size_t>& items, bool counted) {
        const Domain& domain = *part.domain;
        std::vector<std::size_t> usable;
        std::vector<std::vector<Caption>> captions;
        for (const std::size_t item : items) {
            job_.throwIfStopped();
            if (part.features->regionCount(item) == 0) {
                continue;
            }
            std::vector<Caption> own;
            for (const std::string& text : domain.items[item].captions) {
                own.push_back(read(text, counted));
            }
            std::erase_if(own, [](const Caption& caption) { return caption.words.empty(); });
            if (!own.empty()) {
                digest_ = hash64(domain.items[item].id, digest_);
                usable.push_back(item);
                captions.push_back(std::move(own));
            }
        }
        return {ImageSet(part.domain, part.features, usable),
                std::move(captions),
                {part.domain, usable, encoding_, workspace_.cacheFolder(), job_}};
    }

    PairedSet trainingPairs(const Part& part) {
        PairedSet set = pairs(part, part.split.train, true);
        if (set.captions.empty()) {
            throw InputError(
                fmt::format("no training image of {} has both a readable picture and a caption, so it "
                            "gives no pairs to train on",
                            part.domain->name));
        }
        result_.seen[part.domain->name] = Protocol::UpperBound;
        return set;
    }

    /// With finetune.pairs, only so many, and no validation: that would be more labels.
    void addTargetPairs() {
        const bool few = plan_.targetPairs > 0;
        const Part target = partOf(named_.target, !few);
        PairedSet& set =
            result_.training.pairedTarget.emplace(trainingPairs(few ? labelled(target) : target));
        if (few) {
            // So few sentences cannot repeat their words, which would else all be unknown.
            for (const std::vector<Caption>& captions : set.captions) {
                countWritten(captions.front().text, wording_.minCount);
                for (const WordId number : captions.front().words) {
                    counts_[number] = std::max(counts_[number], wording_.minCount);
                }
            }
        } else {
            addValidation(target);
        }
        if (plan_.unpairedTarget && set.images.size() < target.split.train.size()) {
            result_.training.unpairedTarget = unpaired(target);
        }
    }

    /// A copy in which some images keep one caption. Those for a smaller number are among them.
    Part labelled(Part part) const {
        const std::vector<Item>& items = part.domain->items;
        const auto lot = [&](const std::string& text) { return hash64(text, named_.seed); };
        std::vector<std::size_t>& chosen = part.split.train;
        std::erase_if(chosen, [&](std::size_t item) {
            return items[item].captions.empty() || part.features->regionCount(item) == 0;
        });
        if (std::ssize(chosen) < plan_.targetPairs) {
            throw InputError(
                fmt::format("finetune.pairs is {}, but {} has only {} training images with captions",
                            plan_.targetPairs, part.domain->name, chosen.size()));
        }
        std::ranges::sort(chosen, {}, [&](std::size_t item) { return lot(items[item].id); });
        chosen.resize(plan_.targetPairs);
        std::ranges::sort(chosen);
        auto copy = std::make_shared<Domain>(*part.domain);
        for (const std::size_t item : chosen) {
            const std::vector<std::string>& all = items[item].captions;
            copy->items[item].captions = {all[Random(lot(items[item].id)).below(all.size())]};
        }
        part.domain = std::move(copy);
        return part;
    }

    void addValidation(const Part& part) {
        if (PairedSet set = pairs(part, part.split.val, false); !set.captions.empty()) {
            result_.validation.push_back(std::move(set));
        }
    }

    UnpairedSet unpaired(const Part& part) {
        const auto addressOf = [](const std::string& text) { return &text; };
        std::vector<const std::string*> texts = mapped(part.domain->sentences, addressOf);
        for (const std::size_t item : part.split.train) {
            append(texts, mapped(part.domain->items[item].captions, addressOf));
        }
        std::ranges::sort(texts, {}, [](const std::string* text) { return std::string_view(*text); });
        UnpairedSet set{ImageSet(part.domain, part.features,
                                 plan_.targetPictures ? part.split.train : std::vector<std::size_t>())};
        set.sentences =
            mapped(texts, [&](const std::string* text) { return read(*text, wording_.withTarget); });
        std::erase_if(set.sentences, [](const Caption& sentence) { return sentence.words.empty(); });
        for (const Caption& sentence : wording_.withTarget ? std::span<Caption>() : set.sentences) {
            countWritten(sentence.text, 0);
        }
        if ((set.images.size() == 0 && plan_.targetPictures) || set.sentences.empty()) {
            throw InputError(fmt::format(
                "adaptation needs training images and sentences of the target, but {} has {} and {}",
                part.domain->name, set.images.size(), set.sentences.size()));
        }
        for (std::size_t image = 0; image < set.images.size(); ++image) {
            digest_ = hash64(set.images.id(image), digest_);
        }
        result_.seen.try_emplace(part.domain->name, Protocol::Adaptation);
        return set;
    }

    void warnOfCuts() {
        std::vector<std::int64_t> lengths;
        for (const std::vector<Caption>* captions : result_.training.captionLists()) {
            std::ranges::transform(*captions, std::back_inserter(lengths),
                                   [](const Caption& caption) { return std::ssize(caption.words); });
        }
        const auto warn = [&](std::int64_t limit, std::string_view consequence) {
            if (const auto count =
                    std::ranges::count_if(lengths, [&](std::int64_t length) { return length > limit; });
                count > 0) {
                result_.warnings.push_back(
                    fmt::format("{} of the {} training captions have more than {} words, {}", count,
                                lengths.size(), limit, consequence));
            }
        };
        warn(wording_.maxWords, "and are cut there (vocabulary.max_words)");
        if (longestGenerated_ < wording_.maxWords) {
            warn(longestGenerated_, "the most that the run will write (decode.max_words)");
        }
    }

    void encodeWords() {
        WordCounts counts;
        std::vector<const std::string*> words(numbers_.size());
        for (const auto& [word, number] : numbers_) {
            counts[word] = counts_[number];
            words[number] = &word;
        }
        Vocabulary& vocabulary = result_.vocabulary;
        vocabulary.grow(counts, wording_.minCount);
        if (vocabulary.size() == Vocabulary::firstWord && !subwords_) {
            throw InputError(
                fmt::format("no word occurs {} times in the training captions; lower vocabulary.min_count",
                            wording_.minCount));
        }
        const auto encode = [&](Caption& caption) {
            caption.words = vocabulary.encode(
                mapped(caption.words, [&](WordId number) { return *words[number]; }), wording_.maxWords);
        };
        for (std::vector<Caption>* captions : result_.training.captionLists(result_.validation)) {
            std::ranges::for_each(*captions, encode);
        }
        if (result_.training.unpairedTarget && subwords_) {
            result_.droppedSentences = 0;
        } else if (result_.training.unpairedTarget) {
            dropUnknown(result_.training.unpairedTarget->sentences);
        }
    }

    /// As in "Show, Adapt and Tell": a critic would else tell the target's style by the unknown word.
    void dropUnknown(std::vector<Caption>& sentences) {
        const std::size_t all = sentences.size();
        const std::size_t dropped = std::erase_if(
            sentences, [](const Caption& sentence) { return contains(sentence.words, Vocabulary::unknown); });
        if (sentences.empty()) {
            throw InputError(
                fmt::format("each of the {} sentences of {} has an unknown word. Set vocabulary.target=true, "
                            "or lower vocabulary.min_count",
                            all, named_.target));
        }
        result_.droppedSentences = static_cast<double>(dropped) / static_cast<double>(all);
        if (dropped > 0) {
            result_.warnings.push_back(
                fmt::format("{} of the {} sentences of {} ({:.1f}%) have an unknown word and are dropped",
                            dropped, all, named_.target, 100 * *result_.droppedSentences));
        }
    }

    DataSurvey& survey_;
    const Workspace& workspace_;
    const Job& job_;
    const RunSplits& splits_;
    PictureFeed& feed_;
    ExperimentOptions named_;
    RunPlan plan_;
    std::int64_t longestGenerated_;
    VocabularyOptions wording_;
    EncoderOptions encoding_;
    std::int64_t validationImages_;
    std::int64_t draws_;
    bool subwords_;
    std::unordered_map<std::string, WordId> numbers_;
    std::vector<std::int64_t> counts_;
    Segmenting segmenting_ = Segmenting::On;
    std::uint64_t digest_ = 0;
    GuardedData result_;
};

} // namespace

bool hasSubwords(const Settings& settings) {
    return settings.contains(subwordsSetting) && readOptions<VocabularyOptions>(settings).subwords;
}

GuardedData guardData(DataSurvey& survey, const Settings& settings, const RunSplits& splits,
                      PictureFeed& feed, Vocabulary vocabulary, Segmenting segmenting) {
    return Guard(survey, settings, splits, feed).run(std::move(vocabulary), segmenting);
}

void checkNoLeakFrom(DataSurvey& survey, const Settings& settings, const Run& earlier,
                     const SeenDomains& seen) {
    const auto named = readOptions<ExperimentOptions>(settings);
    const Protocol allowed = findMethod(named.method).protocol;
    // A run with the same target has left that target's images out of its related sources.
    const bool sameTarget = readOptions<ExperimentOptions>(earlier.settings()).target == named.target;
    const Workspace& workspace = survey.workspace();
    Exposure exposure = named.target.empty() ? Exposure() : exposureTo(survey, earlier, named.target);
    for (const auto& [domain, given] : seen) {
        const bool related = !sameTarget && workspace.originOf(domain) == workspace.originOf(named.target);
        if (given > exposure.level && (domain == named.target || related)) {
            exposure = {given, domain};
        }
    }
    if (exposure.level > allowed) {
        throw InputError(fmt::format(
            "run '{}' has trained on {} of {}, which {} may not see of its target {}{}", earlier.name(),
            exposure.level == Protocol::UpperBound ? "pairs" : "images and sentences", exposure.through,
            named.method, named.target,
            exposure.through == named.target ? "" : ": the two have data in common"));
    }
}

} // namespace crosscap

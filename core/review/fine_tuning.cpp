#include "review/fine_tuning.h"

#include "data/containers/stored_bytes.h"
#include "data/splits.h"
#include "review/caption_files.h"
#include "support/rollback.h"
#include "support/strings.h"
#include "training/experiment.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

namespace crosscap {
namespace {

/// One each to train, validate and test on.
constexpr std::size_t fewestPictures = 3;

/// Only the reviewed captions, and their pictures. Those of a data set stay in their splits, so that its test
/// images are not trained on.
CaptionList reviewedPart(const Workspace& workspace, const CaptionList& list, bool isDataSet) {
    std::vector<std::optional<Split>> splits(list.pictures->items.size());
    if (isDataSet) {
        const DomainSplit parts =
            splitDomain(*list.pictures, readOptions<SplitOptions>(workspace.defaults(allSettings())));
        std::ranges::fill(splits, Split::Train);
        std::ranges::for_each(parts.val, [&](std::size_t item) { splits[item] = Split::Val; });
        std::ranges::for_each(parts.test, [&](std::size_t item) { splits[item] = Split::Test; });
    }
    Domain pictures;
    std::vector<ListedCaption> captions;
    for (const ListedCaption& caption : list.captions) {
        const Item& item = list.itemOf(caption);
        if (!caption.isReviewed() || trimmed(caption.text).empty() || item.file.empty()) {
            continue;
        }
        if (pictures.items.empty() || pictures.items.back().id != item.id) {
            pictures.items.emplace_back(item).split = splits[caption.item];
        }
        captions.emplace_back(caption).item = pictures.items.size() - 1;
    }
    const auto trainable = std::ranges::count_if(
        pictures.items, [](const Item& item) { return item.split.value_or(Split::Train) == Split::Train; });
    if (std::cmp_less(trainable, fewestPictures)) {
        throw InputError(fmt::format(
            "fine-tuning needs edited or accepted captions of at least {} {}pictures, and there are {}",
            fewestPictures, isDataSet ? "training " : "", trainable));
    }
    return {std::make_shared<const Domain>(std::move(pictures)), std::move(captions)};
}

/// Pictures inside a shard or a Parquet file cannot be named by a table, so they are copied out.
CaptionList withFilesOfTheirOwn(CaptionList list, const fs::path& folder) {
    Domain pictures = *list.pictures;
    for (Item& item : pictures.items) {
        const fs::path copy = folder / fmt::format("{:06}.jpg", &item - pictures.items.data());
        writeFileAtomically(copy, StoredBytes(item.file).bytes());
        item.file = copy;
    }
    return {std::make_shared<const Domain>(std::move(pictures)), std::move(list.captions)};
}

fs::path deepestFolderOf(const Domain& pictures) {
    fs::path folder = fs::weakly_canonical(pictures.items.front().file.parent_path());
    for (const Item& item : pictures.items) {
        while (nameFrom(folder, item).starts_with("../")) {
            folder = folder.parent_path();
        }
    }
    return folder;
}

Settings startingPoint(const Workspace& workspace, const std::vector<ReviewColumn>& columns) {
    const WriterChoice first = columns.empty() ? WriterChoice() : columns.front().choice;
    if (contains(runNames(workspace), first.run)) {
        const Run run = Run::open(workspace, first.run);
        if (run.plan().hasCaptioner() && run.selectedStep()) {
            return {{"from", first.run}};
        }
    }
    Settings chosen = first.settings;
    std::erase_if(chosen, [](const auto& entry) { return !entry.first.starts_with("vlm."); });
    return overlaid(chosen, {{"model", "vlm"}, {"from", ""}});
}

/// The usual length of a run would pass over a few corrections hundreds of times.
std::int64_t stepsFor(const Settings& resolved, std::size_t pictures) {
    constexpr std::int64_t passes = 8;
    constexpr std::int64_t fewest = 20;
    const auto number = [&](const char* key) { return std::get<std::int64_t>(resolved.at(key)); };
    return std::min(number("train.steps"),
                    std::max(fewest, passes * static_cast<std::int64_t>(pictures) / number("train.images")));
}

} // namespace

FineTuning prepareFineTuning(const Workspace& workspace, const std::string& review, const CaptionList& list,
                             const Job& job) {
    const ReviewFile file = readReviewFile(workspace, review);
    CaptionList reviewed = reviewedPart(workspace, list, !file.domain.empty());
    // Earlier runs keep the domains that they trained on, so each call makes a new one.
    const fs::path folder = workspace.correctionsFolder();
    std::vector<std::string> taken = workspace.domainNames();
    std::error_code none;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, none)) {
        taken.push_back(entry.path().filename());
    }
    FineTuning tuning{freeName(review + "-corrected", taken), reviewed.pictures->items.size(),
                      freeName(review + "-tuned", runNames(workspace))};
    const fs::path table = folder / tuning.domain / "captions.jsonl";
    Rollback rollback;
    rollback.add([&] { fs::remove_all(table.parent_path()); });
    if (!std::ranges::all_of(reviewed.pictures->items,
                             [&](const Item& item) { return fs::is_regular_file(item.file, none); })) {
        reviewed = withFilesOfTheirOwn(std::move(reviewed), table.parent_path());
    }
    const fs::path images = deepestFolderOf(*reviewed.pictures);
    writeCaptionFile(table, reviewed, images);
    workspace.add(tuning.domain, {.path = table, .images = images}, job);
    rollback.add([&] { workspace.remove(tuning.domain); });

    tuning.chosen = overlaid(startingPoint(workspace, file.columns), {{"method", "finetune"},
                                                                      {"target", tuning.domain},
                                                                      {"finetune.unpaired", false},
                                                                      {"vocabulary.min_count", 1}});
    tuning.chosen["train.steps"] = stepsFor(resolveExperiment(workspace, tuning.chosen), tuning.pictures);
    rollback.dismiss();
    return tuning;
}

bool discardFineTuning(const Workspace& workspace, const Settings& chosen) {
    const std::string domain = readOptions<ExperimentOptions>(chosen).target;
    if (!contains(workspace.domainNames(), domain) || !workspace.isOfCorrections(domain) ||
        workspace.originOf(domain) != domain) {
        return false;
    }
    try {
        if (std::ranges::none_of(runNames(workspace), [&](const std::string& run) {
                return Run::open(workspace, run).splits().contains(domain);
            })) {
            const fs::path folder = workspace.entry(domain).source.path.parent_path();
            workspace.remove(domain);
            fs::remove_all(folder);
            return true;
        }
    } catch (const std::runtime_error& error) {
        spdlog::warn("the domain {} is left: {}", domain, error.what());
    }
    return false;
}

} // namespace crosscap

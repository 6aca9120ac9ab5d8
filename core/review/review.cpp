#include "review/review.h"

#include "inference/loose_images.h"
#include "review/sidecars.h"

#include <algorithm>

namespace crosscap {
namespace {

/// With ids that lead from the folder, and the captions of any NAME.txt.
Domain reviewedPictures(const std::string& name, const ReviewFile& file, const Job& job) {
    std::vector<fs::path> paths;
    for (const std::string& part : file.only) {
        if (fs::exists(file.pictures / part)) {
            paths.push_back(file.pictures / part);
        }
    }
    if (!fs::exists(file.pictures) || (paths.empty() && !file.only.empty())) {
        throw InputError(file.pictures, "no longer has these pictures. Give the folder again from its new "
                                        "place; the corrections are kept");
    }
    Domain pictures = looseImages(paths.empty() ? std::vector{file.pictures} : paths, job);
    pictures.name = name;
    for (Item& item : pictures.items) {
        job.advance("Reading captions", &item - pictures.items.data(), std::ssize(pictures.items));
        item.id = item.image = item.file.lexically_relative(file.pictures);
        try {
            item.captions = readSidecar(item);
        } catch (const InputError& error) {
            pictures.warnings.emplace_back(error.what());
        }
    }
    std::ranges::sort(pictures.items, {}, &Item::id);
    pictures.items.erase(std::ranges::unique(pictures.items, {}, &Item::id).begin(), pictures.items.end());
    return pictures;
}

} // namespace

Review::Review(const Workspace& workspace, const std::string& name, const Job& job)
    : workspace_(workspace), name_(name), file_(readReviewFile(workspace, name)),
      pictures_(file_.domain.empty() ? std::make_shared<const Domain>(reviewedPictures(name, file_, job))
                                     : workspace.domain(file_.domain, job)),
      logs_(workspace, name, file_, pictures_) {
    const std::vector<std::vector<StoredCorrection>> corrections = logs_.read();
    for (std::size_t item = 0; item < corrections.size(); ++item) {
        addEntries(item, corrections[item]);
    }
    const std::vector<std::size_t> all = firstIndices(pictures_->items.size());
    for (const ReviewColumn& column : file_.columns) {
        drafts_.push_back(
            readDrafts(draftsFolder(), column.identity, *pictures_, all, workspace.cacheFolder(), job));
    }
}

/// The data may have changed since: captions may have moved, or the corrections been saved into it.
void Review::addEntries(std::size_t item, std::span<const StoredCorrection> corrections) {
    const std::vector<std::string>& given = pictures_->items[item].captions;
    std::error_code noFile;
    const std::uintmax_t bytes =
        file_.domain.empty() ? fs::file_size(pictures_->items[item].file, noFile) : 0;
    std::vector<Entry> own(std::max<std::size_t>(given.size(), 1), {.item = item, .pictureBytes = bytes});
    for (std::size_t place = 0; place < given.size(); ++place) {
        own[place].given = given[place];
    }
    for (const StoredCorrection& stored : corrections) {
        const auto fits = [&](const Entry& entry) {
            const bool isTheOnly = own.size() == 1 && corrections.size() == 1;
            return !entry.correction &&
                   (isTheOnly || entry.given == stored.was || entry.given == stored.correction->text);
        };
        const bool stayed = stored.slot >= 0 && stored.slot < std::ssize(own) && fits(own[stored.slot]);
        const auto found = stayed ? own.begin() + stored.slot : std::ranges::find_if(own, fits);
        Entry& entry =
            found != own.end() ? *found : own.emplace_back(Entry{.item = item, .pictureBytes = bytes});
        entry.slot = stored.slot;
        entry.correction = stored.correction;
    }
    std::int64_t freeSlot = 0;
    for (Entry& entry : own) {
        if (!entry.correction) {
            while (std::ranges::count(corrections, freeSlot, &StoredCorrection::slot) > 0) {
                ++freeSlot;
            }
            entry.slot = freeSlot++;
        }
        entries_.push_back(std::move(entry));
    }
    reviewed_ += corrections.size();
}

ListedCaption Review::caption(std::size_t entry) const {
    const Entry& shown = entries_[entry];
    ListedCaption caption{shown.item, std::string(shown.given)};
    for (std::size_t column = 0; column < drafts_.size(); ++column) {
        const std::optional<Draft>& draft = drafts_[column][shown.item];
        if (!draft) {
            continue;
        }
        caption.confidence = caption.confidence ? caption.confidence : draft->confidence;
        // A model's caption that was saved beside its picture is still a model's.
        const bool isModels = caption.origin == Origin::Data && shown.given.empty();
        const bool wasSaved = caption.origin == Origin::Data && shown.given == draft->text;
        if (isModels || wasSaved) {
            caption = {shown.item, draft->text, Origin::Model, file_.columns[column].title,
                       caption.confidence};
        }
    }
    if (shown.correction) {
        caption = {shown.item, shown.correction->text, shown.correction->origin, shown.correction->writer,
                   caption.confidence};
    }
    return caption;
}

CaptionList Review::list() const {
    CaptionList list{pictures_};
    list.captions.reserve(size());
    for (std::size_t entry = 0; entry < size(); ++entry) {
        list.captions.push_back(caption(entry));
    }
    return list;
}

std::vector<Candidate> Review::candidates(std::size_t entry) const {
    const Entry& shown = entries_[entry];
    std::vector<Candidate> candidates;
    if (!shown.given.empty()) {
        candidates.push_back({"", std::string(shown.given)});
    }
    for (std::size_t column = 0; column < drafts_.size(); ++column) {
        if (const std::optional<Draft>& draft = drafts_[column][shown.item]) {
            candidates.push_back({file_.columns[column].title, draft->text});
        }
    }
    return candidates;
}

CorrectionChanges Review::correct(const CorrectionChanges& changes) {
    std::vector<SharedLogs::Change> stored;
    stored.reserve(changes.size());
    for (const auto& [index, correction] : changes) {
        const Entry& entry = entries_[index];
        stored.emplace_back(entry.item, StoredCorrection{.slot = entry.slot,
                                                         .was = std::string(entry.given),
                                                         .pictureBytes = entry.pictureBytes,
                                                         .correction = correction});
    }
    logs_.add(std::move(stored));
    CorrectionChanges back;
    for (const auto& [index, correction] : changes) {
        reviewed_ -= entries_[index].correction ? 1 : 0;
        reviewed_ += correction ? 1 : 0;
        back.emplace_back(index, std::exchange(entries_[index].correction, correction));
    }
    return back;
}

void Review::lead(const ReviewColumn& column) {
    // From the file, to which more pictures may have been added since.
    ReviewFile file = readReviewFile(workspace_, name_);
    file.columns = {column};
    std::vector<std::size_t> kept;
    for (std::size_t place = 0; place < file_.columns.size(); ++place) {
        if (const ReviewColumn& other = file_.columns[place];
            other.title != column.title && other.identity != column.identity) {
            file.columns.push_back(other);
            kept.push_back(place);
        }
    }
    writeReviewFile(workspace_, name_, file);
    const auto same = std::ranges::find(file_.columns, column.identity, &ReviewColumn::identity);
    std::vector<Drafts> drafts;
    drafts.push_back(same == file_.columns.end() ? Drafts(pictures_->items.size())
                                                 : std::move(drafts_[same - file_.columns.begin()]));
    for (const std::size_t place : kept) {
        drafts.push_back(std::move(drafts_[place]));
    }
    file_.columns = std::move(file.columns);
    drafts_ = std::move(drafts);
}

void Review::takeDrafts(const DraftBatch& batch) {
    for (const auto& [item, draft] : batch) {
        drafts_.front()[item] = draft;
    }
}

} // namespace crosscap

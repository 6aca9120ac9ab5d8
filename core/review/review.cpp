#include "review/review.h"

#include "inference/loose_images.h"
#include "review/sidecars.h"
#include "support/strings.h"
#include "text/sentences.h"

#include <algorithm>
#include <chrono>

namespace crosscap {
namespace {

/// With ids that lead from the folder.
Domain reviewedPictures(const std::string& name, const ReviewFile& file, const Job& job) {
    std::vector<fs::path> paths =
        mapped(file.only, [&](const std::string& part) { return file.pictures / part; });
    std::erase_if(paths, [](const fs::path& path) { return !fs::exists(path); });
    if (!fs::exists(file.pictures) || (paths.empty() && !file.only.empty())) {
        throw InputError(file.pictures, "no longer has these pictures. Give the folder again from its new "
                                        "place; the corrections are kept");
    }
    Domain pictures = looseImages(paths.empty() ? std::vector{file.pictures} : paths, job);
    pictures.name = name;
    for (Item& item : pictures.items) {
        item.id = item.image = item.file.lexically_relative(file.pictures);
    }
    std::ranges::sort(pictures.items, {}, &Item::id);
    pictures.items.erase(std::ranges::unique(pictures.items, {}, &Item::id).begin(), pictures.items.end());
    return pictures;
}

bool countsAsReviewed(const std::optional<Correction>& correction) {
    return correction && isReviewed(correction->origin);
}

} // namespace

Review::Review(const Workspace& workspace, const std::string& name, const Job& job)
    : workspace_(workspace), name_(name), file_(readReviewFile(workspace, name)),
      pictures_(readPictures(job)), logs_(workspace, name, file_, pictures_, job),
      markLog_(workspace, file_.domain, pictures_, logs_.contents()), marks_(markLog_.read()),
      style_(houseStyle(workspace, file_.style)) {
    const std::vector<PictureCorrections> corrections = logs_.read();
    std::vector<SharedLogs::Change> settled;
    for (std::size_t item = 0; item < corrections.size(); ++item) {
        addEntries(item, corrections[item], settled);
    }
    ignoreInputError([&] { logs_.add(std::move(settled)); });
    const std::vector<std::size_t> all = firstIndices(pictures_->items.size());
    for (const ReviewColumn& column : file_.columns) {
        drafts_.push_back(readDrafts(draftsFolder(), column.identity, column.variablePrompt, *pictures_, all,
                                     workspace.cacheFolder(), job));
    }
}

std::shared_ptr<const Domain> Review::readPictures(const Job& job) {
    if (!file_.domain.empty()) {
        workspace_.forgetChanged();
        return workspace_.domain(file_.domain, job);
    }
    const auto pictures = std::make_shared<Domain>(reviewedPictures(name_, file_, job));
    const Sidecars sidecars(pictures);
    for (std::size_t item = 0; item < pictures->items.size(); ++item) {
        job.advance("Reading captions", static_cast<std::int64_t>(item), std::ssize(pictures->items));
        try {
            pictures->items[item].captions = sidecars.read(item);
        } catch (const InputError& error) {
            pictures->warnings.emplace_back(error.what());
            unreadable_.insert(pictures->items[item].id);
        }
    }
    return pictures;
}

/// The data may have changed since: captions may have moved or been edited, or the corrections been saved
/// into it.
void Review::addEntries(std::size_t item, const PictureCorrections& found,
                        std::vector<SharedLogs::Change>& settled) {
    const std::vector<std::string>& given = pictures_->items[item].captions;
    const std::size_t first = entries_.size();
    for (const std::string& text : given.empty() ? std::vector<std::string>(1) : given) {
        entries_.push_back({.item = item, .slot = -1, .given = text});
    }
    // Gives it the free entry at its own place that passes `test`, or else the first.
    const auto place = [&](const StoredCorrection& stored, const auto& test) -> std::optional<std::size_t> {
        const auto fits = [&](const Entry& entry) { return entry.slot < 0 && test(entry.given); };
        const std::span own = std::span(entries_).subspan(first);
        const bool stayed = stored.slot >= 0 && stored.slot < std::ssize(own) && fits(own[stored.slot]);
        const auto entry = stayed ? own.begin() + stored.slot : std::ranges::find_if(own, fits);
        if (entry == own.end()) {
            return std::nullopt;
        }
        entry->slot = std::max<std::int64_t>(stored.slot, 0);
        return first + (entry - own.begin());
    };
    std::vector<const StoredCorrection*> unplaced;
    for (const StoredCorrection& stored : found.own) {
        const auto isNoNews = [&](const std::string& text) {
            return text.empty() || text == stored.was || text == onOneLine(stored.correction->text) ||
                   contains(found.leftBehind, text);
        };
        const std::optional<std::size_t> entry = place(stored, isNoNews);
        if (!entry) {
            unplaced.push_back(&stored);
            continue;
        }
        entries_[*entry].correction = stored.correction;
        entries_[*entry].look = stored.look;
        if (!given.empty() && entries_[*entry].given != stored.was) {
            settled.push_back(changeOf(*entry, stored.correction));
        }
    }
    for (const StoredCorrection* stored : unplaced) {
        const auto anyText = [](const std::string&) { return true; };
        const std::size_t entry = place(*stored, anyText).value_or(entries_.size());
        if (entry == entries_.size()) {
            entries_.push_back({.item = item, .slot = stored->slot});
        }
        if (given.empty() || (stored->correction->text.empty() && entries_[entry].given.empty())) {
            entries_[entry].correction = stored->correction;
            entries_[entry].look = stored->look;
        } else {
            conflicts_.emplace(entry, *stored);
        }
    }
    std::int64_t freeSlot = 0;
    for (Entry& entry : std::span(entries_).subspan(first)) {
        reviewed_ += countsAsReviewed(entry.correction) ? 1 : 0;
        while (entry.slot < 0) {
            entry.slot = !contains(found.own, freeSlot, &StoredCorrection::slot) ? freeSlot : -1;
            ++freeSlot;
        }
    }
    if (found.own.empty() && !found.suggested.empty()) {
        suggestions_.emplace(item, found.suggested);
    }
}

ListedCaption Review::caption(std::size_t entry) const {
    const Entry& shown = entries_[entry];
    ListedCaption caption{.item = shown.item, .text = shown.given, .given = shown.given};
    for (std::size_t column = 0; column < drafts_.size(); ++column) {
        const std::optional<Draft>& draft = drafts_[column][shown.item];
        if (!draft) {
            continue;
        }
        caption.confidence = caption.confidence ? caption.confidence : draft->confidence;
        // A model's caption that was saved beside its picture is still a model's.
        const bool isOpen =
            caption.origin == Origin::Data && (shown.given.empty() || shown.given == draft->text);
        // A breach is marked by the style as it is now, and is often mended with one word.
        const std::optional<Flaw> flaw = draft->flaw == Flaw::Style ? std::nullopt : draft->flaw;
        if (isOpen && flaw && shown.given.empty()) {
            caption.flaw = caption.flaw ? caption.flaw : flaw;
        } else if (isOpen) {
            caption.text = draft->text;
            caption.origin = Origin::Model;
            caption.writer = file_.columns[column].title;
            caption.flaw = flaw;
        }
    }
    if (shown.correction) {
        caption.text = shown.correction->text;
        caption.origin = shown.correction->origin;
        caption.writer = shown.correction->writer;
        caption.flaw.reset();
    }
    if (unreadable_.contains(item(entry).id)) {
        caption.doubt = Doubt::Unreadable;
    } else if (!shown.correction) {
        caption.doubt = conflicts_.contains(entry)          ? Doubt::Conflict
                        : suggestions_.contains(shown.item) ? Doubt::Suggestion
                                                            : Doubt::None;
    }
    caption.marks = marksOf(entry);
    return caption;
}

std::vector<std::uint16_t> Review::unsureWords(std::size_t entry) const {
    const ListedCaption shown = caption(entry);
    for (const Drafts& column : drafts_) {
        if (const std::optional<Draft>& draft = column[shown.item];
            shown.origin == Origin::Model && draft && draft->text == shown.text) {
            return draft->unsure;
        }
    }
    return {};
}

CaptionList Review::list() const {
    CaptionList list{.pictures = pictures_,
                     .contents = logs_.contents(),
                     .style = style_,
                     .isDataSet = !file_.domain.empty()};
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
        candidates.push_back({Candidate::Kind::Data, {shown.given, Origin::Accepted}});
    }
    if (const auto conflict = conflicts_.find(entry); conflict != conflicts_.end()) {
        candidates.push_back({Candidate::Kind::Corrected, *conflict->second.correction});
    }
    if (const auto suggested = suggestions_.find(shown.item); suggested != suggestions_.end()) {
        for (const Correction& correction : suggested->second) {
            candidates.push_back({Candidate::Kind::Corrected, correction});
        }
    }
    for (std::size_t column = 0; column < drafts_.size(); ++column) {
        const std::optional<Draft>& draft = drafts_[column][shown.item];
        if (draft && draft->flaw != Flaw::NoAnswer && !draft->text.empty()) {
            candidates.push_back({Candidate::Kind::Model,
                                  {draft->text, Origin::Accepted, file_.columns[column].title},
                                  draft->flaw});
        }
    }
    return candidates;
}

/// Taking back the correction that settled a conflict brings the conflict back.
SharedLogs::Change Review::changeOf(std::size_t entry, const std::optional<Correction>& correction) const {
    const Entry& changed = entries_[entry];
    const auto conflict = conflicts_.find(entry);
    return {changed.item, !correction && conflict != conflicts_.end()
                              ? conflict->second
                              : StoredCorrection{.slot = changed.slot,
                                                 .was = changed.given,
                                                 .correction = correction,
                                                 .look = lookOf(entry, correction)}};
}

FirstLook Review::lookOf(std::size_t entry, const std::optional<Correction>& correction) const {
    if (!countsAsReviewed(correction)) {
        return {};
    }
    if (countsAsReviewed(entries_[entry].correction)) {
        return entries_[entry].look;
    }
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return {std::chrono::duration_cast<std::chrono::milliseconds>(now).count(),
            correction->origin == Origin::Accepted ? correction->text : caption(entry).text};
}

CorrectionChanges Review::correct(const CorrectionChanges& changes) {
    const std::vector<SharedLogs::Change> stored =
        mapped(changes, [&](const auto& change) { return changeOf(change.first, change.second); });
    logs_.add(stored);
    CorrectionChanges back;
    for (const auto& [entry, correction] : changes) {
        reviewed_ -= countsAsReviewed(entries_[entry].correction) ? 1 : 0;
        reviewed_ += countsAsReviewed(correction) ? 1 : 0;
        entries_[entry].look = stored[back.size()].second.look;
        back.emplace_back(entry, std::exchange(entries_[entry].correction, correction));
    }
    return back;
}

ReviewedCaptions Review::reviewedCaptions() const {
    ReviewedCaptions captions;
    for (std::size_t entry = 0; entry < size(); ++entry) {
        const std::optional<Correction>& correction = entries_[entry].correction;
        if (countsAsReviewed(correction) && !correction->text.empty() && !marksOf(entry).rejected) {
            captions.emplace_back(entries_[entry].item, correction->text);
        }
    }
    return captions;
}

Marks Review::marksOf(std::size_t entry) const {
    const auto marked = marks_.find(placeOf(entry));
    return marked == marks_.end() ? Marks() : marked->second;
}

MarkChanges Review::mark(const MarkChanges& changes) {
    if (changes.empty()) {
        return {};
    }
    markLog_.add(
        mapped(changes, [&](const auto& change) { return std::pair(placeOf(change.first), change.second); }));
    return mapped(changes, [&](const auto& change) {
        return std::pair(change.first, std::exchange(marks_[placeOf(change.first)], change.second));
    });
}

std::vector<double> Review::effort() const {
    std::vector<std::size_t> seen = filtered(firstIndices(size()), [&](std::size_t entry) {
        return countsAsReviewed(entries_[entry].correction) && entries_[entry].look.time > 0;
    });
    std::ranges::stable_sort(seen, {}, [&](std::size_t entry) { return entries_[entry].look.time; });
    return mapped(seen, [&](std::size_t entry) {
        const std::string& offered = entries_[entry].look.offered;
        const std::string& text = entries_[entry].correction->text;
        return offered == text ? 0 : changedShare(offered, text);
    });
}

void Review::setStyle(const Settings& chosen) {
    ReviewFile file = readReviewFile(workspace_, name_);
    file.style = overlaid(file.style, chosen);
    StyleRules rules(houseStyle(workspace_, file.style));
    writeReviewFile(workspace_, name_, file);
    file_.style = std::move(file.style);
    style_ = std::move(rules);
}

void Review::noteSavedBeside(const CaptionList& list, const std::vector<std::size_t>& entries) {
    std::vector<SharedLogs::Change> stored;
    for (const std::size_t entry : readsSidecars(*pictures_) ? entries : std::vector<std::size_t>()) {
        Entry& saved = entries_[entry];
        const std::string text = onOneLine(list.captions[entry].text);
        if (onOneLine(saved.given) == text) {
            continue;
        }
        saved.given = text;
        if (saved.correction) {
            stored.push_back(changeOf(entry, saved.correction));
        }
    }
    logs_.add(std::move(stored));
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

void Review::takeDrafts(const ReviewColumn& column, const DraftBatch& batch) {
    if (batch.empty()) {
        return;
    }
    const std::vector<ReviewColumn>& columns = file_.columns;
    if (columns.empty() || columns.front().identity != column.identity ||
        columns.front().title != column.title) {
        lead(column);
    }
    for (const auto& [item, draft] : batch) {
        drafts_.front()[item] = draft;
    }
}

} // namespace crosscap

#include "review/captioning.h"

#include "inference/drafts.h"
#include "inference/loose_images.h"
#include "review/sidecars.h"
#include "support/hash.h"
#include "support/strings.h"
#include "workspace/workspace_file.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

/// The same for the same command, whether or not it overwrites.
std::string jobName(const WriterChoice& writer, const std::vector<fs::path>& paths,
                    const SaveChoice& choice) {
    Digest name;
    name.add(writer.run).add(choice.file.empty() ? "" : fs::absolute(choice.file).native());
    for (const fs::path& path : paths) {
        name.add(fs::weakly_canonical(path).native());
    }
    return name.text();
}

/// The names of the pictures that the file has captions of. Throws InputError if it must not be added to.
std::set<std::string> picturesIn(const fs::path& file, const std::string& title) {
    SavedCaptions saved = readSavedCaptions(file);
    saved.writers.erase(title);
    if (!saved.writers.empty()) {
        throw InputError(file, fmt::format("holds captions by '{}'. Name another file, or give --overwrite",
                                           *saved.writers.begin()));
    }
    return std::move(saved.pictures);
}

class CaptioningJob {
public:
    CaptioningJob(const Workspace& workspace, const WriterChoice& writer, Domain pictures,
                  const SaveChoice& choice)
        : workspace_(workspace), writer_(writer), choice_(choice), title_(writerTitle(workspace, writer)),
          result_{.written = {std::make_shared<const Domain>(std::move(pictures))}},
          sidecars_(result_.written.pictures) {
        result_.warnings = domain().warnings;
    }

    /// `journal` is empty for none.
    Captioning run(const fs::path& journal, const Job& job) && {
        const std::vector<std::size_t> wanted = picturesToDo();
        if (!wanted.empty()) {
            CaptionWriter writer(workspace_, writer_, job);
            const Drafts drafts = completeDrafts(
                writer, journal, domain(), wanted, [&](const DraftBatch& batch) { saveBeside(batch); }, job);
            for (const std::size_t item : wanted) {
                if (!drafts[item] || (!choice_.file.empty() && trimmed(drafts[item]->text).empty())) {
                    result_.warnings.push_back(
                        domain().items[item].image +
                        ": got no caption; it cannot be read as an image, or its answer was empty");
                } else {
                    result_.written.captions.push_back(captionOf(item, *drafts[item]));
                }
            }
        }
        if (result_.written.captions.empty() && result_.skipped == 0) {
            throw InputError(result_.warnings.front());
        }
        if (!choice_.file.empty() && !result_.written.captions.empty()) {
            const SaveReport report = addsToFile() ? addToCaptionFile(choice_.file, result_.written)
                                                   : writeCaptionFile(choice_.file, result_.written);
            std::ranges::copy(report.warnings, std::back_inserter(result_.warnings));
        }
        return std::move(result_);
    }

private:
    const Domain& domain() const { return *result_.written.pictures; }
    bool addsToFile() const {
        return !choice_.file.empty() && !choice_.overwrite && fs::exists(choice_.file);
    }

    ListedCaption captionOf(std::size_t item, const Draft& draft) const {
        return {item, draft.text, Origin::Model, title_, draft.confidence};
    }

    std::vector<std::size_t> picturesToDo() {
        const bool saves = choice_.beside || !choice_.file.empty();
        const std::set<std::string> inFile =
            addsToFile() ? picturesIn(choice_.file, title_) : std::set<std::string>();
        const fs::path folder = choice_.file.empty()
                                    ? fs::path()
                                    : fs::weakly_canonical(fs::absolute(choice_.file).parent_path());
        std::vector<std::size_t> wanted;
        std::set<std::string> seen;
        for (std::size_t index = 0; index < domain().items.size(); ++index) {
            const Item& item = domain().items[index];
            if (saves && !seen.insert(nameFrom("/", item)).second) {
                continue;
            }
            const std::string obstacle = choice_.beside ? sidecars_.obstacle(index) : "";
            if (!obstacle.empty()) {
                result_.warnings.push_back(obstacle);
            }
            const bool lacksSidecar =
                choice_.beside && obstacle.empty() && (choice_.overwrite || !hasSidecar(item));
            if (!saves || lacksSidecar || (!folder.empty() && !inFile.contains(nameFrom(folder, item)))) {
                wanted.push_back(index);
            } else if (obstacle.empty()) {
                ++result_.skipped;
            }
        }
        return wanted;
    }

    void saveBeside(const DraftBatch& batch) const {
        std::vector<ListedCaption> captions;
        for (const auto& [item, draft] : batch) {
            captions.push_back(captionOf(item, draft));
        }
        if (choice_.beside) {
            sidecars_.write(captions, choice_.overwrite, {});
        }
    }

    const Workspace& workspace_;
    const WriterChoice& writer_;
    const SaveChoice& choice_;
    std::string title_;
    Captioning result_;
    SidecarWriter sidecars_;
};

} // namespace

Captioning captionPictures(const std::optional<Workspace>& workspace, const WriterChoice& writer,
                           const std::vector<fs::path>& paths, const SaveChoice& choice, const Job& job) {
    if (choice.overwrite && !choice.beside && choice.file.empty()) {
        throw InputError("--overwrite needs --output or --beside");
    }
    if (!choice.file.empty()) {
        checkCaptionFileName(choice.file);
    }
    Domain pictures = looseImages(paths, job);
    if (workspace && !choice.beside && choice.file.empty()) {
        return CaptioningJob(*workspace, writer, std::move(pictures), choice).run({}, job);
    }
    const fs::path folder = (workspace ? workspace->cacheFolder() : userCacheFolder()) / "captioning" /
                            jobName(writer, paths, choice);
    const FileLock turn =
        FileLock::await(folder / "lock", "Waiting for another process that does the same", job);
    const Workspace used = workspace                                  ? *workspace
                           : fs::exists(folder / WorkspaceFile::name) ? Workspace::open(folder)
                                                                      : Workspace::create(folder);
    Captioning result = CaptioningJob(used, writer, std::move(pictures), choice).run(folder, job);
    fs::remove_all(folder);
    return result;
}

} // namespace crosscap

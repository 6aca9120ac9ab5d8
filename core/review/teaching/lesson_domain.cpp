#include "review/teaching/lesson_domain.h"

#include "data/containers/stored_bytes.h"
#include "features/centring.h"
#include "features/joint_space.h"
#include "gap/linear_algebra.h"
#include "review/caption_files.h"
#include "support/rollback.h"
#include "training/experiment.h"

#include <fmt/core.h>

namespace crosscap {
namespace {

bool hasOwnFile(const LessonPicture& picture) {
    std::error_code absent;
    return fs::is_regular_file(picture.item.file, absent);
}

fs::path deepestFolderOf(const std::vector<LessonPicture>& pictures) {
    fs::path folder = folderOfFile(pictures.front().item.file);
    for (const LessonPicture& picture : pictures) {
        while (nameFrom(folder, picture.item).starts_with("../")) {
            folder = folder.parent_path();
        }
    }
    return folder;
}

CaptionList listOf(const std::vector<LessonPicture>& pictures) {
    CaptionList list{
        .pictures = std::make_shared<const Domain>(Domain{.items = mapped(pictures, &LessonPicture::item)}),
        .contents =
            std::make_shared<const std::vector<std::string>>(mapped(pictures, &LessonPicture::content))};
    for (std::size_t item = 0; item < pictures.size(); ++item) {
        for (const auto& [text, origin, writer] : pictures[item].captions) {
            list.captions.push_back({item, text, origin, writer});
        }
    }
    return list;
}

} // namespace

Spreader::Spreader(const Workspace& workspace, const Lesson& lesson, const Job& job) {
    Domain all{.name = lesson.review, .items = mapped(lesson.corrected, &LessonPicture::item)};
    append(all.items, mapped(lesson.others, &LessonPicture::item));
    JointSpace space(workspaceEncoders(workspace), workspace.cacheFolder(), job);
    const Matrix vectors = space.pictures(all, {}, job)->rows(firstIndices(all.items.size()));
    const Matrix directions = Centring(vectors).turned(vectors);
    if (!lesson.others.empty()) {
        dotProducts({directions, lesson.corrected.size(), lesson.others.size()},
                    {directions, 0, lesson.corrected.size()}, cosines_);
    }
}

std::vector<LessonPicture> Spreader::spread(const Lesson& lesson, const std::vector<std::size_t>& taught,
                                            std::size_t most) const {
    std::map<std::size_t, std::multimap<float, std::size_t, std::greater<>>> followers;
    for (std::size_t other = 0; other < cosines_.rows; ++other) {
        const std::span<const float> row = cosines_.row(other);
        const std::size_t nearest =
            std::ranges::max(taught, {}, [&](std::size_t place) { return row[place]; });
        if (row[nearest] > 0) {
            followers[nearest].emplace(row[nearest], other);
        }
    }
    std::vector<LessonPicture> pictures;
    for (const std::size_t place : taught) {
        const LessonPicture& leader = lesson.corrected[place];
        pictures.push_back(leader);
        for (const auto& [cosine, other] : followers[place] | std::views::take(most)) {
            LessonPicture& follower = pictures.emplace_back(lesson.others[other]);
            follower.item.split = leader.item.split;
            follower.captions = {{leader.captions.front().text, Origin::Model, "nearest"}};
        }
    }
    return pictures;
}

void gatherFiles(std::vector<LessonPicture>& pictures, const fs::path& folder, std::size_t first) {
    fs::create_directories(folder);
    for (LessonPicture& picture : pictures) {
        fs::path place = folder / fmt::format("{:06}.jpg", first++);
        if (hasOwnFile(picture)) {
            fs::create_symlink(fs::absolute(picture.item.file),
                               place.replace_extension(picture.item.file.extension()));
        } else {
            writeFileAtomically(place, StoredBytes(picture.item.file).bytes());
        }
        picture.item.file = place;
    }
}

void addLessonDomain(const Workspace& workspace, const std::string& name, std::vector<LessonPicture> pictures,
                     bool gathers, const Job& job) {
    const fs::path folder = workspace.correctionsFolder() / name;
    Rollback rollback;
    rollback.add([&] { fs::remove_all(folder); });
    if (gathers || !std::ranges::all_of(pictures, hasOwnFile)) {
        gatherFiles(pictures, folder);
    }
    const fs::path images = deepestFolderOf(pictures);
    writeCaptionFile(folder / Workspace::lessonTable, listOf(pictures), images);
    workspace.add(name, {.path = folder / Workspace::lessonTable, .images = images}, job);
    rollback.dismiss();
}

void removeLessonDomain(const Workspace& workspace, const std::string& name) {
    const fs::path folder = workspace.entry(name).source.path.parent_path();
    workspace.remove(name);
    fs::remove_all(folder);
}

} // namespace crosscap

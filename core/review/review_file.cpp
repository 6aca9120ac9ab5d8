#include "review/review_file.h"

#include "inference/loose_images.h"
#include "review/corrections.h"
#include "support/json.h"
#include "support/settings_file.h"
#include "support/strings.h"

#include <set>

namespace crosscap {
namespace {

constexpr int reviewVersion = 1;
constexpr const char* reviewFileName = "review.json";

bool liesIn(const fs::path& path, const fs::path& folder) {
    const fs::path relative = path.lexically_relative(folder);
    return !relative.empty() && *relative.begin() != "..";
}

std::string freeReviewName(const Workspace& workspace, std::string stem) {
    std::ranges::replace_if(stem, [](unsigned char byte) { return byte < ' ' || byte == ','; }, '-');
    stem = trimmed(std::string_view(stem).substr(std::min(stem.find_first_not_of(". "), stem.size())));
    constexpr std::size_t longest = 150;
    return freeName(stem.empty() || stem.size() > longest ? "pictures" : stem, reviewNames(workspace));
}

bool hasMovedTo(const Workspace& workspace, const std::string& name, const ReviewFile& review,
                const fs::path& folder) {
    if (!review.domain.empty() || fs::exists(review.pictures)) {
        return false;
    }
    if (folder.filename() != review.pictures.filename() && fs::exists(folder / review.pictures.filename())) {
        return false; // it was moved into that folder
    }
    const std::vector<StoredCorrection> corrections = CorrectionLog(reviewFolder(workspace, name)).read();
    if (corrections.empty()) {
        return review.pictures.filename() == folder.filename();
    }
    const auto holdsMost = [&](const auto& test) {
        return 2 * std::ranges::count_if(corrections, test) >= std::ssize(corrections);
    };
    std::error_code absent;
    if (holdsMost([&](const StoredCorrection& one) {
            return fs::file_size(folder / idOfStoredName(one.image), absent) == one.pictureBytes;
        })) {
        return true;
    }
    // A folder that only lies somewhere inside this one has not become this one.
    if (review.pictures.parent_path() != folder.parent_path()) {
        return false;
    }
    // By size, since the pictures may have new names too. Each correction still checks its own picture.
    std::set<std::uintmax_t> sizes;
    for (const fs::directory_entry& entry :
         fs::recursive_directory_iterator(folder, fs::directory_options::skip_permission_denied, absent)) {
        sizes.insert(entry.file_size(absent));
    }
    return holdsMost([&](const StoredCorrection& one) { return sizes.contains(one.pictureBytes); });
}

/// Tells the review whose folder has become `folder`, if there is one, and those of its subfolders.
void followMove(const Workspace& workspace, std::map<std::string, ReviewFile>& reviews,
                const fs::path& folder) {
    const auto isAtFolder = [&](const auto& known) { return known.second.pictures == folder; };
    if (std::ranges::any_of(reviews, isAtFolder)) {
        return;
    }
    const auto moved = std::ranges::find_if(
        reviews, [&](const auto& known) { return hasMovedTo(workspace, known.first, known.second, folder); });
    if (moved == reviews.end()) {
        return;
    }
    const fs::path former = moved->second.pictures;
    for (auto& [name, review] : reviews) {
        if (!liesIn(review.pictures, former)) {
            continue;
        }
        const fs::path place =
            review.pictures == former ? folder : folder / review.pictures.lexically_relative(former);
        if (hasMovedTo(workspace, name, review, place)) {
            review.pictures = place;
            writeReviewFile(workspace, name, review);
        }
    }
}

} // namespace

ReviewColumn columnOf(const Workspace& workspace, const WriterChoice& choice, const CaptionSource& writer,
                      const Job& job) {
    return {writerTitle(workspace, choice), writer.identity(job), choice, writer.variablePrompt()};
}

fs::path reviewFolder(const Workspace& workspace, const std::string& name) {
    checkName("review", name);
    return workspace.folder() / "reviews" / name;
}

std::vector<std::string> reviewNames(const Workspace& workspace) {
    return foldersHolding(workspace.folder() / "reviews", reviewFileName);
}

ReviewFile readReviewFile(const Workspace& workspace, const std::string& name) {
    const fs::path file = reviewFolder(workspace, name) / reviewFileName;
    if (!fs::exists(file)) {
        throw InputError(workspace.folder(),
                         fmt::format("has no review '{}'{}", name, choiceHint(name, reviewNames(workspace))));
    }
    return readVersionedJson(file, reviewVersion, [&](const Json& stored) {
        ReviewFile review{.domain = stored.at("domain"),
                          .only = stored.at("only"),
                          .style = stored.value("style", Settings())};
        if (review.domain.empty()) {
            review.pictures =
                fs::weakly_canonical(workspace.folder() / stored.at("pictures").get<std::string>());
        }
        for (const Json& column : stored.at("columns")) {
            const Json& step = column.at("step");
            review.columns.push_back(
                {column.at("title"),
                 column.at("identity"),
                 {column.at("run"), step.is_null() ? std::nullopt : std::optional(step.get<std::int64_t>()),
                  column.at("settings").get<Settings>()},
                 column.value("variable_prompt", "")});
            checkName("column", review.columns.back().identity);
        }
        return review;
    });
}

std::map<std::string, ReviewFile> soundReviews(const Workspace& workspace) {
    std::map<std::string, ReviewFile> reviews;
    for (const std::string& name : reviewNames(workspace)) {
        warnOfInputError([&] { reviews[name] = readReviewFile(workspace, name); });
    }
    return reviews;
}

void writeReviewFile(const Workspace& workspace, const std::string& name, const ReviewFile& file) {
    Json columns = Json::array();
    for (const auto& [title, identity, choice, variablePrompt] : file.columns) {
        columns.push_back({{"title", title},
                           {"identity", identity},
                           {"run", choice.run},
                           {"step", choice.step ? Json(*choice.step) : Json()},
                           {"settings", choice.settings},
                           {"variable_prompt", variablePrompt}});
    }
    // Pictures inside the workspace move with it.
    const fs::path home = fs::weakly_canonical(workspace.folder());
    const fs::path pictures =
        liesIn(file.pictures, home) ? file.pictures.lexically_relative(home) : file.pictures;
    writeVersionedJson(reviewFolder(workspace, name) / reviewFileName, reviewVersion,
                       {{"domain", file.domain},
                        {"pictures", pictures.string()},
                        {"only", file.only},
                        {"columns", columns},
                        {"style", file.style}});
}

std::string reviewOfDomain(const Workspace& workspace, const std::string& domain) {
    workspace.entry(domain);
    for (const auto& [name, review] : soundReviews(workspace)) {
        if (review.domain == domain) {
            return name;
        }
    }
    std::string name = freeReviewName(workspace, domain);
    writeReviewFile(workspace, name, {.domain = domain});
    return name;
}

std::string reviewOfPictures(const Workspace& workspace, std::vector<fs::path> paths) {
    checkHoldsPictures(paths);
    fs::path folder;
    for (fs::path& path : paths) {
        const bool isFolder = fs::is_directory(path);
        path = isFolder ? fs::canonical(path)
                        : fs::canonical(fs::absolute(path).parent_path()) / path.filename();
        folder = !folder.empty() ? folder : isFolder ? path : path.parent_path();
        while (!liesIn(path, folder)) {
            folder = folder.parent_path();
        }
    }
    std::string name;
    ReviewFile review{.pictures = folder};
    std::map<std::string, ReviewFile> reviews = soundReviews(workspace);
    followMove(workspace, reviews, folder);
    for (const auto& [other, known] : reviews) {
        const bool holdsThem = known.domain.empty() && liesIn(folder, known.pictures);
        if (holdsThem && (name.empty() || liesIn(known.pictures, review.pictures))) {
            name = other;
            review = known;
        }
    }
    if (name.empty() || !review.only.empty()) {
        for (const fs::path& path : paths) {
            review.only.push_back(path.lexically_relative(review.pictures));
        }
        std::ranges::sort(review.only);
        review.only.erase(std::ranges::unique(review.only).begin(), review.only.end());
    }
    if (contains(review.only, ".")) {
        review.only.clear();
    }
    if (name.empty()) {
        name = freeReviewName(workspace, folder.filename());
    }
    writeReviewFile(workspace, name, review);
    return name;
}

} // namespace crosscap

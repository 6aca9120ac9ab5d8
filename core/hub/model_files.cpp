#include "hub/model_files.h"

#include "support/strings.h"

#include <spdlog/spdlog.h>

namespace crosscap::hub {
namespace {

constexpr std::size_t commitLength = 40;
/// Of the files that a model lacks. Python's client trusts these markers for good.
constexpr const char* statedAbsences = ".no_exist";
/// Ours alone, and trusted only while the hub cannot be asked.
constexpr const char* bareAbsences = ".crosscap_not_found";

void linkIntoSnapshot(const fs::path& blob, const fs::path& entry) {
    std::error_code failure; // the copy below reports one that lasts
    if (fs::exists(entry, failure)) {
        return;
    }
    fs::create_directories(entry.parent_path(), failure);
    fs::remove(entry, failure); // a link whose blob was deleted
    fs::create_symlink(blob.lexically_relative(entry.parent_path()), entry, failure);
    if (failure) {
        writeFileAtomically(entry, MappedFile(blob).bytes());
    }
}

} // namespace

ModelFiles::ModelFiles(std::string name, const fs::path& workspaceFolder, Job job)
    : name_(std::move(name)), job_(std::move(job)) {
    const fs::path asPath = name_.starts_with("~/") ? environmentVariable("HOME") + name_.substr(1) : name_;
    for (const fs::path& candidate : {workspaceFolder / asPath, asPath}) {
        if (std::error_code invalid; !name_.empty() && fs::is_directory(candidate, invalid)) {
            folder_ = candidate;
            return;
        }
    }
    const std::size_t at = name_.find('@');
    model_ = name_.substr(0, at);
    if (at != std::string::npos) {
        revision_ = name_.substr(at + 1);
    }
    const std::vector<std::string_view> parts = splitAt(model_, '/');
    if (parts.size() > 2 || !std::ranges::all_of(parts, isPlainName) ||
        !std::ranges::all_of(splitAt(revision_, '/'), isPlainName)) {
        throw InputError(
            fmt::format("the model \"{}\" is neither a folder nor a name such as OWNER/MODEL", name_));
    }
    hub_.emplace();
    std::string folder = "models";
    for (const std::string_view part : parts) {
        folder.append("--").append(part);
    }
    repositories_ = {hub_->cacheFolder() / folder, userCacheFolder() / "hub" / folder};
    if (const std::optional<fs::path> reference = cached(fs::path("refs") / revision_)) {
        commit_ = trimmed(readFile(*reference));
    } else if (revision_.size() == commitLength) {
        commit_ = revision_;
    }
    if (!isPlainName(commit_)) {
        commit_.clear();
    }
}

std::optional<fs::path> ModelFiles::cached(const fs::path& path) const {
    for (const fs::path& repository : repositories_) {
        if (std::error_code absent; fs::is_regular_file(repository / path, absent)) {
            return repository / path;
        }
    }
    return std::nullopt;
}

void ModelFiles::remember(const fs::path& path, const std::string& text) const {
    for (const fs::path& repository : repositories_) {
        try {
            writeFileAtomically(repository / path, text);
            return;
        } catch (const InputError& readOnly) {
            spdlog::debug("{}", readOnly.what());
        }
    }
}

fs::path ModelFiles::download(const RemoteFile& remote, const std::string& file,
                              const fs::path& repository) const {
    const FileLock lock =
        FileLock::await(repository.parent_path() / ".locks" / repository.filename() / "crosscap.lock",
                        "Waiting for another download of " + model_, job_);
    const fs::path blob = repository / "blobs" / remote.etag;
    if (!fs::exists(blob)) {
        hub_->download(remote, blob, fmt::format("Downloading {} of {} (KiB)", file, model_), job_);
    }
    fs::path entry = repository / "snapshots" / (commit_.empty() ? remote.commit : commit_) / file;
    linkIntoSnapshot(blob, entry);
    return entry;
}

std::optional<fs::path> ModelFiles::fetch(const std::string& file) {
    job_.advance("Looking up " + model_, 0, 0);
    const auto answer = hub_->describe(model_, commit_.empty() ? revision_ : commit_, file, job_);
    if (const auto* absence = std::get_if<Absence>(&answer)) {
        const fs::path marker =
            fs::path(*absence == Absence::Stated ? statedAbsences : bareAbsences) / commit_ / file;
        if (!commit_.empty() && !cached(marker)) {
            remember(marker, "");
        }
        return std::nullopt;
    }
    const auto& remote = std::get<RemoteFile>(answer);
    fs::path entry;
    try {
        entry = download(remote, file, repositories_.front());
    } catch (const InputError& readOnly) {
        spdlog::info("{}; using {}", readOnly.what(), repositories_.back().string());
        entry = download(remote, file, repositories_.back());
    }
    if (commit_.empty()) {
        commit_ = remote.commit;
        remember(fs::path("refs") / revision_, commit_);
    }
    return entry;
}

std::optional<fs::path> ModelFiles::findOnHub(const std::string& file) {
    const auto under = [&](const char* folder) {
        return commit_.empty() ? std::nullopt : cached(fs::path(folder) / commit_ / file);
    };
    if (std::optional<fs::path> found = under("snapshots"); found || under(statedAbsences)) {
        return found;
    }
    const bool wasNotFound = under(bareAbsences).has_value();
    if (wasNotFound && (hub_->offline() || unreachable_)) {
        return std::nullopt;
    }
    if (hub_->offline()) {
        throw InputError(fmt::format("{} of {} is not in {}, and HF_HUB_OFFLINE forbids asking for it. Run "
                                     "this once with the hub in reach, or name a folder that holds the model",
                                     file, name_, hub_->cacheFolder().string()));
    }
    try {
        return fetch(file);
    } catch (const NetworkError& error) {
        unreachable_ = true;
        if (wasNotFound) {
            return std::nullopt;
        }
        throw NetworkError(
            fmt::format("{} of {} could not be fetched from {}: {}. Run this again to go on, or "
                        "name a folder that holds the model",
                        file, name_, hub_->endpoint(), error.what()));
    }
}

std::optional<fs::path> ModelFiles::find(const std::string& file) {
    std::optional<fs::path> found;
    if (hub_) {
        found = findOnHub(file);
    } else if (fs::exists(fs::symlink_status(folder_ / file))) { // a broken link is an error, not an absence
        found = folder_ / file;
    }
    if (found && std::ranges::find(used_, *found) == used_.end()) {
        used_.push_back(*found);
    }
    return found;
}

fs::path ModelFiles::require(const std::string& file) {
    if (const std::optional<fs::path> found = find(file)) {
        return *found;
    }
    const std::string hint =
        file.ends_with(".safetensors")
            ? "; weights in another format can be converted with save_pretrained in transformers"
            : "";
    if (!hub_) {
        throw InputError(folder_, "has no " + file + hint);
    }
    throw InputError(commit_.empty()
                         ? fmt::format("{} is neither a folder nor a model at {}", name_, hub_->endpoint())
                         : fmt::format("the model {} has no {}{}", name_, file, hint));
}

std::optional<std::int64_t> ModelFiles::bytesToFetch(const std::string& file) const {
    if (!hub_ || hub_->offline() || isAtHand(file)) {
        return 0;
    }
    const auto answer = hub_->describe(model_, commit_.empty() ? revision_ : commit_, file, job_);
    const auto* remote = std::get_if<RemoteFile>(&answer);
    return remote != nullptr ? std::optional(remote->size.value_or(0)) : std::nullopt;
}

bool ModelFiles::isAtHand(const std::string& file) const {
    return hub_ ? !commit_.empty() && cached(fs::path("snapshots") / commit_ / file)
                : fs::exists(folder_ / file);
}

std::optional<std::int64_t> ModelFiles::sizeOf(const std::string& file) {
    const bool isKnownToLack = !commit_.empty() && (cached(fs::path(statedAbsences) / commit_ / file) ||
                                                    cached(fs::path(bareAbsences) / commit_ / file));
    if (hub_ && !hub_->offline() && !isKnownToLack && !isAtHand(file)) {
        return bytesToFetch(file);
    }
    std::error_code unreadable; // which opening it reports
    const std::uintmax_t size = fs::file_size(find(file).value_or(fs::path()), unreadable);
    return unreadable ? std::nullopt : std::optional<std::int64_t>(size);
}

Json ModelFiles::optionalJson(const std::string& file) {
    const std::optional<fs::path> found = find(file);
    return found ? readJsonFile(*found) : Json::object();
}

} // namespace crosscap::hub

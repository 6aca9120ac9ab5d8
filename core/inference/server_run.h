#pragma once

#include "hub/chat_client.h"
#include "inference/caption_source.h"

namespace crosscap {

/// Makes a run that stands for the server, and notes that this user has given its address. For a run that
/// stands for that server already, it only does the latter. `target` may be empty.
Run addServer(const Workspace& workspace, const std::string& name, const std::string& target,
              const Settings& chosen, const Job& job);

/// `own` are the settings of its run, if it has one. That run sends no picture unless this user has given its
/// address: a workspace may come from anyone.
std::unique_ptr<CaptionSource> openServer(const Settings& own, const WriterChoice& choice, const Job& job);

/// The folder of its drafts, so that no picture is sent twice.
inline fs::path serverReplies(const Run& run) {
    return run.folder() / "replies";
}

} // namespace crosscap

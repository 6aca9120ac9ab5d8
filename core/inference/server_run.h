#pragma once

#include "hub/chat_client.h"
#include "runs/run.h"

namespace crosscap {

/// `chosen` ("server.*") with the address in its usual form, the model named, and a value for all the rest.
/// It asks the server for its model if need be.
Settings resolveServer(const Settings& chosen, const Job& job);

/// Makes a run that stands for the server, and notes that this user has given its address. For a run that
/// stands for that server already, it only does the latter. `target` may be empty.
Run addServer(const Workspace& workspace, const std::string& name, const std::string& target,
              const Settings& chosen, const Job& job);

/// Throws InputError unless this user has given the run's address: a workspace may come from anyone.
void checkAddressWasGiven(const std::string& run, const std::string& address);

/// The folder of its drafts, so that no picture is sent twice.
inline fs::path serverReplies(const Run& run) {
    return run.folder() / "replies";
}

} // namespace crosscap

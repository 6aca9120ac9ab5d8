#include "hub/chat_keys.h"

#include "hub/http.h"
#include "support/hash.h"
#include "support/journal.h"
#include "support/strings.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <mutex>

namespace crosscap::hub {
namespace {

std::mutex chatKeysMutex;
std::map<std::string, std::string> typedKeys; ///< by address
std::string offeredTo;

std::string keyOfVariable() {
    return std::string(trimmed(environmentVariable(chatKeyVariable)));
}

fs::path tiesFile() {
    return userConfigFolder() / "keys.jsonl";
}

/// Too short to give the key away, and long enough to tell one user's keys apart.
std::string checksumOf(const std::string& key) {
    return digest(key).substr(0, 8);
}

/// The addresses that the variable's key belongs to, separated by commas; empty for none.
std::string ownerOfKey() {
    std::string owner = environmentVariable(chatKeyAddressVariable);
    readJournal(tiesFile(), [&](const Json& line) {
        if (owner.empty() && line.at("checksum") == checksumOf(keyOfVariable())) {
            owner = line.at("url");
        }
    });
    return owner;
}

/// Of an address as chatAddress gives it.
std::string hostOf(const std::string& address) {
    const std::string rest = address.substr(address.find("//") + 2);
    return lowerAscii(rest.substr(0, rest.starts_with('[') ? rest.find(']') + 1 : rest.find_first_of(":/")));
}

bool isPrivateWay(const std::string& address) {
    const std::string host = hostOf(address);
    const bool isOwnMachine =
        host == "localhost" || host == "[::1]" ||
        (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
    return address.starts_with("https://") || isOwnMachine;
}

} // namespace

std::string chatKeyFor(const std::string& address) {
    const std::scoped_lock lock(chatKeysMutex);
    std::string key;
    if (typedKeys.contains(address)) {
        key = trimmed(typedKeys.at(address));
    } else if (!keyOfVariable().empty()) {
        const std::string owner = ownerOfKey();
        const bool mayGo = owner.empty()
                               ? offeredTo == address
                               : std::ranges::any_of(splitAt(owner, ','), [&](std::string_view one) {
                                     return sameOrigin(address, std::string(trimmed(one)));
                                 });
        key = mayGo ? keyOfVariable() : "";
    }
    if (key != onOneLine(key)) {
        throw InputError("the server's key has a line break in it");
    }
    return key;
}

void useChatKey(const std::string& address, std::string key) {
    const std::scoped_lock lock(chatKeysMutex);
    typedKeys[address] = std::move(key);
}

void offerChatKey(const std::string& address) {
    const std::scoped_lock lock(chatKeysMutex);
    offeredTo = isPrivateWay(address) && !typedKeys.contains(address) ? address : "";
}

void tieChatKey(const std::string& address) {
    const std::scoped_lock lock(chatKeysMutex);
    if (offeredTo != address || keyOfVariable().empty() || !ownerOfKey().empty()) {
        return;
    }
    try {
        appendToJournal(tiesFile(),
                        toJsonText({{"checksum", checksumOf(keyOfVariable())}, {"url", address}}) + '\n');
        spdlog::info("from now on, the key in {} goes only to {}", chatKeyVariable, address);
    } catch (const InputError& readOnly) {
        spdlog::warn("the key is not tied to its server, so set {}: {}", chatKeyAddressVariable,
                     readOnly.what());
    }
}

std::string chatKeyAdvice(const std::string& address) {
    if (keyOfVariable().empty() || !chatKeyFor(address).empty()) {
        return fmt::format("Put it in {}, or give it where you added the server", chatKeyVariable);
    }
    const std::string owner = ownerOfKey();
    return fmt::format("The one in {} was not sent, since {}. If it is this server's, set {}={}",
                       chatKeyVariable,
                       owner.empty() ? "plain http would show it to others" : "it belongs to " + owner,
                       chatKeyAddressVariable, address);
}

} // namespace crosscap::hub

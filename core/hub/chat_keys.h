#pragma once

#include <string>

// Which key goes to which chat server. The key in the environment belongs to one server: that of
// CROSSCAP_API_KEY_URL, or else the first that accepted it.
namespace crosscap::hub {

inline constexpr const char* chatKeyVariable = "CROSSCAP_API_KEY";
inline constexpr const char* chatKeyAddressVariable = "CROSSCAP_API_KEY_URL";

/// Empty if none may go there.
std::string chatKeyFor(const std::string& address);

/// In place of the variable, for this address and as long as the process lives.
void useChatKey(const std::string& address, std::string key);

/// Lets the variable's key go there while it belongs to no server, unless the way there is open to others.
void offerChatKey(const std::string& address);

/// Makes an offered key that server's for good. Only a short checksum of it is stored.
void tieChatKey(const std::string& address);

/// What to do when that server wants a key.
std::string chatKeyAdvice(const std::string& address);

} // namespace crosscap::hub

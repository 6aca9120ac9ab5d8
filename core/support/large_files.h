#pragma once

#include <cstdint>
#include <string_view>

// Reading a mapped file leaves all of it in the process's memory, and a model's file is larger than all else.
// These take parts of a MappedFile's bytes, and no other memory.
namespace crosscap {

/// Lets the system have the pages back. They are read again if they are used again.
void releasePages(std::string_view mapped);

/// hash64, releasing the pages as it goes.
std::uint64_t hashMapped(std::string_view mapped, std::uint64_t seed);

} // namespace crosscap

#pragma once

#include <string>
#include <vector>

namespace crosscap {

struct SaveReport {
    std::size_t captions = 0;        ///< that were saved
    std::size_t kept = 0;            ///< files that hold other text, and were left alone
    std::size_t edited = 0;          ///< files that were edited after they were read, and are never replaced
    std::vector<std::size_t> beside; ///< the places of the captions that their picture's text file now holds
    std::vector<std::string> warnings; ///< of what was left out
    std::vector<std::string> notes;    ///< of who will not read what was saved
};

} // namespace crosscap

#pragma once

#include <string>
#include <string_view>

namespace crosscap::hub {

/// A `data:` URL that holds the bytes of a JPEG file.
std::string jpegAddress(std::string_view jpeg);

} // namespace crosscap::hub

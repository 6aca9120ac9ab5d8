#include "hub/data_address.h"

#include <openssl/evp.h>

namespace crosscap::hub {

std::string jpegAddress(std::string_view jpeg) {
    std::string text(4 * ((jpeg.size() + 2) / 3) + 1, '\0');
    text.resize(EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                                reinterpret_cast<const unsigned char*>(jpeg.data()),
                                static_cast<int>(jpeg.size())));
    return "data:image/jpeg;base64," + text;
}

} // namespace crosscap::hub

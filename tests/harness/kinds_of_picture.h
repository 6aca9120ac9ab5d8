#pragma once

#include "data/pictures/jpeg_writer.h"
#include "harness/harness.h"

#include <array>

namespace crosscap::test {

inline constexpr std::array captionsOfKinds{"ohwx red wall in the sun", "ohwx green lawn after rain",
                                            "ohwx blue sea at night"};

/// FOLDER/N.jpg for N from 10 up, in turn of these kinds. Any encoder tells the kinds apart, and no two files
/// are equal.
inline fs::path writeKinds(const Scratch& scratch, const std::string& folder, int count,
                           const std::vector<std::size_t>& kinds) {
    constexpr int side = 64;
    for (int number = 0; number < count; ++number) {
        Image image{side, side, std::vector<std::uint8_t>(std::size_t{3} * side * side, 20 + folder.size())};
        for (std::size_t place = kinds[number % kinds.size()]; place < image.pixels.size(); place += 3) {
            image.pixels[place] = 250 - 2 * number;
        }
        scratch.write(folder + '/' + std::to_string(10 + number) + ".jpg", encodeJpeg(image));
    }
    return scratch / folder;
}

} // namespace crosscap::test

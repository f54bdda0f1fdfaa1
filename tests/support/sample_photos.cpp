#include "bow/tests/support/sample_photos.h"

#include <cstring>

#include "bow/base/error.h"
#include "bow/base/io/files.h"
#include "bow/base/support/random.h"
#include "bow/extract/decode.h"
#include "bow/extract/encode.h"

namespace bow {

std::string sample_photo(std::string_view name) {
  const fs::path file = fs::path("/usr/share/doc/opencv-doc/examples/data") / name;
  if (!fs::exists(file)) throw Error(file.string() + " is missing; scripts/test installs it");
  return file.string();
}

Image painted_image(uint64_t seed, Size size) {
  Random random(seed);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  Image image(size, 3);
  for (int shapes = size.width * size.height / 60; shapes > 0; --shapes) {
    const int left = below(size.width);
    const int top = below(size.height);
    const int radius = 2 + below(9);
    const bool disc = below(2) == 0;
    const uint64_t colour = random();
    for (int y = std::max(0, top - radius); y < std::min(size.height, top + radius); ++y) {
      for (int x = std::max(0, left - radius); x < std::min(size.width, left + radius); ++x) {
        if (disc && (x - left) * (x - left) + (y - top) * (y - top) > radius * radius) continue;
        std::memcpy(image.row(y) + ptrdiff_t{3} * x, &colour, 3);
      }
    }
  }
  return image;
}

std::string painted_photo(uint64_t seed, Size size) { return encode_jpeg(painted_image(seed, size), 90); }

std::string altered_copy(std::string_view bytes) {
  const Image whole = decode(bytes, 1024).image;
  Image part =
      cropped(whole, {whole.width / 16, whole.height / 20, whole.width * 9 / 10, whole.height * 9 / 10});
  for (uint8_t& value : part.pixels) value = static_cast<uint8_t>(10 + value * 9 / 10);
  return encode_jpeg(part);
}

}  // namespace bow

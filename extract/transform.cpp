#include "bow/extract/transform.h"

#include <cmath>
#include <numbers>

namespace bow {

Features transformed(Features features, QueryTransform transform) {
  if (transform == QueryTransform()) return features;
  // A mirror reverses the rows of a descriptor's grid, and the turn of its directions. A negative turns every
  // gradient half round, and with them the keypoint and its grid.
  std::array<uint8_t, kDescriptorSize> sources{};
  for (size_t bin = 0; bin < kDescriptorSize; ++bin) {
    const size_t row = transform.mirrored != transform.negative ? 3 - bin / 32 : bin / 32;
    const size_t column = transform.negative ? 3 - bin / 8 % 4 : bin / 8 % 4;
    const size_t direction = (transform.mirrored ? 8 - bin % 8 : bin) % 8;
    sources[bin] = static_cast<uint8_t>(32 * row + 8 * column + direction);
  }
  for (Descriptor& descriptor : features.descriptors) {
    const Descriptor plain = descriptor;
    for (size_t bin = 0; bin < kDescriptorSize; ++bin) descriptor[bin] = plain[sources[bin]];
  }
  constexpr float kPi = std::numbers::pi_v<float>;
  for (Keypoint& point : features.keypoints) {
    if (transform.mirrored) {
      point.x = static_cast<float>(features.size.width) - point.x;
      point.angle = 3 * kPi - point.angle;
    }
    point.angle = std::fmod(point.angle + (transform.negative ? kPi : 0), 2 * kPi);
  }
  return features;
}

}  // namespace bow

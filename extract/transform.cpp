#include "bow/extract/transform.h"

#include <cmath>
#include <numbers>

namespace bow {
namespace {

using BinSources = std::array<uint8_t, kDescriptorSize>;

/// A mirror reverses the rows of a descriptor's grid, and the turn of its directions. A negative turns every
/// gradient half round. An oriented keypoint and its grid turn with them, and an upright one does not.
BinSources bin_sources(QueryTransform transform, bool upright) {
  const bool turned = transform.negative && !upright;
  BinSources sources{};
  for (size_t bin = 0; bin < kDescriptorSize; ++bin) {
    const size_t row = transform.mirrored != turned ? 3 - bin / 32 : bin / 32;
    const size_t column = turned ? 3 - bin / 8 % 4 : bin / 8 % 4;
    const size_t direction =
        (transform.mirrored ? 8 - bin % 8 : bin) + (transform.negative && upright ? 4 : 0);
    sources[bin] = static_cast<uint8_t>(32 * row + 8 * column + direction % 8);
  }
  return sources;
}

}  // namespace

Features transformed(Features features, QueryTransform transform) {
  if (transform == QueryTransform()) return features;
  constexpr float kPi = std::numbers::pi_v<float>;
  const BinSources oriented_sources = bin_sources(transform, false);
  const BinSources upright_sources = bin_sources(transform, true);
  for (size_t i = 0; i < features.keypoints.size(); ++i) {
    Keypoint& point = features.keypoints[i];
    const bool upright = point.angle == kUprightAngle;
    const BinSources& sources = upright ? upright_sources : oriented_sources;
    const Descriptor plain = features.descriptors[i];
    for (size_t bin = 0; bin < kDescriptorSize; ++bin) features.descriptors[i][bin] = plain[sources[bin]];
    if (transform.mirrored) point.x = static_cast<float>(features.size.width) - point.x;
    if (upright) continue;
    const float angle = transform.mirrored ? 3 * kPi - point.angle : point.angle;
    point.angle = std::fmod(angle + (transform.negative ? kPi : 0), 2 * kPi);
  }
  return features;
}

}  // namespace bow

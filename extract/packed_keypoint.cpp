#include "bow/extract/packed_keypoint.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace bow {

PackedKeypoint PackedKeypoint::of(const Keypoint& keypoint, Size size) {
  const auto step = [](float value, int steps) {
    return static_cast<uint32_t>(std::clamp(static_cast<int>(value), 0, steps - 1));
  };
  const auto width = static_cast<float>(size.width);
  const auto height = static_cast<float>(size.height);
  const float octaves = std::log2(keypoint.scale / std::max(width, height)) - kFinestOctave;
  const auto angle = static_cast<uint32_t>(std::lrint(keypoint.angle * kAngleSteps / (2 * std::numbers::pi)));
  return {step(keypoint.x / width * kPositionSteps, kPositionSteps) |
          step(keypoint.y / height * kPositionSteps, kPositionSteps) << 10 |
          step(octaves * kScaleStepsPerOctave, 64) << 20 | angle << 26};
}

Keypoint PackedKeypoint::unpacked(Size size) const {
  return {x() * static_cast<float>(size.width), y() * static_cast<float>(size.height),
          sigma_of(scale_step()) * Extent(size).pixels,
          static_cast<float>(angle_step()) * 2 * std::numbers::pi_v<float> / kAngleSteps};
}

float PackedKeypoint::sigma_of(int scale_step) {
  static const auto sigmas = [] {
    std::array<float, 64> table{};
    for (size_t step = 0; step < table.size(); ++step)
      table[step] = std::exp2(kFinestOctave + (static_cast<float>(step) + 0.5F) / kScaleStepsPerOctave);
    return table;
  }();
  return sigmas[scale_step];
}

}  // namespace bow
